/* .rocprof-att: which file is which engine's trace, and which code object has which id. */
#ifndef RP_RAW_MANIFEST_H
#define RP_RAW_MANIFEST_H

#include "import/raw/raw.h"

#define RP_MANIFEST_ENDING ".rocprof-att"

enum { RP_MOST_ENGINES = 256 };

rp_error *rp_manifest_sniff(const rp_file *file, bool *is_manifest);

/* Fills `run`, and lists the files among the input's. */
rp_error *rp_manifest_read(rp_input *input, const rp_file *file, rp_raw_run *run);

/* Writes it at `path` with relative paths, if reading it would succeed. */
rp_error *rp_manifest_write(const char *path, int64_t run_number, const rp_raw_run *run);

/* The same for a manifest that is given as its text. */
rp_error *rp_manifest_write_text(const char *path, rp_str text);

/* Decimal digits alone. */
bool rp_parse_id(rp_str text, uint64_t *id);

#endif
