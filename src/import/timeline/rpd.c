/* rocmProfileData's .rpd. Its integer columns hold '' for what is unknown. */
#include "import/timeline/database.h"

#include "base/number.h"
#include "import/timeline/vocabulary.h"

typedef struct {
    rp_database base;
    rp_lookup arguments; /* Version 3 keeps these strings apart. */
    rp_lookup call_of_op, process_of_call, name_of_call, launches, sizes;
    rp_lookup row_of_op;
} rpd;

static void rpd_deinit(rpd *r)
{
    rp_lookup *all[] = {&r->arguments, &r->call_of_op, &r->process_of_call, &r->name_of_call,
                        &r->launches,  &r->sizes,      &r->row_of_op};
    for (size_t i = 0; i < RP_COUNT(all); i++)
        rp_lookup_deinit(all[i]);
    rp_database_deinit(&r->base);
}

static void note(rpd *r, rp_lookup *lookup, int64_t key, int64_t value)
{
    rp_lookup_set(lookup, r->base.capture, 0, key, &value, sizeof value);
}

static int64_t noted(const rp_lookup *lookup, int64_t key)
{
    return rp_lookup_number(lookup, 0, key, RP_UNKNOWN);
}

static void take_argument(void *context, const rp_db_row *row)
{
    rpd *r = context;
    rp_lookup_set_text(&r->arguments, r->base.capture, 0, rp_cell(row, 0), rp_db_text(row, 1));
}

static void take_link(void *context, const rp_db_row *row)
{
    rpd *r = context;
    note(r, &r->call_of_op, rp_cell(row, 1), rp_cell(row, 0));
}

static void take_size(void *context, const rp_db_row *row)
{
    rpd *r = context;
    note(r, &r->sizes, rp_cell(row, 0), rp_cell(row, 1) < 0 ? RP_UNKNOWN : rp_cell(row, 1));
}

static void take_call(void *context, const rp_db_row *row)
{
    rpd *r = context;
    rp_capture *t = r->base.capture;
    int64_t id = rp_cell(row, 0), process = rp_cell(row, 1);
    rp_str name = rp_database_string(&r->base, rp_cell(row, 5));
    bool is_marker = rp_str_is(name, "UserMarker");
    if (is_marker)
        name = rp_lookup_text(r->arguments.count ? &r->arguments : &r->base.strings, 0,
                              rp_cell(row, 6));
    note(r, &r->process_of_call, id, process);
    note(r, &r->name_of_call, id, rp_cell(row, 5));
    rp_capture_add(t, is_marker ? RP_RANGES : RP_CALLS,
                   (rp_new_span){rp_cell(row, 3), rp_cell(row, 4), rp_default_domain(t),
                                 .correlation = id, rp_capture_name(t, name),
                                 rp_capture_thread(t, 0, process, rp_cell(row, 2))});
}

static void take_launch(void *context, const rp_db_row *row)
{
    rpd *r = context;
    int64_t call = rp_cell(row, 0);
    bool in_threads =
        rp_launch_counts_threads(rp_database_string(&r->base, noted(&r->name_of_call, call)));
    rp_shape shape = rp_no_shape;
    shape.shared_bytes = rp_cell(row, 7);
    shape.local_bytes = rp_cell(row, 8);
    for (int i = 0; i < 3; i++) {
        shape.workgroup[i] = rp_cell(row, 4 + i);
        shape.grid[i] = rp_known_product(rp_cell(row, 1 + i), in_threads ? 1 : shape.workgroup[i]);
    }
    rp_lookup_set(&r->launches, r->base.capture, 0, call, &shape, sizeof shape);
}

static void take_op(void *context, const rp_db_row *row)
{
    rpd *r = context;
    rp_capture *t = r->base.capture;
    int64_t call = noted(&r->call_of_op, rp_cell(row, 0));
    rp_str type = rp_database_string(&r->base, rp_cell(row, 5));
    rp_copy_kind kind = rp_copy_kind_in(type);
    rp_new_span span = {rp_cell(row, 3), rp_cell(row, 4), RP_UNKNOWN, .correlation = call,
                        .place = rp_capture_stream(t, 0, noted(&r->process_of_call, call),
                                                   rp_cell(row, 1), rp_cell(row, 2))};
    if (rp_str_is(type, "KernelExecution")) {
        rp_shape named =
            rp_capture_kernel(t, rp_database_string(&r->base, rp_cell(row, 6)), (rp_str){0});
        const rp_shape *launch = rp_lookup_get(&r->launches, 0, call);
        rp_shape shape = launch ? *launch : named;
        shape.kernel = named.kernel;
        shape.family = named.family;
        span.what = rp_capture_shape(t, &shape);
        note(r, &r->row_of_op, rp_cell(row, 0), (int64_t)t->tracks[RP_DISPATCHES].count);
        rp_capture_add(t, RP_DISPATCHES, span);
    } else if (kind != RP_COPY_OTHER || rp_starts_with(type.at, "Copy")) {
        span.number = noted(&r->sizes, call);
        span.what = rp_capture_route(t, kind, NULL, NULL);
        rp_capture_add(t, RP_COPIES, span);
    }
}

static void take_monitor(void *context, const rp_db_row *row)
{
    rp_capture *t = ((rpd *)context)->base.capture;
    rp_reading point = {rp_cell(row, 1), rp_db_double(row, 2),
                        rp_capture_name(t, rp_db_text(row, 0))};
    if (!isnan(point.value) || rp_parse_double(rp_db_text(row, 2), &point.value))
        t->failed |= !rp_vec_push(&t->series, point);
}

static void take_counter(void *context, const rp_db_row *row)
{
    const rpd *r = context;
    rp_capture *t = r->base.capture;
    int64_t dispatch = noted(&r->row_of_op, rp_cell(row, 0));
    if (dispatch != RP_UNKNOWN)
        rp_capture_count(t, dispatch,
                         rp_capture_name(t, rp_database_string(&r->base, rp_cell(row, 1))),
                         rp_db_double(row, 2));
}

static const rp_table_handler readers[] = {
    {"rocpd_string", "id string", rp_database_take_string},
    {"rocpd_ustring", "id string", take_argument},
    {"rocpd_api", "id pid? tid? start end apiName_id args_id?", take_call},
    {"rocpd_api_ops", "api_id op_id", take_link},
    {"rocpd_copyapi", "api_ptr_id size?", take_size},
    {"rocpd_kernelapi",
     "api_ptr_id gridX? gridY? gridZ? workgroupX? workgroupY? workgroupZ? groupSegmentSize? "
     "privateSegmentSize?",
     take_launch},
    {"rocpd_op", "id gpuId? queueId? start end opType_id description_id", take_op},
    {"rocpd_monitor", "monitorType start value", take_monitor},
    {"rocpd_counter", "op_id name_id value", take_counter},
};

static rp_error *read_rpd(rp_read_job *job)
{
    RP_AUTO(rpd_deinit) rpd r = {0};
    job->capture->counters.fit_metrics = true;
    RP_TRY(rp_database_open(&r.base, job, job->input->files.at));
    return rp_database_read(&r.base, readers, RP_COUNT(readers), "", &r);
}

const rp_importer rp_importer_rpd = {
    .name = "rpd",
    .table_prefixes = {"rocpd_op"},
    .read = read_rpd,
};
