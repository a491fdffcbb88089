/* The files that make up an open capture, for an archive to hold or a project to watch. */
#ifndef RP_MEMBERS_H
#define RP_MEMBERS_H

#include "import/import.h"

/* Appends them, each once. A link that leads out of a workload counts only if reading uses it. */
rp_error *rp_input_members(const rp_input *input, rp_arena *arena, rp_files *files);

/* Appends the regular files at any depth under `folder`. */
rp_error *rp_files_under(const char *folder, rp_arena *arena, rp_files *files);

#endif
