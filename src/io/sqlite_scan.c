/*
 * Rows reach us as the arguments of an aggregate function, which costs a third less than a step
 * and a call for each column. Each thread fills blocks of rows, and takes them itself when their
 * turn comes, so that the cells stay in its cache. Taking is a quarter of the work, so more than
 * four threads gain nothing.
 */
#include "io/sqlite_scan.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdlib.h>

enum {
    BLOCK_ROWS = 1024,
    OWN_BLOCKS = 4, /* A thread fills up to so many while it waits for its turn. */
    READ_ALONE_ROWS = 32768,
    MOST_THREADS = 4,
};

typedef struct {
    RP_VEC(rp_db_cell) cells;
    rp_buf text;
    size_t width;
    int64_t first;   /* The least row id that it may have. */
    rp_error *error; /* The error that followed the block's rows. */
} block;

typedef struct {
    _Alignas(RP_CACHE_LINE) rp_db own;
    const rp_db *db;
    rp_query query;
    block blocks[OWN_BLOCKS], *into;
    const rp_db_scan *drain; /* If set, gets each full block at once. */
} reader;

typedef struct {
    reader readers[MOST_THREADS];
    const rp_db_scan *scan;
    pthread_mutex_t lock; /* It guards the rest. */
    pthread_cond_t changed;
    int64_t turn, unclaimed, last; /* Row ids: the first not taken, the first in no block. */
    bool has_failed;
} scanner;

static void scanner_deinit(scanner *s)
{
    for (reader *r = s->readers; r < s->readers + MOST_THREADS; r++) {
        rp_query_deinit(&r->query);
        rp_db_close(&r->own);
        for (block *b = r->blocks; b < r->blocks + OWN_BLOCKS; b++) {
            free(b->cells.at);
            rp_buf_deinit(&b->text);
            rp_error_free(b->error);
        }
    }
    pthread_mutex_destroy(&s->lock);
    pthread_cond_destroy(&s->changed);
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

static inline void read_cell(sqlite3_value *value, rp_buf *text, rp_db_cell *cell)
{
    int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER) {
        *cell = (rp_db_cell){RP_DB_INTEGER, .integer = sqlite3_value_int64(value)};
    } else if (type == SQLITE_NULL) {
        *cell = (rp_db_cell){.kind = RP_DB_NULL};
    } else if (type == SQLITE_FLOAT) {
        *cell = (rp_db_cell){RP_DB_REAL, .real = sqlite3_value_double(value)};
    } else {
        const char *bytes = (const char *)sqlite3_value_text(value);
        *cell = (rp_db_cell){RP_DB_TEXT, bytes ? (uint32_t)sqlite3_value_bytes(value) : 0,
                             .integer = (int64_t)text->size};
        rp_buf_add(text, bytes ? bytes : "", (size_t)cell->size + 1);
    }
}

static void collect(sqlite3_context *call, int width, sqlite3_value **values)
{
    const reader *r = sqlite3_user_data(call);
    block *b = r->into;
    b->width = (size_t)width;
    bool has_room = rp_vec_reserve(&b->cells, b->cells.count + b->width);
    rp_db_cell *cells = has_room ? b->cells.at + b->cells.count : NULL;
    for (int i = 0; cells && i < width; i++)
        read_cell(values[width - 1 - i], &b->text, &cells[i]);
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
    RP_AUTO(rp_buf_deinit) rp_buf list = {0};
    /* Asked for a late column first, SQLite parses a row's header at once and not piece by piece.
     */
    for (size_t i = scan->columns.count; i--;) {
        rp_str name = scan->columns.at[i];
        if (name.size)
            rp_buf_printf(&list, "\"%.*s\"", (int)name.size, name.at);
        else
            rp_buf_put(&list, "NULL");
        rp_buf_put(&list, i ? ", " : "");
    }
    const char *columns = rp_buf_text(&list);
    RP_NEED(!list.failed);
    r->db = db;
    if (sqlite3_create_function(db->handle, "collect", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, r, NULL,
                                collect, finish_collecting) != SQLITE_OK)
        return rp_db_failure(db);
    return rp_query_start(&r->query, db, "SELECT collect(%s) FROM \"%w\" NOT INDEXED %s", columns,
                          scan->table, condition);
}

static void fill_block(reader *r, block *b)
{
    r->into = b;
    if (sqlite3_step(r->query.statement) != SQLITE_ROW && !b->error)
        b->error = rp_db_failure(r->db);
    sqlite3_reset(r->query.statement);
}

/* No task needs another to run. Blocks are taken in order, so only the first error is met. */
static rp_error *fill_and_take(void *context, size_t worker, size_t index)
{
    scanner *s = context;
    reader *r = &s->readers[index];
    rp_error *error = NULL;
    size_t oldest = 0, held = 0;
    (void)worker;
    pthread_mutex_lock(&s->lock);
    while (!s->has_failed && (held || s->unclaimed <= s->last)) {
        if (held && r->blocks[oldest].first == s->turn) {
            pthread_mutex_unlock(&s->lock);
            error = take_block(s->scan, &r->blocks[oldest]);
            oldest = --held ? (oldest + 1) % OWN_BLOCKS : oldest;
            pthread_mutex_lock(&s->lock);
            s->turn += BLOCK_ROWS;
            s->has_failed = error;
            pthread_cond_broadcast(&s->changed);
        } else if (held < OWN_BLOCKS && s->unclaimed <= s->last) {
            block *b = &r->blocks[(oldest + held++) % OWN_BLOCKS];
            b->first = s->unclaimed;
            s->unclaimed += BLOCK_ROWS;
            pthread_mutex_unlock(&s->lock);
            sqlite3_bind_int64(r->query.statement, 1, b->first);
            sqlite3_bind_int64(r->query.statement, 2, b->first + BLOCK_ROWS);
            fill_block(r, b);
            pthread_mutex_lock(&s->lock);
        } else {
            pthread_cond_wait(&s->changed, &s->lock);
        }
    }
    pthread_mutex_unlock(&s->lock);
    return error;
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
    RP_AUTO(scanner_deinit)
    scanner s = {
        .scan = scan, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    size_t threads = rp_min(scan->threads, MOST_THREADS);
    if (threads < 2 || !find_ids(db, scan->table, &s.turn, &s.last) ||
        s.last - s.turn < READ_ALONE_ROWS) {
        RP_TRY(start_reader(s.readers, db, scan, ""));
        s.readers->drain = scan;
        fill_block(s.readers, s.readers->blocks);
        return take_block(scan, s.readers->blocks);
    }
    for (reader *r = s.readers; r < s.readers + threads; r++) {
        RP_TRY(rp_db_open_again(&r->own, db));
        RP_TRY(start_reader(r, &r->own, scan, "WHERE _rowid_ >= ? AND _rowid_ < ?"));
    }
    s.unclaimed = s.turn;
    return rp_parallel(threads, threads, fill_and_take, &s);
}
