/* The files of src/profile/embedded, which are built into the program. */
#ifndef RP_EMBEDDED_H
#define RP_EMBEDDED_H

#include "metrics/catalog.h"

extern const rp_catalog_file rp_embedded_sources[];

static inline const char *rp_embedded_text(const char *name)
{
    const rp_catalog_file *file = rp_embedded_sources;
    while (!rp_equal(file->name, name))
        file++;
    return file->text;
}

#endif
