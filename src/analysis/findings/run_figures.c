/* The figures of a whole run, under the names that docs/findings.md gives them in rules. */
#include "analysis/findings/findings.h"

/* The rules see the mean GPU. */
static void set_idle_time(rp_formulas *formulas, const rp_device_uses *uses)
{
    static const char *const names[] = {
        "Busy",           "Idle_Copy",  "Idle_Host_Copy", "Idle_Device_Copy",
        "Idle_Peer_Copy", "Idle_Fill",  "Idle_Sync",      "Idle_Allocation",
        "Idle_Blocked",   "After_Sync", "Short_Gaps",     "Long_Gaps"};
    double sums_ns[RP_COUNT(names)] = {0};
    RP_EACH (use, uses) {
        int64_t ns[RP_COUNT(names)] = {use->ns[RP_BUSY],
                                       use->ns[RP_IDLE_COPY],
                                       use->copy_ns[RP_HOST_COPIES],
                                       use->copy_ns[RP_DEVICE_COPIES],
                                       use->copy_ns[RP_PEER_COPIES],
                                       use->copy_ns[RP_FILLS],
                                       use->ns[RP_IDLE_SYNC],
                                       use->ns[RP_IDLE_ALLOCATION],
                                       use->ns[RP_IDLE_BLOCKED],
                                       use->after_sync_ns,
                                       use->short_ns,
                                       use->long_ns};
        for (size_t i = 0; i < RP_COUNT(names); i++)
            sums_ns[i] += (double)ns[i];
    }
    for (size_t i = 0; i < RP_COUNT(names); i++)
        rp_formulas_set(formulas, names[i], sums_ns[i] / (double)uses->count);
}

static void set_collectives(rp_formulas *formulas, const rp_overlaps *overlaps)
{
    const rp_overlap *latest = rp_latest_device(overlaps);
    double exposed_ns = 0, wait_ns = 0, paired = 0;
    RP_EACH (o, overlaps) {
        exposed_ns += (double)(o->active_ns[RP_COMMUNICATING] - o->hidden_ns[RP_COMMUNICATING]);
        wait_ns += (double)o->wait_ns;
        paired += o->paired > 0;
    }
    rp_formulas_set(formulas, "Exposed_Collectives", exposed_ns / (double)overlaps->count);
    if (!latest)
        return;
    rp_formulas_set(formulas, "Collective_Wait", wait_ns / (double)overlaps->count);
    rp_formulas_set(formulas, "Late_Wait", (double)latest->caused_ns / (paired - 1));
    rp_formulas_set(formulas, "Late_Gpu", rp_amount(latest->device));
}

/* Sums the copies between the GPU and one kind of the host's memory. */
static void set_memory_kind(rp_formulas *formulas, const rp_timeline_analysis *s, const char *kind,
                            const char *time_figure, const char *byte_figure)
{
    uint32_t name = rp_intern_find_text(&s->window.names, kind);
    double ns = 0, bytes = 0;
    RP_EACH (route, &s->host.copies.list)
        if (name != RP_NONE && route->key.part[0] <= RP_D2H &&
            (route->key.part[1] == name || route->key.part[2] == name)) {
            ns += (double)route->sum_ns;
            bytes += rp_amount(route->bytes);
        }
    rp_formulas_set(formulas, time_figure, ns);
    rp_formulas_set(formulas, byte_figure, bytes);
}

