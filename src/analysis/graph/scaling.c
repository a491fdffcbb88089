#include "analysis/graph/scaling.h"

#include "base/demangle.h"
#include "base/number.h"
#include "base/regex.h"

#include <stdlib.h>

static const char *option_of(bool is_of_host)
{
    return is_of_host ? RP_OPTION(scale_host) : RP_OPTION(scale);
}

rp_error *rp_scaling_parse(const char *text, bool is_of_host, rp_scaling *scaling)
{
    static const double most = 1e6;
    const char *equals = strrchr(text, '=');
    double factor = 0;
    if (!equals || equals == text || !rp_parse_double(rp_str_of(equals + 1), &factor) ||
        !(factor >= 0 && factor <= most))
        return rp_bad_usage("%s takes PATTERN=FACTOR with a factor from 0 to 1000000, as in "
                            "%s=0.5, not \"%s\"",
                            option_of(is_of_host), is_of_host ? "DataLoader" : "gemm", text);
    *scaling = (rp_scaling){{text, (size_t)(equals - text)}, factor, .is_of_host = is_of_host};
    return NULL;
}

/* A name may hold brackets, so a pattern also matches as plain text. */
typedef struct {
    char *text;
    rp_regex *regex; /* NULL if the text is none. */
    rp_buf scratch;
    bool *names, *functions, *shapes, *routes; /* By the window's names, and the timeline's rest. */
    bool *operators; /* By the names of the analysis of work; NULL if none can match. */
} matcher;

static void matcher_deinit(matcher *m)
{
    free(m->text);
    rp_regex_close(&m->regex);
    rp_buf_deinit(&m->scratch);
    free(m->names);
    free(m->functions);
    free(m->shapes);
    free(m->routes);
    free(m->operators);
}

/* Sets `*found`, or leaves it. */
static rp_error *search(const matcher *m, const char *name, bool *found)
{
    *found = *found || (name && strstr(name, m->text));
    return *found || !name ? NULL : rp_regex_search(m->regex, name, found);
}

static rp_error *search_all(const matcher *m, const rp_intern *names, bool **found)
{
    RP_NEED(*found = rp_array_new(rp_intern_count(names), sizeof **found));
    for (size_t i = 0; i < rp_intern_count(names); i++)
        RP_TRY(search(m, rp_intern_text(names, i), &(*found)[i]));
    return NULL;
}

static rp_error *search_kernels(matcher *m, const rp_capture *t, const rp_intern *labels)
{
    RP_AUTO(rp_free_at) bool *kernels = NULL;
    RP_AUTO(rp_free_at) bool *families = NULL;
    RP_TRY(search_all(m, &t->kernels, &kernels));
    RP_TRY(search_all(m, labels, &families));
    for (size_t i = 0; i < rp_intern_count(&t->kernels); i++) {
        m->scratch.size = 0;
        rp_demangle(&m->scratch, rp_intern_text(&t->kernels, i));
        RP_TRY(search(m, rp_buf_text(&m->scratch), &kernels[i]));
    }
    RP_NEED(m->shapes = rp_array_new(rp_intern_count(&t->shapes), sizeof *m->shapes));
    for (size_t i = 0; i < rp_intern_count(&t->shapes); i++) {
        const rp_shape *shape = rp_intern_key(&t->shapes, i);
        m->shapes[i] = kernels[shape->kernel] || families[shape->family];
    }
    return NULL;
}

/* A copy has our name, such as "h2d", and PyTorch's, "Memcpy HtoD (Pageable -> Device)". */
static rp_error *search_routes(matcher *m, const rp_capture *t)
{
    static const char *const names[RP_COPY_OTHER + 1] = {
        "Memcpy HtoD", "Memcpy DtoH", "Memcpy DtoD", "Memcpy PtoP",
        "Memcpy HtoH", "Memset",      "Memcpy"};
    RP_NEED(m->routes = rp_array_new(rp_intern_count(&t->routes), sizeof *m->routes));
    for (size_t i = 0; i < rp_intern_count(&t->routes); i++) {
        const rp_route *route = rp_intern_key(&t->routes, i);
        const char *from = rp_capture_text(t, route->from), *to = rp_capture_text(t, route->to);
        m->scratch.size = 0;
        rp_buf_put(&m->scratch, names[route->kind]);
        if (from && to)
            rp_buf_printf(&m->scratch, " (%c%s -> %c%s)", rp_upper(*from), from + 1, rp_upper(*to),
                          to + 1);
        RP_TRY(search(m, rp_buf_text(&m->scratch), &m->routes[i]));
        RP_TRY(search(m, rp_copy_kind_names[route->kind], &m->routes[i]));
    }
    return NULL;
}

