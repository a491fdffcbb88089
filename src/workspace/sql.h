/* SQL over a timeline. The tables are views of its records: nothing is copied. */
#ifndef RP_SQL_H
#define RP_SQL_H

#include "capture/counter_values.h"
#include "io/sqlite_views.h"
#include "workspace/task.h"

/* What the tables are views of. Set the first two members; the tables work out the rest. */
typedef struct {
    const rp_capture *capture;
    const rp_options *options; /* They choose the window. */
    rp_counter_values counters;
    rp_u32s tracks;     /* The places that have slices. */
    rp_u32s launched;   /* The GPU work that has a call. */
    rp_u32s arg_ends;   /* By slice: how many rows of `args` it and those before it have. */
    uint32_t arg_slice; /* The slice of the row of `args` that was read last. */
    rp_timeline_analysis analysis;
    /* These mark the rows that a filter or a window keeps. They are NULL if there is none. */
    bool *has_slice, *has_kernel, *has_operator;
} rp_sql_data;

void rp_sql_data_deinit(rp_sql_data *data);

/* sql_filter.c: makes SQL see only what the options' filter and time range keep. */
rp_error *rp_sql_narrow(rp_sql_data *data, const char *sql, rp_warnings *warnings);

/* sql_tables.c. Their data is an rp_sql_data. */
extern const rp_view rp_sql_tables[];

/*
 * Gives `count` rows at once, as a word for each cell: an integer or RP_UNKNOWN, or the address of
 * a text or NULL. Several threads may call it.
 */
typedef void rp_row_reader(const void *data, size_t first, size_t count, int64_t *const *columns);

/* Returns the reader of a table that has one, or NULL. It needs all columns to be prepared. */
rp_row_reader *rp_sql_row_reader(const rp_view *view);

/* Source files and counter values are read only for SQL that may name their table. */
static inline bool rp_may_query(const rp_task_state *task, const char *table)
{
    return task->inquiry.question == RP_ASK_QUERY &&
           (!task->inquiry.sql || strcasestr(task->inquiry.sql, table));
}

/* sql.c: gives a query's rows to `stream` if that has a taker, and else to `report`. */
rp_error *rp_sql_deliver(const rp_db *db, rp_query *query, const rp_row_stream *stream,
                         rp_report *report);

/* sql.c: runs one statement that only reads, and adds its rows as the table "query". */
rp_error *rp_sql_answer(const rp_capture *capture, const rp_inquiry *inquiry,
                        const rp_answer *answer);

#endif
