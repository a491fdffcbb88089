/*
 * Reads a long list of records on several threads.
 *
 * The stream is cut into blocks. Any thread may *prepare* a block: it guesses where records start,
 * and scans them. One thread at a time, the *taker*, reads the list as a lone thread would.
 * Whenever it stands at the very byte that a scanned record follows, it takes that record in place
 * of scanning it. So a wrong guess, a record across two blocks and damage only cost time: the taker
 * reads those itself, and the result never depends on the number of threads.
 *
 * At the end of a block, the thread that prepared the next one becomes the taker, since it has that
 * block in its cache.
 */
#include "io/json_scan.h"

#include "base/vec.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    BLOCK = 256 << 10,
    PADDING = 16,           /* Of quotes, which stop every scan. */
    TAKER_BUFFER = 8 << 10, /* The taker scans only the record that two blocks share. */
    READ_ALONE = 4 << 20,   /* A shorter list is not worth a thread. */
    MOST_THREADS = 4,       /* More would wait for the taker. */
    MOST_BLOCKS = 2 * MOST_THREADS + 4,
};

typedef struct {
    uint32_t after, end;   /* In the block: the end of the record before it, and its own. */
    uint32_t first, count; /* Of its values. */
} scanned_record;

typedef struct {
    char *text;
    size_t size;
    uint64_t offset;
    rp_error *error; /* It ends the stream after `text`. */
    RP_VEC(scanned_record) records;
    RP_VEC(rp_json_found) values;
    size_t passed; /* How many of the records the taker has left behind. */
    size_t thread; /* The one that prepared it. */
    bool is_ready, is_last;
} block;

/* It is the source of the taker's rp_json, and stays so for the rest of the document. */
typedef struct {
    rp_source source;
    block blocks[MOST_BLOCKS];
    size_t ring; /* Block n is blocks[n % ring]. */

    /* These are the taker's own. It reads block `current`, and has found all before `seen` ready.
     */
    size_t current, seen, taker;
    uint64_t position;
    rp_json_record scanned; /* It scans blocks with this one. */

    pthread_mutex_t lock; /* It guards the rest. Only the taker changes `released` and `is_over`. */
    pthread_cond_t changed;
    size_t claimed, released;
    uint64_t next_offset;
    bool is_reading, is_taking, is_drained, is_over;
} read_ahead;

/* A record is guessed to start wherever a closing brace, a comma and an opening brace follow. */
static void scan(block *b, rp_json_record *record)
{
    const char *end = b->text + b->size;
    rp_json_fill(record, NULL, 0);
    for (const char *at = b->text; *at == '}' || (at = memchr(at, '}', (size_t)(end - at)));) {
        const char *after = ++at, *start = rp_json_skip_space(after);
        if (*start != ',' || *(start = rp_json_skip_space(start + 1)) != '{')
            continue;
        size_t first = b->values.count, count = 0;
        if (!rp_vec_reserve(&b->values, first + RP_JSON_MOST_FOUND))
            return;
        const char *stop = rp_json_read_quickly(start, end, record, b->values.at + first, &count);
        if (!stop)
            continue;
        if (!rp_vec_push(&b->records,
                         (scanned_record){(uint32_t)(after - b->text), (uint32_t)(stop - b->text),
                                          (uint32_t)first, (uint32_t)count}))
            return;
        b->values.count += count;
        at = stop - 1;
    }
}

/* Reads and scans the next block, or waits if it cannot. The lock is held before and after. */
static void prepare_or_wait(read_ahead *a, size_t thread, rp_json_record *record)
{
    if (a->is_reading || a->is_drained || a->claimed - a->released == a->ring) {
        pthread_cond_wait(&a->changed, &a->lock);
        return;
    }
    block *b = &a->blocks[a->claimed++ % a->ring];
    bool is_wanted = !a->is_over;
    b->is_ready = false;
    b->thread = thread;
    a->is_reading = true;
    pthread_mutex_unlock(&a->lock);
    b->size = b->records.count = b->values.count = b->passed = 0;
    b->error = rp_source_fill(a->source.inner, b->text, BLOCK, &b->size);
    memset(b->text + b->size, '"', PADDING);

    pthread_mutex_lock(&a->lock);
    b->offset = a->next_offset;
    a->next_offset += b->size;
    a->is_reading = false;
    a->is_drained = b->is_last = b->error || b->size < BLOCK;
    pthread_cond_broadcast(&a->changed);
    pthread_mutex_unlock(&a->lock);
    if (is_wanted) { /* Its neighbours in the ring share its cache lines, and are in use. */
        block own = *b;
        scan(&own, record);
        b->records = own.records;
        b->values = own.values;
    }

    pthread_mutex_lock(&a->lock);
    b->is_ready = true;
    pthread_cond_broadcast(&a->changed);
}

/* The block before the current one is kept, since the taker's buffer may still reach into it. */
static block *current_block(read_ahead *a)
{
    block *b = &a->blocks[a->current % a->ring];
    if (a->current < a->seen)
        return b;
    pthread_mutex_lock(&a->lock);
    a->released = a->current - (a->current > 0);
    pthread_cond_broadcast(&a->changed);
    while (a->claimed <= a->current || !b->is_ready)
        prepare_or_wait(a, a->taker, &a->scanned);
    pthread_mutex_unlock(&a->lock);
    a->seen = a->current + 1;
    return b;
}

