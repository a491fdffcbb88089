/* ROCprofGUI's model of a capture: its instructions, waves and samples. */
#include "import/stored/capture_file.h"

#include "import/code/decoded.h"

#include <stdlib.h>

static rp_error *add_totals(rp_code *code, uint32_t number, json_t *row)
{
    int64_t issued = rp_json_get_count(row, "pcIssued"), reasons[RP_SDK_STALLS];
    int64_t stalled = rp_json_get_count(row, "pcStalled");
    if (issued <= 0 && stalled <= 0)
        return rp_add_samples(code, number, RP_SAMPLE_UNTOLD, rp_json_get_count(row, "pcSamples"));
    for (size_t i = 0; i < RP_COUNT(reasons); i++)
        reasons[i] = rp_json_as_integer(json_array_get(json_object_get(row, "stallReasons"), i));
    return rp_add_sample_totals(code, number, issued, stalled, reasons);
}

static rp_error *add_instruction(rp_view_reader *r, json_t *row)
{
    rp_code *code = &r->job->capture->code;
    rp_str address = rp_json_get_str(row, "address");
    char *end;
    long long place = strtoll(address.at, &end, 0);
    uint32_t number = rp_add_listed(
        code, rp_json_get_count(row, "codeObject"), address.size && !*end ? place : RP_UNKNOWN,
        rp_json_get_str(row, "text"), rp_json_get_str(row, "source"),
        (rp_cycles){rp_json_get_count(row, "hits"), rp_json_get_count(row, "latency"),
                    rp_json_get_count(row, "stall"), rp_json_get_count(row, "idle")});
    if (number == RP_NONE)
        return NULL;
    rp_note_index(code, &r->rows, rp_json_get_count(row, "index"), number);
    return add_totals(code, number, row);
}

static rp_error *add_wave(rp_view_reader *r, json_t *row)
{
    RP_AUTO(rp_json_deinit) rp_json json = {0};
    RP_AUTO(rp_wave_file_deinit)
    rp_wave_file file = {.wave = {{rp_json_get_count(row, "se"), RP_UNKNOWN,
                                   rp_json_get_count(row, "simd"), rp_json_get_count(row, "slot")},
                                  rp_json_get_count(row, "wid"),
                                  .start = rp_view_time(r, json_object_get(row, "start")),
                                  .end = rp_view_time(r, json_object_get(row, "end"))}};
    const char *name = rp_json_get_text(row, "id"), *path;
    RP_TRY(rp_capture_member(r->archive, name, &r->arena, &path));
    RP_TRY(rp_json_open(&json, path));
    rp_read_wave_file(&json, &r->rows, &file);
    RP_TRY(rp_error_wrap(rp_json_fault(&json), "%s", name));
    rp_add_wave_file(&r->job->capture->code, &file);
    return NULL;
}

static rp_error *add_interval(rp_view_reader *r, json_t *row)
{
    rp_code *code = &r->job->capture->code;
    rp_wave_slot wave_slot = {rp_json_get_count(row, "se"), rp_json_get_count(row, "cu"),
                              rp_json_get_count(row, "simd"), rp_json_get_count(row, "slot")};
    uint32_t kernel = rp_code_intern(code, rp_json_get_str(row, "kernel"));
    rp_code_note_occupancy(code, wave_slot, rp_view_time(r, json_object_get(row, "start")), true,
                           kernel);
    rp_code_note_occupancy(code, wave_slot, rp_view_time(r, json_object_get(row, "end")), false,
                           kernel);
    return NULL;
}

static rp_error *add_clock(rp_code *code, json_t *realtime)
{
    int64_t hz = rp_json_get_count(realtime, "frequencyHz");
    code->reference_hz = hz > 0 ? hz : 0;
    RP_EACH_JSON (anchor, json_object_get(realtime, "anchors")) {
        rp_clock_pair pair = {rp_json_get_count(anchor.value, "se"),
                              rp_json_get_count(anchor.value, "shaderClock"),
                              rp_json_get_count(anchor.value, "realtimeClock")};
        RP_NEED(pair.se < 0 || pair.cycles < 0 || pair.ticks < 0 ||
                rp_vec_push(&code->clock, pair));
    }
    return NULL;
}

static rp_error *put_csv_row(rp_view_reader *r, json_t *row)
{
    RP_EACH_JSON (cell, row) {
        rp_buf_char(&r->csv, '"');
        rp_buf_replace(&r->csv, rp_json_as_text(cell.value, &r->digits), "\"", "\"\"");
        rp_buf_put(&r->csv, cell.count < json_array_size(row) ? "\"," : "\"\n");
    }
    RP_NEED(!r->digits.failed);
    return rp_sink_drain(r->csv_sink, &r->csv, 64 << 10);
}

/* They are the rows of rocprofv3's CSV, so they are given back to its reader. */
static rp_error *read_observations(rp_view_reader *r, json_t *observations)
{
    RP_AUTO(rp_input_deinit) rp_input table = {0};
    RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
    const char *folder, *path;
    RP_TRY(rp_wrapping_make_folder(&table.wrapping, &table.arena, r->archive->path, &folder));
    RP_NEED(path = rp_path_join(&table.arena, folder, "observations.csv"));
    RP_TRY(rp_sink_open_scratch(path, &sink));
    r->csv_sink = sink;
    RP_TRY(put_csv_row(r, json_object_get(observations, "columns")));
    RP_EACH_JSON (row, json_object_get(observations, "rows"))
        RP_TRY(put_csv_row(r, row.value));
    RP_TRY(rp_view_each_chunked(r, "observation_chunks", put_csv_row));
    RP_TRY(rp_sink_drain(sink, &r->csv, 0));
    rp_read_job job = {&table, r->job->capture, .request = r->job->request};
    rp_error *error = rp_input_open(&table, path, &(rp_choices){0});
    if (error || rp_input_has(&table, RP_HAS_METRICS)) {
        RP_TRY(rp_error_forgive(error));
        return rp_bad_input("its PC samples lack the columns that rocprofv3 writes");
    }
    error = table.importer->read(&job);
    rp_wrapping_retell_warnings(&table.wrapping, &job.capture->warnings, 0);
    return rp_wrapping_retell(&table.wrapping, error);
}

rp_error *rp_view_read_code(rp_view_reader *r)
{
    rp_capture *t = r->job->capture;
    rp_code *code = &t->code;
    json_t *observations = json_object_get(r->head, "pcSamplingObservations");
    const char *costs = rp_json_get_text(json_object_get(r->head, "metadata"), "radvTraceMode");
    RP_TRY(rp_view_each(r, "instructions", add_instruction));
    RP_TRY(rp_view_each_chunked(r, "instruction_chunks", add_instruction));
    rp_forget_untraced_cycles(code);
    RP_TRY(rp_view_each(r, "waves", add_wave));
    RP_TRY(r->in_cycles ? rp_view_each(r, "intervals", add_interval) : NULL);
    RP_TRY(add_clock(code, json_object_get(r->head, "realtime")));
    code->is_listing = code->waves.count;
    code->is_unranked = costs && strstr(costs, "removed");
    RP_EACH_JSON (source, json_object_get(r->head, "sources"))
        if (source.key)
            rp_code_add_source(code, rp_str_of(source.key),
                               rp_str_of(rp_json_as_text(source.value, &r->digits)));
    return json_object_size(observations) && !code->samples.count
               ? read_observations(r, observations)
               : NULL;
}
