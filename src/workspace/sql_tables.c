/* The neutral tables. Columns may be added at the end; none is ever removed or renamed. */
#include "workspace/sql_cells.h"

#include "analysis/timeline/window.h"
#include "capture/slices.h"

#include <stdlib.h>

enum { SLICE_COLUMN = 17, IN_WINDOW_COLUMN, WORK_COLUMN }; /* Of `dispatches`. */
enum { COPY_WORK_COLUMN = 9 };

void rp_sql_data_deinit(rp_sql_data *data)
{
    rp_counter_values_deinit(&data->counters);
    rp_timeline_analysis_deinit(&data->analysis);
    free(data->has_slice);
    free(data->has_kernel);
    free(data->has_operator);
    free(data->tracks.at);
    free(data->launched.at);
    free(data->arg_ends.at);
}

static rp_error *prepare_dispatches(void *context, uint64_t columns)
{
    rp_sql_data *data = context;
    const rp_spans *dispatches = &data->capture->tracks[RP_DISPATCHES];
    RP_TRY(columns >> WORK_COLUMN ? rp_prepare_operators(data, columns) : NULL);
    return dispatches->count && columns >> IN_WINDOW_COLUMN & 1 ? rp_prepare_window(data) : NULL;
}

static rp_error *prepare_copies(void *data, uint64_t columns)
{
    return columns >> COPY_WORK_COLUMN ? rp_prepare_operators(data, columns) : NULL;
}

static rp_value device_cell(const void *data, size_t row, int column)
{
    const rp_capture *t = timeline_of(data);
    const rp_device *d = &t->devices.at[row];
    rp_value cells[] = {integer(d->id), text(rp_capture_text(t, d->name)),
                        text(rp_capture_text(t, d->arch)), integer(d->compute_units)};
    return cells[column];
}

static rp_value kernel_cell(const void *data, size_t row, int column)
{
    const rp_capture *t = timeline_of(data);
    return column ? text(rp_intern_text(&t->kernels, row)) : integer((int64_t)row);
}

__attribute__((always_inline)) static inline rp_value dispatch_cell(const void *data, size_t row,
                                                                    int column)
{
    const rp_capture *t = timeline_of(data);
    enum { KERNEL = 2, START = 6, GRID = 9, WORKGROUP = 12, CALL = 15, FAMILY = 16 };
    const rp_span *span = &t->tracks[RP_DISPATCHES].at[row];
    const rp_shape *shape = rp_span_shape(t, span);
    const rp_location *place = rp_span_place(t, span);
    if (column >= WORK_COLUMN)
        return rp_work_cell(data, rp_slice_id(t, RP_DISPATCHES, row), column - WORK_COLUMN);
    if (column == IN_WINDOW_COLUMN)
        return integer(rp_window_has_work(&((const rp_sql_data *)data)->analysis.window, span));
    if (column == SLICE_COLUMN)
        return integer(rp_slice_id(t, RP_DISPATCHES, row));
    if (column == KERNEL)
        return text(rp_intern_text(&t->kernels, shape->kernel));
    if (column == FAMILY)
        return text(rp_intern_text(&t->families, shape->family));
    if (column == CALL)
        return row_number(span->call);
    if (column >= GRID)
        return integer(column >= WORKGROUP ? shape->workgroup[column - WORKGROUP]
                                           : shape->grid[column - GRID]);
    if (column >= START)
        return time_cell(span, column - START);
    int64_t cells[] = {
        rp_dispatch_number(t, row), shape->kernel, 0, place->process, place->device, place->stream};
    return integer(cells[column]);
}

/* Unrolled, the cells share their lookups and need no test of the column. */
static void dispatch_rows(const void *data, size_t first, size_t count, int64_t *const *columns)
{
    for (size_t i = 0; i < count; i++) {
        rp_value cells[WORK_COLUMN], work[RP_WORK_COLUMNS];
        rp_work_cells(data, rp_slice_id(timeline_of(data), RP_DISPATCHES, first + i), work);
#pragma GCC unroll 32
        for (int column = 0; column < WORK_COLUMN; column++)
            cells[column] = dispatch_cell(data, first + i, column);
#pragma GCC unroll 32
        for (int column = 0; column < WORK_COLUMN + RP_WORK_COLUMNS; column++)
            columns[column][i] =
                (column < WORK_COLUMN ? cells[column] : work[column - WORK_COLUMN]).integer;
    }
}

rp_row_reader *rp_sql_row_reader(const rp_view *view)
{
    return view->cell == dispatch_cell ? dispatch_rows : NULL;
}

