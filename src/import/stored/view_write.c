/* A timeline as ROCprofGUI's model, as far as that goes: it has one clock, and no "unknown". */
#include "import/stored/capture_file.h"

#include "base/number.h"
#include "capture/counter_values.h"
#include "io/archive.h"

#include <math.h>
#include <stdio.h>

/* These limits keep the manifest under its largest size, unless names are very long. */
enum { MOST_ROWS = 200000, MOST_INSTRUCTIONS = 2000000, BLOCK = 256 << 10 };

typedef struct {
    rp_capture_writer *writer;
    rp_json_writer *json;
    const rp_capture *capture;
    const rp_code *code;
    bool in_cycles, is_left_out;
    int64_t origin;
} view;

static void put_digits(rp_json_writer *json, const char *key, int64_t value)
{
    char text[24] = "";
    if (value != RP_UNKNOWN)
        snprintf(text, sizeof text, "%lld", (long long)value);
    rp_json_write_text(json, key, text);
}

static void put_count(rp_json_writer *json, const char *key, int64_t value)
{
    rp_json_write_number(json, key, value < 0 ? 0 : (double)value);
}

static void put_times(const view *v, int64_t start, int64_t end)
{
    put_count(v->json, "start", start == RP_UNKNOWN ? 0 : start - v->origin);
    put_count(v->json, "end", start == RP_UNKNOWN ? 0 : (end < start ? start : end) - v->origin);
}

static void put_sizes(rp_json_writer *json, const char *key, const int64_t *sizes)
{
    char text[96] = "";
    if (sizes[0] >= 0 && sizes[1] >= 0 && sizes[2] >= 0)
        snprintf(text, sizeof text, "%lld × %lld × %lld", (long long)sizes[0], (long long)sizes[1],
                 (long long)sizes[2]);
    rp_json_write_text(json, key, text);
}

/* Starts a list, and says how many of `count` rows go in it. */
static size_t start_list(const view *v, const char *key, size_t count, bool in_cycles)
{
    rp_json_begin(v->json, key, '[');
    return v->is_left_out || in_cycles != v->in_cycles ? 0 : count;
}

static void put_dispatches(const view *v)
{
    const rp_spans *spans = &v->capture->tracks[RP_DISPATCHES];
    for (size_t i = 0, count = start_list(v, "dispatches", spans->count, false); i < count; i++) {
        const rp_shape *shape = rp_span_shape(v->capture, &spans->at[i]);
        const rp_location *place = rp_span_place(v->capture, &spans->at[i]);
        rp_json_begin(v->json, NULL, '{');
        put_digits(v->json, "id", rp_dispatch_number(v->capture, i));
        rp_json_write_text(v->json, "kernel", rp_intern_text(&v->capture->kernels, shape->kernel));
        put_times(v, spans->at[i].start_ns, spans->at[i].end_ns);
        put_digits(v->json, "agent", place->device);
        put_digits(v->json, "queue", place->stream);
        rp_json_write_number(v->json, "vgpr", rp_amount(shape->registers));
        rp_json_write_number(v->json, "sgpr", rp_amount(shape->scalar_registers));
        rp_json_write_number(v->json, "lds", rp_amount(shape->shared_bytes));
        rp_json_write_number(v->json, "scratch", rp_amount(shape->local_bytes));
        put_sizes(v->json, "grid", shape->grid);
        put_sizes(v->json, "workgroup", shape->workgroup);
        rp_json_finish(v->json, '}');
    }
    rp_json_finish(v->json, ']');
}

static void put_counters(const view *v, rp_counter_values *values)
{
    const rp_capture *t = v->capture;
    for (size_t i = 0, count = start_list(v, "eventCounters", values->count, false); i < count;
         i++) {
        rp_counter_value value = rp_counter_value_at(values, i);
        rp_json_begin(v->json, NULL, '{');
        put_digits(v->json, "id", (int64_t)i);
        put_digits(v->json, "counterId", value.name);
        rp_json_write_text(v->json, "name", rp_capture_text(t, value.name));
        rp_json_write_text(v->json, "unit", "");
        rp_json_write_text(v->json, "scope", "");
        rp_json_write_number(v->json, "value", value.value);
        rp_json_begin(v->json, "dispatches", '[');
        put_digits(v->json, NULL, rp_dispatch_number(t, value.row));
        rp_json_finish(v->json, ']');
        rp_json_finish(v->json, '}');
    }
    rp_json_finish(v->json, ']');
}

static void put_wave_slot(const view *v, const rp_wave_slot *wave_slot)
{
    put_count(v->json, "se", wave_slot->se);
    put_count(v->json, "simd", wave_slot->simd);
    put_count(v->json, "slot", wave_slot->slot);
}

