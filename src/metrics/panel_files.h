/* rocprof-compute's layout: a folder for each chip, with a file for each panel. */
#ifndef RP_PANEL_FILES_H
#define RP_PANEL_FILES_H

#include "metrics/catalog.h"

/* "gfx942" for "gfx942/0200_sol.yaml". Empty for a name of any other form. */
rp_str rp_panel_folder(const char *name);

bool rp_has_panel_files(const rp_catalog_file *files);

/* The rest of a file's name if it lies right in `folder`; else NULL. */
const char *rp_name_in(const char *folder, const char *name);

/* Gives each folder an entry in `chips` if it has none. */
rp_error *rp_panel_files_add_chips(rp_catalog *catalog);

/* The entry `newest` if a folder serves it; else that of the last folder. */
const rp_yaml *rp_panel_files_newest(const rp_catalog *catalog, const rp_yaml *newest);

/* Puts the chosen chip's panel files in the place of `chip`'s panels. Its terms stay. */
rp_error *rp_panel_files_apply(rp_catalog *catalog, rp_yaml *chip);

/*
 * panel_table.c: fills `table` from a `metric_table`, in our notation. `ours` is the built-in table
 * of that id, or NULL; `config` is the file's "Panel Config".
 */
rp_error *rp_panel_table_convert(rp_yaml_maker *maker, const rp_yaml *config, const rp_yaml *source,
                                 const rp_yaml *ours, rp_yaml *table);

#endif