static rp_error *prepare_counters(void *context, uint64_t columns)
{
    rp_sql_data *data = context;
    (void)columns;
    if (data->counters.held)
        return NULL;
    rp_counter_values_deinit(&data->counters);
    data->counters = (rp_counter_values){0};
    return rp_counter_values_init(&data->counters, data->capture, NULL);
}

static size_t counters(const void *data)
{
    return ((const rp_sql_data *)data)->counters.count;
}

static rp_value counter_cell(const void *data, size_t row, int column)
{
    const rp_capture *t = timeline_of(data);
    rp_counter_value value = rp_counter_value_at(&((rp_sql_data *)data)->counters, row);
    if (column == 3) {
        const char *unit =
            t->counters.unit_of ? t->counters.unit_of(rp_capture_text(t, value.name)) : "";
        return text(*unit ? unit : NULL);
    }
    return column == 2 ? number(value.value)
           : column    ? text(rp_capture_text(t, value.name))
                       : integer(rp_dispatch_number(t, value.row));
}

static rp_value instance_cell(const void *data, size_t row, int column)
{
    const rp_capture *t = timeline_of(data);
    const rp_counter_instance *is = &t->instances.at[row];
    rp_value cells[] = {
        integer(rp_dispatch_number(t, is->dispatch)), text(rp_capture_text(t, is->name)),
        is->label == RP_NONE ? integer(is->number) : text(rp_capture_text(t, is->label)),
        is->text == RP_NONE ? number(is->value) : text(rp_capture_text(t, is->text)),
        row_number(is->instruction)};
    return cells[column];
}

static rp_value copy_cell(const void *data, size_t row, int column)
{
    const rp_capture *t = timeline_of(data);
    if (column >= COPY_WORK_COLUMN)
        return rp_work_cell(data, rp_slice_id(t, RP_COPIES, row), column - COPY_WORK_COLUMN);
    const rp_span *span = &t->tracks[RP_COPIES].at[row];
    const rp_location *place = rp_span_place(t, span);
    rp_value cells[] = {text(rp_copy_kind_names[rp_span_route(t, span)->kind]),
                        integer(rp_copy_bytes(t, span)),
                        integer(place->device),
                        integer(place->stream),
                        time_cell(span, 0),
                        time_cell(span, 1),
                        time_cell(span, 2),
                        integer(place->process),
                        row_number(span->call)};
    return cells[column];
}

static rp_value host_cell(const rp_capture *t, const rp_span *span, int column)
{
    if (!column)
        return text(rp_capture_text(t, span->what));
    const rp_location *place = rp_span_place(t, span);
    return column > 2 ? time_cell(span, column - 3)
                      : integer(column == 1 ? place->process : place->thread);
}

static rp_value call_cell(const void *data, size_t row, int column)
{
    const rp_capture *t = timeline_of(data);
    return column ? host_cell(t, &t->tracks[RP_CALLS].at[row], column - 1) : integer((int64_t)row);
}

static rp_value range_cell(const void *data, size_t row, int column)
{
    const rp_capture *t = timeline_of(data);
    enum { DOMAIN = 6 };
    const rp_span *span = &t->tracks[RP_RANGES].at[row];
    return column == DOMAIN ? text(rp_capture_text(t, rp_span_number(t, RP_RANGES, span)))
                            : host_cell(t, span, column);
}

static rp_value series_cell(const void *data, size_t row, int column)
{
    const rp_capture *t = timeline_of(data);
    const rp_reading *point = &t->series.at[row];
    rp_point_origin origin = rp_origin_of_point(t, row);
    rp_value cells[] = {text(rp_capture_text(t, point->name)),
                        integer(point->at),
                        number(point->value),
                        text(t->series_clock ? t->series_clock : "ns"),
                        text(rp_capture_text(t, origin.instance)),
                        integer(origin.device),
                        integer(origin.dispatch)};
    return cells[column];
}

static rp_value compile_fact_cell(const void *data, size_t row, int column)
{
    const rp_compile_fact *fact = &timeline_of(data)->compiled.facts.at[row];
    rp_value cells[] = {text(fact->kernel), text(fact->name),
                        fact->value.kind == RP_VALUE_FLAG ? integer(fact->value.integer)
                                                          : fact->value};
    return cells[column];
}

#define COUNTER(name, vector)                                                                      \
    static size_t name(const void *data)                                                           \
    {                                                                                              \
        return timeline_of(data)->vector.count;                                                    \
    }

