/* Reads roofline.csv: the ceilings that a benchmark measured, with a row for each GPU. */
#ifndef RP_IMPORT_CEILINGS_H
#define RP_IMPORT_CEILINGS_H

#include "base/facts.h"
#include "io/files.h"

bool rp_is_ceilings_file(const rp_file *file);

/*
 * Gives the first row: "device", and each rate that is over 0, under names such as "HBMBw" and
 * "HBMBwLow" however the file spells them. After a failure `ceilings` is empty.
 */
rp_error *rp_ceilings_read(const char *path, rp_facts *ceilings);

#endif
