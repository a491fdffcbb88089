/* Fills a part from what the rocpd reader finds in a database. */
#include "import/workload/readers.h"

typedef struct {
    rp_part *part;
    bool from_hub;
    rp_capture capture; /* Its dispatches become the part's launches, in the same order. */
    rp_u32s column_of_name;
    rp_error *error;
} filler;

static void filler_deinit(filler *f)
{
    rp_capture_deinit(&f->capture);
    rp_vec_deinit(&f->column_of_name);
}

static rp_error *add_new_launches(const filler *f)
{
    const rp_capture *t = &f->capture;
    RP_NEED(!t->failed);
    for (size_t row = f->part->pass_launchs.count; row < t->tracks[RP_DISPATCHES].count; row++) {
        const rp_span *span = rp_dispatch(t, row);
        int64_t id = rp_dispatch_number(t, row);
        const rp_shape *shape = rp_span_shape(t, span);
        const rp_location *place = rp_span_place(t, span);
        rp_record record = {id == RP_UNKNOWN ? 0 : id,
                            span->start_ns,
                            rp_amount(rp_span_ns(span)),
                            *shape,
                            place->device,
                            rp_kernel_names(t)->keys.at[shape->family],
                            {(const char *)place, offsetof(rp_location, thread)}};
        uint32_t launch;
        RP_TRY(rp_part_add(f->part, &record, false, &launch));
    }
    return NULL;
}

static rp_error *add_value(filler *f, int64_t dispatch, uint32_t name, double value)
{
    rp_part *part = f->part;
    uint32_t launch = f->from_hub ? rp_part_find(part, dispatch) : (uint32_t)dispatch;
    if (dispatch == RP_UNKNOWN || launch == RP_NONE || name == RP_NONE) {
        part->orphan_lines++;
        return NULL;
    }
    RP_TRY(add_new_launches(f));
    uint32_t column = rp_sparse_get(&f->column_of_name, name);
    if (column == RP_NONE) {
        RP_NEED((column = rp_part_column(part, f->capture.names.keys.at[name])) != RP_NONE);
        rp_sparse_set(&f->capture, &f->column_of_name, name, column);
    }
    rp_cell_row row;
    RP_TRY(rp_part_open_row(part, launch, &row));
    part->pass_launchs.at[launch].lines = 1;
    RP_NEED(!row.tile || !part->stored.at[column] ||
            rp_cells_add(&part->cells, row, column, value));
    return NULL;
}

static void take_value(void *context, int64_t dispatch, uint32_t name, double value)
{
    filler *f = context;
    f->error = f->error ? f->error : add_value(f, dispatch, name, value);
}

rp_error *rp_rocpd_read(const rp_file *file, rp_rocpd_content content, rp_part *part)
{
    RP_AUTO(filler_deinit)
    filler f = {part, content == RP_ROCPD_HUB, .capture.keeps_recorded_names = true};
    rp_error *error = rp_rocpd_read_pass(file, content, &f.capture, take_value, &f);
    rp_warnings_append(&part->warnings, &f.capture.warnings);
    if (error) {
        rp_error_free(f.error);
        return error;
    }
    RP_TRY(rp_error_wrap(f.error ? f.error : add_new_launches(&f), "%s", file->path));
    part->has_process = true;
    for (size_t i = 0; content == RP_ROCPD_COUNTED_LAUNCHES && i < part->pass_launchs.count; i++)
        part->pass_launchs.at[i].lines *= rp_intern_count(&part->columns);
    return NULL;
}

rp_error *rp_rocpd_find_counters(const char *path, bool *found)
{
    RP_AUTO(rp_db_close) rp_db db = {0};
    RP_AUTO(rp_vec_deinit) rp_strings tables = {0};
    RP_TRY(rp_db_open(&db, path));
    RP_TRY(rp_db_tables(&db, "rocpd_pmc_event", &tables));
    RP_EACH (table, &tables) {
        RP_AUTO(rp_query_deinit) rp_query query = {0};
        RP_TRY(rp_query_start(&query, &db, "SELECT 1 FROM \"%w\" LIMIT 1", *table));
        *found |= rp_query_next(&query);
    }
    return NULL;
}