COUNTER(devices, devices)
COUNTER(kernels, kernels.keys)
COUNTER(dispatches, tracks[RP_DISPATCHES])
COUNTER(copies, tracks[RP_COPIES])
COUNTER(calls, tracks[RP_CALLS])
COUNTER(ranges, tracks[RP_RANGES])
COUNTER(series, series)
COUNTER(compile_facts, compiled.facts)
COUNTER(instructions, code.instructions)
COUNTER(waves, code.waves)
COUNTER(sources, code.sources)
COUNTER(residencies, code.residencies)
COUNTER(dependencies, code.dependencies.keys)
COUNTER(memory, memory)
COUNTER(instances, instances)

static size_t slices(const void *data)
{
    return rp_slice_count(timeline_of(data));
}

static size_t tracks(const void *data)
{
    return ((const rp_sql_data *)data)->tracks.count;
}

static size_t args(const void *data)
{
    const rp_u32s *ends = &((const rp_sql_data *)data)->arg_ends;
    return ends->count ? *rp_vec_last(ends) : 0;
}

static size_t edges(const void *data)
{
    return ((const rp_sql_data *)data)->launched.count + timeline_of(data)->edges.count;
}

static bool is_whole(const void *data)
{
    return !((const rp_sql_data *)data)->has_slice;
}

static bool keeps_kernel(const void *data, size_t row)
{
    return is_whole(data) || ((const rp_sql_data *)data)->has_kernel[row];
}

static bool keeps_operator(const void *data, size_t row)
{
    return is_whole(data) || ((const rp_sql_data *)data)->has_operator[row];
}

static bool keeps_edge(const void *data, size_t row)
{
    return is_whole(data) || (keeps_slice(data, (size_t)rp_edge_cell(data, row, 0).integer) &&
                              keeps_slice(data, (size_t)rp_edge_cell(data, row, 1).integer));
}

static bool keeps_memory_event(const void *context, size_t row)
{
    const rp_sql_data *data = context;
    const rp_window *window = &data->analysis.window;
    int64_t time_ns = data->capture->memory.at[row].time_ns;
    return !data->options->to_ns || (time_ns >= window->start_ns && time_ns < window->end_ns);
}

/* Defines the `keeps` of a table whose row belongs to one slice. A dispatch's row is its slice. */
#define KEEPS(name, slice)                                                                         \
    static bool name(const void *data, size_t row)                                                 \
    {                                                                                              \
        return is_whole(data) || keeps_slice(data, (size_t)(slice));                               \
    }
KEEPS(keeps_copy, rp_slice_id(timeline_of(data), RP_COPIES, row))
KEEPS(keeps_call, rp_slice_id(timeline_of(data), RP_CALLS, row))
KEEPS(keeps_range, rp_slice_id(timeline_of(data), RP_RANGES, row))
KEEPS(keeps_counter, rp_counter_value_at(&((rp_sql_data *)data)->counters, row).row)
KEEPS(keeps_instance, timeline_of(data)->instances.at[row].dispatch)
KEEPS(keeps_arg, rp_arg_cell(data, row, 0).integer)
KEEPS(keeps_collective, rp_collective_cell(data, row, 0).integer)

#define TIMES "start_ns INTEGER, end_ns INTEGER, duration_ns INTEGER"
#define WAVE_SLOT                                                                                  \
    "se INTEGER, cu INTEGER, simd INTEGER, slot INTEGER, start INTEGER, \"end\" INTEGER"
#define WORK                                                                                       \
    "operator_id INTEGER, operator TEXT, category TEXT, precision TEXT, phase TEXT, module TEXT, " \
    "step INTEGER"
#define HOST "name TEXT, process INTEGER, thread INTEGER, " TIMES

