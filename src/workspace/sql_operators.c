/*
 * The tables `operators` and `collectives`, and what `dispatches` and `copies` tell of operators.
 * sql_tables.c has the names of the columns.
 */
#include "workspace/sql_cells.h"

#include "capture/slices.h"

static const rp_work_analysis *work_of(const void *data)
{
    return &((const rp_sql_data *)data)->analysis.work;
}

static rp_error *prepare(rp_sql_data *data, unsigned results)
{
    rp_timeline_analysis *analysis = &data->analysis;
    analysis->capture = data->capture;
    analysis->options = data->options;
    analysis->window.skips_calls = true;
    rp_error *error = rp_timeline_compute(analysis, results);
    if (error) {
        rp_timeline_analysis_deinit(analysis);
        *analysis = (rp_timeline_analysis){0};
    }
    return error;
}

rp_error *rp_prepare_window(rp_sql_data *data)
{
    return prepare(data, 0);
}

rp_error *rp_prepare_operators(void *data, uint64_t columns)
{
    (void)columns;
    RP_TRY(prepare(data, RP_RESULT_WORK));
    return rp_sql_narrow_operators(data);
}

rp_error *rp_prepare_collectives(void *data, uint64_t columns)
{
    (void)columns;
    return prepare(data, RP_RESULT_COMMUNICATION);
}

size_t rp_collective_rows(const void *data)
{
    return ((const rp_sql_data *)data)->analysis.communication.list.count;
}

size_t rp_operator_rows(const void *data)
{
    return work_of(data)->launched_calls;
}

static rp_value step_cell(const rp_work_analysis *work, const rp_work *w)
{
    return row_number(w->step == RP_NONE ? RP_NONE : work->steps->list.at[w->step].number);
}

void rp_work_cells(const void *data, uint32_t slice, rp_value *cells)
{
    const rp_work_analysis *work = work_of(data);
    rp_work w = rp_work_of(work, slice);
    bool is_early = w.call && (size_t)(w.call - work->calls.at) >= work->launched_calls;
    *cells++ = row_number(w.call && !is_early ? w.call->id : RP_NONE);
    *cells++ = text(w.shape ? rp_work_text(work, w.shape->name) : NULL);
    *cells++ = text(rp_category_names[w.category]);
    *cells++ = text(rp_precision_names[w.precision]);
    *cells++ = text(rp_step_phase_names[w.phase]);
    *cells++ = text(rp_work_module(work, w.site->module));
    *cells++ = step_cell(work, &w);
    *cells = row_number(is_early ? w.call->id : RP_NONE);
}

rp_value rp_work_cell(const void *data, uint32_t slice, int column)
{
    rp_value cells[RP_WORK_COLUMNS];
    rp_work_cells(data, slice, cells);
    return cells[column];
}

rp_value rp_operator_cell(const void *data, size_t row, int column)
{
    const rp_work_analysis *work = work_of(data);
    const rp_operator_call *call = &work->calls.at[row];
    rp_work w = rp_work_of(work, call->work);
    const rp_operator_shape *shape = w.shape;
    rp_value cells[] = {integer(call->id),
                        text(rp_work_text(work, shape->name)),
                        text(rp_category_names[shape->category]),
                        text(rp_step_phase_names[w.phase]),
                        text(rp_work_module(work, w.site->module)),
                        step_cell(work, &w),
                        text(shape->dims),
                        text(shape->types),
                        integer(call->gpu_ns),
                        number(shape->flops),
                        number(shape->bytes),
                        integer(isnan(shape->bytes) ? RP_UNKNOWN : shape->is_partial),
                        text(rp_precision_names[shape->precision]),
                        text(shape->label),
                        number(shape->peak_ns),
                        number(shape->realistic_ns),
                        integer(call->launches),
                        integer(work->peaks.at[shape->peaks].device),
                        text(rp_work_text(work, w.site->origin)),
                        row_number(w.site->origin_slice),
                        text(w.site->range == RP_NONE
                                 ? NULL
                                 : rp_work_text(work, rp_work_path(work, w.site->range)->name))};
    return cells[column];
}

rp_value rp_collective_cell(const void *data, size_t row, int column)
{
    const rp_communication *all = &((const rp_sql_data *)data)->analysis.communication;
    const rp_collective_call *c = &all->list.at[row];
    const rp_span *span = rp_slice_span(timeline_of(data), c->slice);
    rp_work w = rp_work_of(work_of(data), c->slice);
    rp_value cells[] = {integer(c->slice),
                        text(rp_collective_names[c->message.kind]),
                        text(rp_communicator_of(all, &c->message)),
                        integer(c->message.ranks),
                        integer(c->message.bytes),
                        text(rp_precision_names[c->message.precision]),
                        integer(rp_span_place(timeline_of(data), span)->device),
                        step_cell(work_of(data), &w),
                        integer(span->start_ns),
                        integer(c->gpu_ns),
                        number(rp_algorithm_bandwidth(&c->message, rp_amount(c->gpu_ns))),
                        number(rp_bus_bandwidth(&c->message, rp_amount(c->gpu_ns)))};
    return cells[column];
}
