/*
 * The route that explains a finding's evidence, where that is a measure whose table is `counters`.
 * Other measures can need figures that only the rules have, such as the ceilings and the occupancy.
 */
#include "serve/call.h"

#include "workspace/task.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    const char *key;
    const rp_input *input;
    rp_report *report;
    rp_metric_set set;
    rp_selection selection;
    rp_kernel_view view;
    rp_rulebook book;
    const rp_yaml *files[3]; /* The rules of the user, of the chip's family, and the built-in. */
} explanation;

static void explanation_deinit(explanation *e)
{
    rp_rulebook_deinit(&e->book);
    rp_kernel_view_deinit(&e->view);
    rp_metric_set_deinit(&e->set);
    rp_selection_deinit(&e->selection);
}

/* Marks the nodes that gave the value of `root`. A branch that was not taken is left out. */
static void mark_used(const rp_formulas *formulas, uint32_t root, bool *is_used)
{
    is_used[root] = true;
    for (uint32_t i = root; i > RP_NODE_NONE; i--) {
        const rp_node *node = &formulas->compiler.graph.nodes.at[i];
        double first = formulas->values[node->args[0]];
        bool takes[3] = {true, true, true};
        if (node->op == RP_OP_FIRST)
            takes[0] = !(takes[1] = isnan(first));
        if (node->op == RP_OP_SELECT)
            takes[1] = !(takes[2] = first == 0);
        for (size_t arg = 0; is_used[i] && arg < 3; arg++)
            is_used[node->args[arg]] |= takes[arg];
    }
}

static void add_step(rp_report *report, const char *name, const char *formula, double value)
{
    rp_report_add_row(report, NULL);
    rp_report_text(report, name);
    rp_report_text(report, formula);
    rp_report_number(report, value);
}

static void start_steps(rp_report *report, const char *id, const char *title)
{
    rp_report_add_table(report, id, title);
    RP_ADD_COLUMNS(report, {"metric", "Name", 0}, {"formula", "Stands for", 0},
                   {"value", "Value", 0});
}

/* The name under which the capture has an input, if that is not the catalog's short one. */
static const char *recorded_name(const explanation *e, rp_graph_input input)
{
    RP_EACH_MEMBER (spelling, rp_catalog_spellings(&e->set.catalog, input.name))
        if (rp_column_named(e->selection.capture, spelling->text, input.level).kind !=
            RP_COLUMN_ABSENT)
            return spelling->text;
    return NULL;
}

/* The formula of a measure or a term, from the first file that has one; or NULL. */
static const char *formula_of(const explanation *e, const char *name)
{
    const char *text = NULL;
    for (size_t i = 0; i < RP_COUNT(e->files) && !text; i++) {
        text = rp_yaml_text(rp_yaml_get(rp_yaml_get(e->files[i], "measures"), name), "value");
        text = text ? text : rp_yaml_text(rp_yaml_get(e->files[i], "terms"), name);
    }
    return text;
}

static bool mentions(const char *formulas, const char *term)
{
    for (const char *at = formulas; (at = strstr(at, term));) {
        at += strlen(term);
        if (!isalnum((unsigned char)*at) && *at != '_')
            return true;
    }
    return false;
}

/* A formula can name only what was defined before it, so one pass backward finds all its terms. */
static rp_error *add_terms(const explanation *e, const char *formula, const bool *is_used)
{
    RP_AUTO(rp_buf_deinit) rp_buf shown = {0};
    const rp_formulas *formulas = &e->view.formulas;
    rp_buf_put(&shown, formula);
    start_steps(e->report, "measure.terms", "The terms that it used");
    for (size_t i = formulas->compiler.bound.count; i--;) {
        const rp_mention *term = &formulas->compiler.bound.at[i];
        const char *name = rp_report_printf(e->report, "$%s", term->name);
        const char *text = formula_of(e, term->name);
        RP_NEED(!e->report->failed);
        if (!text || !is_used[term->node] || !mentions(rp_buf_text(&shown), name))
            continue;
        add_step(e->report, name, text, rp_formulas_value(formulas, term->node));
        rp_buf_printf(&shown, " %s", text);
    }
    RP_NEED(!shown.failed);
    return rp_report_check(e->report);
}

