/*
 * Reads a whole SQLite table fast. Several connections decode ranges of rows in parallel, and the
 * callback gets the rows in the table's order, on one thread at a time.
 */
#ifndef RP_SQLITE_SCAN_H
#define RP_SQLITE_SCAN_H

#include "base/threads.h"
#include "io/sqlite.h"

#include <math.h>

typedef struct {
    enum { RP_DB_NULL, RP_DB_INTEGER, RP_DB_REAL, RP_DB_TEXT } kind;
    uint32_t size; /* The size of a text. */
    union {
        int64_t integer; /* For a text, this is its offset in the row's `text`. */
        double real;
    };
} rp_db_cell;

typedef struct {
    const rp_db_cell *cells;
    const char *text;
} rp_db_row;

/* Names that need no escaping. An empty one gives NULL in each row. */
typedef RP_VEC(rp_str) rp_db_columns;

typedef struct {
    const char *table;
    rp_db_columns columns;
    rp_error *(*take)(void *context, const rp_db_row *row);
    void *context;
    size_t threads;
    rp_watch *watch;
    uint64_t bytes_a_row; /* How far each row advances `watch`. */
} rp_db_scan;

/* Calls `take` for each row. A corrupt table gives its rows up to the damage, then an error. */
rp_error *rp_db_scan_table(const rp_db *db, const rp_db_scan *scan);

/* Estimates a table's rows from its first and last row ids. Returns 0 if those are no guide. */
uint64_t rp_db_estimate_rows(const rp_db *db, const char *table);

/* A cell that is not a number gives `fallback` or NaN. */
static inline int64_t rp_db_int(const rp_db_row *row, int column, int64_t fallback)
{
    const rp_db_cell *cell = &row->cells[column];
    if (cell->kind == RP_DB_INTEGER)
        return cell->integer;
    return cell->kind == RP_DB_REAL && fabs(cell->real) < 0x1p63 ? (int64_t)cell->real : fallback;
}

static inline double rp_db_double(const rp_db_row *row, int column)
{
    const rp_db_cell *cell = &row->cells[column];
    return cell->kind == RP_DB_REAL      ? cell->real
           : cell->kind == RP_DB_INTEGER ? (double)cell->integer
                                         : NAN;
}

/* Returns a text cell, or "". The text ends in a NUL, and is valid until the next row. */
static inline rp_str rp_db_text(const rp_db_row *row, int column)
{
    const rp_db_cell *cell = &row->cells[column];
    return cell->kind == RP_DB_TEXT ? (rp_str){row->text + cell->integer, cell->size}
                                    : (rp_str){"", 0};
}

#endif
