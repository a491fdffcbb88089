/*
 * The document that every analysis produces and every renderer walks: sections of tables.
 *
 * Building copies all text. When memory runs out `failed` is set and later calls do nothing, so a
 * builder checks once, at its end. Calls add to the last section, table or row.
 */
#ifndef RP_REPORT_H
#define RP_REPORT_H

#include "base/value.h"
#include "base/warnings.h"
#include "report/finding.h"
#include "report/picture.h"

enum {
    RP_DATA_ONLY = 1 << 0,   /* Only data has this column; a page leaves it out. */
    RP_ON_REQUEST = 1 << 1,  /* Shown only where --include-cols names it. */
    RP_IF_ANY = 1 << 2,      /* A page leaves it out where every cell is missing. */
    RP_NANOSECONDS = 1 << 3, /* A page converts it to the chosen unit of time. */
    RP_MEASURE = 1 << 4,     /* In the unit that the row's "unit" cell names. */
    RP_STAND_IN = 1 << 5,    /* Only a narrow page shows it, in place of the column before it. */
    RP_SAME_UNIT = 1 << 6,   /* A page gives it the unit of time of the column before it. */
    RP_CHANGE = 1 << 7, /* A percentage, which a page puts in brackets in the column before it. */
    RP_PAGE_ONLY = 1 << 8, /* A remark for people; data has the same in another column. */
    RP_IF_WIDE = 1 << 9,   /* A page of under 160 columns leaves it out. */
    RP_VERBATIM = 1 << 10, /* It holds source code, whose spaces must be kept. */
};

typedef struct {
    const char *key, *title;
    unsigned flags;
} rp_report_column;

typedef struct {
    const char *id;
    rp_value *cells;
    double percent;     /* The length of the bar beside the row; NaN for no bar. */
    bool doubtful;      /* Its value is there, but needs a second look. */
    bool across_passes; /* It combines counters from different runs of the program. */
    double replay_pct;  /* If so, how much longer the slowest of those took than the fastest. */
} rp_row;

struct rp_table {
    const char *id, *title;
    const char *note; /* A sentence under the table, or NULL. */
    RP_VEC(rp_report_column) columns;
    RP_VEC(rp_row) rows;
    size_t total_rows; /* The count before a limit left some rows out of `rows`. */
    size_t page_rows;  /* How many a page shows; 0 for all. */
    bool show_ids;
    bool fits_units; /* Unless a unit of time is chosen, a page picks one for each column. */
    const char *hidden_because; /* If set, a page omits the table and gives this reason, or "". */
    const rp_plot *plot;        /* A page draws it above the table, which is its legend. */
    const rp_diagram *diagram;  /* A terminal draws it in place of the table. */
    const rp_strips *strips;    /* Drawn above the table, but not by a terminal. */
};

typedef struct {
    const char *id, *title;
    RP_VEC(rp_table) tables;
} rp_section;

typedef struct {
    const char *path, *format, *fingerprint;
} rp_report_input;

typedef struct {
    const char *label, *name;
} rp_full_name;

/* A zeroed report is empty. */
struct rp_report {
    RP_VEC(rp_report_input) inputs;
    rp_strings headlines;        /* What was analysed, for the top of a page. */
    RP_VEC(rp_finding) findings; /* The largest estimate first. */
    size_t page_findings;        /* How many a page shows; 0 for all. */
    RP_VEC(rp_section) sections;
    RP_VEC(rp_full_name) names;  /* The kernels' full names, listed at the end of a file. */
    const char *measured_device; /* The GPU whose measured ceilings a roofline has, or NULL. */
    rp_warnings warnings;
    rp_arena arena;
    const char *case_id, *case_name; /* If set, they prefix the ids and titles that are added. */
    bool fits_units;                 /* New tables inherit this. */
    size_t next_cell;
    bool failed;
    rp_table spare_table; /* A builder writes to these two after a failure. */
    rp_row spare_row;
};

void rp_report_deinit(rp_report *report);

/* Releases a table that the caller takes out of its section. */
void rp_table_deinit(rp_table *table);

/* Returns text that lives as long as the report. It is never NULL. */
const char *rp_report_printf(rp_report *report, const char *format, ...) RP_PRINTF(2, 3);

void rp_report_add_input(rp_report *report, rp_report_input input);
/* Appends the inputs and the warnings of another report. */
void rp_report_add_sources(rp_report *report, const rp_report *from);

void rp_report_add_headline(rp_report *report, const char *text);
/* Lists a kernel's full name, unless its label is already the whole name. */
void rp_report_add_name(rp_report *report, const char *label, const char *name);

/* Allocates zeroed items in the report. Without memory it sets `failed` and returns NULL. */
void *rp_report_new(rp_report *report, size_t count, size_t item_size);

void rp_report_add_section(rp_report *report, const char *id, const char *title);

/* The returned table is valid until the next table is added, and a row until the next row. */
rp_table *rp_report_add_table(rp_report *report, const char *id, const char *title);
void rp_report_add_column(rp_report *report, const char *key, const char *title, unsigned flags);

#define RP_ADD_COLUMNS(report, ...)                                                                \
    rp_report_add_columns(report, (const rp_report_column[]){__VA_ARGS__, {0}})
void rp_report_add_columns(rp_report *report, const rp_report_column *columns);

/* Moves a section to an earlier index. No table may then be added to it. */
void rp_report_move_section(rp_report *report, size_t from, size_t to);

/*
 * Returns the index of the current case's section `id`, or the number of sections if it has none.
 */
size_t rp_report_find_section(rp_report *report, const char *id);

/* The row's id is the table's, a dot and `name`; or with no name, the row's number. */
rp_row *rp_report_add_row(rp_report *report, const char *name);

/* Each fills the row's next cell. NaN, INT64_MIN and NULL are missing. */
void rp_report_number(rp_report *report, double value);
void rp_report_integer(rp_report *report, int64_t value);
void rp_report_count(rp_report *report, size_t count);
void rp_report_flag(rp_report *report, bool value);
void rp_report_text(rp_report *report, const char *text);
void rp_report_value(rp_report *report, rp_value value);

/* Adds an integer if `value` is whole, or else a number. */
void rp_report_amount(rp_report *report, double value);

/* Returns the error "out of memory" if any call failed. */
rp_error *rp_report_check(const rp_report *report);

/* Returns the current case's table `id`, or NULL. */
rp_table *rp_report_find_table(rp_report *report, const char *id);

/* Returns the table with this id, which includes any case's prefix; or NULL. */
const rp_table *rp_table_with_id(const rp_report *report, const char *id);

static inline bool rp_has_table(const rp_report *report, const char *id)
{
    return rp_table_with_id(report, id);
}

/* Returns the row's cell in the column `key`, or NULL. */
const rp_value *rp_row_cell(const rp_table *table, const rp_row *row, const char *key);

#endif
