#include "import/timeline/database.h"

#include "io/source.h"

#include <stdlib.h>

rp_error *rp_database_has(const rp_file *file, const char *prefix, bool *has)
{
    static const char magic[] = "SQLite format 3";
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    RP_AUTO(rp_db_close) rp_db db = {0};
    RP_AUTO(rp_vec_deinit) rp_strings tables = {0};
    char start[sizeof magic];
    size_t got;
    *has = false;
    if (file->is_folder)
        return NULL;
    RP_TRY(rp_source_open_file(file->path, 0, &source));
    RP_TRY(rp_error_wrap(rp_source_fill(source, start, sizeof start, &got), "%s", file->path));
    if (got < sizeof start || memcmp(start, magic, sizeof magic) != 0)
        return NULL;
    rp_error *error = rp_db_open(&db, file->path);
    error = error ? error : rp_db_tables(&db, prefix, &tables);
    *has = tables.count;
    if (!error || error->kind != RP_ERROR_INPUT)
        return error;
    rp_error *advice = rp_bad_input("%s: %s; copy or export it again", file->path, error->message);
    rp_error_free(error);
    return advice;
}

rp_error *rp_database_open(rp_database *database, const char *path, rp_timeline *timeline)
{
    database->path = path;
    database->timeline = timeline;
    rp_error *error = rp_db_open(&database->db, path);
    return rp_error_wrap(error ? error : rp_db_tables(&database->db, "", &database->tables), "%s",
                         path);
}

void rp_database_deinit(rp_database *database)
{
    rp_db_close(&database->db);
    free((void *)database->tables.at);
    rp_lookup_deinit(&database->strings);
}

/* Nsight Systems has released some tables with "_V2" after their name. */
static const char *find_table(const rp_database *database, const char *name, const char *suffix)
{
    const char *found = NULL;
    RP_EACH (table, &database->tables) {
        if (!rp_starts_with(*table, name))
            continue;
        const char *rest = *table + strlen(name);
        if (rp_equal(rest, suffix))
            return *table;
        if (rp_starts_with(rest, "_V") && rp_is_digit(rest[2]))
            found = *table;
    }
    return found;
}

static rp_error *list_columns(rp_database *database, const char *table, const char *wanted,
                              rp_buf *list)
{
    RP_AUTO(rp_query_deinit) rp_query query = {0};
    RP_AUTO(rp_intern_deinit) rp_intern present = {0};
    RP_TRY(rp_query_start(&query, &database->db, "SELECT name FROM pragma_table_info(%Q)", table));
    while (rp_query_next(&query))
        RP_NEED(rp_intern_add_text(&present, rp_query_text(&query, 0).at) != RP_NONE);
    RP_TRY(rp_query_finish(&query));
    for (const char *at = wanted; *at; at += strspn(at, "? ")) {
        size_t size = strcspn(at, "? ");
        rp_buf_put(list, list->size ? ", " : "");
        if (rp_intern_find(&present, at, size) != RP_NONE)
            rp_buf_printf(list, "\"%.*s\"", (int)size, at);
        else if (at[size] == '?')
            rp_buf_put(list, "NULL");
        else
            return rp_bad_input("it has no column %.*s", (int)size, at);
        at += size;
    }
    RP_NEED(!list->failed);
    return NULL;
}

static rp_error *read_table(rp_database *database, const char *table, const rp_table_reader *reader,
                            void *context, size_t *rows)
{
    RP_AUTO(rp_buf_deinit) rp_buf columns = {0};
    RP_AUTO(rp_query_deinit) rp_query query = {0};
    RP_TRY(list_columns(database, table, reader->columns, &columns));
    RP_TRY(rp_query_start(&query, &database->db, "SELECT %s FROM \"%w\"", rp_buf_text(&columns),
                          table));
    for (; rp_query_next(&query); ++*rows) {
        reader->take(context, &query);
        RP_NEED(!database->timeline->failed);
    }
    return rp_query_finish(&query);
}

rp_error *rp_database_read(rp_database *database, const rp_table_reader *readers, size_t count,
                           const char *suffix, void *context)
{
    for (const rp_table_reader *reader = readers; reader < readers + count; reader++) {
        const char *table = find_table(database, reader->table, suffix);
        size_t rows = 0;
        rp_error *error = table ? read_table(database, table, reader, context, &rows) : NULL;
        if (error && error->kind == RP_ERROR_INPUT)
            rp_warn_damage(&database->timeline->warnings, "bad_table",
                           "%s: table %s: %s. %zu of its rows were read, and what rests on the "
                           "others is left out; export the capture again",
                           database->path, table, error->message, rows);
        RP_TRY(rp_error_forgive(error));
    }
    return NULL;
}

void rp_database_take_string(void *context, const rp_query *row)
{
    rp_database *database = context;
    rp_lookup_set_text(&database->strings, database->timeline, 0, rp_cell(row, 0),
                       rp_query_text(row, 1));
}

rp_str rp_database_string(const rp_database *database, int64_t id)
{
    return rp_lookup_text(&database->strings, 0, id);
}
