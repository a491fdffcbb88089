/* The values of cells, for the files that define SQL tables. */
#ifndef RP_SQL_CELLS_H
#define RP_SQL_CELLS_H

#include "workspace/sql.h"

#include <math.h>

static inline rp_value integer(int64_t value)
{
    return (rp_value){value == RP_UNKNOWN ? RP_VALUE_MISSING : RP_VALUE_INTEGER, .integer = value};
}

static inline rp_value number(double value)
{
    return (rp_value){isnan(value) ? RP_VALUE_MISSING : RP_VALUE_NUMBER, .number = value};
}

static inline rp_value text(const char *value)
{
    return (rp_value){value ? RP_VALUE_TEXT : RP_VALUE_MISSING, .text = value};
}

static inline rp_value row_number(uint32_t row)
{
    return integer(row == RP_NONE ? RP_UNKNOWN : row);
}

/* The columns start_ns, end_ns and duration_ns. */
static inline rp_value time_cell(const rp_span *span, int column)
{
    if (column == 2)
        return integer(rp_span_ns(span));
    return integer(column && span->start_ns != RP_UNKNOWN ? span->end_ns : span->start_ns);
}

static inline const rp_capture *timeline_of(const void *data)
{
    return ((const rp_sql_data *)data)->capture;
}

/* Whether a filter or a window keeps the slice. It is also the `keeps` of tables by slice. */
static inline bool keeps_slice(const void *data, size_t slice)
{
    const bool *has_slice = ((const rp_sql_data *)data)->has_slice;
    return !has_slice || has_slice[slice];
}

/* sql_filter.c: fills `has_operator`, once the operators are prepared. */
rp_error *rp_sql_narrow_operators(rp_sql_data *data);

/* sql_slices.c: the tables of slices and of what joins them. */
rp_value rp_slice_cell(const void *data, size_t row, int column);
rp_value rp_track_cell(const void *data, size_t row, int column);
rp_value rp_arg_cell(const void *context, size_t row, int column);
rp_value rp_edge_cell(const void *data, size_t row, int column);
rp_value rp_memory_cell(const void *data, size_t row, int column);
rp_error *rp_prepare_tracks(void *context, uint64_t columns);
rp_error *rp_prepare_args(void *context, uint64_t columns);
rp_error *rp_prepare_edges(void *context, uint64_t columns);

/*
 * sql_operators.c: the table of operators, and the columns WORK of a kernel's or a copy's slice. A
 * kernel has `twin_id` after those.
 */
enum { RP_WORK_COLUMNS = 8 };
rp_value rp_operator_cell(const void *data, size_t row, int column);
void rp_work_cells(const void *data, uint32_t slice, rp_value *cells);
rp_value rp_work_cell(const void *data, uint32_t slice, int column);
size_t rp_operator_rows(const void *data);
rp_error *rp_prepare_window(rp_sql_data *data);
rp_error *rp_prepare_operators(void *data, uint64_t columns);

/* sql_operators.c: the table of collectives. */
rp_value rp_collective_cell(const void *data, size_t row, int column);
size_t rp_collective_rows(const void *data);
rp_error *rp_prepare_collectives(void *data, uint64_t columns);

/* sql_code.c: the tables of a timeline's code. */
rp_value rp_sample_cell(const void *data, size_t row, int column);
rp_value rp_instruction_cell(const void *data, size_t row, int column);
rp_value rp_wave_cell(const void *data, size_t row, int column);
rp_value rp_residency_cell(const void *data, size_t row, int column);
rp_value rp_dependency_cell(const void *data, size_t row, int column);
rp_value rp_source_cell(const void *data, size_t row, int column);
size_t rp_sample_rows(const void *data);

#endif
