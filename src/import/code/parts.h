/* The PC samples and thread traces in a workload. */
#ifndef RP_PARTS_H
#define RP_PARTS_H

#include "import/import.h"

/* Adds those in `folder` to the input's parts. One that cannot be opened leaves a warning. */
rp_error *rp_open_parts(rp_input *input, const char *folder);

#endif
