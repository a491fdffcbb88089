/* code.json: a row for each instruction, and after the rows a header that names any further cells.
 */
#include "import/code/decoded.h"

#include <stdlib.h>

enum { TEXT, INDEX = 2, SOURCE, OBJECT, ADDRESS, HITS, LATENCY, STALL, IDLE, FIXED, CELLS = 18 };

/* A row's further cells, which hold samples. */
typedef struct {
    uint32_t row;
    int64_t cells[CELLS - FIXED], reasons[RP_STALL_UNNAMED];
} extra;

typedef struct {
    rp_json *json;
    rp_code *code;
    rp_u32s *rows;
    rp_buf text, source;
    RP_VEC(extra) extras;
    size_t issued, stalled, reasons; /* Columns, or 0. */
    bool has_hits;
} reader;

static void reader_deinit(reader *r)
{
    r->code->failed |= r->text.failed || r->source.failed;
    rp_buf_deinit(&r->text);
    rp_buf_deinit(&r->source);
    free(r->extras.at);
}

static int64_t count_or_unknown(int64_t value)
{
    return value < 0 ? RP_UNKNOWN : value;
}

uint32_t rp_add_listed(rp_code *code, int64_t object, int64_t address, rp_str text, rp_str source,
                       rp_cycles cycles)
{
    object = count_or_unknown(object);
    address = count_or_unknown(address);
    if (text.size && *text.at == ';') {
        rp_code_add_label(code, object, address, rp_str_trim((rp_str){text.at + 1, text.size - 1}),
                          source);
        return RP_NONE;
    }
    bool in_kernel = code->labels.count && rp_vec_last(&code->labels)->object == object;
    uint32_t row = rp_code_add_instruction(code, object, address, text, source,
                                           in_kernel ? (uint32_t)code->labels.count - 1 : RP_NONE);
    if (row != RP_NONE)
        code->instructions.at[row].cycles =
            (rp_cycles){count_or_unknown(cycles.hits), count_or_unknown(cycles.latency),
                        count_or_unknown(cycles.stall), count_or_unknown(cycles.idle)};
    return row;
}

/* Indexes count the rows, so one far beyond them is damage, and no wave gets to it. */
static void note_index(reader *r, int64_t index, uint32_t row)
{
    enum { SLACK = 1 << 20 };
    if (index < 0 || index > 4 * (int64_t)row + SLACK)
        return;
    while (!r->code->failed && r->rows->count <= (size_t)index)
        r->code->failed = !rp_vec_push(r->rows, RP_NONE);
    if (!r->code->failed)
        r->rows->at[index] = row;
}

static void keep_text(rp_json *json, rp_buf *into)
{
    rp_str text = rp_json_scalar(json);
    rp_buf_add(into, text.at, text.size);
}

static void read_row(reader *r)
{
    int64_t cells[CELLS];
    extra more = {0};
    size_t count = 0;
    r->text.size = r->source.size = 0;
    for (size_t i = 0; i < CELLS; i++)
        cells[i] = RP_UNKNOWN;
    for (bool in = rp_json_enter(r->json, '['); in && rp_json_item(r->json); count++)
        if (count == TEXT || count == SOURCE)
            keep_text(r->json, count == TEXT ? &r->text : &r->source);
        else if (count >= CELLS)
            rp_json_skip(r->json);
        else if (rp_json_peek(r->json) == '[' && (!r->reasons || r->reasons == count))
            rp_json_integers(r->json, more.reasons, RP_COUNT(more.reasons));
        else
            cells[count] = rp_json_integer(r->json);
    if (r->json->error || !count)
        return;
    more.row =
        rp_add_listed(r->code, cells[OBJECT], cells[ADDRESS], (rp_str){r->text.at, r->text.size},
                      (rp_str){r->source.at, r->source.size},
                      (rp_cycles){cells[HITS], cells[LATENCY], cells[STALL], cells[IDLE]});
    if (more.row == RP_NONE)
        return;
    r->has_hits |= cells[HITS] > 0;
    note_index(r, cells[INDEX], more.row);
    memcpy(more.cells, cells + FIXED, sizeof more.cells);
    r->code->failed |= count > FIXED && !rp_vec_push(&r->extras, more);
}

static void note_title(reader *r, rp_str title, size_t column)
{
    size_t *place = rp_str_like(title, "PC_Issued")       ? &r->issued
                    : rp_str_like(title, "PC_Stalled")    ? &r->stalled
                    : rp_str_like(title, "Stall_Reasons") ? &r->reasons
                                                          : NULL;
    if (place && column >= FIXED && column < CELLS)
        *place = column;
}

static void read_header(reader *r)
{
    size_t column = 0;
    if (rp_json_peek(r->json) != '"') {
        for (bool in = rp_json_enter(r->json, '['); in && rp_json_item(r->json);)
            note_title(r, rp_json_scalar(r->json), column++);
        return;
    }
    rp_str all = rp_json_scalar(r->json);
    for (size_t start = 0, at = 0; at <= all.size; at++)
        if (at == all.size || all.at[at] == ',') {
            note_title(r, (rp_str){all.at + start, at - start}, column++);
            start = at + 1;
        }
}

static void add_samples(reader *r, uint32_t row, rp_sample_state state, int64_t count)
{
    if (count > UINT32_MAX && !r->json->error)
        r->json->error = rp_bad_input("instruction %u has %lld samples, which cannot be true", row,
                                      (long long)count);
    if (count > 0 && count <= UINT32_MAX)
        rp_code_add_sample(
            r->code,
            (rp_pc_sample){row, RP_NONE, (uint32_t)count, (uint8_t)state, RP_NO_COUNT, RP_NO_COUNT},
            RP_UNKNOWN);
}

/* A folder of samples has zeros where a trace has cycles. */
static void take_samples(reader *r, size_t first_row)
{
    RP_EACH (e, &r->extras) {
        int64_t left = r->stalled ? e->cells[r->stalled - FIXED] : 0;
        add_samples(r, e->row, RP_SAMPLE_ISSUED, r->issued ? e->cells[r->issued - FIXED] : 0);
        for (size_t i = 0; r->reasons && i < RP_COUNT(e->reasons) && left > 0; i++) {
            int64_t count = e->reasons[i] < 0 ? 0 : e->reasons[i] < left ? e->reasons[i] : left;
            add_samples(r, e->row, (rp_sample_state)i, count);
            left -= count;
        }
        add_samples(r, e->row, RP_STALL_UNNAMED, left);
    }
    for (size_t i = first_row; !r->has_hits && i < r->code->instructions.count; i++)
        r->code->instructions.at[i].cycles =
            (rp_cycles){RP_UNKNOWN, RP_UNKNOWN, RP_UNKNOWN, RP_UNKNOWN};
}

void rp_read_listing(rp_json *json, rp_code *code, rp_u32s *rows)
{
    RP_AUTO(reader_deinit) reader r = {.json = json, code, rows};
    size_t first_row = code->instructions.count;
    rp_str key;
    for (bool in = rp_json_enter(json, '{'); in && rp_json_key(json, &key);)
        if (rp_str_is(key, "header"))
            read_header(&r);
        else if (!rp_str_is(key, "code"))
            rp_json_skip(json);
        else if (rp_json_enter(json, '['))
            while (rp_json_item(json))
                read_row(&r);
    if (r.issued || r.stalled)
        take_samples(&r, first_row);
    code->is_listing = true;
}
