/* What the analysis of one rank gives to its job. */
#include "analysis/ranks/job.h"

#include "analysis/timeline/overlap.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void add_figures(const rp_case *run, rp_buf *digest)
{
    const double *f = run->figures;
    double collective_ns = 0;
    RP_EACH (item, &run->items)
        if (item->kind == RP_ITEM_KERNEL && rp_names_a_collective(item->name))
            collective_ns += item->sum_ns;
    const struct {
        const char *key, *title, *unit;
        double value;
    } figures[RP_RANK_FIGURES] = {
        {"window", "Window", "ns", f[RP_WINDOW_NS]},
        {"kernel_time", "Kernel time", "ns", f[RP_KERNEL_NS]},
        {"compute", "Compute", "ns", f[RP_KERNEL_NS] - collective_ns},
        {"collectives", "Collectives", "ns", collective_ns > 0 ? collective_ns : NAN},
        {"wait", "Waiting", "ns", NAN},
        {"transfer", "Transfer", "ns", NAN},
        {"copy_time", "Copies", "ns", run->is_counter_run ? NAN : f[RP_COPY_NS]},
        {"sync_time", "Sync", "ns", run->is_counter_run ? NAN : f[RP_SYNC_NS]},
        {"busy_pct", "Busy", "pct", f[RP_BUSY_PCT]},
        {"kernels", "Kernels", NULL, f[RP_KERNEL_COUNT]},
        {"gpus", "GPUs", NULL, f[RP_GPU_COUNT]}};
    for (size_t i = 0; i < RP_RANK_FIGURES; i++)
        rp_digest_add(digest, (rp_digest_row){RP_ROW_FIGURE, figures[i].key, figures[i].title,
                                              figures[i].unit, NULL, &figures[i].value, 1});
}

/* A kernel has an item for each shape. */
static rp_error *add_items(const rp_case *run, rp_item_kind of, rp_row_kind kind, rp_buf *digest)
{
    RP_AUTO(rp_intern_deinit) rp_intern names = {0};
    RP_AUTO(rp_free_at) double *sums_ns = rp_array_new(run->items.count, sizeof *sums_ns);
    RP_NEED(sums_ns);
    RP_EACH (item, &run->items) {
        if (item->kind != of)
            continue;
        uint32_t name = rp_intern_add_text(&names, item->name);
        RP_NEED(name != RP_NONE);
        sums_ns[name] += item->sum_ns;
    }
    for (size_t i = 0; i < rp_intern_count(&names); i++)
        rp_digest_add(digest,
                      (rp_digest_row){kind, rp_intern_text(&names, i), .numbers = sums_ns + i, 1});
    return NULL;
}

rp_error *rp_digest_case(const rp_case *run, rp_buf *digest)
{
    add_figures(run, digest);
    RP_TRY(add_items(run, RP_ITEM_KERNEL, RP_ROW_KERNEL, digest));
    RP_TRY(add_items(run, RP_ITEM_OPERATOR, RP_ROW_OPERATOR, digest));
    RP_TRY(add_items(run, RP_ITEM_COPY, RP_ROW_COPY, digest));
    return add_items(run, RP_ITEM_IDLE, RP_ROW_IDLE, digest);
}

static rp_error *add_launches(const rp_window *w, size_t first, size_t end, uint32_t kernel,
                              rp_buf *digest)
{
    RP_AUTO(rp_vec_deinit) rp_doubles durations_ns = {0};
    char grids[16];
    int64_t mixed[2] = {0};
    for (size_t i = first; i < end; i++) {
        const rp_span *span = rp_window_kernel(w, i);
        const rp_shape *shape = rp_span_shape(w->timeline, span);
        if (shape->kernel != kernel || !rp_window_has_work(w, span))
            continue;
        RP_NEED(rp_vec_push(&durations_ns, (double)rp_span_ns(span)));
        mixed[1] = rp_known_volume(shape->grid);
        mixed[0] = rp_hash(mixed, sizeof mixed);
    }
    snprintf(grids, sizeof grids, "%x", (unsigned)mixed[0]);
    if (durations_ns.count)
        rp_digest_add(digest, (rp_digest_row){RP_ROW_COLLECTIVES,
                                              rp_intern_text(&w->timeline->kernels, kernel),
                                              .id = grids, durations_ns.at, durations_ns.count});
    return NULL;
}

rp_error *rp_digest_collectives(const rp_window *w, rp_buf *digest)
{
    for (uint32_t kernel = 0; kernel < rp_intern_count(&w->timeline->kernels); kernel++) {
        if (!rp_names_a_collective(rp_intern_text(&w->timeline->kernels, kernel)))
            continue;
        for (size_t first = 0, end; first < w->kernels.count; first = end)
            RP_TRY(add_launches(w, first, end = rp_window_device_end(w, first), kernel, digest));
    }
    return NULL;
}
