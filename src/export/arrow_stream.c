/* The stream and its schema. Only a lack of memory can fail them. */
#include "export/arrow.h"

#include "base/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* What one field of a schema owns. A consumer may move a field out of its parent. */
typedef struct {
    struct ArrowSchema dictionary;
    char name[];
} field_data;

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
    free(schema->private_data);
    schema->release = NULL;
}

static bool describe_field(const rp_arrow_column *column, struct ArrowSchema *field)
{
    static const char *const formats[] = {[RP_ARROW_INTEGER] = "l",
                                          [RP_ARROW_NUMBER] = "g",
                                          [RP_ARROW_FLAG] = "b",
                                          [RP_ARROW_TEXT] = "U",
                                          [RP_ARROW_NAME] = "i"};
    size_t size = strlen(column->name) + 1;
    field_data *data = malloc(sizeof *data + size);
    if (!data)
        return false;
    memcpy(data->name, column->name, size);
    data->dictionary = (struct ArrowSchema){formats[RP_ARROW_TEXT], "", .release = release_schema};
    *field =
        (struct ArrowSchema){formats[column->type],
                             data->name,
                             .flags = ARROW_FLAG_NULLABLE,
                             .dictionary = column->type == RP_ARROW_NAME ? &data->dictionary : NULL,
                             release_schema,
                             data};
    return true;
}

typedef struct {
    rp_arrow_table *table;
    void (*release)(rp_arrow_table *table);
    size_t next_row;    /* The first that is in no batch yet. */
    size_t taken, made; /* Of `ready`. */
    struct ArrowArray ready[];
} stream_data;

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema)
{
    const rp_arrow_table *table = ((stream_data *)stream->private_data)->table;
    size_t count = table->columns.count;
    struct ArrowSchema *fields = rp_array_new(count, sizeof *fields + sizeof(void *));
    if (!fields)
        return ENOMEM;
    *schema = (struct ArrowSchema){"+s", "", .children = (struct ArrowSchema **)(fields + count),
                                   .release = release_schema, fields};
    for (size_t i = 0; i < count; i++) {
        if (!describe_field(&table->columns.at[i], &fields[i])) {
            release_schema(schema);
            return ENOMEM;
        }
        schema->children[schema->n_children++] = &fields[i];
    }
    return 0;
}

static rp_error *make_batch(void *context, size_t worker, size_t index)
{
    stream_data *s = context;
    size_t first = s->next_row + index * RP_ARROW_BATCH_ROWS;
    (void)worker;
    return rp_arrow_batch(s->table, first, rp_min(RP_ARROW_BATCH_ROWS, s->table->rows - first),
                          &s->ready[index]);
}

static void drop_ready(stream_data *s)
{
    for (; s->taken < s->made; s->taken++)
        if (s->ready[s->taken].release)
            s->ready[s->taken].release(&s->ready[s->taken]);
}

static size_t batches_at_once(const rp_arrow_table *table)
{
    return table->read_rows ? rp_max(table->threads, 1) : 1;
}

/* Returns false without memory. */
static bool refill(stream_data *s)
{
    size_t left = s->table->rows - s->next_row;
    s->taken = 0;
    s->made = rp_min(batches_at_once(s->table), (left - 1) / RP_ARROW_BATCH_ROWS + 1);
    pthread_mutex_lock(&s->table->lock);
    rp_error *error = rp_parallel(s->made, s->made, make_batch, s);
    pthread_mutex_unlock(&s->table->lock);
    if (error) {
        rp_error_free(error);
        drop_ready(s);
        return false;
    }
    s->next_row += rp_min(left, s->made * RP_ARROW_BATCH_ROWS);
    return true;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *batch)
{
    stream_data *s = stream->private_data;
    *batch = (struct ArrowArray){0};
    if (s->taken == s->made && s->next_row < s->table->rows && !refill(s))
        return ENOMEM;
    if (s->taken < s->made) {
        *batch = s->ready[s->taken];
        s->ready[s->taken++].release = NULL;
    }
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    (void)stream;
    return "out of memory";
}

static void release_stream(struct ArrowArrayStream *stream)
{
    stream_data *s = stream->private_data;
    drop_ready(s);
    s->release(s->table);
    free(s);
    stream->release = NULL;
}

rp_error *rp_arrow_stream(rp_arrow_table *table, void (*release)(rp_arrow_table *table),
                          struct ArrowArrayStream *stream)
{
    stream_data *s = calloc(1, sizeof *s + batches_at_once(table) * sizeof *s->ready);
    *stream = (struct ArrowArrayStream){0};
    RP_NEED(s);
    s->table = table;
    s->release = release;
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, s};
    return NULL;
}
