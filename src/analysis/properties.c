#include "analysis/properties.h"

void rp_start_properties(rp_report *report)
{
    rp_report_add_table(report, "capture", "Capture");
    rp_report_add_column(report, "metric", "Property", 0);
    rp_report_add_column(report, "value", "Value", 0);
}

static void start_row(rp_report *report, const char *key, const char *title)
{
    rp_report_add_row(report, key);
    rp_report_text(report, title);
}

void rp_add_property(rp_report *report, const char *key, const char *title, const char *text)
{
    start_row(report, key, title);
    rp_report_text(report, text && *text ? text : NULL);
}

void rp_add_count(rp_report *report, const char *key, const char *title, size_t count)
{
    start_row(report, key, title);
    rp_report_count(report, count);
}
