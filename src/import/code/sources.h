/*
 * The source files that instructions name. A path from a capture is opened only if it is a regular
 * file with the ending of source code, and kept only if it is text of at most 4 MiB.
 */
#ifndef RP_SOURCES_H
#define RP_SOURCES_H

#include "import/import.h"

/* Takes the file `name` in `folder` for the source `path`, unless it leads out of the folder. */
void rp_read_source_copy(rp_code *code, rp_str path, const char *folder, rp_str name);

/* Looks for those that the capture has no copy of: by --path-map, then where they were. */
rp_error *rp_find_sources(const rp_input *input, rp_timeline *timeline);

#endif
