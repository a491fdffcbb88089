#include "io/sqlite_views.h"

#include <sqlite3.h>
#include <stdlib.h>

typedef struct {
    const void *data;
    const rp_view *definition;
} source;

enum { MOST_COLUMNS = 63 };

typedef struct {
    int64_t key;
    size_t row;
} index_entry;

/* A column's rows by value, without NULLs. It is built at the second search: one is a scan. */
typedef struct {
    RP_VEC(index_entry) entries;
    size_t searches;
    int rows_a_key; /* A guess for the planner. It is 0 for a column that gets no index. */
} column_index;

typedef struct {
    sqlite3_vtab base;
    source source;
    size_t count;
    column_index indexes[MOST_COLUMNS];
} table;

typedef struct {
    sqlite3_vtab_cursor base;
    size_t at, end;
    const index_entry *entries; /* NULL for a scan. */
} cursor;

bool rp_view_next_column(const char **columns, rp_view_column *column)
{
    const char *name = *columns + strspn(*columns, "\", ");
    size_t size = strcspn(name, "\", ");
    const char *type = name + size + strspn(name + size, "\" ");
    *column = (rp_view_column){{name, size}, (char)(*type == ',' ? 0 : *type)};
    *columns = type + strcspn(type, ",");
    return size;
}

static int prepare(const source *s, uint64_t columns, char **message)
{
    rp_error *error =
        s->definition->prepare ? s->definition->prepare((void *)s->data, columns) : NULL;
    int status = !error ? SQLITE_OK : error->kind == RP_ERROR_MEMORY ? SQLITE_NOMEM : SQLITE_ERROR;
    if (status == SQLITE_ERROR)
        *message = sqlite3_mprintf("%s", error->message);
    rp_error_free(error);
    return status;
}

static int rows_a_key(rp_view_column column, int place)
{
    rp_str name = column.name;
    if (column.type != 'I')
        return 0;
    return rp_str_is(name, "id")                                         ? 1
           : rp_str_is(name, "kernel_id")                                ? 100
           : name.size > 3 && !memcmp(name.at + name.size - 3, "_id", 3) ? 4
           : rp_str_is(name, "track") || !place                          ? 1000
                                                                         : 0;
}

static int connect(sqlite3 *db, void *context, int count, const char *const *words,
                   sqlite3_vtab **made, char **message)
{
    (void)count, (void)words;
    const source *s = context;
    const char *columns = s->definition->columns;
    char *declaration = sqlite3_mprintf("CREATE TABLE t(%s)", columns);
    int status = declaration ? sqlite3_declare_vtab(db, declaration) : SQLITE_NOMEM;
    sqlite3_free(declaration);
    status = status == SQLITE_OK ? prepare(s, 0, message) : status;
    table *t = status == SQLITE_OK ? calloc(1, sizeof *t) : NULL;
    if (!t)
        return status == SQLITE_OK ? SQLITE_NOMEM : status;
    t->source = *s;
    t->count = s->definition->count ? s->definition->count(s->data) : 0;
    rp_view_column column;
    for (int i = 0; i < MOST_COLUMNS && rp_view_next_column(&columns, &column); i++)
        t->indexes[i].rows_a_key = rows_a_key(column, i);
    *made = &t->base;
    return SQLITE_OK;
}

static int disconnect(sqlite3_vtab *base)
{
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        free(((table *)base)->indexes[i].entries.at);
    free(base);
    return SQLITE_OK;
}

static rp_value cell_of(const table *t, size_t row, int column)
{
    return t->source.definition->cell(t->source.data, row, column);
}