static rp_error *add_tables(const explanation *e, const rp_compiled_metric *measure,
                            const char *formula)
{
    const rp_formulas *formulas = &e->view.formulas;
    const rp_graph *graph = &formulas->compiler.graph;
    rp_report *report = e->report;
    RP_AUTO(rp_free_at) bool *is_used = rp_array_new(graph->nodes.count, sizeof *is_used);
    RP_NEED(is_used);
    mark_used(formulas, measure->node, is_used);
    rp_report_add_section(report, "measure", measure->name);
    rp_report_add_table(report, "measure", "Formula");
    RP_ADD_COLUMNS(report, {"metric", "Name", 0}, {"formula", "Formula", 0},
                   {"value", "Value", RP_MEASURE}, {"unit", "Unit", RP_IF_ANY});
    add_step(report, measure->name, formula, rp_formulas_value(formulas, measure->node));
    rp_report_text(report, *measure->unit ? measure->unit : NULL);
    start_steps(report, "measure.inputs", "The counters that gave it");
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (is_used[i] && graph->nodes.at[i].op == RP_OP_INPUT && !isnan(formulas->values[i])) {
            rp_graph_input input = graph->inputs.at[(size_t)graph->nodes.at[i].value];
            add_step(report, input.name, recorded_name(e, input), formulas->values[i]);
        }
    return add_terms(e, formula, is_used);
}

static rp_error *explain(void *context, const rp_capture *capture, const rp_options *options)
{
    const explanation *asked = context;
    RP_AUTO(explanation_deinit) explanation e = *asked;
    const rp_compiled_metric *measure = NULL;
    RP_TRY(rp_metric_set_init(&e.set, e.input->system_path ? &e.input->system : &capture->system,
                              e.input->path, options, &e.report->warnings));
    RP_TRY(rp_kernel_view_init(&e.view, &e.set));
    RP_TRY(rp_rulebook_for_workload(&e.book, &e.view));
    if (options->rules_path)
        RP_TRY(rp_yaml_parse(options->rules_path, options->rules, &e.set.catalog.arena, e.files));
    RP_TRY(rp_catalog_family_part(&e.set.catalog, "measures", &e.files[1]));
    RP_TRY(rp_catalog_parse(&e.set.catalog, "rules.yaml", &e.files[2]));
    const char *formula = formula_of(&e, e.key);
    RP_EACH (each, &e.book.measures)
        if (each->is.id && rp_equal(each->is.id, "counters") && rp_equal(each->is.key, e.key))
            measure = &each->is;
    if (!measure || !formula)
        return rp_bad_usage("this chip has no measure \"%s\" that counters give", e.key);
    RP_TRY(rp_select(&e.selection, capture, options));
    RP_TRY(rp_metric_set_bind(&e.set, &e.selection));
    RP_TRY(rp_kernel_view_take(&e.view));
    return add_tables(&e, measure, formula);
}

/* A query is the request that lends the capture, and the options with their files read. */
rp_error *rp_route_measure(rp_question_call *q)
{
    RP_AUTO(rp_report_deinit) rp_report unused = {0};
    const rp_workspace *workspace = q->entry->workspace;
    explanation asked = {rp_argument(&q->arguments, RP_OPT_metric, ""), &workspace->input,
                         .report = &q->report};
    q->inquiry.question = RP_ASK_QUERY;
    q->inquiry.sql = "counters"; /* It is not run, and only tells which table is needed. */
    return rp_workspace_answer(workspace, &q->inquiry,
                               &(rp_answer){.report = &unused, .tables = {explain, &asked}});
}
