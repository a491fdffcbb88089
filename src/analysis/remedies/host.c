/* The remedies that shorten the host's own time. */
#include "analysis/remedies/pass.h"

#include <stdlib.h>

static void scale_mark(rp_remedy_pass *p, const rp_host_mark *mark, double factor)
{
    const rp_steady_span *span = &p->survey->span;
    int64_t from_ns = rp_clamp(mark->start_ns, span->start_ns, span->end_ns);
    int64_t to_ns = rp_clamp(mark->end_ns, from_ns, span->end_ns);
    double ns = (double)(mark->cause == RP_IS_ALLOCATOR
                             ? to_ns - from_ns
                             : rp_host_time_ns(p->graph, mark->place, from_ns, to_ns));
    rp_push_host_edit(p, (rp_host_edit){mark->place, mark->start_ns, mark->end_ns, factor});
    p->notes.ns += ns;
    p->count += ns > 0;
    if (mark->slice == RP_NONE)
        rp_blame_pause(p, (rp_host_gap){mark->start_ns, mark->end_ns, mark->place, mark->node}, ns);
    else
        rp_blame_slice(p, mark->slice, mark->start_ns, mark->end_ns, ns);
}

void rp_fix_data_loading(rp_remedy_pass *p)
{
    double left = rp_constant(p, "left");
    bool is_inferred = false;
    RP_EACH (mark, &p->survey->marks)
        if (mark->cause == RP_IS_LOADER) {
            scale_mark(p, mark, left);
            is_inferred |= mark->slice == RP_NONE;
        }
    rp_note_figure(p, "Loader_Is_Inferred", is_inferred);
    rp_note_figure(p, "Loader_Has_Workers", p->survey->has_workers);
}

static void scale_marks(rp_remedy_pass *p, unsigned cause)
{
    double left = rp_constant(p, "left");
    RP_EACH (mark, &p->survey->marks)
        if (mark->cause == cause)
            scale_mark(p, mark, left);
}

void rp_fix_compilation(rp_remedy_pass *p)
{
    scale_marks(p, RP_IS_COMPILER);
}

void rp_fix_cold_start(rp_remedy_pass *p)
{
    scale_marks(p, RP_IS_STARTUP);
}

void rp_fix_allocation(rp_remedy_pass *p)
{
    double left = rp_constant(p, "left"), frees = 0;
    RP_EACH (mark, &p->survey->marks) {
        if (mark->cause != RP_IS_ALLOCATOR)
            continue;
        scale_mark(p, mark, left);
        frees += rp_steady_ns(p->survey, mark->start_ns, mark->end_ns) > 0 &&
                 strstr(rp_slice_name(p->graph->capture, mark->slice), "Free");
    }
    for (uint32_t id = 0; frees > 0 && id < p->graph->nodes.count; id++)
        if (RP_NODE(p->graph, id)->kind == RP_NODE_FREE)
            rp_edit_node(p->scenario, id, RP_NO_WAIT);
    rp_note_figure(p, "Frees", rp_per_step(p->survey, frees));
}

/* For how long the GPU had nothing from this thread, outside the marks of a stretch. */
static int64_t starved_ns(const rp_run_survey *survey, const rp_host_gap *stretch)
{
    const rp_run_node *node =
        stretch->node == RP_NONE ? NULL : RP_NODE(survey->graph, stretch->node);
    int64_t from_ns = stretch->from_ns;
    /* A long wait tells that the GPU had work, unless other threads launched it in the meantime. */
    if (node && stretch->place != survey->graph->host.dispatcher && !rp_node_is_work(node) &&
        node->kind != RP_NODE_HANDOVER && node->end_ns - node->start_ns >= RP_SHORT_GAP_NS)
        return 0;
    if (node && node->before != RP_NONE)
        from_ns = rp_clamp(RP_NODE(survey->graph, node->before)->end_ns, from_ns, stretch->to_ns);
    return stretch->to_ns - from_ns -
           rp_cover_ns(&survey->marked, stretch->place, from_ns, stretch->to_ns);
}

/* In a trace with no calls, the gap before some work is all that is known of the host. */
static int64_t gap_before_unlaunched(const rp_remedy_pass *p, const rp_run_node *node)
{
    if (!rp_node_is_work(node) || p->graph->capture->tracks[RP_CALLS].count)
        return 0;
    for (uint32_t i = node->first_link; i < node->end_link; i++) {
        const rp_run_link *link = &p->graph->links.at[i];
        if (link->kind == RP_LINK_UNEXPLAINED && link->from != RP_NONE)
            return link->delay_ns;
    }
    return 0;
}

/* A delay is either kept or dropped, so the share that is left becomes a part of the work. */
static void shorten_gap(rp_remedy_pass *p, uint32_t id, unsigned change, double left_ns)
{
    rp_edit_node(p->scenario, id, change);
    if (left_ns >= 1)
        rp_set_work(p->scenario, id,
                    rp_work_ns(p->scenario, id) + (int64_t)fmin(left_ns, RP_LONGEST_RUN_NS));
}

