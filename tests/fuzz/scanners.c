/* The hand-written scanners, each against its careful twin or a library. */
#include "fuzz.h"

#include "base/number.h"
#include "io/csv.h"
#include "io/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* A first block this small puts its end within the input. Both scanners read past it this far. */
enum { SMALL_BLOCK = 128, PADDING = 65, LARGEST_DECODED = 1 << 20 };

static void check_same(rp_buf *a, rp_buf *b)
{
    CHECK(a->size == b->size && !memcmp(rp_buf_text(a), rp_buf_text(b), a->size));
}

static rp_str decode(rp_str stored, rp_buf *text)
{
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    char block[4096];
    CHECK(!rp_source_open_memory(stored.at, stored.size, &source));
    for (size_t got = fuzz_passed(rp_source_decode(&source));
         got && text->size < LARGEST_DECODED;) {
        bool is_sound = fuzz_passed(rp_source_fill(source, block, sizeof block, &got));
        rp_buf_add(text, block, got);
        got *= is_sound;
    }
    return (rp_str){rp_buf_text(text), text->size};
}

static bool is_title(rp_str name)
{
    return name.size && rp_is_alpha(*name.at);
}

static void describe_csv(rp_str text, bool quickly, rp_buf *out)
{
    RP_AUTO(rp_csv_deinit) rp_csv csv;
    rp_csv_init(&csv, NULL);
    CHECK(!rp_source_open_memory(text.at, text.size, &csv.source));
    if (quickly)
        CHECK(csv.next = csv.end = csv.buffer = malloc((csv.capacity = SMALL_BLOCK) + PADDING));
    for (CHECK(!rp_csv_find_header(&csv, is_title, 2)); csv.fields.count;) {
        rp_buf_int(out, (int64_t)csv.line * 2 + csv.open_quote);
        RP_EACH (field, &csv.fields) {
            rp_buf_char(out, '|');
            rp_buf_add(out, field->text.at, field->text.size);
        }
        csv.fields.count *= quickly; /* With no width to guess from, it splits byte by byte. */
        CHECK(!rp_csv_next(&csv));
    }
}

void fuzz_csv(rp_str stored)
{
    RP_AUTO(rp_buf_deinit) rp_buf decoded = {0};
    RP_AUTO(rp_buf_deinit) rp_buf quick = {0};
    RP_AUTO(rp_buf_deinit) rp_buf careful = {0};
    rp_str text = decode(stored, &decoded);
    describe_csv(text, true, &quick);
    describe_csv(text, false, &careful);
    check_same(&quick, &careful);
    if (text.size >= 64) {
        rp_csv_marks fast = rp_csv_mark(text.at, ','), plain = rp_csv_mark_portably(text.at, ',');
        CHECK(fast.separators == plain.separators && fast.stops == plain.stops);
    }
}

static void check_number(rp_str text)
{
    RP_AUTO(rp_buf_deinit) rp_buf copy = {0};
    RP_AUTO(rp_buf_deinit) rp_buf spelt = {0};
    int64_t whole, scaled;
    uint64_t count;
    double value, other;
    char *end;
    rp_buf_add(&copy, text.at, text.size);
    rp_buf_repeat(&copy, ",", 24);
    const char *digits = rp_buf_text(&copy);
    errno = 0;
    if (rp_parse_i64(text, &whole))
        CHECK(whole == strtoll(digits, &end, 10) && !errno && end == digits + text.size);
    if (rp_parse_count(digits, text.size, &count))
        CHECK(count == strtoull(digits, NULL, 10));
    if (rp_parse_scaled(text, 3, &scaled))
        CHECK(fabs((double)scaled - 1000 * strtod(digits, NULL)) <=
              1 + 1e-12 * fabs((double)scaled));
    if (rp_parse_double(text, &value)) {
        rp_buf_double(&spelt, value);
        CHECK(value == strtod(digits, NULL) && value == strtod(rp_buf_text(&spelt), NULL));
    }
    for (const char *separator = ",;"; *separator; separator++) {
        rp_csv csv = {.separator = *separator};
        bool is_number = rp_csv_number(&csv, text, &other) == RP_CELL_NUMBER;
        CHECK(is_number == (bool)isfinite(other));
        CHECK(!rp_csv_integer(&csv, text, &whole) || !is_number || (double)whole == other);
    }
}

void fuzz_numbers(rp_str text)
{
    while (text.size)
        check_number(fuzz_cut(&text, "\n"));
}

static void describe_records(rp_json *json, bool quickly, rp_buf *out)
{
    static const rp_json_field fields[] = {
        RP_JSON_FIELD(RP_JSON_TOP, "name", TEXT), RP_JSON_FIELD(RP_JSON_TOP, "ts", THOUSANDTHS),
        RP_JSON_FIELD(RP_JSON_TOP, "args", OBJECT), RP_JSON_FIELD(2, "grid", TRIPLE),
        RP_JSON_FIELD(2, "registers per thread", INTEGER)};
    RP_AUTO(rp_json_record_deinit)
    rp_json_record record = {fields, RP_COUNT(fields), .slowly = !quickly};
    while (rp_json_item(json))
        if (rp_json_read(json, &record)) {
            rp_buf_add(out, (const char *)record.numbers,
                       RP_COUNT(fields) * sizeof *record.numbers);
            rp_buf_add(out, rp_json_text(&record, 0).at, rp_json_text(&record, 0).size);
        }
}

static void describe_rows(rp_json *json, bool quickly, size_t width, rp_buf *out)
{
    enum { ROWS = 8, WIDEST = 5 };
    int64_t values[ROWS * WIDEST];
    for (size_t rows; quickly && (rows = rp_json_integer_rows(json, values, width, ROWS));)
        rp_buf_add(out, (const char *)values, rows * width * sizeof *values);
    while (!quickly && rp_json_item(json)) {
        size_t count = 0;
        for (bool in = rp_json_enter(json, '['); in && rp_json_item(json);) {
            int64_t value = rp_json_integer(json);
            if (count < width)
                values[count++] = value;
        }
        while (count < width)
            values[count++] = INT64_MIN;
        rp_buf_add(out, (const char *)values, json->error ? 0 : width * sizeof *values);
    }
}

/* Of an array of records; or with a `width`, of rows. True if it is well formed. */
static bool describe_json(rp_str text, bool quickly, size_t width, rp_buf *out)
{
    RP_AUTO(rp_json_deinit) rp_json json = {.capacity = quickly ? SMALL_BLOCK : 2 * text.size + 2};
    CHECK(json.next = json.end = json.buffer = calloc(json.capacity + 16, 1));
    CHECK(!rp_source_open_memory(text.at, text.size, &json.source));
    bool is_array = rp_json_enter(&json, '[');
    if (is_array && width)
        describe_rows(&json, quickly, width, out);
    else if (is_array)
        describe_records(&json, quickly, out);
    rp_json_end(&json);
    rp_buf_put(out, json.error ? json.error->message : "");
    return !json.error || strstr(json.error->message, "levels");
}

void fuzz_json(rp_str text)
{
    RP_AUTO(rp_buf_deinit) rp_buf quick = {0};
    RP_AUTO(rp_buf_deinit) rp_buf careful = {0};
    size_t width = text.size > 1 && text.at[1] == '[' ? 2 + text.size % 4 : 0;
    bool is_sound = describe_json(text, true, width, &quick);
    describe_json(text, false, width, &careful);
    check_same(&quick, &careful);
    CHECK(is_sound || !text.size || !strchr("[{", *text.at) || !fuzz_is_json(text));
    rp_json_member(text, "name", &quick);
}
