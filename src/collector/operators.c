#include "collector/operators.h"

#include "base/marks.h"
#include "base/number.h"

enum { BLOCK = 128 << 10 };

rp_error *rp_operators_enter(rp_operators *o, const char *range, uint32_t *path)
{
    if (!range || !(rp_starts_with(range, "torch.") || rp_starts_with(range, "triton.")))
        return NULL;
    o->scratch.size = 0;
    rp_buf_put(&o->scratch, *path ? rp_intern_text(&o->paths, *path - 1) : "");
    rp_buf_join(&o->scratch, "/", range);
    uint32_t number = rp_intern_add_text(&o->paths, rp_buf_text(&o->scratch));
    RP_NEED(number != RP_NONE && !o->scratch.failed);
    *path = number + 1;
    return NULL;
}

rp_error *rp_operators_write(rp_operators *o, const char *stem, uint64_t dispatch_id, uint32_t path)
{
    if (!o->sink) {
        o->scratch.size = o->rows.size = 0;
        rp_buf_printf(&o->scratch, "%s%s.csv.gz", stem, RP_OPERATORS_STEM);
        const char *name = rp_buf_text(&o->scratch);
        RP_NEED(!o->scratch.failed);
        rp_buf_put(&o->rows, "dispatch_id,operators\n");
        RP_TRY(rp_sink_open_file(name, &o->sink));
        RP_TRY(rp_sink_compress(&o->sink));
    }
    rp_buf_int(&o->rows, (int64_t)(dispatch_id & INT64_MAX));
    rp_buf_put(&o->rows, ",\"");
    rp_buf_replace(&o->rows, rp_intern_text(&o->paths, path - 1), "\"", "\"\"");
    rp_buf_put(&o->rows, "\"\n");
    return rp_sink_drain(o->sink, &o->rows, BLOCK);
}

rp_error *rp_operators_commit(rp_operators *o)
{
    RP_TRY(o->sink ? rp_sink_drain(o->sink, &o->rows, 0) : NULL);
    return rp_sink_commit(o->sink);
}
