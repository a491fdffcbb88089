/*
 * Makes one batch. Its arrays and their values are one allocation, which malloc then reuses for the
 * next batch without new pages. A consumer may keep any one array, so they count their references.
 */
#include "export/arrow.h"

#include "base/intern.h"
#include "base/number.h"

#include <stdlib.h>

/* A block of cells fits the first cache, and fills one word of each bitmap. */
enum { BLOCK_ROWS = 64, RECENT_TEXTS = 256 };

_Static_assert(sizeof(char *) == sizeof(int64_t), "An address fills the integer of a cell");

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Arrow's bitmaps start at the lowest bit of the first byte, and are written as words"
#endif

typedef struct {
    struct ArrowArray array, dictionary;
    const void *buffers[3], *dictionary_buffers[3];
    uint64_t *present;
    void *values; /* For text these are indexes at first. */
    int64_t *offsets;
    rp_buf characters;
} column_data;

typedef struct {
    _Atomic size_t references;
    size_t count;
    const void *no_bitmap;
    struct ArrowArray **children;
    column_data columns[];
} batch_data;

static void batch_free(batch_data *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        free(batch->columns[i].offsets);
        rp_buf_deinit(&batch->columns[i].characters);
    }
    free(batch);
}

static void release_array(struct ArrowArray *array)
{
    batch_data *batch = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++)
        if (array->children[i]->release)
            array->children[i]->release(array->children[i]);
    if (array->dictionary && array->dictionary->release)
        array->dictionary->release(array->dictionary);
    array->release = NULL;
    if (!--batch->references)
        batch_free(batch);
}

/* The extra cache line keeps the columns, which are written together, in different cache sets. */
static size_t words_of_values(rp_arrow_type type, size_t blocks)
{
    enum { LINE_WORDS = 8 };
    return LINE_WORDS + blocks * (type == RP_ARROW_FLAG  ? 1
                                  : type < RP_ARROW_FLAG ? BLOCK_ROWS
                                                         : BLOCK_ROWS / 2);
}

