/*
 * Rows reach us as the arguments of an aggregate function, which costs a third less than a step
 * and a call for each column. Work goes in waves: while one wave's blocks are filled, those of the
 * wave before are taken. Taking is a third of the work, so more than four threads gain nothing.
 */
#include "io/sqlite_scan.h"

#include <sqlite3.h>
#include <stdlib.h>

enum { BLOCK_ROWS = 4096, WAVE_BLOCKS = 8, WAVE_ROWS = BLOCK_ROWS * WAVE_BLOCKS, MOST_THREADS = 4 };

/* Threads fill neighbouring blocks, so each has its own cache lines. */
typedef struct {
    _Alignas(RP_CACHE_LINE) RP_VEC(rp_db_cell) cells;
    rp_buf text;
    size_t width;
    rp_error *error; /* The error that followed the block's rows. */
} block;

typedef struct {
    rp_db own;
    const rp_db *db;
    rp_query query;
    block *into;
    const rp_db_scan *drain; /* If set, gets each full block at once. */
} reader;

typedef struct {
    const rp_db_scan *scan;
    reader readers[MOST_THREADS];
    block blocks[2][WAVE_BLOCKS];
    int64_t first, last; /* The row ids that are left. */
    size_t wave;
} scanner;

static void scanner_deinit(scanner *s)
{
    for (size_t i = 0; i < MOST_THREADS; i++) {
        rp_query_deinit(&s->readers[i].query);
        rp_db_close(&s->readers[i].own);
    }
    for (size_t i = 0; i < RP_COUNT(s->blocks) * WAVE_BLOCKS; i++) {
        block *b = &s->blocks[i / WAVE_BLOCKS][i % WAVE_BLOCKS];
        free(b->cells.at);
        rp_buf_deinit(&b->text);
        rp_error_free(b->error);
    }
}

static rp_error *take_block(const rp_db_scan *scan, block *b)
{
    size_t count = b->cells.count;
    b->cells.count = b->text.size = 0;
    for (size_t i = 0; i < count; i += b->width)
        RP_TRY(scan->take(scan->context, &(rp_db_row){b->cells.at + i, b->text.at}));
    RP_TRY(count ? rp_watch_advance(scan->watch, count / b->width * scan->bytes_a_row) : NULL);
    rp_error *error = b->error;
    b->error = NULL;
    return error;
}

static rp_db_cell cell_of(sqlite3_value *value, rp_buf *text)
{
    int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER)
        return (rp_db_cell){RP_DB_INTEGER, .integer = sqlite3_value_int64(value)};
    if (type == SQLITE_FLOAT)
        return (rp_db_cell){RP_DB_REAL, .real = sqlite3_value_double(value)};
    if (type == SQLITE_NULL)
        return (rp_db_cell){.kind = RP_DB_NULL};
    const char *bytes = (const char *)sqlite3_value_text(value);
    rp_db_cell cell = {RP_DB_TEXT, bytes ? (uint32_t)sqlite3_value_bytes(value) : 0,
                       .integer = (int64_t)text->size};
    rp_buf_add(text, bytes ? bytes : "", (size_t)cell.size + 1);
    return cell;
}

static void collect(sqlite3_context *call, int width, sqlite3_value **values)
{
    const reader *r = sqlite3_user_data(call);
    block *b = r->into;
    b->width = (size_t)width;
    bool has_room = rp_vec_reserve(&b->cells, b->cells.count + b->width);
    for (int i = 0; has_room && i < width; i++)
        b->cells.at[b->cells.count + (size_t)i] = cell_of(values[i], &b->text);
    if (!has_room || b->text.failed) {
        sqlite3_result_error_nomem(call);
        return;
    }
    b->cells.count += b->width;
    if (r->drain && b->cells.count >= BLOCK_ROWS && (b->error = take_block(r->drain, b)))
        sqlite3_result_error_code(call, SQLITE_ABORT);
}

static void finish_collecting(sqlite3_context *call)
{
    sqlite3_result_null(call);
}

static rp_error *start_reader(reader *r, const rp_db *db, const rp_db_scan *scan,
                              const char *condition)
{
    r->db = db;
    if (sqlite3_create_function(db->handle, "collect", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, r, NULL,
                                collect, finish_collecting) != SQLITE_OK)
        return rp_db_failure(db);
    return rp_query_start(&r->query, db, "SELECT collect(%s) FROM \"%w\" NOT INDEXED %s",
                          scan->columns, scan->table, condition);
}

static void fill_block(reader *r, block *b)
{
    r->into = b;
    if (sqlite3_step(r->query.statement) != SQLITE_ROW && !b->error)
        b->error = rp_db_failure(r->db);
    sqlite3_reset(r->query.statement);
}

static rp_error *run_task(void *context, size_t worker, size_t index)
{
    scanner *s = context;
    for (size_t i = 0; !index && i < WAVE_BLOCKS; i++)
        RP_TRY(take_block(s->scan, &s->blocks[(s->wave + 1) % 2][i]));
    int64_t first = s->first + ((int64_t)index - 1) * BLOCK_ROWS;
    if (!index || first > s->last)
        return NULL;
    reader *r = &s->readers[worker];
    sqlite3_bind_int64(r->query.statement, 1, first);
    sqlite3_bind_int64(r->query.statement, 2, first + BLOCK_ROWS);
    fill_block(r, &s->blocks[s->wave % 2][index - 1]);
    return NULL;
}

/* Ids that are spread wider than the file could hold rows would make most ranges empty. */
static bool find_ids(const rp_db *db, const char *table, int64_t *first, int64_t *last)
{
    RP_AUTO(rp_query_deinit) rp_query query = {0};
    rp_error *error = rp_query_start(
        &query, db,
        "SELECT (SELECT min(_rowid_) FROM \"%w\"), (SELECT max(_rowid_) FROM \"%w\"),"
        " page_count * page_size FROM pragma_page_count, pragma_page_size",
        table, table);
    bool found = !error && rp_query_next(&query);
    rp_error_free(error);
    *first = found ? rp_query_int(&query, 0, -1) : -1;
    *last = found ? rp_query_int(&query, 1, -1) : -1;
    return *first >= 0 && *last >= *first && *last < INT64_MAX / 2 &&
           *last - *first < rp_query_int(&query, 2, 0);
}

uint64_t rp_db_estimate_rows(const rp_db *db, const char *table)
{
    int64_t first, last;
    return find_ids(db, table, &first, &last) ? (uint64_t)(last - first) + 1 : 0;
}

rp_error *rp_db_scan_table(const rp_db *db, const rp_db_scan *scan)
{
    RP_AUTO(scanner_deinit) scanner s = {.scan = scan};
    size_t threads = rp_min(scan->threads, MOST_THREADS);
    if (threads < 2 || !find_ids(db, scan->table, &s.first, &s.last) ||
        s.last - s.first < WAVE_ROWS) {
        RP_TRY(start_reader(s.readers, db, scan, ""));
        s.readers->drain = scan;
        fill_block(s.readers, s.blocks[0]);
        return take_block(scan, s.blocks[0]);
    }
    for (reader *r = s.readers; r < s.readers + threads; r++) {
        RP_TRY(rp_db_open_again(&r->own, db));
        RP_TRY(start_reader(r, &r->own, scan, "WHERE _rowid_ >= ? AND _rowid_ < ?"));
    }
    for (; s.first <= s.last + WAVE_ROWS; s.first += WAVE_ROWS, s.wave++)
        RP_TRY(rp_parallel(threads, WAVE_BLOCKS + 1, run_task, &s));
    return NULL;
}