const rp_view rp_sql_tables[] = {
    {"devices", "id INTEGER, name TEXT, arch TEXT, compute_units INTEGER", devices, device_cell,
     NULL, NULL},
    {"kernels", "id INTEGER, name TEXT", kernels, kernel_cell, NULL, keeps_kernel},
    {"dispatches",
     "id INTEGER, kernel_id INTEGER, kernel TEXT, process INTEGER, device INTEGER, "
     "stream INTEGER, " TIMES ", grid_x INTEGER, grid_y INTEGER, grid_z INTEGER, "
     "workgroup_x INTEGER, workgroup_y INTEGER, workgroup_z INTEGER, call_id INTEGER, family TEXT, "
     "slice_id INTEGER, in_window INTEGER, " WORK ", twin_id INTEGER",
     dispatches, dispatch_cell, prepare_dispatches, keeps_slice},
    {"counters", "dispatch_id INTEGER, name TEXT, value REAL, unit TEXT", counters, counter_cell,
     prepare_counters, keeps_counter},
    {"copies",
     "kind TEXT, bytes INTEGER, device INTEGER, stream INTEGER, " TIMES
     ", process INTEGER, call_id INTEGER, " WORK,
     copies, copy_cell, prepare_copies, keeps_copy},
    {"calls", "id INTEGER, " HOST, calls, call_cell, NULL, keeps_call},
    {"ranges", HOST ", domain TEXT", ranges, range_cell, NULL, keeps_range},
    {"series",
     "name TEXT, time INTEGER, value REAL, clock TEXT, instance TEXT, device INTEGER, dispatch_id "
     "INTEGER",
     series, series_cell, NULL, NULL},
    {"samples",
     "dispatch_id INTEGER, instruction TEXT, stall_reason TEXT, issued INTEGER, instruction_id "
     "INTEGER, address INTEGER, source TEXT, kernel TEXT, time_ns INTEGER, lanes INTEGER, waves "
     "INTEGER",
     rp_sample_rows, rp_sample_cell, NULL, NULL},
    {"instructions",
     "address INTEGER, text TEXT, source TEXT, hits INTEGER, latency INTEGER, stall INTEGER, idle "
     "INTEGER, \"hidden\" INTEGER, exposed INTEGER, id INTEGER, code_object INTEGER, kernel TEXT, "
     "part INTEGER",
     instructions, rp_instruction_cell, NULL, NULL},
    {"waves",
     WAVE_SLOT
     ", steps INTEGER, idle INTEGER, exec INTEGER, wait INTEGER, stall INTEGER, part INTEGER",
     waves, rp_wave_cell, NULL, NULL},
    {"occupancy", WAVE_SLOT ", kernel TEXT, part INTEGER", residencies, rp_residency_cell, NULL,
     NULL},
    {"sources", "path TEXT, text TEXT", sources, rp_source_cell, NULL, NULL},
    {"waits", "wait_id INTEGER, access_id INTEGER", dependencies, rp_dependency_cell, NULL, NULL},
    {"compile_facts", "kernel TEXT, name TEXT, value", compile_facts, compile_fact_cell, NULL,
     NULL},
    {"slices", "id INTEGER, parent_id INTEGER, track INTEGER, kind TEXT, name TEXT, " TIMES, slices,
     rp_slice_cell, NULL, keeps_slice},
    {"tracks",
     "id INTEGER, kind TEXT, process INTEGER, thread INTEGER, device INTEGER, stream INTEGER",
     tracks, rp_track_cell, rp_prepare_tracks, NULL},
    {"args", "slice_id INTEGER, key TEXT, value", args, rp_arg_cell, rp_prepare_args, keeps_arg},
    {"edges", "from_id INTEGER, to_id INTEGER, kind TEXT", edges, rp_edge_cell, rp_prepare_edges,
     keeps_edge},
    {"memory",
     "slice_id INTEGER, time_ns INTEGER, process INTEGER, device INTEGER, address INTEGER, "
     "bytes INTEGER, allocated_bytes INTEGER, reserved_bytes INTEGER",
     memory, rp_memory_cell, NULL, keeps_memory_event},
    {"operators",
     "id INTEGER, name TEXT, category TEXT, phase TEXT, module TEXT, step INTEGER, shapes TEXT, "
     "dtypes TEXT, gpu_ns INTEGER, flops REAL, bytes REAL, partial INTEGER, precision TEXT, sizes "
     "TEXT, "
     "peak_ns REAL, realistic_ns REAL, launches INTEGER, device INTEGER, forward TEXT, "
     "forward_id INTEGER, annotation TEXT",
     rp_operator_rows, rp_operator_cell, rp_prepare_operators, keeps_operator},
    {"instances", "dispatch_id INTEGER, name TEXT, instance, value, instruction_id INTEGER",
     instances, instance_cell, NULL, keeps_instance},
    {"collectives",
     "slice_id INTEGER, kind TEXT, communicator TEXT, ranks INTEGER, bytes INTEGER, "
     "precision TEXT, device INTEGER, step INTEGER, start_ns INTEGER, gpu_ns INTEGER, "
     "algorithm_gb_per_s REAL, bus_gb_per_s REAL",
     rp_collective_rows, rp_collective_cell, rp_prepare_collectives, keeps_collective},
    {0},
};
