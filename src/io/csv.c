#include "io/csv.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    BLOCK = 256 << 10, /* Half of a small L2, so that inflated text is still there when parsed. */
    PADDING = 64,
    LONGEST_RECORD = 64 << 20,
    MOST_FIELDS = 100000,
    LONGEST_QUOTED_LINES = 64,
    HEADER_WITHIN_LINES = 100,
    WIDEST_GUESS = 64,
};

void rp_csv_init(rp_csv *csv, rp_source *source)
{
    *csv = (rp_csv){.source = source, .separator = ','};
}

rp_error *rp_csv_open(rp_csv *csv, const char *path)
{
    rp_csv_init(csv, NULL);
    RP_TRY(rp_source_open_file(path, 0, &csv->source));
    return rp_error_wrap(rp_source_decode(&csv->source), "%s", path);
}

void rp_csv_deinit(rp_csv *csv)
{
    rp_source_close(&csv->source);
    free(csv->buffer);
    free(csv->fields.at);
    rp_buf_deinit(&csv->unescaped);
    rp_error_free(csv->cut_off);
    *csv = (rp_csv){0};
}

uint64_t rp_csv_offset(const rp_csv *csv)
{
    return csv->buffer_offset + (csv->buffer ? (uint64_t)(csv->next - csv->buffer) : 0);
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* Just past the last line end. A final CR may be half of a CRLF, so it waits for more. */
static size_t whole_lines(const rp_csv *csv)
{
    size_t size = csv->filled;
    if (size && !csv->drained && csv->buffer[size - 1] == '\r')
        size--;
    while (size && !is_line_end(csv->buffer[size - 1]))
        size--;
    return size;
}

/* Keeps what is unread, and reads more after it. */
static rp_error *read_more(rp_csv *csv)
{
    size_t used = csv->buffer ? (size_t)(csv->next - csv->buffer) : 0, got;
    csv->filled -= used;
    csv->buffer_offset += used;
    if (used)
        memmove(csv->buffer, csv->buffer + used, csv->filled);
    csv->next = csv->end = csv->buffer;
    if (!csv->buffer || csv->filled >= csv->capacity / 2) {
        if (csv->filled >= LONGEST_RECORD)
            return rp_bad_input("line %" PRIu64
                                " is over the limit of %d MiB; this is no CSV table, "
                                "so check that it is the right file",
                                csv->lines_read + 1, LONGEST_RECORD >> 20);
        size_t capacity = rp_max(BLOCK, csv->capacity * 2);
        char *buffer = realloc(csv->buffer, capacity + PADDING + 1);
        RP_NEED(buffer);
        csv->next = csv->end = csv->buffer = buffer;
        csv->capacity = capacity;
    }
    size_t room = csv->capacity - csv->filled;
    rp_error *error = rp_source_fill(csv->source, csv->buffer + csv->filled, room, &got);
    if (error && error->kind != RP_ERROR_CUT_OFF)
        return error;
    csv->cut_off = error;
    csv->filled += got;
    csv->drained = error || got < room;
    if (csv->drained && !error && csv->filled && !is_line_end(csv->buffer[csv->filled - 1]))
        csv->buffer[csv->filled++] = '\n';
    memset(csv->buffer + csv->filled, 0, PADDING);
    csv->end = csv->buffer + whole_lines(csv);
    return NULL;
}

rp_error *rp_csv_refill(rp_csv *csv)
{
    while (csv->next == csv->end && !csv->drained)
        RP_TRY(read_more(csv));
    return NULL;
}

static const char *past_line_end(const char *at)
{
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

static void skip_line(rp_csv *csv)
{
    while (!is_line_end(*csv->next))
        csv->next++;
    csv->next = past_line_end(csv->next);
    csv->lines_read++;
}

rp_error *rp_csv_skip_to(rp_csv *csv, uint64_t offset)
{
    if (offset <= rp_csv_offset(csv))
        return NULL;
    csv->source->offset = csv->buffer_offset = offset - 1;
    csv->next = csv->end = csv->buffer;
    csv->filled = 0;
    csv->drained = false;
    RP_TRY(rp_csv_refill(csv));
    if (csv->next != csv->end)
        skip_line(csv);
    return NULL;
}

typedef enum { SPLIT_DONE, SPLIT_NEEDS_MORE, SPLIT_NO_MEMORY, SPLIT_TOO_WIDE } split_result;

/* Finds the quote that closes a field, if it is followed by a separator or a line end. */
static split_result close_quote(const rp_csv *csv, const char *open, size_t most_lines,
                                rp_csv_field *field, size_t *lines)
{
    size_t crossed = 0;
    const char *at = open + 1;
    for (;; at++) {
        if (at == csv->end)
            return csv->drained ? SPLIT_DONE : SPLIT_NEEDS_MORE;
        if (*at == '"' && *++at != '"')
            break;
        if (is_line_end(*at) && past_line_end(at) == at + 1 && ++crossed > most_lines)
            return SPLIT_DONE;
    }
    rp_str text = {open + 1, (size_t)(at - open - 2)};
    while (*at == ' ')
        at++;
    if (*at == csv->separator || is_line_end(*at)) {
        field->text = text;
        field->stop = at;
        *lines += crossed;
    }
    return SPLIT_DONE;
}

/* Halves the doubled quotes of quoted fields, into a buffer that then no longer moves. */
static bool unescape(rp_csv *csv, size_t record_size)
{
    rp_buf *out = &csv->unescaped;
    if (!rp_vec_reserve(out, record_size))
        return false;
    char *to = out->at;
    RP_EACH (field, &csv->fields) {
        rp_str raw = field->text;
        if (raw.at == field->start || raw.at[-1] != '"' || !memchr(raw.at, '"', raw.size))
            continue;
        field->text.at = to;
        for (size_t i = 0; i < raw.size; i += raw.at[i] == '"' ? 2 : 1)
            *to++ = raw.at[i];
        field->text.size = (size_t)(to - field->text.at);
    }
    return true;
}

/* Splits the record at `next`, and moves past it. A quote that never closes spoils one line. */
static split_result split(rp_csv *csv, size_t most_quoted_lines)
{
    const char *at = csv->next;
    const char separator = csv->separator;
    size_t lines = 1;
    bool escaped = false;
    csv->fields.count = 0;
    csv->open_quote = false;
    do {
        rp_csv_field field = {.start = at};
        while (*at == ' ')
            at++;
        if (*at == '"') {
            if (close_quote(csv, at, most_quoted_lines, &field, &lines) == SPLIT_NEEDS_MORE)
                return SPLIT_NEEDS_MORE;
            csv->open_quote |= !field.stop;
            escaped |= field.stop && memchr(field.text.at, '"', field.text.size);
        }
        if (!field.stop) {
            for (field.stop = at; *field.stop != separator && !is_line_end(*field.stop);)
                field.stop++;
            field.text = rp_str_trim((rp_str){at, (size_t)(field.stop - at)});
        }
        if (csv->fields.count == MOST_FIELDS)
            return SPLIT_TOO_WIDE;
        if (!rp_vec_push(&csv->fields, field))
            return SPLIT_NO_MEMORY;
        at = field.stop + 1;
    } while (at[-1] == separator);
    if (escaped && !unescape(csv, (size_t)(at - csv->next)))
        return SPLIT_NO_MEMORY;
    csv->next = past_line_end(at - 1);
    csv->line = csv->lines_read + 1;
    csv->lines_read += lines;
    return SPLIT_DONE;
}

static rp_error *check_split(const rp_csv *csv, split_result result)
{
    RP_NEED(result != SPLIT_NO_MEMORY);
    if (result != SPLIT_TOO_WIDE)
        return NULL;
    return rp_bad_input("line %" PRIu64
                        " has over the limit of %d fields; this is no CSV table, so "
                        "check that it is the right file",
                        csv->lines_read + 1, MOST_FIELDS);
}

/* Tries the fast scan, guessing that the record is as wide as the last. */
static bool split_as_before(rp_csv *csv)
{
    uint32_t starts[WIDEST_GUESS + RP_CSV_SCAN_SPARE];
    size_t width = csv->fields.count;
    const char *line = csv->next;
    const char *after =
        width && width <= WIDEST_GUESS ? rp_csv_scan_line(csv, width, starts) : NULL;
    if (!after)
        return false;
    for (size_t i = 0; i < width; i++)
        csv->fields.at[i] = (rp_csv_field){rp_csv_scanned_text(line, starts, i), line + starts[i],
                                           line + starts[i + 1] - 1};
    csv->open_quote = false;
    csv->next = after;
    csv->line = ++csv->lines_read;
    return true;
}

/* Empty fields only, or a rule such as "-----". */
static bool is_blank(const rp_csv *csv)
{
    RP_EACH (field, &csv->fields)
        for (size_t i = 0; i < field->text.size; i++)
            if (field->text.at[i] != '-' && field->text.at[i] != '=' && field->text.at[i] != ' ')
                return false;
    return true;
}

rp_error *rp_csv_next(rp_csv *csv)
{
    for (;;) {
        RP_TRY(rp_csv_refill(csv));
        if (csv->next == csv->end) {
            csv->fields.count = 0;
            return NULL;
        }
        split_result result = split_as_before(csv) ? SPLIT_DONE : split(csv, LONGEST_QUOTED_LINES);
        RP_TRY(check_split(csv, result));
        if (result == SPLIT_NEEDS_MORE)
            RP_TRY(read_more(csv));
        else if (!is_blank(csv))
            return NULL;
    }
}

static bool has_known(const rp_csv *csv, bool (*is_known)(rp_str), size_t needed)
{
    size_t known = 0;
    RP_EACH (field, &csv->fields)
        if (is_known(field->text) && ++known == needed)
            return true;
    return false;
}

rp_error *rp_csv_find_header(rp_csv *csv, bool (*is_known)(rp_str name), size_t needed)
{
    RP_TRY(rp_csv_refill(csv));
    if (csv->end - csv->next > 3 && !memcmp(csv->next, "\xef\xbb\xbf", 3))
        csv->next += 3;
    while (csv->lines_read < HEADER_WITHIN_LINES && csv->next != csv->end) {
        const char *line = csv->next;
        for (const char *separator = ",;\t|"; *separator; separator++) {
            csv->separator = *separator;
            RP_TRY(check_split(csv, split(csv, 0)));
            if (has_known(csv, is_known, needed))
                return NULL;
            csv->next = line;
            csv->lines_read--;
        }
        skip_line(csv);
        RP_TRY(rp_csv_refill(csv));
    }
    csv->fields.count = 0;
    return NULL;
}

bool rp_csv_has_width(rp_csv *csv, size_t count)
{
    while (csv->fields.count > count && !rp_vec_last(&csv->fields)->text.size)
        csv->fields.count--;
    return csv->fields.count == count && !csv->open_quote;
}

void rp_csv_put_text(rp_buf *out, const char *text)
{
    bool formula = *text && strchr("=+-@\t\r", *text);
    if (!formula && !strpbrk(text, ",\"\n\r;")) {
        rp_buf_put(out, text);
        return;
    }
    rp_buf_put(out, formula ? "\"'" : "\"");
    rp_buf_replace(out, text, "\"", "\"\"");
    rp_buf_char(out, '"');
}
