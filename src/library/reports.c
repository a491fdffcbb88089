/* The report that a caller gets: its findings and warnings as tables, and its renderings. */
#include "library/call.h"

#include "report/render/render.h"

#include <math.h>
#include <stdlib.h>

static void add_list(rp_report *lists, const char *id, const char *const *keys)
{
    if (!lists->sections.count)
        rp_report_add_section(lists, "lists", "Lists");
    rp_report_add_table(lists, id, id);
    for (; *keys; keys++)
        rp_report_add_column(lists, *keys, *keys, 0);
}

#define ADD_LIST(lists, id, ...) add_list(lists, id, (const char *const[]){__VA_ARGS__, NULL})

static void add_texts(rp_report *lists, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        rp_report_text(lists, texts[i]);
}

static void add_proof(const rp_proof *proof, rp_report *lists)
{
    bool has_range = proof->to_ns > proof->from_ns;
    rp_report_text(lists, proof->table);
    rp_report_integer(lists, proof->has_slice ? proof->slice : INT64_MIN);
    rp_report_integer(lists, has_range ? proof->from_ns : INT64_MIN);
    rp_report_integer(lists, has_range ? proof->to_ns : INT64_MIN);
    rp_report_integer(lists, proof->has_instruction ? proof->instruction : INT64_MIN);
}

static void list_findings(const rp_report *report, rp_report *lists)
{
    ADD_LIST(lists, "findings", "rule", "title", "case", "subject", "label", "cause", "advice",
             "gain_ns", "gain_pct", "estimate_ns", "estimate_pct", "low_pct", "high_pct",
             "launches", "kernel_launches", "step_ns", "proof_table", "proof_slice_id",
             "proof_from_ns", "proof_to_ns", "proof_instruction_id");
    RP_EACH (f, &report->findings) {
        const char *texts[] = {f->rule,  f->title, f->case_name, f->target,
                               f->label, f->cause, f->advice};
        double gains[] = {f->gain_ns,      f->gain_pct, f->estimate_ns,
                          f->estimate_pct, f->low_pct,  f->high_pct};
        rp_report_add_row(lists, NULL);
        add_texts(lists, texts, RP_COUNT(texts));
        for (size_t i = 0; i < RP_COUNT(gains); i++)
            rp_report_number(lists, gains[i]);
        rp_report_amount(lists, f->launches > 0 ? f->launches : NAN);
        rp_report_amount(lists, f->launches > 0 ? f->kernel_launches : NAN);
        rp_report_number(lists, f->step_ns > 0 ? f->step_ns : NAN);
        add_proof(&f->proof, lists);
    }
}

static void list_evidence(const rp_report *report, rp_report *lists)
{
    ADD_LIST(lists, "evidence", "finding", "value", "key", "name", "unit", "id", "explain");
    RP_EACH (finding, &report->findings)
        for (size_t i = 0; i < finding->evidence_count; i++) {
            const rp_evidence *e = &finding->evidence[i];
            const char *texts[] = {e->key, e->name, e->unit, e->id, e->explain};
            rp_report_add_row(lists, NULL);
            rp_report_integer(lists, finding - report->findings.at);
            rp_report_number(lists, e->value);
            add_texts(lists, texts, RP_COUNT(texts));
        }
}

void rp_list_warnings(const rp_warnings *warnings, rp_report *lists)
{
    ADD_LIST(lists, "warnings", "code", "message", "damage");
    RP_EACH (warning, &warnings->list) {
        rp_report_add_row(lists, NULL);
        rp_report_text(lists, warning->code);
        rp_report_text(lists, warning->message);
        rp_report_flag(lists, warning->damage);
    }
}

static void list_inputs(const rp_report *report, rp_report *lists)
{
    ADD_LIST(lists, "inputs", "path", "format", "fingerprint");
    RP_EACH (input, &report->inputs) {
        const char *texts[] = {input->path, input->format,
                               *input->fingerprint ? input->fingerprint : NULL};
        rp_report_add_row(lists, NULL);
        add_texts(lists, texts, RP_COUNT(texts));
    }
}