static void shorten_unlaunched(rp_remedy_pass *p, double least_ns, double most_ns)
{
    double left = rp_constant(p, "left");
    for (uint32_t id = 0; p->graph->unlaunched && id < p->graph->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(p->graph, id);
        int64_t gap_ns = gap_before_unlaunched(p, node);
        if (gap_ns <= 0 || (double)gap_ns < least_ns || (double)gap_ns >= most_ns)
            continue;
        rp_host_gap pause = {node->start_ns - gap_ns, node->start_ns, RP_NONE, id};
        double ns = rp_steady_ns(p->survey, pause.from_ns, pause.to_ns);
        shorten_gap(p, id, RP_NO_DELAY, left * (double)gap_ns);
        p->notes.ns += ns;
        rp_blame_pause(p, pause, ns);
    }
}

static double long_ns(const rp_remedy_pass *p)
{
    return rp_remedy_number(p->survey->settings, "starvation", "long_ns", RP_LIKELY);
}

static bool is_long(const rp_run_survey *survey, const rp_host_gap *stretch, double least_ns)
{
    int64_t ns = stretch->to_ns - stretch->from_ns;
    return (double)ns >= least_ns &&
           (double)(ns - rp_cover_ns(&survey->marked, stretch->place, stretch->from_ns,
                                     stretch->to_ns)) >= least_ns;
}

/* The longest part of a stretch that has no mark. */
static rp_host_gap longest_unmarked(const rp_run_survey *survey, const rp_host_gap *stretch)
{
    rp_host_gap pause = {0, 0, stretch->place, stretch->node};
    rp_interval mark = {0, .end_ns = stretch->from_ns};
    for (int64_t from_ns = mark.end_ns; from_ns < stretch->to_ns; from_ns = mark.end_ns) {
        if (!rp_cover_first(&survey->marked, stretch->place, from_ns, stretch->to_ns, &mark))
            mark = (rp_interval){0, stretch->to_ns, stretch->to_ns};
        if (mark.start_ns - from_ns > pause.to_ns - pause.from_ns)
            pause = (rp_host_gap){from_ns, mark.start_ns, stretch->place, stretch->node};
    }
    return pause;
}

/* A thread that launches nothing starves the GPU only if it leads the others. */
static bool starves(const rp_run_survey *survey, const rp_host_gap *stretch)
{
    return (survey->launches[stretch->place] || stretch->place == survey->graph->main_thread ||
            stretch->place == survey->graph->host.dispatcher) &&
           starved_ns(survey, stretch) > 0;
}

/* Threads that pause side by side, as those of a pool do, share the time that the GPU waits. */
static double share_of_each(rp_remedy_pass *p, double least_ns)
{
    const rp_run_survey *survey = p->survey;
    RP_AUTO(rp_cover_deinit) rp_cover paused = {0};
    double sum_ns = 0;
    RP_EACH (stretch, &survey->long_stretches)
        if (is_long(survey, stretch, least_ns) && starves(survey, stretch)) {
            rp_cover_add(&paused, 0, stretch->from_ns, stretch->to_ns);
            sum_ns += rp_steady_ns(survey, stretch->from_ns, stretch->to_ns);
        }
    rp_error *error = rp_cover_merge(&paused);
    p->failed |= error != NULL;
    rp_error_free(error);
    return sum_ns > 0 && !error
               ? (double)rp_cover_ns(&paused, 0, survey->span.start_ns, survey->span.end_ns) /
                     sum_ns
               : 1;
}

void rp_fix_starvation(rp_remedy_pass *p)
{
    const rp_run_survey *survey = p->survey;
    double left = rp_constant(p, "left"), least_ns = long_ns(p), latency_ns = 0;
    double share = share_of_each(p, least_ns);
    RP_EACH (stretch, &survey->long_stretches) {
        if (!is_long(survey, stretch, least_ns))
            continue;
        double ns = fmin(rp_scale_unmarked(p, *stretch, left), (double)starved_ns(survey, stretch));
        ns *= starves(survey, stretch) ? share : 0;
        p->notes.ns += ns;
        p->count += ns > 0;
        latency_ns += ns > 0 && stretch->node != RP_NONE
                          ? fmax(RP_NODE(p->graph, stretch->node)->latency_ns, 0)
                          : 0;
        rp_blame_pause(p, longest_unmarked(survey, stretch), ns);
    }
    shorten_unlaunched(p, least_ns, INFINITY);
    rp_note_figure(p, "Pause_Idle", rp_per_step(survey, p->notes.ns + latency_ns));
}

