/* SQL over a timeline. The tables are views of its records: nothing is copied. */
#ifndef RP_SQL_H
#define RP_SQL_H

#include "capture/timeline.h"
#include "io/sqlite_views.h"
#include "workspace/workspace.h"

/* sql_tables.c. Their data is an rp_timeline. */
extern const rp_view rp_sql_tables[];

/* Source files are read only for SQL that may name their table. */
static inline bool rp_may_query_sources(const rp_inquiry *inquiry)
{
    return inquiry->question == RP_ASK_QUERY &&
           (inquiry->tables.take || strcasestr(inquiry->sql, "sources"));
}

/* sql.c: gives a query's rows to `stream` if that has a taker, and else to `report`. */
rp_error *rp_sql_deliver(const rp_db *db, rp_query *query, const rp_row_stream *stream,
                         rp_report *report);

/* sql.c: runs one statement that only reads, and adds its rows as the table "query". */
rp_error *rp_sql_answer(const rp_timeline *timeline, const rp_inquiry *inquiry, rp_report *report);

#endif
