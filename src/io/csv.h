/*
 * Streams CSV as profilers write it and as spreadsheets save it: RFC 4180 quoting, any line end, a
 * BOM, lines above the header, blank rows, and commas, semicolons, tabs or bars between fields.
 *
 * Call order: init, find_header, then next until a record has no fields. Memory is one block, or
 * the longest record if that is larger.
 *
 * A reader that knows its rows may scan [next, end) itself, and call rp_csv_next for any row that
 * surprises it. That range holds whole lines, and 64 more bytes after it are readable. Such a
 * reader advances `next` and `lines_read`.
 */
#ifndef RP_CSV_H
#define RP_CSV_H

#include "base/text.h"
#include "base/vec.h"
#include "io/source.h"

typedef struct {
    rp_str text;       /* Without quotes or surrounding spaces. Valid until the next record. */
    const char *start; /* Its first byte in the buffer, just after the separator. */
    const char *stop;  /* The separator or line end after it. */
} rp_csv_field;

typedef struct {
    rp_source *source;
    char *buffer;
    size_t capacity, filled;
    const char *next, *end;
    uint64_t buffer_offset; /* Of buffer[0] in the stream. */
    uint64_t lines_read;
    uint64_t line; /* Where the current record starts, from 1. */
    char separator;
    bool drained;
    rp_error *cut_off; /* Set when the stream ended early; its partial last line is dropped. */
    RP_VEC(rp_csv_field) fields;
    bool open_quote; /* The current record has a quote that never closes properly. */
    rp_buf unescaped;
} rp_csv;

/* Takes over `source`, which is read as it is. */
void rp_csv_init(rp_csv *csv, rp_source *source);

/* Opens a file through its decoder. Deinit `csv` after a failure too. */
rp_error *rp_csv_open(rp_csv *csv, const char *path);

void rp_csv_deinit(rp_csv *csv);

/*
 * Makes the current record the first line, among the first hundred, that has `needed` fields
 * which `is_known` accepts, and fixes the separator by it. Leaves no fields if there is none.
 */
rp_error *rp_csv_find_header(rp_csv *csv, bool (*is_known)(rp_str name), size_t needed);

/* Reads the next record that is not blank. */
rp_error *rp_csv_next(rp_csv *csv);

/* Makes [next, end) non-empty, unless the stream is over. */
rp_error *rp_csv_refill(rp_csv *csv);

/* Continues in a plain file at the first line that starts at or after `offset`. */
rp_error *rp_csv_skip_to(rp_csv *csv, uint64_t offset);

/* Where `next` lies in the stream. */
uint64_t rp_csv_offset(const rp_csv *csv);

/* Whether the record has `count` fields. It drops further ones if they are empty. */
bool rp_csv_has_width(rp_csv *csv, size_t count);

enum { RP_CSV_SCAN_SPARE = 80 };

/*
 * Splits the line at `next` without reading it, and gives the start of the line after. Field i runs
 * from starts[i] up to the byte before starts[i + 1]; `starts` has room for `width` and the spare.
 * Gives NULL for a line that rp_csv_next has to read: one of another width, or with odd quotes.
 */
const char *rp_csv_scan_line(const rp_csv *csv, size_t width, uint32_t *starts);

/* A field of such a line, as rp_csv_next would give it. */
static inline rp_str rp_csv_scanned_text(const char *line, const uint32_t *starts, size_t field)
{
    rp_str text = {line + starts[field], starts[field + 1] - starts[field] - 1};
    if (text.size && text.at[0] == '"')
        return (rp_str){text.at + 1, text.size - 2};
    bool is_bare = text.size && rp_is_digit(text.at[0]) && rp_is_digit(text.at[text.size - 1]);
    return is_bare ? text : rp_str_trim(text);
}

/* The scan's inner step, and its portable twin: a bit for each of 64 bytes. */
typedef struct {
    uint64_t separators, stops; /* A stop is a quote or a line end. */
} rp_csv_marks;

rp_csv_marks rp_csv_mark(const char *at, char separator);
rp_csv_marks rp_csv_mark_portably(const char *at, char separator);

typedef enum {
    RP_CELL_NUMBER,
    RP_CELL_EMPTY,     /* Nothing, or a word for nothing such as "N/A". */
    RP_CELL_AMBIGUOUS, /* Its digits are grouped in a way that could also be a fraction. */
    RP_CELL_INVALID,
} rp_csv_cell;

/* Reads a number, with a decimal comma or grouped digits where they are plain. Else gives NaN. */
rp_csv_cell rp_csv_number(const rp_csv *csv, rp_str text, double *value);

/* As rp_csv_number, but only for whole numbers, which it keeps exact beyond 2^53. */
bool rp_csv_integer(const rp_csv *csv, rp_str text, int64_t *value);

/* The error for an RP_CELL_AMBIGUOUS cell of the current record. */
rp_error *rp_csv_ambiguous(const rp_csv *csv, const char *column, rp_str text);

/* Writes a text field. One that a spreadsheet would run as a formula gets a leading apostrophe. */
void rp_csv_put_text(rp_buf *out, const char *text);

#endif
