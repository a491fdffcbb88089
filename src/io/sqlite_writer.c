#include "io/sqlite_writer.h"

#include "io/sink.h"

#include <math.h>
#include <sqlite3.h>

static rp_error *run(rp_db *db, const char *sql)
{
    return sqlite3_exec(db->handle, sql, NULL, NULL, NULL) == SQLITE_OK ? NULL : rp_db_failure(db);
}

rp_error *rp_db_create(rp_db *db, const char *schema)
{
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    RP_NEED(sqlite3_open_v2(":memory:", &db->handle, flags, NULL) == SQLITE_OK);
    RP_TRY(run(db, "PRAGMA journal_mode = OFF; PRAGMA temp_store = MEMORY; BEGIN"));
    return run(db, schema);
}

static int bind_value(sqlite3_stmt *statement, int place, rp_value value)
{
    if (value.kind == RP_VALUE_TEXT)
        return sqlite3_bind_text(statement, place, value.text, -1, SQLITE_STATIC);
    if (value.kind == RP_VALUE_NUMBER && isfinite(value.number))
        return sqlite3_bind_double(statement, place, value.number);
    return value.kind == RP_VALUE_INTEGER ? sqlite3_bind_int64(statement, place, value.integer)
                                          : sqlite3_bind_null(statement, place);
}

rp_error *rp_query_insert(rp_query *query, const rp_value *values, int64_t *row_id)
{
    sqlite3_stmt *statement = query->statement;
    for (int i = 0; i < sqlite3_bind_parameter_count(statement); i++)
        RP_NEED(bind_value(statement, i + 1, values[i]) == SQLITE_OK);
    rp_query_next(query);
    sqlite3_reset(statement);
    if (row_id)
        *row_id = sqlite3_last_insert_rowid(sqlite3_db_handle(statement));
    return rp_query_finish(query);
}

rp_error *rp_db_save(rp_db *db, const char *path)
{
    sqlite3_int64 size = 0;
    RP_TRY(run(db, "COMMIT"));
    char *bytes = (char *)sqlite3_serialize(db->handle, "main", &size, 0);
    RP_NEED(bytes);
    rp_error *error = rp_write_file(path, &(rp_buf){bytes, (size_t)size, (size_t)size, false});
    sqlite3_free(bytes);
    return error;
}
