/* The renderers. Each appends to a buffer, and computes nothing. */
#ifndef RP_RENDER_H
#define RP_RENDER_H

#include "base/text.h"
#include "report/report.h"

/* How a page of text looks. */
typedef struct {
    size_t width;
    size_t height; /* Of a window that a plot should fit; 0 for none. */
    int decimals;
    const char *time_unit; /* "ns", "us", "ms" or "s"; NULL leaves it to each table. */
    rp_u32s columns;       /* The only columns of metric tables to show, by place; empty for all. */
    rp_strings on_request; /* Titles of the columns that are hidden unless asked for. */
    bool unicode, colour;
    bool bars;       /* And pictures. */
    bool hints;      /* JSON also has what a page needs to draw it; docs/serve.md lists that. */
    rp_strings only; /* The only sections or tables of JSON, or "findings"; empty for all. */
    bool full_names; /* It is a file, so it ends with the kernels' names in full. */
} rp_page_style;

/* Tables that fit the width. Text from a capture cannot move the cursor or change the colour. */
void rp_render_terminal(const rp_report *report, const rp_page_style *style, rp_buf *out);

/* The same tables under a title, with the warnings. */
void rp_render_markdown(const rp_report *report, const char *title, const rp_page_style *style,
                        rp_buf *out);

/* The same again, as one file that loads nothing. */
void rp_render_html(const rp_report *report, const char *title, const rp_page_style *style,
                    rp_buf *out);

/* A table's plot or diagram, with its title and legend, as a file of its own. */
void rp_render_svg(const rp_table *table, rp_buf *out);

/* Every table, hidden or not, at full precision. */
void rp_render_json(const rp_report *report, const rp_page_style *style, rp_buf *out);

/* Parts of that document. */
void rp_render_json_value(rp_value value, rp_buf *out);
void rp_render_json_finding(const rp_finding *finding, rp_buf *out);

/* One table, at full precision. */
void rp_render_csv(const rp_table *table, const rp_page_style *style, rp_buf *out);

/* As that, but with every column and no ids. */
void rp_render_rows(const rp_table *table, bool with_header, rp_buf *out);

/* The same into an rp_sink, as what a stream of rows calls. */
rp_error *rp_write_rows(void *sink, const rp_table *part, bool is_first, bool *more);

/* A row for each finding; and for each kernel whose label is not its whole name. */
void rp_render_findings_csv(const rp_report *report, rp_buf *out);
void rp_render_names_csv(const rp_report *report, rp_buf *out);

/* Whether data has a column, given --include-cols. */
bool rp_column_is_wanted(const rp_report_column *column, const rp_page_style *style);

#endif