static void put_intervals(const view *v)
{
    for (size_t i = 0, count = start_list(v, "intervals", v->code->residencies.count, true);
         i < count; i++) {
        const rp_residency *residency = &v->code->residencies.at[i];
        if (residency->start == RP_UNKNOWN || residency->end == RP_UNKNOWN)
            continue;
        rp_json_begin(v->json, NULL, '{');
        put_times(v, residency->start, residency->end);
        put_wave_slot(v, &residency->wave_slot);
        put_count(v->json, "cu", residency->wave_slot.cu);
        rp_json_write_text(v->json, "kernel",
                           residency->kernel == RP_NONE ? ""
                                                        : rp_code_text(v->code, residency->kernel));
        rp_json_finish(v->json, '}');
    }
    rp_json_finish(v->json, ']');
}

static void put_cells(rp_buf *out, const int64_t *cells, size_t count, bool is_first)
{
    rp_buf_put(out, is_first ? "[" : ",[");
    for (size_t i = 0; i < count; i++) {
        rp_buf_int(out, cells[i]);
        rp_buf_char(out, i + 1 < count ? ',' : ']');
    }
}

/* An instruction's index is 2 * row + 1, which leaves a free index for a label before each. */
static rp_error *write_wave(const rp_wave *wave, rp_sink *sink)
{
    RP_AUTO(rp_buf_deinit) rp_buf out = {0};
    rp_stream_cursor cursor = {0};
    rp_wave_state state;
    int64_t cycles;
    rp_buf_printf(&out, "{\"wave\":{\"cu\":%lld,\"begin\":%lld,\"end\":%lld,\"instructions\":[",
                  (long long)(wave->wave_slot.cu < 0 ? 0 : wave->wave_slot.cu),
                  (long long)(wave->start < 0 ? 0 : wave->start),
                  (long long)(wave->end < 0 ? 0 : wave->end));
    for (bool is_first = true; rp_stream_next(&wave->stream, &cursor); is_first = false) {
        const rp_wave_step *s = &cursor.step;
        put_cells(&out,
                  (int64_t[]){s->time, s->category, s->stall, s->duration,
                              s->instruction == RP_NONE ? -1 : 2 * (int64_t)s->instruction + 1},
                  5, is_first);
        RP_TRY(rp_sink_drain(sink, &out, BLOCK));
    }
    rp_buf_put(&out, "],\"timeline\":[");
    cursor = (rp_stream_cursor){0};
    for (bool is_first = true; rp_stream_next_state(&wave->stream, &cursor, &state, &cycles);
         is_first = false)
        put_cells(&out, (int64_t[]){state, cycles}, 2, is_first);
    rp_buf_put(&out, "]}}");
    return rp_sink_drain(sink, &out, 0);
}

static rp_error *put_waves(const view *v)
{
    for (size_t i = 0, count = start_list(v, "waves", v->code->waves.count, true); i < count; i++) {
        RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
        const rp_wave *wave = &v->code->waves.at[i];
        const char *name = rp_arena_printf(&v->writer->arena, "waves/%zu.json", i);
        RP_TRY(rp_capture_stage(v->writer, name, &sink));
        RP_TRY(write_wave(wave, sink));
        rp_json_begin(v->json, NULL, '{');
        rp_json_write_text(v->json, "id", name);
        put_wave_slot(v, &wave->wave_slot);
        put_count(v->json, "wid", wave->id);
        put_times(v, wave->start, wave->end);
        rp_json_finish(v->json, '}');
    }
    rp_json_finish(v->json, ']');
    return NULL;
}

static const char *text_or_empty(const rp_code *code, uint32_t number)
{
    return number == RP_NONE ? "" : rp_code_text(code, number);
}

static void put_row(rp_json_writer *json, size_t index, const char *text, const char *source,
                    const rp_instruction *row, int64_t samples)
{
    char address[24] = "";
    if (row->address >= 0)
        snprintf(address, sizeof address, "0x%llx", (long long)row->address);
    rp_json_begin(json, NULL, '{');
    put_count(json, "index", (int64_t)index);
    rp_json_write_text(json, "text", text);
    rp_json_write_text(json, "source", source);
    rp_json_write_text(json, "address", address);
    put_digits(json, "codeObject", row->object);
    put_count(json, "hits", row->cycles.hits);
    put_count(json, "latency", row->cycles.latency);
    put_count(json, "stall", row->cycles.stall);
    put_count(json, "idle", row->cycles.idle);
    put_count(json, "pcSamples", samples);
    rp_json_finish(json, '}');
}

static rp_error *write_chunk(const rp_code *code, size_t first, size_t end, const int64_t *samples,
                             rp_sink *sink)
{
    RP_AUTO(rp_buf_deinit) rp_buf out = {0};
    rp_json_writer json = {.out = &out};
    rp_json_begin(&json, NULL, '[');
    for (size_t i = first; i < end; i++) {
        RP_AUTO(rp_buf_deinit) rp_buf title = {0};
        const rp_instruction *row = &code->instructions.at[i];
        if (row->kernel != RP_NONE && (!i || row[-1].kernel != row->kernel)) {
            const rp_code_label *label = &code->labels.at[row->kernel];
            rp_buf_printf(&title, "; %s", text_or_empty(code, label->symbol));
            put_row(&json, 2 * i, rp_buf_text(&title), text_or_empty(code, label->name),
                    &(rp_instruction){.object = row->object, .address = label->address}, 0);
        }
        put_row(&json, 2 * i + 1, text_or_empty(code, row->text), text_or_empty(code, row->source),
                row, samples[i]);
        out.failed |= title.failed;
    }
    rp_json_finish(&json, ']');
    return rp_sink_drain(sink, &out, 0);
}

