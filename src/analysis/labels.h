/* Short, readable and distinct labels for kernels. The recorded names are never changed. */
#ifndef RP_LABELS_H
#define RP_LABELS_H

#include "analysis/options.h"

/* Its texts are numbered as the kernels are. `brief` leaves out "void" and the parameters. */
rp_error *rp_labels_init(rp_intern *labels, const rp_intern *kernels, const rp_options *options,
                         bool brief);

/* Adds `name` with what lies `depth` or more template brackets deep left out. */
void rp_shorten_templates(rp_buf *out, const char *name, int depth);

#endif
