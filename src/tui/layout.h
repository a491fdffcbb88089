/* A report as the terminal's renderer draws it, cut into lines that know what they show. */
#ifndef RP_TUI_LAYOUT_H
#define RP_TUI_LAYOUT_H

#include "report/render/prose.h"

typedef struct {
    size_t first, end;
} rp_line_range;

/* Where the cursor can rest: a row or a finding. A table in several blocks has a row in each. */
typedef struct {
    rp_line_range lines;
    size_t width; /* Of its text, without a bar. */
    const rp_table *table;
    const rp_row *row;
    const rp_finding *finding;
} rp_stop;

typedef struct {
    size_t start, size;   /* In the text, where a NUL follows it. */
    uint32_t stop;        /* Or RP_NONE. */
    rp_line_range titles; /* Of the columns, if it is in a row. */
} rp_page_line;

typedef struct {
    size_t line;
    const char *text; /* As the report has it. */
    bool of_section;
} rp_heading;

/* A zeroed one is empty. It points into its report. */
typedef struct {
    rp_buf text; /* It has been through rp_glyphs_add. */
    rp_buf inks; /* One for each byte of that. */
    RP_VEC(rp_page_line) lines;
    RP_VEC(rp_stop) stops;
    RP_VEC(rp_heading) headings;
    rp_arena arena;
} rp_page_layout;

/* `is_titled` says that the screen already tells what the first section is. */
rp_error *rp_page_layout_init(rp_page_layout *layout, const rp_report *report,
                              const rp_page_style *style, bool is_titled);
void rp_page_layout_deinit(rp_page_layout *layout);

#endif
