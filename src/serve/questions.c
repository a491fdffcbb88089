/* The routes that ask a capture something, and answer with a report. */
#include "serve/call.h"

#include "report/render/render.h"
#include "serve/rows.h"
#include "workspace/explore.h"

static void question_deinit(rp_question_call *q)
{
    rp_report_deinit(&q->report);
    rp_arguments_deinit(&q->arguments);
    rp_cache_entry_release(&q->entry);
}

/* The default limit keeps an answer small, unless the request says how many rows it wants. */
static rp_row_choice choice_of(const rp_arguments *a)
{
    bool sets_rows = a->given[RP_OPT_max_stat_num] || a->given[RP_OPT_pc_sampling_rows];
    return (rp_row_choice){rp_argument(a, RP_OPT_search, NULL), rp_argument(a, RP_OPT_order, NULL),
                           (size_t)rp_argument_whole(a, RP_OPT_offset),
                           sets_rows && !a->given[RP_OPT_limit]
                               ? INT32_MAX
                               : (size_t)rp_argument_whole(a, RP_OPT_limit),
                           a->values[RP_OPT_only]};
}

/* Some analyses stop at a few rows. A sort or a search is of all, so the route is run again. */
static rp_error *list_rows(rp_question_call *q, rp_question_route *route, rp_report *view)
{
    rp_row_choice choice = choice_of(&q->arguments);
    if (!q->inquiry.options.most_rows && rp_needs_more_rows(q->answer, &choice)) {
        rp_report_deinit(&q->report);
        q->report = (rp_report){0};
        q->answer = &q->report;
        q->inquiry.options.most_rows = INT32_MAX;
        RP_TRY(route(q));
        RP_EACH (section, &q->report.sections)
            RP_EACH (table, &section->tables)
                table->plot = NULL; /* It would have a point for every row. */
    }
    RP_TRY(rp_choose_rows(q->answer, &choice, &q->call->response->arena, view));
    q->answer = view;
    return NULL;
}

rp_error *rp_call_ask(const rp_call *call, rp_question_route *route, bool lists)
{
    rp_report view;
    RP_AUTO(question_deinit) rp_question_call q = {call, .answer = &q.report};
    rp_page_style style = {.hints = true, .on_request = {(const char *[]){"Description"}, 1, 1}};
    RP_TRY(rp_take_ready(call->service, rp_parameter(call, "id"), &q.entry));
    q.inquiry = q.entry->inquiry;
    RP_TRY(rp_call_read(call, "", &q.arguments, &q.inquiry));
    RP_TRY(route(&q));
    RP_TRY(lists ? list_rows(&q, route, &view) : NULL);
    style.only = q.arguments.values[RP_OPT_only];
    rp_render_json(q.answer, &style, &call->response->body);
    return NULL;
}

static rp_error *ask(rp_question_call *q, rp_question question)
{
    q->inquiry.question = question;
    q->inquiry.with_fingerprint = question == RP_ASK_INFO;
    return rp_workspace_ask(q->entry->workspace, &q->inquiry, &q->report);
}

rp_error *rp_route_report(rp_question_call *q)
{
    if (rp_arguments_change_report(&q->arguments) ||
        q->inquiry.options.most_rows != q->entry->inquiry.options.most_rows)
        return ask(q, RP_ASK_PANELS);
    q->answer = &q->entry->workspace->loaded->overview;
    return NULL;
}

rp_error *rp_route_blocks(rp_question_call *q)
{
    return ask(q, RP_ASK_BLOCKS);
}

rp_error *rp_route_info(rp_question_call *q)
{
    return ask(q, RP_ASK_INFO);
}

rp_error *rp_route_explain(rp_question_call *q)
{
    q->inquiry.options.blocks_by_name = true;
    q->inquiry.options.blocks = q->arguments.values[RP_OPT_metric];
    return q->inquiry.options.blocks.count
               ? ask(q, RP_ASK_EXPLANATION)
               : rp_bad_usage("name a metric, as in metric=l2.hit_rate");
}

rp_error *rp_route_selection(rp_question_call *q)
{
    return rp_section_selected(&q->entry->workspace->loaded->capture, &q->inquiry.options,
                               &q->report);
}

rp_error *rp_route_ranking(rp_question_call *q)
{
    const char *key = rp_argument(&q->arguments, RP_OPT_metric, NULL);
    return key ? rp_workspace_rank(q->entry->workspace, &q->inquiry, key, &q->report)
               : rp_bad_usage("name a metric, as in metric=l2.hit_rate");
}

rp_error *rp_route_waves(rp_question_call *q)
{
    return rp_workspace_view_waves(q->entry->workspace, rp_arguments_viewport(&q->arguments),
                                   &q->report);
}

rp_error *rp_route_query(rp_question_call *q)
{
    q->inquiry.sql = q->call->request->body.at;
    q->inquiry.page = (rp_page){(size_t)rp_argument_whole(&q->arguments, RP_OPT_offset),
                                rp_max((size_t)rp_argument_whole(&q->arguments, RP_OPT_limit), 1)};
    q->inquiry.cancel_check = rp_while_client_waits(q->call);
    return ask(q, RP_ASK_QUERY);
}

typedef rp_error *comparer(const rp_baseline_run runs[2], const rp_inquiry *inquiry,
                           double threshold_pct, rp_report *report);

static rp_error *set_against_base(rp_question_call *q, comparer *compare)
{
    RP_AUTO(rp_cache_entry_release) rp_cache_entry *base = NULL;
    RP_AUTO(rp_arguments_deinit) rp_arguments base_arguments = {0};
    rp_inquiry of_base = {0};
    RP_TRY(rp_take_ready(q->call->service, rp_parameter(q->call, "base"), &base));
    RP_TRY(rp_call_read(q->call, "base_", &base_arguments, &of_base));
    rp_baseline_run runs[] = {{base->workspace, of_base.options.filter},
                              {q->entry->workspace, q->inquiry.options.filter}};
    return compare(runs, &q->inquiry, rp_argument_amount(&q->arguments, RP_OPT_threshold),
                   &q->report);
}

rp_error *rp_route_compare(rp_question_call *q)
{
    return set_against_base(q, rp_workspace_compare);
}

rp_error *rp_route_verdict(rp_question_call *q)
{
    return set_against_base(q, rp_workspace_judge);
}

rp_error *rp_route_counterpart(rp_question_call *q)
{
    RP_AUTO(rp_cache_entry_release) rp_cache_entry *base = NULL;
    RP_TRY(rp_take_ready(q->call->service, rp_parameter(q->call, "base"), &base));
    return rp_section_counterpart(&q->entry->workspace->loaded->capture,
                                  &base->workspace->loaded->capture, &q->inquiry.options,
                                  &q->report);
}
