/* A .rocprof-att manifest says which file is each engine's trace, and each code object's id. */
#ifndef RP_RAW_MANIFEST_H
#define RP_RAW_MANIFEST_H

#include "import/raw/raw.h"

#define RP_MANIFEST_ENDING ".rocprof-att"

enum { RP_MOST_ENGINES = 256, RP_LARGEST_ATT_MANIFEST = 1 << 20 };

rp_error *rp_manifest_sniff(const rp_file *file, bool *is_manifest);

/* Fills `run` from a manifest, and adds the files that it names to the input's. */
rp_error *rp_manifest_read(rp_input *input, const rp_file *file, rp_raw_run *run);

/*
 * A manifest can name any file of its folder. This fails if one of the input's, or of its parts',
 * names a file that is not the trace or the code object that it is said to be.
 */
rp_error *rp_manifest_check_contents(const rp_input *input);

/* Tells whether the file is an ELF file for an AMD GPU. */
rp_error *rp_file_is_code_object(const rp_file *file, bool *is);

/* Writes a manifest with relative paths. It fails if reading that manifest would fail. */
rp_error *rp_manifest_write(const char *path, int64_t run_number, const rp_raw_run *run);

/* Does the same for a manifest that is given as JSON text. */
rp_error *rp_manifest_write_text(const char *path, rp_str text);

/* Parses a text of decimal digits. Returns false for any other, and on overflow. */
bool rp_parse_id(rp_str text, uint64_t *id);

#endif