static rp_error *put_chunks(const view *v)
{
    enum { ROWS = RP_CHUNK_ROWS / 2 }; /* Each may bring a label. */
    size_t count = start_list(v, "instruction_chunks", v->code->instructions.count, v->in_cycles);
    RP_AUTO(rp_free_at) int64_t *samples = rp_array_new(count, sizeof *samples);
    RP_NEED(samples);
    RP_EACH (sample, &v->code->samples)
        if (sample->instruction < count)
            samples[sample->instruction] += sample->count;
    for (size_t first = 0; first < count; first += ROWS) {
        RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
        const char *name =
            rp_arena_printf(&v->writer->arena, "instructions/%zu.json", first / ROWS);
        RP_TRY(rp_capture_stage(v->writer, name, &sink));
        RP_TRY(write_chunk(v->code, first, rp_min(first + ROWS, count), samples, sink));
        rp_json_write_text(v->json, NULL, name);
    }
    rp_json_finish(v->json, ']');
    return NULL;
}

static rp_error *put_sources(const view *v)
{
    rp_json_begin(v->json, "sources", '{');
    RP_EACH (source, &v->code->sources) {
        RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
        const char *name =
            rp_arena_printf(&v->writer->arena, "sources/%td.txt", source - v->code->sources.at);
        RP_TRY(rp_capture_stage(v->writer, name, &sink));
        RP_TRY(rp_sink_write(sink, source->text.at, source->text.size));
        rp_json_write_text(v->json, rp_code_text(v->code, source->path), name);
    }
    rp_json_finish(v->json, '}');
    return NULL;
}

static void put_head(const view *v, const rp_input *input)
{
    const rp_capture *t = v->capture;
    const char *arch = t->devices.count ? rp_capture_text(t, t->devices.at->arch) : NULL;
    int64_t end = v->in_cycles ? 0 : t->end_ns;
    RP_EACH (wave, &v->code->waves)
        end = v->in_cycles && wave->end > end ? wave->end : end;
    RP_EACH (residency, &v->code->residencies)
        end = v->in_cycles && residency->end > end ? residency->end : end;
    rp_json_write_text(v->json, "id", "");
    rp_json_write_text(v->json, "name", input->wrapping.capture.name);
    rp_json_write_text(v->json, "format", input->importer->name);
    rp_json_write_text(v->json, "architecture", arch ? arch : "Unknown");
    rp_json_write_text(v->json, "unit", v->in_cycles ? "cycles" : "ns");
    put_digits(v->json, "origin", v->origin);
    put_times(v, v->origin, end);
    rp_json_begin(v->json, "warnings", '[');
    rp_json_write_text(v->json, NULL,
                       v->is_left_out ? "Only Ridgepoint reads the capture in this archive."
                                      : "Ridgepoint wrote this archive, and reads more of it.");
    rp_json_finish(v->json, ']');
    for (size_t i = 0; i < 4; i++) {
        rp_json_begin(v->json,
                      (const char *[]){"instructions", "counters", "sources", "metadata"}[i],
                      i < 2 ? '[' : '{');
        rp_json_finish(v->json, i < 2 ? ']' : '}');
    }
}

static bool is_too_large(const rp_capture *t, size_t counter_values)
{
    size_t name_bytes = 0;
    RP_EACH (span, &t->tracks[RP_DISPATCHES])
        name_bytes += t->kernels.keys.at[rp_span_shape(t, span)->kernel].size;
    RP_EACH (residency, &t->code.residencies)
        name_bytes += strlen(text_or_empty(&t->code, residency->kernel));
    return t->tracks[RP_DISPATCHES].count + counter_values + t->code.residencies.count >
               MOST_ROWS ||
           name_bytes > RP_LARGEST_MANIFEST / 8 || t->code.waves.count > RP_MOST_MEMBERS / 4 ||
           t->code.instructions.count > MOST_INSTRUCTIONS / 2;
}

rp_error *rp_view_write(rp_capture_writer *writer, const rp_input *input, const rp_capture *capture)
{
    RP_AUTO(rp_counter_values_deinit) rp_counter_values values = {0};
    RP_TRY(rp_counter_values_init(&values, capture, NULL));
    view v = {writer,
              &writer->json,
              capture,
              &capture->code,
              capture->code.waves.count || capture->code.residencies.count,
              .is_left_out = rp_capture_has(capture, RP_HAS_MERGED_PASSES) ||
                             is_too_large(capture, values.count)};
    v.origin = v.in_cycles || capture->start_ns == RP_UNKNOWN ? 0 : capture->start_ns;
    rp_json_begin(v.json, "capture", '{');
    put_head(&v, input);
    put_dispatches(&v);
    put_counters(&v, &values);
    put_intervals(&v);
    RP_TRY(put_waves(&v));
    rp_json_finish(v.json, '}');
    RP_TRY(put_chunks(&v));
    return put_sources(&v);
}