static batch_data *batch_new(const rp_arrow_table *table, size_t rows)
{
    size_t count = table->columns.count, blocks = (rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
    size_t words = count;
    RP_EACH (column, &table->columns)
        words += blocks + words_of_values(column->type, blocks);
    size_t head = sizeof(batch_data) + count * sizeof(column_data);
    batch_data *batch = malloc(head + words * sizeof(uint64_t)); /* Each row is written later. */
    if (!batch)
        return NULL;
    memset(batch, 0, head);
    batch->count = count;
    batch->children = (struct ArrowArray **)(batch->columns + count);
    uint64_t *next = (uint64_t *)(batch->columns + count) + count;
    for (size_t i = 0; i < count; i++) {
        batch->children[i] = &batch->columns[i].array;
        batch->columns[i].present = next;
        batch->columns[i].values = next + blocks;
        next += blocks + words_of_values(table->columns.at[i].type, blocks);
    }
    return batch;
}

/* The distinct texts of one column of a batch. */
typedef struct {
    rp_intern texts;
    rp_buf scratch;
    struct {
        const char *address;
        uint32_t index;
    } recent[RECENT_TEXTS];
    RP_MAP(uint32_t) by_address;
} dictionary;

/* Returns RP_NONE without memory. Each text is read once, and is then known by its address. */
static uint32_t look_up(dictionary *d, rp_value cell)
{
    uint32_t spare = RP_NONE;
    uint32_t *index = cell.kind == RP_VALUE_TEXT
                          ? rp_map_add(&d->by_address, RP_KEY(cell.text), RP_NONE)
                          : &spare;
    if (!index || *index != RP_NONE)
        return index ? *index : RP_NONE;
    d->scratch.size = 0;
    if (cell.kind == RP_VALUE_TEXT)
        rp_buf_add_utf8(&d->scratch, rp_str_of(cell.text));
    else
        rp_buf_int(&d->scratch, cell.integer);
    *index = rp_intern_add_text(&d->texts, rp_buf_text(&d->scratch));
    return d->scratch.failed ? RP_NONE : *index;
}

static uint32_t index_of(dictionary *d, rp_value cell)
{
    size_t slot = (uint64_t)cell.integer * 0x9e3779b97f4a7c15U >> 56;
    if (cell.kind != RP_VALUE_TEXT)
        return look_up(d, cell);
    if (d->recent[slot].address != cell.text) {
        d->recent[slot].address = cell.text;
        d->recent[slot].index = look_up(d, cell);
    }
    return d->recent[slot].index;
}

static void note_present(column_data *column, size_t block, size_t count, uint64_t present)
{
    column->present[block] = present;
    column->array.null_count += (int64_t)count - __builtin_popcountll(present);
}

/* Fills one block of a column from its cells. Returns false without memory. */
static bool put_block(const rp_arrow_table *table, const rp_arrow_column *of, size_t first,
                      size_t count, size_t block, column_data *column, dictionary *d)
{
    uint64_t present = 0, flags = 0;
    for (size_t i = 0, row = block * BLOCK_ROWS; i < count; i++, row++) {
        rp_value cell = table->cell(table->data, first + i, of->source);
        bool is_here = cell.kind && (of->type == RP_ARROW_NUMBER
                                         ? rp_fits_a_double(cell)
                                         : of->type < RP_ARROW_TEXT || !rp_fits_a_double(cell));
        present |= (uint64_t)is_here << i;
        if (of->type == RP_ARROW_INTEGER)
            ((int64_t *)column->values)[row] = is_here ? cell.integer : 0;
        else if (of->type == RP_ARROW_NUMBER)
            ((double *)column->values)[row] = !is_here                       ? 0
                                              : cell.kind == RP_VALUE_NUMBER ? cell.number
                                                                             : (double)cell.integer;
        else if (of->type == RP_ARROW_FLAG)
            ((uint64_t *)column->values)[block] = flags |= (uint64_t)(is_here && cell.integer) << i;
        else if ((((uint32_t *)column->values)[row] = is_here ? index_of(d, cell) : 0) == RP_NONE)
            return false;
    }
    note_present(column, block, count, present);
    return true;
}

/* Sets the unknown ones to 0, and returns the others, a bit each. Most blocks have none. */
static uint64_t clear_unknown(int64_t *values, size_t count)
{
    uint64_t present = UINT64_MAX >> (BLOCK_ROWS - count), signs = 0;
    for (size_t i = 0; i < count; i++)
        signs |= (uint64_t)values[i];
    for (size_t i = 0; signs >> 63 && i < count; i++) {
        present ^= (uint64_t)(values[i] == RP_UNKNOWN) << i;
        values[i] = values[i] == RP_UNKNOWN ? 0 : values[i];
    }
    return present;
}

/* Turns the addresses of texts into indexes. Returns false without memory. */
static bool put_addresses(const int64_t *addresses, size_t count, dictionary *d,
                          uint32_t *restrict indexes, uint64_t *present)
{
    bool is_constant = !memcmp(addresses, addresses + 1, (count - 1) * sizeof *addresses);
    uint64_t bits = 0;
    for (size_t i = 0; i < (is_constant ? 1 : count); i++) {
        bits |= (uint64_t)(addresses[i] != 0) << i;
        indexes[i] =
            addresses[i] ? index_of(d, (rp_value){RP_VALUE_TEXT, .integer = addresses[i]}) : 0;
        if (indexes[i] == RP_NONE)
            return false;
    }
    for (size_t i = 1; is_constant && i < count; i++)
        indexes[i] = indexes[0];
    *present = is_constant && bits ? UINT64_MAX >> (BLOCK_ROWS - count) : bits;
    return true;
}

/* The table writes integers straight into the batch, and the addresses of texts into `spare`. */
static bool put_rows(const rp_arrow_table *table, size_t first, size_t count, size_t block,
                     batch_data *batch, dictionary *dictionaries, int64_t **words, int64_t *spare)
{
    for (size_t c = 0; c < batch->count; c++)
        words[c] = table->columns.at[c].type == RP_ARROW_INTEGER
                       ? (int64_t *)batch->columns[c].values + block * BLOCK_ROWS
                       : spare + c * BLOCK_ROWS;
    table->read_rows(table->data, first, count, words);
    for (size_t c = 0; c < batch->count; c++) {
        uint32_t *indexes = (uint32_t *)batch->columns[c].values + block * BLOCK_ROWS;
        uint64_t present = 0;
        if (table->columns.at[c].type == RP_ARROW_INTEGER)
            present = clear_unknown(words[c], count);
        else if (!put_addresses(words[c], count, &dictionaries[c], indexes, &present))
            return false;
        note_present(&batch->columns[c], block, count, present);
    }
    return true;
}

static rp_error *put_cells(const rp_arrow_table *table, size_t first, size_t rows,
                           batch_data *batch, dictionary *dictionaries)
{
    RP_AUTO(rp_free_at) int64_t **words = rp_array_new(batch->count, sizeof *words);
    RP_AUTO(rp_free_at) int64_t *spare = rp_array_new(batch->count * BLOCK_ROWS, sizeof *spare);
    RP_NEED(words && spare);
    for (size_t block = 0; block * BLOCK_ROWS < rows; block++) {
        size_t start = first + block * BLOCK_ROWS, count = rp_min(BLOCK_ROWS, first + rows - start);
        RP_NEED(!table->read_rows ||
                put_rows(table, start, count, block, batch, dictionaries, words, spare));
        for (size_t c = 0; !table->read_rows && c < batch->count; c++)
            RP_NEED(put_block(table, &table->columns.at[c], start, count, block, &batch->columns[c],
                              &dictionaries[c]));
    }
    return NULL;
}

/* Lays texts end to end: those of the rows, or else those of the dictionary. */
static rp_error *put_texts(column_data *column, const rp_intern *texts, bool by_row, size_t count,
                           const void **buffers)
{
    RP_NEED(column->offsets = rp_array_new(count + 1, sizeof *column->offsets));
    for (size_t i = 0; i < count; i++) {
        if (!by_row || column->present[i / BLOCK_ROWS] >> i % BLOCK_ROWS & 1) {
            rp_str text = texts->keys.at[by_row ? ((const uint32_t *)column->values)[i] : i];
            rp_buf_add(&column->characters, text.at, text.size);
        }
        column->offsets[i + 1] = (int64_t)column->characters.size;
    }
    buffers[1] = column->offsets;
    buffers[2] = rp_buf_text(&column->characters);
    RP_NEED(!column->characters.failed);
    return NULL;
}

static void describe(struct ArrowArray *array, batch_data *batch, size_t length,
                     const void **buffers, int64_t buffer_count)
{
    array->length = (int64_t)length;
    array->buffers = buffers;
    array->n_buffers = buffer_count;
    array->release = release_array;
    array->private_data = batch;
    batch->references++;
}

static rp_error *finish_column(rp_arrow_type type, size_t rows, const rp_intern *texts,
                               batch_data *batch, column_data *column)
{
    column->buffers[0] = column->array.null_count ? column->present : NULL;
    column->buffers[1] = column->values;
    describe(&column->array, batch, rows, column->buffers, type == RP_ARROW_TEXT ? 3 : 2);
    if (type != RP_ARROW_NAME)
        return type == RP_ARROW_TEXT ? put_texts(column, texts, true, rows, column->buffers) : NULL;
    column->array.dictionary = &column->dictionary;
    describe(&column->dictionary, batch, texts->keys.count, column->dictionary_buffers, 3);
    return put_texts(column, texts, false, texts->keys.count, column->dictionary_buffers);
}

rp_error *rp_arrow_batch(const rp_arrow_table *table, size_t first, size_t count,
                         struct ArrowArray *batch)
{
    size_t width = table->columns.count;
    RP_AUTO(rp_free_at) dictionary *dictionaries = rp_array_new(width, sizeof *dictionaries);
    batch_data *data = dictionaries ? batch_new(table, count) : NULL;
    *batch = (struct ArrowArray){0};
    RP_NEED(data);
    rp_error *error = put_cells(table, first, count, data, dictionaries);
    for (size_t i = 0; i < width; i++) {
        dictionary *d = &dictionaries[i];
        if (!error)
            error =
                finish_column(table->columns.at[i].type, count, &d->texts, data, &data->columns[i]);
        rp_intern_deinit(&d->texts);
        rp_buf_deinit(&d->scratch);
        rp_map_deinit(&d->by_address);
    }
    if (error) {
        batch_free(data);
        return error;
    }
    *batch = (struct ArrowArray){.n_children = (int64_t)width, .children = data->children};
    describe(batch, data, count, &data->no_bitmap, 1);
    return NULL;
}
