#include "import/timeline/database.h"

#include <stdlib.h>

rp_error *rp_database_open(rp_database *database, rp_read_job *job, const rp_file *file)
{
    const char *prepared = job->input->database.path;
    *database = (rp_database){.file = file, .job = job, .capture = job->capture};
    rp_error *error = rp_db_open(&database->db, prepared ? prepared : file->path);
    return rp_error_wrap(error ? error : rp_db_tables(&database->db, "", &database->tables), "%s",
                         file->path);
}

void rp_database_deinit(rp_database *database)
{
    rp_db_close(&database->db);
    free((void *)database->tables.at);
    rp_lookup_deinit(&database->strings);
    *database = (rp_database){0};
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
                              rp_db_columns *list)
{
    RP_AUTO(rp_query_deinit) rp_query query = {0};
    RP_AUTO(rp_intern_deinit) rp_intern present = {0};
    RP_TRY(rp_query_start(&query, &database->db, "SELECT name FROM pragma_table_info(%Q)", table));
    while (rp_query_next(&query))
        RP_NEED(rp_intern_add_text(&present, rp_query_text(&query, 0).at) != RP_NONE);
    RP_TRY(rp_query_finish(&query));
    for (const char *at = wanted; *at; at += strspn(at, "? ")) {
        rp_str name = {at, strcspn(at, "|? ")}, first = name;
        while (name.at[name.size] == '|' && rp_intern_find(&present, name.at, name.size) == RP_NONE)
            name = (rp_str){name.at + name.size + 1, strcspn(name.at + name.size + 1, "|? ")};
        at += strcspn(at, "? ");
        bool is_present = rp_intern_find(&present, name.at, name.size) != RP_NONE;
        if (!is_present && *at != '?')
            return rp_bad_input("it has no column %.*s", (int)first.size, first.at);
        RP_NEED(rp_vec_push(list, is_present ? name : (rp_str){0}));
    }
    return NULL;
}

typedef struct {
    const rp_table_handler *taker;
    void *context;
    const rp_capture *capture;
    size_t rows;
} table_job;

static rp_error *take_row(void *context, const rp_db_row *row)
{
    table_job *job = context;
    job->taker->take(job->context, row);
    job->rows++;
    RP_NEED(!job->capture->failed);
    return NULL;
}

static rp_error *read_table(rp_database *database, const char *table, uint64_t bytes_a_row,
                            table_job *job)
{
    RP_AUTO(rp_vec_deinit) rp_db_columns columns = {0};
    RP_TRY(list_columns(database, table, job->taker->columns, &columns));

    return rp_db_scan_table(&database->db, &(rp_db_scan){table, columns, take_row, job,
                                                         database->job->request->threads,
                                                         &database->job->watch, bytes_a_row});
}

rp_error *rp_database_read(rp_database *database, const rp_table_handler *takers, size_t count,
                           const char *suffix, void *context)
{
    uint64_t rows = 1;
    for (size_t i = 0; database->job->watch.progress.report && i < count; i++) {
        const char *table = find_table(database, takers[i].table, suffix);
        rows += table ? rp_db_estimate_rows(&database->db, table) : 0;
    }
    for (const rp_table_handler *taker = takers; taker < takers + count; taker++) {
        const char *table = find_table(database, taker->table, suffix);
        table_job job = {taker, context, database->capture, 0};
        rp_error *error =
            table ? read_table(database, table, database->file->size / rows, &job) : NULL;
        if (error && database->needs_whole_tables)
            return rp_error_wrap(error, "%s: table %s", database->file->path, table);
        if (error && error->kind == RP_ERROR_INPUT)
            rp_warn_damage(&database->capture->warnings, "bad_table",
                           "%s: table %s: %s. %zu of its rows were read, and what rests on the "
                           "others is left out; export the capture again",
                           database->file->path, table, error->message, job.rows);
        RP_TRY(rp_error_forgive(error));
    }
    return NULL;
}

void rp_database_take_string(void *context, const rp_db_row *row)
{
    rp_database *database = context;
    rp_lookup_set_text(&database->strings, database->capture, 0, rp_cell(row, 0),
                       rp_db_text(row, 1));
}

rp_str rp_database_string(const rp_database *database, int64_t id)
{
    return rp_lookup_text(&database->strings, 0, id);
}
