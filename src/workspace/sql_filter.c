/*
 * Narrows the SQL tables to a filter and a window. It marks the slices to keep, and a row of any
 * other table stays if the slices that it belongs to do.
 */
#include "workspace/sql_cells.h"

#include "capture/slices.h"

/* What a kept slice leads to is kept too, so that a join on `call_id` or `parent_id` loses no row.
 */
static void keep(rp_sql_data *data, uint32_t slice)
{
    const rp_capture *t = data->capture;
    for (; slice != RP_NONE && !data->has_slice[slice]; slice = rp_slice_span(t, slice)->parent) {
        uint32_t call = rp_slice_is_work(t, slice) ? rp_slice_span(t, slice)->call : RP_NONE;
        data->has_slice[slice] = true;
        if (call != RP_NONE)
            keep(data, rp_slice_id(t, RP_CALLS, call));
    }
}

static bool is_in_window(const rp_sql_data *data, uint32_t slice)
{
    const rp_window *window = &data->analysis.window;
    const rp_span *span = rp_slice_span(data->capture, slice);
    return !data->options->to_ns ||
           (rp_slice_is_work(data->capture, slice) ? rp_window_has_work(window, span)
                                                   : rp_window_phase(window, span) == RP_IN_WINDOW);
}

/* The tables that are not narrowed and need no preparing are those of code, series and facts. */
static void warn_of_whole_tables(const rp_sql_data *data, const char *sql, rp_warnings *warnings)
{
    for (const rp_view *view = rp_sql_tables; view->name; view++)
        if (!view->keeps && !rp_equal(view->name, "devices") && !view->prepare &&
            view->count(data) && strcasestr(sql, view->name))
            rp_warn(warnings, "no_effect",
                    "the table %s is not narrowed to a filter or a window; use WHERE", view->name);
}

rp_error *rp_sql_narrow(rp_sql_data *data, const char *sql, rp_warnings *warnings)
{
    RP_AUTO(rp_selection_deinit) rp_selection selection = {0};
    const rp_capture *t = data->capture;
    bool has_filter = !rp_filter_is_empty(&data->options->filter);
    if (!has_filter && !data->options->to_ns)
        return NULL;
    if (data->options->to_ns && !rp_capture_has(t, RP_HAS_CLOCK))
        return rp_bad_usage(RP_OPTION(time_range) " needs the timeline of one run; here " RP_OPTION(
            kernel) " and " RP_OPTION(dispatch) " select dispatches");
    RP_TRY(data->options->to_ns ? rp_prepare_window(data) : NULL);
    RP_TRY(has_filter ? rp_select(&selection, t, data->options) : NULL);
    RP_NEED((data->has_slice = rp_array_new(rp_slice_count(t), sizeof(bool))) &&
            (data->has_kernel = rp_array_new(rp_intern_count(&t->kernels), sizeof(bool))));
    for (uint32_t slice = 0; slice < rp_slice_count(t); slice++) {
        bool is_kernel = rp_slice_track(t, slice) == RP_DISPATCHES;
        if (is_kernel && has_filter ? !rp_is_selected(&selection, slice)
                                    : !is_in_window(data, slice))
            continue;
        keep(data, slice);
        if (is_kernel)
            data->has_kernel[rp_span_shape(t, rp_dispatch(t, slice))->kernel] = true;
    }
    warn_of_whole_tables(data, sql, warnings);
    return NULL;
}

/* Under a filter, only its kernels keep their operators. */
rp_error *rp_sql_narrow_operators(rp_sql_data *data)
{
    const rp_work_analysis *work = &data->analysis.work;
    rp_track end = rp_filter_is_empty(&data->options->filter) ? RP_SYNCS : RP_COPIES;
    if (!data->has_slice || data->has_operator)
        return NULL;
    RP_NEED(data->has_operator = rp_array_new(work->calls.count, sizeof(bool)));
    for (uint32_t slice = 0; slice < data->capture->first_slice[end]; slice++) {
        const rp_operator_call *call = data->has_slice[slice] ? rp_work_of(work, slice).call : NULL;
        if (call)
            data->has_operator[call - work->calls.at] = true;
    }
    return NULL;
}
