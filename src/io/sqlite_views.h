/* A user's SQL over data in memory, which SQLite sees as virtual tables. Nothing is copied. */
#ifndef RP_SQLITE_VIEWS_H
#define RP_SQLITE_VIEWS_H

#include "base/threads.h"
#include "base/value.h"
#include "io/sqlite.h"

/*
 * A table. Joins use an index on an INTEGER column that is first, or named `track`, `id`, `*_id`.
 */
typedef struct {
    const char *name, *columns;
    size_t (*count)(const void *data); /* It is NULL for a table that is always empty. */
    rp_value (*cell)(const void *data, size_t row, int column);
    /*
     * This optional callback computes what `columns`, a bit each, need. It is called before `count`
     * and `cell`, and again before further columns are used.
     */
    rp_error *(*prepare)(void *data, uint64_t columns);
    /* SQL sees only the rows for which this optional callback is true. */
    bool (*keeps)(const void *data, size_t row);
} rp_view;

typedef struct {
    rp_str name;
    char type; /* The first letter of INTEGER, REAL or TEXT; 0 if it has none. */
} rp_view_column;

/* Parses the next column of a view's `columns`. Returns false at their end. */
bool rp_view_next_column(const char **columns, rp_view_column *column);

/* `views` ends at a NULL name. The database can neither open nor write a file. */
rp_error *rp_db_open_views(rp_db *db, const rp_view *views, const void *data);

/* Lets `cancel_check`, which is borrowed, stop a statement. */
void rp_db_watch(rp_db *db, const rp_progress *cancel_check);

/* Limits the size of values and of patterns. */
void rp_db_bound(rp_db *db);

/* Prepares SQL that a user typed. It must be one statement that only reads. */
rp_error *rp_query_start_typed(rp_query *query, const rp_db *db, const char *sql);

/* Returns why the last statement failed, as an RP_ERROR_USAGE. */
rp_error *rp_query_failure(const rp_db *db);

int rp_query_width(const rp_query *query);

/* Returns the column's name, or NULL when memory runs out. */
const char *rp_query_title(const rp_query *query, int column);

/* Returns a cell. Its text is valid until the next row, and need not be UTF-8. */
rp_value rp_query_value(const rp_query *query, int column);

#endif