static rp_error *complete(const rp_api_call *call, rp_given_report *given)
{
    const char *time_unit = rp_argument(call->arguments, RP_OPT_time_unit, NULL);
    RP_TRY(rp_api_check(call, &given->report));
    given->time_unit = time_unit ? rp_report_printf(&given->lists, "%s", time_unit) : NULL;
    given->decimals = (int)rp_argument_whole(call->arguments, RP_OPT_decimal);
    list_findings(&given->report, &given->lists);
    list_evidence(&given->report, &given->lists);
    rp_list_warnings(&given->report.warnings, &given->lists);
    list_inputs(&given->report, &given->lists);
    return rp_report_check(&given->lists);
}

rp_error *rp_api_give(const rp_api_call *call, rp_error *error, rp_given_report *given,
                      rp_report **report)
{
    error = error ? error : complete(call, given);
    *report = error ? NULL : &given->report;
    if (error)
        rp_report_free(&given->report);
    return error;
}

void rp_report_free(rp_report *report)
{
    if (!report)
        return;
    rp_report_deinit(&((rp_given_report *)report)->lists);
    rp_report_deinit(report);
    free(report);
}

const char *rp_report_verdict(const rp_report *report)
{
    return ((const rp_given_report *)report)->verdict;
}

const rp_table *rp_report_list(const rp_report *report, const char *name)
{
    return rp_table_with_id(&((const rp_given_report *)report)->lists, name);
}

/* A report that borrows one part of another. */
typedef struct {
    rp_report report;
    rp_section section;
    rp_table table;
} excerpt;

static rp_error *take_part(const rp_report *report, const char *id, excerpt *part)
{
    enum { MOST_ROWS_SHOWN = 60 };
    const rp_table *table = rp_table_with_id(report, id);
    if (rp_equal(id, "findings")) {
        part->report.findings = report->findings;
        part->report.page_findings = report->page_findings;
        return NULL;
    }
    if (!table)
        return rp_bad_usage("the report has no table \"%s\"", id);
    part->table = *table;
    part->table.hidden_because = NULL;
    if (!table->page_rows || table->page_rows > MOST_ROWS_SHOWN)
        part->table.page_rows = MOST_ROWS_SHOWN;
    part->section = (rp_section){table->id, table->title, {&part->table, 1, 1}};
    part->report.sections.at = &part->section;
    part->report.sections.count = 1;
    return NULL;
}

static rp_error *render(const rp_given_report *given, const char *id, const char *format,
                        rp_buf *out)
{
    enum { TEXT_WIDTH = 100 };
    excerpt part = {0};
    const rp_report *report = id ? &part.report : &given->report;
    const char *title = given->report.inputs.count ? given->report.inputs.at->path : "Ridgepoint";
    rp_page_style style = {TEXT_WIDTH, .decimals = given->decimals, given->time_unit,
                           .unicode = true, .bars = true};
    RP_TRY(id ? take_part(&given->report, id, &part) : NULL);
    if (rp_equal(format, "json"))
        rp_render_json(report, &style, out);
    else if (rp_equal(format, "html"))
        rp_render_html(report, title, &style, out);
    else if (rp_equal(format, "html_fragment"))
        rp_render_html_fragment(report, &style, out);
    else if (rp_equal(format, "markdown"))
        rp_render_markdown(report, title, &style, out);
    else if (rp_equal(format, "text"))
        rp_render_terminal(report, &style, out);
    else if (!rp_equal(format, "svg"))
        return rp_bad_usage("a format is json, html, html_fragment, markdown, text or svg, not "
                            "\"%s\"",
                            format);
    else if (part.table.plot || part.table.diagram || part.table.strips)
        rp_render_svg(&part.table, out);
    else
        return rp_bad_usage("svg needs a table that has a picture, such as the roofline's");
    rp_buf_char(out, '\0');
    RP_NEED(!out->failed);
    return NULL;
}

rp_error *rp_report_render(const rp_report *report, const char *part, const char *format,
                           char **text)
{
    rp_api_call call = {0};
    rp_buf out = {0};
    rp_error *error = rp_api_begin(&call, NULL);
    error = error ? error : render((const rp_given_report *)report, part, format, &out);
    if (error)
        rp_buf_deinit(&out);
    *text = error ? NULL : out.at;
    return rp_api_end(&call, error);
}

void rp_text_free(char *text)
{
    free(text);
}