/* The plan's number is that of the column to search, from 1; or 0 for a scan. */
static int choose_plan(sqlite3_vtab *base, sqlite3_index_info *plan)
{
    const table *t = (table *)base;
    int best = -1;
    plan->estimatedRows = (sqlite3_int64)t->count;
    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *test = &plan->aConstraint[i];
        int rows =
            (unsigned)test->iColumn < MOST_COLUMNS ? t->indexes[test->iColumn].rows_a_key : 0;
        if (!rows || rows >= plan->estimatedRows || !test->usable ||
            test->op != SQLITE_INDEX_CONSTRAINT_EQ)
            continue;
        best = i;
        plan->idxNum = test->iColumn + 1;
        plan->estimatedRows = rows;
    }
    if (best >= 0)
        plan->aConstraintUsage[best].argvIndex = 1;
    plan->estimatedCost = (double)plan->estimatedRows + 1;
    return prepare(&t->source, plan->colUsed, &base->zErrMsg);
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **made)
{
    (void)base;
    cursor *c = calloc(1, sizeof *c);
    *made = (sqlite3_vtab_cursor *)c;
    return c ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    free(base);
    return SQLITE_OK;
}

static int compare_entries(const void *a, const void *b, void *unused)
{
    const index_entry *left = a, *right = b;
    (void)unused;
    return left->key != right->key ? RP_ORDER(left->key, right->key)
                                   : RP_ORDER(left->row, right->row);
}

static size_t entries_before(const column_index *index, index_entry entry)
{
    size_t low = 0, high = index->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_entries(&index->entries.at[middle], &entry, NULL) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t row_of(const cursor *c)
{
    return c->entries ? c->entries[c->at].row : c->at;
}

static int skip_dropped_rows(cursor *c)
{
    const source *s = &((table *)c->base.pVtab)->source;
    while (s->definition->keeps && c->at < c->end && !s->definition->keeps(s->data, row_of(c)))
        c->at++;
    return SQLITE_OK;
}

/* SQLite checks each row again, so giving too many is only slow. */
static int start_scan(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                      sqlite3_value **values)
{
    (void)unused, (void)count;
    cursor *c = (cursor *)base;
    table *t = (table *)base->pVtab;
    int type = plan ? sqlite3_value_numeric_type(values[0]) : SQLITE_NULL;
    bool is_number = type == SQLITE_INTEGER || type == SQLITE_FLOAT;
    *c = (cursor){*base, 0, !plan || is_number ? t->count : 0, NULL};
    if (!is_number || !t->indexes[plan - 1].searches++)
        return skip_dropped_rows(c);
    column_index *index = &t->indexes[plan - 1];
    if (index->searches == 2) {
        if (!rp_vec_reserve(&index->entries, t->count))
            return SQLITE_NOMEM;
        for (size_t row = 0; row < t->count; row++) {
            rp_value cell = cell_of(t, row, plan - 1);
            if (cell.kind == RP_VALUE_INTEGER)
                index->entries.at[index->entries.count++] = (index_entry){cell.integer, row};
        }
        rp_sort(index->entries.at, index->entries.count, sizeof(index_entry), compare_entries,
                NULL);
    }
    int64_t key = sqlite3_value_int64(values[0]);
    *c = (cursor){*base, entries_before(index, (index_entry){key, 0}),
                  entries_before(index, (index_entry){key, SIZE_MAX}), index->entries.at};
    return skip_dropped_rows(c);
}

static int step(sqlite3_vtab_cursor *base)
{
    ((cursor *)base)->at++;
    return skip_dropped_rows((cursor *)base);
}

static int is_done(sqlite3_vtab_cursor *base)
{
    return ((cursor *)base)->at >= ((cursor *)base)->end;
}

static int give_cell(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    rp_value value = cell_of((table *)base->pVtab, row_of((cursor *)base), column);
    if (value.kind == RP_VALUE_INTEGER)
        sqlite3_result_int64(result, value.integer);
    else if (value.kind == RP_VALUE_NUMBER)
        sqlite3_result_double(result, value.number);
    else if (value.kind == RP_VALUE_TEXT)
        sqlite3_result_text(result, value.text, -1, SQLITE_STATIC);
    return SQLITE_OK;
}

static int give_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    *id = (sqlite3_int64)row_of((cursor *)base);
    return SQLITE_OK;
}

