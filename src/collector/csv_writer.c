/* The counters as csv.gz, streamed, so that memory does not grow with the run. */
#include "collector/writer.h"

#include "base/marks.h"
#include "base/number.h"
#include "io/sink.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK = 128 << 10 };

typedef struct {
    rp_counter_writer base;
    rp_sink *sink;
    rp_buf text, lead;
} csv_writer;

static void put_id(rp_buf *out, uint64_t id)
{
    rp_buf_int(out, (int64_t)(id & INT64_MAX));
    rp_buf_char(out, ',');
}

static rp_error *write_rows(rp_counter_writer *writer, const rp_counted_launch *launch,
                            const rp_counted_value *values, size_t count)
{
    csv_writer *w = (csv_writer *)writer;
    uint64_t ids[] = {launch->dispatch_id, launch->gpu_id, launch->kernel_id, launch->lds_bytes};
    w->lead.size = 0;
    for (size_t i = 0; i < RP_COUNT(ids); i++)
        put_id(&w->lead, ids[i]);
    RP_NEED(!w->lead.failed);
    for (const rp_counted_value *value = values; value < values + count; value++) {
        rp_buf_add(&w->text, w->lead.at, w->lead.size);
        put_id(&w->text, value->id);
        rp_buf_add(&w->text, value->name.at, value->name.size);
        rp_buf_char(&w->text, ',');
        if (isfinite(value->value))
            rp_buf_double(&w->text, value->value);
        rp_buf_char(&w->text, '\n');
    }
    return rp_sink_drain(w->sink, &w->text, BLOCK);
}

static rp_error *commit(rp_counter_writer *writer)
{
    csv_writer *w = (csv_writer *)writer;
    RP_TRY(rp_sink_drain(w->sink, &w->text, 0));
    return rp_sink_commit(w->sink);
}

static void release(rp_counter_writer *writer)
{
    csv_writer *w = (csv_writer *)writer;
    rp_sink_close(&w->sink);
    rp_buf_deinit(&w->text);
    rp_buf_deinit(&w->lead);
    free(w);
}

rp_error *rp_counter_writer_open(const char *stem, rp_counter_writer **writer)
{
    RP_AUTO(rp_buf_deinit) rp_buf path = {0};
    csv_writer *w = calloc(1, sizeof *w);
    RP_NEED(w);
    w->base = (rp_counter_writer){write_rows, commit, release};
    *writer = &w->base;
    rp_buf_printf(&path, "%s%s", stem, RP_COUNTER_FILE_ENDING);
    const char *name = rp_buf_text(&path);
    RP_NEED(!path.failed);
    rp_buf_put(
        &w->text,
        "dispatch_id,gpu_id,kernel_id,lds_per_workgroup,counter_id,counter_name,counter_value\n");
    RP_TRY(rp_sink_open_file(name, &w->sink));
    return rp_sink_compress(&w->sink);
}
