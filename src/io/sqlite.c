#include "io/sqlite.h"

#include "io/sink.h"
#include "io/source.h"

#include <errno.h>
#include <math.h>
#include <sqlite3.h>
#include <sys/stat.h>

static rp_error *failure(sqlite3 *handle)
{
    int code = sqlite3_errcode(handle);
    RP_NEED(code != SQLITE_NOMEM);
    int number = 0; /* SQLite takes a disk that fails for a file that is corrupt. */
    if (code == SQLITE_CORRUPT || code == SQLITE_IOERR || code == SQLITE_FULL)
        sqlite3_file_control(handle, "main", SQLITE_FCNTL_LAST_ERRNO, &number);
    if ((errno = number ? number : code == SQLITE_IOERR ? EIO : 0))
        return rp_error_system("the database", "be read");
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return rp_bad_input("the database is cut off or corrupt (%s)", sqlite3_errmsg(handle));
    return rp_bad_input("cannot read the database (%s)", sqlite3_errmsg(handle));
}

rp_error *rp_db_failure(const rp_db *db)
{
    return failure(db->handle);
}

rp_error *rp_db_sniff(const rp_file *file, bool *is_database)
{
    static const char magic[] = "SQLite format 3";
    return rp_file_starts_with(file, (rp_str){magic, sizeof magic}, is_database);
}

static bool has_content(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

static rp_error *copy_out(rp_source *source, const char *to)
{
    RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
    RP_TRY(rp_sink_open_file(to, &sink));
    char block[64 << 10];
    for (size_t got = 1; got;) {
        RP_TRY(rp_source_fill(source, block, sizeof block, &got));
        RP_TRY(rp_sink_write(sink, block, got));
    }
    return rp_sink_commit(sink);
}

/* A killed writer leaves a log or a journal, and SQLite can only replay one by writing. */
static rp_error *copy_if_needed(rp_db *db, const char *path)
{
    static const char *const endings[] = {"-wal", "-journal"};
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    const char *logs[RP_COUNT(endings)];
    for (size_t i = 0; i < RP_COUNT(logs); i++)
        RP_NEED(logs[i] = rp_arena_printf(&db->arena, "%s%s", path, endings[i]));
    RP_NEED(db->path = rp_arena_printf(&db->arena, "%s", path));
    RP_TRY(rp_source_open_file(path, 0, &source));
    RP_TRY(rp_source_decode(&source));
    if (!source->inner && !has_content(logs[0]) && !has_content(logs[1]))
        return NULL;
    RP_TRY(rp_folder_create_temporary(&db->arena, &db->copy_folder));
    RP_NEED(db->path = rp_path_join(&db->arena, db->copy_folder, "db"));
    RP_TRY(copy_out(source, db->path));
    for (size_t i = 0; i < RP_COUNT(logs); i++) {
        const char *to = rp_arena_printf(&db->arena, "%s%s", db->path, endings[i]);
        RP_NEED(to);
        rp_source_close(&source);
        if (!has_content(logs[i]))
            continue;
        RP_TRY(rp_source_open_file(logs[i], 0, &source));
        RP_TRY(copy_out(source, to));
    }
    return NULL;
}

rp_error *rp_db_open(rp_db *db, const char *path)
{
    RP_TRY(copy_if_needed(db, path));
    RP_AUTO(rp_buf_deinit) rp_buf uri = {0};
    int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    rp_buf_put(&uri, "file:");
    for (const char *at = db->path; *at; at++)
        rp_buf_printf(&uri, "%%%02x", (unsigned char)*at);
    rp_buf_put(&uri, db->copy_folder ? "" : "?immutable=1"); /* No locks, no -shm file. */
    flags |= db->copy_folder ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    const char *name = rp_buf_text(&uri);
    RP_NEED(!uri.failed);
    if (sqlite3_open_v2(name, &db->handle, flags, NULL) != SQLITE_OK)
        return failure(db->handle);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    /* This moves the log into the copy, which then stands alone. */
    if (db->copy_folder &&
        sqlite3_exec(db->handle, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL) != SQLITE_OK)
        return failure(db->handle);
    return NULL;
}

void rp_db_close(rp_db *db)
{
    sqlite3_close(db->handle);
    rp_folder_discard(db->copy_folder);
    rp_arena_deinit(&db->arena);
    *db = (rp_db){0};
}

rp_error *rp_db_tables(rp_db *db, const char *prefix, rp_strings *names)
{
    RP_AUTO(rp_query_deinit) rp_query query = {0};
    RP_TRY(rp_query_start(&query, db, "SELECT name FROM sqlite_master WHERE type = 'table'"));
    while (rp_query_next(&query)) {
        rp_str name = rp_query_text(&query, 0);
        if (!rp_starts_with(name.at, prefix))
            continue;
        const char *copy = rp_arena_copy(&db->arena, name.at, name.size);
        RP_NEED(copy && rp_vec_push(names, copy));
    }
    return rp_query_finish(&query);
}

rp_error *rp_query_start(rp_query *query, const rp_db *db, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *sql = sqlite3_vmprintf(format, args);
    va_end(args);
    RP_NEED(sql);
    int status = sqlite3_prepare_v2(db->handle, sql, -1, &query->statement, NULL);
    sqlite3_free(sql);
    return status == SQLITE_OK ? NULL : failure(db->handle);
}

void rp_query_deinit(rp_query *query)
{
    sqlite3_finalize(query->statement);
    rp_error_free(query->error);
    *query = (rp_query){0};
}

bool rp_query_next(rp_query *query)
{
    int status = sqlite3_step(query->statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        query->error = failure(sqlite3_db_handle(query->statement));
    return status == SQLITE_ROW;
}

rp_error *rp_query_finish(rp_query *query)
{
    rp_error *error = query->error;
    query->error = NULL;
    return error;
}

/* NULL for a cell that is no number. This takes one call where the column functions take two. */
static sqlite3_value *number_at(const rp_query *query, int column)
{
    sqlite3_value *value = sqlite3_column_value(query->statement, column);
    int type = sqlite3_value_type(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT ? value : NULL;
}

int64_t rp_query_int(const rp_query *query, int column, int64_t fallback)
{
    sqlite3_value *value = number_at(query, column);
    return value ? sqlite3_value_int64(value) : fallback;
}

double rp_query_double(const rp_query *query, int column)
{
    sqlite3_value *value = number_at(query, column);
    return value ? sqlite3_value_double(value) : NAN;
}

rp_str rp_query_text(const rp_query *query, int column)
{
    const char *text = (const char *)sqlite3_column_text(query->statement, column);
    return text ? (rp_str){text, (size_t)sqlite3_column_bytes(query->statement, column)}
                : (rp_str){"", 0};
}