static rp_error *read_blocks(rp_source *source, void *into, size_t size, size_t *got)
{
    read_ahead *a = (read_ahead *)source;
    block *b = current_block(a);
    if (a->position == b->offset + BLOCK && !b->is_last) {
        a->current++;
        b = current_block(a);
    }
    size_t start = (size_t)(a->position - b->offset);
    *got = rp_min(size, b->size - start);
    memcpy(into, b->text + start, *got);
    a->position += *got;
    rp_error *error = *got ? NULL : b->error;
    b->error = *got ? b->error : NULL;
    return error;
}

static void release_blocks(rp_source *source)
{
    read_ahead *a = (read_ahead *)source;
    for (size_t i = 0; i < a->ring; i++) {
        free(a->blocks[i].text);
        rp_error_free(a->blocks[i].error);
        free(a->blocks[i].records.at);
        free(a->blocks[i].values.at);
    }
    rp_json_record_deinit(&a->scanned);
    pthread_mutex_destroy(&a->lock);
    pthread_cond_destroy(&a->changed);
}

typedef struct {
    rp_json *json;
    rp_json_record *record;
    rp_json_taker *take;
    void *context;
    read_ahead *ahead;
} list_reader;

/* Takes the scanned records that follow where the taker stands. False if `take` wants no more. */
static bool take_scanned(list_reader *r, size_t number)
{
    read_ahead *a = r->ahead;
    block own = a->blocks[number % a->ring], *b = &own;
    uint64_t start = rp_json_offset(r->json), offset = start;
    bool wants_more = true;
    for (; wants_more && b->passed < b->records.count; b->passed++) {
        const scanned_record *next = &b->records.at[b->passed];
        if (b->offset + next->after > offset)
            break;
        if (b->offset + next->after < offset)
            continue;
        rp_json_fill(r->record, b->values.at + next->first, next->count);
        wants_more = !r->record->failed && r->take(r->context, r->record);
        offset = b->offset + next->end;
    }
    a->blocks[number % a->ring].passed = own.passed;
    if (r->record->failed && !r->json->error)
        r->json->error = rp_error_memory();
    if (r->json->drained) { /* Its buffer has all the rest. */
        r->json->next += offset - start;
    } else if (offset > start) {
        rp_json_restart(r->json, offset, TAKER_BUFFER);
        a->position = offset;
        a->current = number;
    }
    return wants_more;
}

/* Goes on until the last block that it has seen has no more to give. False at the list's end. */
static bool take_records(list_reader *r)
{
    read_ahead *a = r->ahead;
    size_t seen = a->seen;
    while (rp_json_next_record(r->json, r->record)) {
        bool wants_more = r->take(r->context, r->record);
        for (size_t number = a->released; wants_more && number < a->seen; number++)
            wants_more = take_scanned(r, number);
        const block *last = a->seen > seen ? &a->blocks[(a->seen - 1) % a->ring] : NULL;
        if (!wants_more || (last && !last->is_last && last->passed == last->records.count))
            return wants_more;
    }
    return false;
}

/* The lock is held. */
static bool has_turn(const read_ahead *a, size_t thread)
{
    if (a->is_taking || a->claimed == a->seen)
        return false;
    const block *next = &a->blocks[a->seen % a->ring];
    return next->is_ready && next->thread == thread;
}

/* No task needs another to run. */
static rp_error *work(void *context, size_t worker, size_t index)
{
    list_reader *r = context;
    read_ahead *a = r->ahead;
    RP_AUTO(rp_json_record_deinit)
    rp_json_record record = {r->record->fields, .count = r->record->count};
    (void)worker;
    pthread_mutex_lock(&a->lock);
    while (!a->is_over) {
        if (!has_turn(a, index)) {
            prepare_or_wait(a, index, &record);
            continue;
        }
        a->is_taking = true;
        a->taker = index;
        pthread_mutex_unlock(&a->lock);
        bool goes_on = take_records(r);
        pthread_mutex_lock(&a->lock);
        a->is_taking = false;
        a->is_over = !goes_on;
        pthread_cond_broadcast(&a->changed);
    }
    pthread_mutex_unlock(&a->lock);
    return NULL;
}

static rp_error *read_on_threads(list_reader *r, size_t threads)
{
    rp_json *json = r->json;
    uint64_t offset = rp_json_offset(json) + (uint64_t)(json->end - json->next);
    read_ahead *a = r->ahead = malloc(sizeof *a);
    RP_NEED(a);
    *a = (read_ahead){{read_blocks, release_blocks, .inner = json->source},
                      .ring = 2 * threads + 4,
                      .position = offset,
                      .scanned = {r->record->fields, .count = r->record->count},
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .changed = PTHREAD_COND_INITIALIZER,
                      .next_offset = offset};
    json->source = &a->source;
    for (size_t i = 0; i < a->ring; i++)
        RP_NEED(a->blocks[i].text = malloc(BLOCK + PADDING));
    return rp_parallel(threads, threads, work, r);
}

void rp_json_each_record(rp_json *json, rp_json_record *record, size_t threads, rp_json_taker *take,
                         void *context)
{
    bool may_share = threads > 1 && json->source->read != read_blocks;
    if (!rp_json_enter(json, '['))
        return;
    while (!may_share || json->buffer_offset < READ_ALONE || json->drained)
        if (!rp_json_next_record(json, record) || !take(context, record))
            return;
    list_reader r = {json, record, take, .context = context};
    rp_error *error = read_on_threads(&r, rp_min(threads, MOST_THREADS));
    json->error = error ? error : json->error; /* It fails only before it reads. */
}
