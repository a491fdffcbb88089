#include "analysis/timeline/results.h"

#include "analysis/graph/builder.h"
#include "analysis/labels.h"
#include "base/threads.h"

#include <limits.h>

/* Gives each of the analysis's tallies in turn, and then NULL. */
static rp_tallies *tallies_at(rp_timeline_analysis *s, size_t place)
{
    rp_kernel_totals *k = &s->kernels;
    rp_host_totals *h = &s->host;
    rp_tallies *all[] = {&k->selected,
                         &k->families,
                         &k->shapes,
                         &k->launches,
                         &k->spills,
                         &k->streams,
                         &k->devices,
                         &s->graphs.nodes,
                         &s->operators,
                         &s->attribution.operators,
                         &s->attribution.kernels,
                         &s->ranges.domains,
                         &s->ranges.operations,
                         &h->copies,
                         &h->fills,
                         &h->calls,
                         &h->allocations,
                         &h->allocation_sites,
                         &h->syncs,
                         &h->outside};
    return place < RP_COUNT(all) ? all[place] : NULL;
}

void rp_timeline_analysis_deinit(rp_timeline_analysis *s)
{
    rp_tallies *tallies;
    assert(s);
    for (size_t i = 0; (tallies = tallies_at(s, i)); i++)
        rp_tallies_deinit(tallies);
    free(s->gaps.at);
    rp_path_totals_deinit(&s->path);
    rp_run_graph_deinit(&s->run_graph);
    rp_window_deinit(&s->window);
    rp_intern_deinit(&s->labels);
    rp_intern_deinit(&s->kernels.settings);
    free(s->kernels.stream_uses);
    free(s->uses.at);
    free(s->overlaps.at);
    free(s->limits);
    free(s->steps.list.at);
    rp_work_analysis_deinit(&s->work);
    rp_work_totals_deinit(&s->work_totals);
    rp_communication_deinit(&s->communication);
    rp_memory_uses_deinit(&s->memory);
}

/* One call of rp_timeline_compute. */
typedef struct {
    rp_timeline_analysis *analysis;
    size_t threads;
    rp_graph_builder builder;
    rp_scenario unchanged;
    rp_timeline_result tasks[CHAR_BIT * sizeof(unsigned)];
} computation;

static void computation_deinit(computation *c)
{
    rp_builder_deinit(&c->builder);
    rp_scenario_deinit(&c->unchanged);
}

static rp_error *compute_one(void *context, size_t worker, size_t index)
{
    computation *c = context;
    rp_timeline_analysis *s = c->analysis;
    (void)worker;
    switch (c->tasks[index]) {
    case RP_RESULT_LABELS:
        return rp_family_labels_init(&s->labels, s->capture, s->options);
    case RP_RESULT_IDLE:
        return rp_charge_idle_time(&s->window, &s->uses);
    case RP_RESULT_OVERLAP:
        return rp_measure_overlap(&s->window, &s->overlaps);
    case RP_RESULT_STEPS:
        return rp_compute_steps(s);
    case RP_RESULT_KERNELS:
        return rp_compute_kernels(s);
    case RP_RESULT_LIMITS:
        return rp_compute_limits(s);
    case RP_RESULT_GRAPHS:
        return rp_compute_graphs(s);
    case RP_RESULT_OPERATORS:
        return rp_compute_operators(s);
    case RP_RESULT_ATTRIBUTION:
        return rp_compute_attribution(s);
    case RP_RESULT_RANGES:
        return rp_compute_ranges(s);
    case RP_RESULT_HOST:
        return rp_compute_host(s);
    case RP_RESULT_WORK:
        return rp_work_analysis_init(&s->work, &s->window, &s->steps, s->options);
    case RP_RESULT_WORK_TOTALS:
        return rp_work_totals_init(&s->work_totals, &s->work, &s->window, s->options);
    case RP_RESULT_COMMUNICATION:
        return rp_communication_init(&s->communication, &s->work);
    case RP_RESULT_MEMORY:
        return rp_memory_uses_init(&s->memory, &s->window, s->options);
    case RP_RESULT_RUN_GRAPH:
        return rp_finish_run_graph(&c->builder);
    case RP_RESULT_PATH:
        return rp_replay_unchanged(s, &c->unchanged);
    case RP_RESULT_GAPS:
        return rp_compute_gaps(s);
    }
    return NULL;
}

/* None of `results` may read another. The graph and its replay take longest, and so start first. */
static rp_error *compute_together(computation *c, unsigned results)
{
    const unsigned longest = RP_RESULT_RUN_GRAPH | RP_RESULT_PATH;
    size_t count = 0;
    for (; results; results &= ~(unsigned)c->tasks[count++])
        c->tasks[count] = 1U << __builtin_ctz(results & longest ? results & longest : results);
    return rp_parallel(c->threads, count, compute_one, c);
}

rp_error *rp_timeline_compute(rp_timeline_analysis *s, unsigned results)
{
    const unsigned of_work = RP_RESULT_WORK_TOTALS | RP_RESULT_COMMUNICATION;
    const unsigned of_graph = RP_RESULT_PATH | RP_RESULT_GAPS;
    RP_AUTO(computation_deinit)
    computation c = {s, rp_timeline_threads(s->capture, s->options),
                     .unchanged = {.graph = &s->run_graph}};
    results |= results & of_work ? RP_RESULT_WORK : 0;
    results |= results & of_graph ? RP_RESULT_RUN_GRAPH : 0;
    results |= results & (RP_RESULT_WORK | RP_RESULT_PATH) ? RP_RESULT_STEPS : 0;
    unsigned lacking = results & ~s->computed;
    s->computed |= results;
    if (!s->window.capture)
        RP_TRY(rp_window_init(&s->window, s->capture, s->options));
    if (lacking & RP_RESULT_RUN_GRAPH)
        RP_TRY(rp_start_run_graph(&c.builder, &s->run_graph, &s->window, c.threads));
    RP_TRY(compute_together(&c, lacking & ~(of_work | of_graph)));
    rp_builder_deinit(&c.builder);
    RP_TRY(compute_together(&c, lacking & (of_work | of_graph)));
    if (lacking & RP_RESULT_PATH && !s->run_graph.obstacle)
        RP_TRY(rp_path_totals_init(&s->path, &c.unchanged, c.threads));
    for (size_t i = 0; tallies_at(s, i); i++)
        RP_NEED(!tallies_at(s, i)->failed);
    return NULL;
}

double rp_mean_use_ns(const rp_timeline_analysis *s, rp_use use)
{
    double sum_ns = 0;
    RP_EACH (device, &s->uses)
        sum_ns += (double)device->ns[use];
    return sum_ns / (double)s->uses.count;
}