/* With no xCreate, each table exists under its module's name and cannot be dropped. */
static const sqlite3_module module = {.xConnect = connect,
                                      .xBestIndex = choose_plan,
                                      .xDisconnect = disconnect,
                                      .xOpen = open_cursor,
                                      .xClose = close_cursor,
                                      .xFilter = start_scan,
                                      .xNext = step,
                                      .xEof = is_done,
                                      .xColumn = give_cell,
                                      .xRowid = give_row_id};

rp_error *rp_db_open_views(rp_db *db, const rp_view *views, const void *data)
{
    RP_NEED(sqlite3_open_v2(":memory:", &db->handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                            NULL) == SQLITE_OK);
    sqlite3_limit(db->handle, SQLITE_LIMIT_ATTACHED, 0);
    for (const rp_view *view = views; view->name; view++) {
        source *s = rp_arena_new(&db->arena, 1, sizeof *s);
        RP_NEED(s);
        *s = (source){data, view};
        RP_NEED(sqlite3_create_module(db->handle, view->name, &module, s) == SQLITE_OK);
    }
    return NULL;
}

static int has_run_out(void *context)
{
    const rp_progress *cancel_check = context;
    return !cancel_check->report(cancel_check->context, 0, 0);
}

void rp_db_watch(rp_db *db, const rp_progress *cancel_check)
{
    enum { STEPS = 200 };
    sqlite3_progress_handler(db->handle, STEPS, has_run_out, (void *)cancel_check);
}

void rp_db_bound(rp_db *db)
{
    enum { LARGEST_VALUE = 1 << 20, LONGEST_PATTERN = 256 };
    sqlite3_limit(db->handle, SQLITE_LIMIT_LENGTH, LARGEST_VALUE);
    sqlite3_limit(db->handle, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, LONGEST_PATTERN);
}

rp_error *rp_query_failure(const rp_db *db)
{
    if (sqlite3_errcode(db->handle) == SQLITE_INTERRUPT)
        return rp_error_new(RP_ERROR_CANCELLED, "the query was stopped before its end");
    RP_NEED(sqlite3_errcode(db->handle) != SQLITE_NOMEM);
    return rp_bad_usage("the query fails: %s", sqlite3_errmsg(db->handle));
}

rp_error *rp_query_start_typed(rp_query *query, const rp_db *db, const char *sql)
{
    RP_AUTO(rp_query_deinit) rp_query second = {0};
    if (sqlite3_prepare_v2(db->handle, sql, -1, &query->statement, &sql) != SQLITE_OK ||
        sqlite3_prepare_v2(db->handle, sql, -1, &second.statement, NULL) != SQLITE_OK)
        return rp_query_failure(db);
    if (!query->statement || second.statement || !sqlite3_stmt_readonly(query->statement) ||
        !rp_query_width(query))
        return rp_bad_usage(
            "give one statement that only reads, such as \"SELECT * FROM dispatches\"");
    return NULL;
}

int rp_query_width(const rp_query *query)
{
    return sqlite3_column_count(query->statement);
}

const char *rp_query_title(const rp_query *query, int column)
{
    return sqlite3_column_name(query->statement, column);
}

rp_value rp_query_value(const rp_query *query, int column)
{
    switch (sqlite3_column_type(query->statement, column)) {
    case SQLITE_NULL:
        return (rp_value){0};
    case SQLITE_INTEGER:
        return (rp_value){RP_VALUE_INTEGER, .integer = rp_query_int(query, column, 0)};
    case SQLITE_FLOAT:
        return (rp_value){RP_VALUE_NUMBER, .number = rp_query_double(query, column)};
    default:
        return (rp_value){RP_VALUE_TEXT, .text = rp_query_text(query, column).at};
    }
}
