/* The table in which `info` lists what a capture of any kind is and holds. */
#ifndef RP_PROPERTIES_H
#define RP_PROPERTIES_H

#include "report/report.h"

void rp_start_properties(rp_report *report);

/* Text that is NULL or empty is missing. */
void rp_add_property(rp_report *report, const char *key, const char *title, const char *text);
void rp_add_count(rp_report *report, const char *key, const char *title, size_t count);

#endif
