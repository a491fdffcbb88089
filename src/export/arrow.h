/* Gives a table out through Arrow's C stream interface, in batches that are made on demand. */
#ifndef RP_ARROW_H
#define RP_ARROW_H

#include "base/value.h"
#include "base/vec.h"

#include <pthread.h>
#include <ridgepoint_arrow.h>

enum { RP_ARROW_BATCH_ROWS = 1 << 16 };

typedef enum {
    RP_ARROW_INTEGER,
    RP_ARROW_NUMBER, /* It takes the cells for which rp_fits_a_double holds. */
    RP_ARROW_FLAG,
    RP_ARROW_TEXT, /* This and the next take the other cells, so that two columns can share all. */
    RP_ARROW_NAME, /* Text as indexes into a dictionary, which each batch has its own of. */
} rp_arrow_type;

typedef struct {
    const char *name;
    rp_arrow_type type;
    int source; /* The column that `cell` is asked for. */
} rp_arrow_column;

/* Texts are told apart by their addresses, so they must stay where they are. */
typedef struct {
    RP_VEC(rp_arrow_column) columns;
    size_t rows;
    const void *data;
    rp_value (*cell)(const void *data, size_t row, int column);
    pthread_mutex_t lock; /* It is held while batches are made, as `cell` may keep a cursor. */

    /*
     * If set, it is called in place of `cell`, on `threads` threads at once. It fills `count` rows
     * of all columns, which are of integers or names, with an integer or RP_UNKNOWN, or with the
     * address of a text or NULL.
     */
    void (*read_rows)(const void *data, size_t first, size_t count, int64_t *const *columns);
    size_t threads;
} rp_arrow_table;

/* Fills `batch` with `count` rows, as a struct array that owns all its memory. */
rp_error *rp_arrow_batch(const rp_arrow_table *table, size_t first, size_t count,
                         struct ArrowArray *batch);

/* arrow_stream.c: the stream borrows `table` until it calls `release`. A failure does not. */
rp_error *rp_arrow_stream(rp_arrow_table *table, void (*release)(rp_arrow_table *table),
                          struct ArrowArrayStream *stream);

#endif
