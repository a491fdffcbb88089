/* The functions of ridgepoint.h. */
#include "workspace/workspace.h"

#include <math.h>
#include <stdlib.h>

const char *rp_version(void)
{
    return RP_VERSION;
}

rp_error *rp_workspace_open(const char *path, rp_workspace **workspace)
{
    return rp_workspace_open_nodes(path, &(rp_nodes){0}, workspace);
}

static rp_strings borrow(const char *const *list)
{
    rp_strings strings = {.at = (const char **)list};
    while (list && list[strings.count])
        strings.count++;
    return strings;
}

/* A caller built against another release passes a shorter or longer struct. */
static rp_error *read_request(const rp_request *given, rp_options *options)
{
    rp_request request = {0};
    if (given && given->size < sizeof given->size)
        return rp_bad_usage("set the request's size to sizeof(rp_request)");
    if (given)
        memcpy(&request, given, rp_min(given->size, sizeof request));
    for (size_t i = sizeof request; given && i < given->size; i++)
        if (((const char *)given)[i])
            return rp_bad_usage("the request sets a field that release %s lacks", RP_VERSION);
    bool mean = request.average && rp_equal(request.average, "mean");
    if (request.average && !mean && !rp_equal(request.average, "pooled"))
        return rp_bad_usage("an average is \"pooled\" or \"mean\", not \"%s\"", request.average);
    *options = (rp_options){.blocks = borrow(request.blocks),
                            .filter = {.gpus = borrow(request.gpu_ids),
                                       .dispatches = borrow(request.dispatches),
                                       .kernels = borrow(request.kernels)},
                            .normal_unit = request.normal_unit,
                            .mean = mean,
                            .no_errata = request.no_errata,
                            .threads = request.threads};
    return NULL;
}

rp_error *rp_workspace_analyze(const rp_workspace *workspace, const rp_request *request,
                               rp_report **report)
{
    rp_inquiry inquiry = {.question = RP_ASK_PANELS};
    *report = NULL;
    RP_TRY(read_request(request, &inquiry.options));
    RP_NEED(*report = calloc(1, sizeof **report));
    rp_error *error = rp_workspace_ask(workspace, &inquiry, *report);
    if (error) {
        rp_report_free(*report);
        *report = NULL;
    }
    return error;
}

void rp_report_free(rp_report *report)
{
    if (report)
        rp_report_deinit(report);
    free(report);
}

const char *rp_report_warning(const rp_report *report, size_t index)
{
    return index < report->warnings.list.count ? report->warnings.list.at[index].message : NULL;
}

const rp_table *rp_report_table(const rp_report *report, size_t index)
{
    RP_EACH (section, &report->sections) {
        if (index < section->tables.count)
            return &section->tables.at[index];
        index -= section->tables.count;
    }
    return NULL;
}

const char *rp_table_id(const rp_table *table)
{
    return table->id;
}

const char *rp_table_title(const rp_table *table)
{
    return table->title;
}

const char *rp_table_column_key(const rp_table *table, size_t column)
{
    return column < table->columns.count ? table->columns.at[column].key : NULL;
}

const char *rp_table_row_id(const rp_table *table, size_t row)
{
    return row < table->rows.count ? table->rows.at[row].id : NULL;
}

static rp_value cell_at(const rp_table *table, size_t row, const char *key)
{
    const rp_value *cell =
        row < table->rows.count ? rp_row_cell(table, &table->rows.at[row], key) : NULL;
    return cell ? *cell : (rp_value){0};
}

double rp_table_number(const rp_table *table, size_t row, const char *key)
{
    rp_value cell = cell_at(table, row, key);
    if (cell.kind == RP_VALUE_INTEGER || cell.kind == RP_VALUE_FLAG)
        return (double)cell.integer;
    return cell.kind == RP_VALUE_NUMBER ? cell.number : NAN;
}

const char *rp_table_text(const rp_table *table, size_t row, const char *key)
{
    rp_value cell = cell_at(table, row, key);
    return cell.kind == RP_VALUE_TEXT ? cell.text : NULL;
}
