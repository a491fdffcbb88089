/* The analysis database, in the schema of rocprof-compute that ROCm Optiq opens. */
#ifndef RP_STORE_H
#define RP_STORE_H

#include "io/sqlite_writer.h"
#include "workspace/workspace.h"

/* store_schema.c. Close `db`, which starts zeroed, after a failure too. */
rp_error *rp_store_create(rp_db *db);

/* store_schema.c */
rp_error *rp_store_is_empty(const rp_db *db, bool *is_empty);

/* store_schema.c: the names of its views, without "compute_" and "_view". The last is NULL. */
extern const char *const rp_store_views[];

/* store_schema.c: gives the rows of one of them. */
rp_error *rp_store_stream_view(const rp_db *db, const char *view, const rp_row_stream *stream);

#endif