/* Replays and twins have operators that lie around no call. */
static rp_error *search_operators(matcher *m, bool is_category, rp_timeline_analysis *analysis)
{
    if (!is_category && !analysis->options->graph_capture &&
        !memchr(m->names, true, rp_intern_count(&analysis->window.names)))
        return NULL;
    RP_TRY(rp_timeline_compute(analysis, RP_RESULT_WORK));
    return search_all(m, &analysis->work.names, &m->operators);
}

static bool is_matching_work(const matcher *m, size_t category, rp_work work)
{
    return work.category == category || (work.shape && m->operators[work.shape->name]);
}

static rp_error *scale_work(matcher *m, rp_scaling *scaling, rp_timeline_analysis *analysis,
                            rp_scenario *s)
{
    const rp_run_graph *g = s->graph;
    const rp_capture *t = g->capture;
    size_t category = 0;
    RP_TRY(search_kernels(m, t, &analysis->labels));
    RP_TRY(search_routes(m, t));
    RP_NEED(!m->scratch.failed);
    while (category < RP_CATEGORIES && !rp_equal(m->text, rp_category_names[category]))
        category++;
    RP_TRY(search_operators(m, category < RP_CATEGORIES, analysis));
    for (uint32_t id = 0; id < g->nodes.count; id++) {
        const rp_run_node *node = RP_NODE(g, id);
        if (!rp_node_is_work(node))
            continue;
        const rp_span *work = rp_slice_span(t, node->slice);
        uint32_t op = rp_operator_of_call(g->window, work->call);
        if ((node->kind == RP_NODE_COPY ? m->routes : m->shapes)[work->what] ||
            (op != RP_NONE && m->names[op]) ||
            (m->operators &&
             is_matching_work(m, category, rp_work_in_any_step(&analysis->work, node->slice)))) {
            rp_scale_work(s, id, scaling->factor);
            scaling->matches++;
            scaling->matched_ns = rp_add_capped(scaling->matched_ns, rp_span_ns(work));
        }
    }
    return NULL;
}

static rp_error *scale_host(matcher *m, rp_scaling *scaling, rp_scenario *s)
{
    RP_AUTO(rp_vec_deinit) rp_host_edits edits = {0};
    const rp_run_graph *g = s->graph;
    const rp_capture *t = g->capture;
    RP_TRY(search_all(m, &t->functions, &m->functions));
    for (uint32_t place = 0; place < rp_intern_count(&t->places); place++) {
        int64_t done_ns = t->start_ns;
        for (size_t i = 0; i < rp_group_size(&g->host.threads, place); i++) {
            uint32_t slice = rp_group_items(&g->host.threads, place)[i];
            const rp_span *span = rp_slice_span(t, slice);
            if (span->what == RP_NONE || !(slice >= t->first_slice[RP_FUNCTIONS]
                                               ? m->functions[span->what]
                                               : m->names[rp_window_name(g->window, span->what)]))
                continue;
            scaling->matches++;
            if (span->end_ns <= done_ns)
                continue;
            scaling->matched_ns = rp_add_capped(
                scaling->matched_ns,
                rp_host_time_ns(g, place, rp_clamp(span->start_ns, done_ns, INT64_MAX),
                                span->end_ns));
            done_ns = span->end_ns;
            RP_NEED(rp_vec_push(&edits, rp_scaled_slice(g, slice, scaling->factor)));
        }
    }
    rp_edit_host(s, &edits);
    return NULL;
}

static rp_error *apply(rp_scaling *scaling, rp_timeline_analysis *analysis, rp_scenario *s)
{
    RP_AUTO(matcher_deinit)
    matcher m = {.text = strndup(scaling->pattern.at, scaling->pattern.size)};
    RP_NEED(m.text);
    RP_TRY(rp_regex_try(m.text, &m.regex));
    RP_TRY(search_all(&m, &s->graph->window->names, &m.names));
    RP_TRY(scaling->is_of_host ? scale_host(&m, scaling, s) : scale_work(&m, scaling, analysis, s));
    if (scaling->matches)
        return NULL;
    RP_TRY(m.regex ? NULL : rp_regex_new(m.text, &m.regex));
    return rp_bad_input("\"%s\" matches %s; the table `slices` of `ridgepoint query` has the names",
                        m.text,
                        scaling->is_of_host ? "no call, range or function of the host"
                                            : "no kernel or copy, by name, operator or category");
}

rp_error *rp_scaling_apply(rp_scaling *scaling, rp_timeline_analysis *analysis, rp_scenario *s)
{
    return rp_error_wrap(apply(scaling, analysis, s), "%s", option_of(scaling->is_of_host));
}