static void set_host_work(rp_formulas *formulas, const rp_timeline_analysis *s)
{
    const rp_host_totals *host = &s->host;
    double pinning_ns = 0;
    RP_EACH (call, &host->outside.list) {
        const char *name = rp_window_text(&s->window, call->key.part[1]);
        if (call->key.part[0] == RP_INIT && name && rp_call_pins(name))
            pinning_ns += (double)call->sum_ns;
    }
    rp_formulas_set(formulas, "Init_Pinning", pinning_ns);
    rp_formulas_set(formulas, "Calls", (double)s->capture->tracks[RP_CALLS].count);
    rp_formulas_set(formulas, "Syncs", (double)host->calls_by_kind[RP_CALL_SYNC]);
    rp_formulas_set(formulas, "Graph_Launches", (double)host->calls_by_kind[RP_CALL_GRAPH_LAUNCH]);
    rp_formulas_set(formulas, "Allocations", (double)host->allocations.all.count);
    rp_formulas_set(formulas, "Copies",
                    host->copies.all.count ? (double)host->copies.all.count : NAN);
    rp_formulas_set(formulas, "Copy_Bytes", rp_amount(host->copies.all.bytes));
    set_memory_kind(formulas, s, "pageable", "Pageable_Time", "Pageable_Bytes");
    set_memory_kind(formulas, s, "pinned", "Pinned_Time", "Pinned_Bytes");
}

void rp_set_run_figures(rp_formulas *formulas, const rp_timeline_analysis *s,
                        const rp_summary *summary)
{
    set_idle_time(formulas, &s->uses);
    set_collectives(formulas, &s->overlaps);
    set_host_work(formulas, s);
    rp_formulas_set(formulas, "Window", summary->figures[RP_WINDOW_NS]);
    rp_formulas_set(formulas, "Kernels", summary->figures[RP_KERNEL_COUNT]);
    rp_formulas_set(formulas, "Kernel_Time", summary->figures[RP_KERNEL_NS]);
    rp_formulas_set(formulas, "Operator_Time", summary->figures[RP_OPERATOR_NS]);
    rp_formulas_set(formulas, "Streams", summary->figures[RP_STREAM_COUNT]);
    rp_formulas_set(formulas, "Cold", summary->unprofiled.cold_ns);
    rp_formulas_set(formulas, "Hot", rp_times_hot(&summary->unprofiled));
}

void rp_set_step_figures(rp_formulas *formulas, const rp_run_survey *survey)
{
    static const char *const parts[RP_PATH_PARTS] = {"Path_Host",    "Path_Launch",
                                                     "Path_Compute", "Path_Communication",
                                                     "Path_Copies",  "Path_Unexplained"};
    static const char *const copies[RP_COPY_OTHER] = {[RP_H2D] = "Path_Uploads",
                                                      [RP_D2H] = "Path_Downloads",
                                                      [RP_D2D] = "Path_Device_Copies",
                                                      [RP_P2P] = "Path_Peer_Copies",
                                                      [RP_FILL] = "Path_Fills"};
    const rp_path_totals *path = &survey->analysis->path;
    const rp_path_share *of_copies = path->work.at + rp_intern_count(&survey->capture->families);
    double steps = (double)rp_max(survey->span.steps, 1), python_calls = 0;
    for (size_t i = 0; i < RP_PATH_PARTS; i++)
        rp_formulas_set(formulas, parts[i], (double)path->part_ns[i] / steps);
    for (size_t i = 0; i < RP_COPY_OTHER; i++)
        if (copies[i])
            rp_formulas_set(formulas, copies[i], (double)of_copies[i].work_path_ns / steps);
    RP_EACH (function, &survey->capture->tracks[RP_FUNCTIONS])
        python_calls += function->place == survey->graph->main_thread &&
                        function->start_ns >= survey->span.start_ns &&
                        function->start_ns < survey->span.end_ns;
    rp_formulas_set(formulas, "Python_Calls", python_calls / steps);
    rp_formulas_set(formulas, "Has_Stacks", survey->capture->tracks[RP_FUNCTIONS].count > 0);
    rp_formulas_set(formulas, "Is_Pytorch", survey->is_framework && !survey->is_jax);
    rp_formulas_set(formulas, "Is_Jax", survey->is_jax);
    rp_formulas_set(formulas, "Steps", (double)survey->span.steps);
    rp_formulas_set(formulas, "All_Steps",
                    (double)(survey->span.steps + survey->graph->cold_steps));
    rp_formulas_set(formulas, "Step", survey->span.mean_ns);
    rp_formulas_set(formulas, "Step_Kernels", survey->kernels / steps);
    rp_formulas_set(formulas, "Step_Kernel_Time", survey->kernel_ns / steps);
}
