/* Nsight Systems' own format, which only `nsys export` reads. */
#ifndef RP_NSYS_REPORT_H
#define RP_NSYS_REPORT_H

#include "import/import.h"

rp_error *rp_nsys_report_sniff(const rp_file *file, bool *is_report);

/* Whether `file` is named as a report is, and its export is among `siblings`. */
bool rp_nsys_report_is_exported(const rp_file *file, const rp_files *siblings);

/* Exports it into a private folder, which `input` then owns. */
rp_error *rp_nsys_report_export(rp_input *input, const rp_file *file, rp_file *exported);

#endif