/* A thread's launches since it last waited for the GPU. A graph cannot reach across such a wait. */
typedef struct {
    rp_host_gap open; /* Short stretches in a row that have not been edited yet. */
    double launches, steady_launches, steady_ns;
} launch_run;

typedef struct {
    rp_remedy_pass *pass;
    double left, least_launches, longest_ns;
    double idle_ns; /* For how long streams stood empty during the short stretches. */
} graphing;

/* Stretches that end before a run is long enough to be captured stay as they are. */
static void close_stretches(graphing *c, launch_run *run)
{
    rp_remedy_pass *p = c->pass;
    if (run->launches >= c->least_launches) {
        double ns = rp_scale_unmarked(p, run->open, c->left);
        p->notes.ns += fmin(ns, run->steady_ns);
        p->count += run->steady_launches;
        if (ns > c->longest_ns) {
            int64_t from_ns = rp_clamp(run->open.from_ns, p->survey->span.start_ns, INT64_MAX);
            double most_ns = fmin(p->survey->span.mean_ns, (double)(run->open.to_ns - from_ns));
            c->longest_ns = ns;
            p->notes.proof =
                rp_proof_of(p->graph->capture, RP_NONE, from_ns, from_ns + (int64_t)most_ns);
        }
    }
    *run = (launch_run){.open.place = RP_NONE, .launches = run->launches};
}

/* For how long the stream stood empty before some work, but for the thread's marks. */
static double idle_before(const rp_run_survey *survey, const rp_run_node *work, rp_host_gap stretch)
{
    int64_t from_ns =
        work->before == RP_NONE ? stretch.from_ns : RP_NODE(survey->graph, work->before)->end_ns;
    double ns = rp_steady_ns(survey, from_ns, work->start_ns);
    return ns > 0 && from_ns < stretch.to_ns
               ? fmax(ns - (double)rp_cover_ns(&survey->marked, stretch.place, from_ns,
                                               stretch.to_ns),
                      0)
               : ns;
}

static void extend_run(graphing *c, launch_run *run, const rp_run_node *node, rp_host_gap stretch,
                       double least_long_ns)
{
    const rp_run_survey *survey = c->pass->survey;

    if (is_long(survey, &stretch, least_long_ns) ||
        rp_is_unseen(survey, stretch.from_ns, stretch.to_ns)) {
        close_stretches(c, run);
    } else if (stretch.from_ns < stretch.to_ns) {
        double ns = rp_steady_ns(survey, stretch.from_ns, stretch.to_ns);
        run->open = run->open.place == RP_NONE ? stretch : run->open;
        run->open.to_ns = stretch.to_ns;
        run->steady_ns += ns;
        c->idle_ns += rp_node_is_work(node) ? idle_before(survey, node, stretch) : 0;
        run->launches += rp_node_is_work(node);
        run->steady_launches += rp_node_is_work(node) && ns > 0;
    }
    if (!rp_node_is_work(node) && node->kind != RP_NODE_HANDOVER &&
        node->kind != RP_NODE_FULL_QUEUE) {
        close_stretches(c, run);
        run->launches = 0;
    }
}

void rp_fix_launch_gaps(rp_remedy_pass *p)
{
    const rp_run_graph *g = p->graph;
    size_t places = rp_intern_count(&g->capture->places);
    RP_AUTO(rp_free_at) launch_run *runs = rp_array_new(places, sizeof *runs);
    graphing c = {p, rp_constant(p, "left"), .least_launches = rp_constant(p, "least_launches")};
    double gap_ns = rp_constant(p, "gap_ns"), least_long_ns = long_ns(p), queued_ns = 0;
    p->failed |= !runs;
    for (size_t i = 0; runs && i < places; i++)
        runs[i].open.place = RP_NONE;
    for (uint32_t id = 0; runs && id < g->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(g, id);
        rp_host_gap stretch = rp_host_gap_before(p->survey, id);
        if (stretch.place != RP_NONE)
            extend_run(&c, &runs[stretch.place], node, stretch, least_long_ns);
        if (node->gap_ns > gap_ns && node->before != RP_NONE &&
            !rp_is_replayed(g->window, rp_slice_span(g->capture, node->slice))) {
            shorten_gap(p, id, RP_NO_GAP, gap_ns);
            queued_ns += rp_is_steady(p->survey, node) ? node->gap_ns : 0;
        }
    }
    for (size_t i = 0; runs && i < places; i++)
        close_stretches(&c, &runs[i]);
    double launching_ns = p->notes.ns;
    shorten_unlaunched(p, 0, least_long_ns);
    rp_note_figure(p, "Launching_Time", rp_per_step(p->survey, launching_ns));
    rp_note_figure(p, "Launch_Idle",
                   rp_per_step(p->survey, c.idle_ns + queued_ns + p->notes.ns - launching_ns));
    p->notes.ns = fmax(p->notes.ns, queued_ns);
}
