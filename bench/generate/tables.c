/* The layouts that are CSV tables of whole launches: wide and long. */
#include "generate/generate.h"

#include "base/number.h"
#include "io/csv.h"

#include <inttypes.h>

static const char launch_header[] =
    "Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Scratch_Per_Workitem,"
    "Arch_VGPR,Accum_VGPR,SGPR,Kernel_Name,Start_Timestamp,End_Timestamp,Kernel_ID";

static void put_launch(rp_buf *out, const gen_dispatch *d)
{
    const int64_t sizes[] = {d->grid,  d->workgroup, d->lds_bytes, d->scratch_bytes,
                             d->vgprs, d->agprs,     d->sgprs};
    for (size_t i = 0; i < RP_COUNT(sizes); i++) {
        rp_buf_int(out, sizes[i]);
        rp_buf_char(out, ',');
    }
    rp_csv_put_text(out, d->kernel);
    rp_buf_printf(out, ",%" PRId64 ",%" PRId64 ",%d", d->start_ns, d->end_ns, d->kernel_id);
}

static bool is_accumulator(const gen_workload *w, uint32_t counter)
{
    return rp_ends_with(rp_intern_text(&w->counters, counter), "_ACCUM");
}

static rp_error *write_wide_file(gen_workload *w, const char *name, const rp_u32s *counters,
                                 size_t pass)
{
    RP_AUTO(gen_file_close) gen_file file = {0};
    RP_AUTO(rp_free_at)
    uint64_t *values = rp_array_new(rp_intern_count(&w->counters), sizeof *values);
    RP_NEED(values);
    RP_TRY(gen_file_open(&file, w, true, "%s.csv", name));
    rp_buf_printf(&file.text, "Dispatch_ID,GPU_ID,%s", launch_header);
    RP_EACH (counter, counters)
        rp_buf_printf(&file.text, ",%s",
                      is_accumulator(w, *counter) ? "SQ_ACCUM_PREV_HIRES"
                                                  : rp_intern_text(&w->counters, *counter));
    rp_buf_char(&file.text, '\n');
    for (size_t number = 0; number < w->dispatches; number++) {
        gen_dispatch d = gen_model(w, number, pass, values);
        rp_buf_printf(&file.text, "%zu,%d,", number, d.process);
        put_launch(&file.text, &d);
        RP_EACH (counter, counters) {
            rp_buf_char(&file.text, ',');
            rp_buf_int(&file.text, (int64_t)values[*counter]);
        }
        rp_buf_char(&file.text, '\n');
        RP_TRY(gen_file_flush(&file));
    }
    return gen_file_commit(&file);
}

rp_error *gen_write_per_pass(gen_workload *workload)
{
    for (size_t i = 0; i < workload->passes.count; i++)
        RP_TRY(write_wide_file(workload, workload->passes.at[i].name,
                               &workload->passes.at[i].counters, i));
    return NULL;
}

/* As in the old workloads, a level file has the level's own few counters and no others. */
rp_error *gen_write_wide(gen_workload *workload)
{
    RP_AUTO(rp_vec_deinit) rp_u32s all = {0};
    for (size_t i = 0; i < workload->passes.count; i++) {
        const gen_pass *pass = &workload->passes.at[i];
        RP_AUTO(rp_vec_deinit) rp_u32s own = {0};
        RP_EACH (counter, &pass->counters) {
            RP_NEED(is_accumulator(workload, *counter) || rp_vec_push(&all, *counter));
            RP_NEED(!rp_starts_with(rp_intern_text(&workload->counters, *counter), "SQ") ||
                    rp_vec_push(&own, *counter));
        }
        if (pass->is_level)
            RP_TRY(write_wide_file(workload, pass->name, &own, i));
    }
    return write_wide_file(workload, "pmc_perf", &all, 0);
}

static rp_error *write_long_rows(gen_workload *w, size_t pass, bool with_guid, gen_file *file)
{
    RP_AUTO(rp_buf_deinit) rp_buf prefix = {0};
    RP_AUTO(rp_free_at)
    uint64_t *values = rp_array_new(rp_intern_count(&w->counters), sizeof *values);
    RP_NEED(values);
    if (with_guid || !pass)
        rp_buf_printf(&file->text, "GPU_ID,%sDispatch_ID,%s,Counter_Name,Counter_Value\n",
                      with_guid ? "GUID,Correlation_Id," : "", launch_header);
    for (size_t number = 0; number < w->dispatches; number++) {
        gen_dispatch d = gen_model(w, number, pass, values);
        prefix.size = 0;
        rp_buf_printf(&prefix, "%d,", GEN_FIRST_GPU + d.process);
        if (with_guid)
            rp_buf_printf(&prefix, "%08x-94c1-74c1-bdf5-803834d841c9,%" PRId64 ",",
                          (unsigned)gen_pid(pass, d.process), d.id);
        rp_buf_printf(&prefix, "%zu,", number + !with_guid);
        put_launch(&prefix, &d);
        rp_buf_char(&prefix, ',');
        RP_NEED(!prefix.failed);
        RP_EACH (counter, &w->passes.at[pass].counters) {
            rp_buf_add(&file->text, prefix.at, prefix.size);
            rp_buf_put(&file->text, rp_intern_text(&w->counters, *counter));
            rp_buf_char(&file->text, ',');
            rp_buf_int(&file->text, (int64_t)values[*counter]);
            rp_buf_put(&file->text, ".0\n");
        }
        RP_TRY(gen_file_flush(file));
    }
    return NULL;
}

rp_error *gen_write_long(gen_workload *workload)
{
    for (size_t i = 0; i < workload->passes.count; i++) {
        RP_AUTO(gen_file_close) gen_file file = {0};
        RP_TRY(gen_file_open(&file, workload, true, "results_%s.csv", workload->passes.at[i].name));
        RP_TRY(write_long_rows(workload, i, true, &file));
        RP_TRY(gen_file_commit(&file));
    }
    return NULL;
}

rp_error *gen_write_long_joined(gen_workload *workload)
{
    RP_AUTO(gen_file_close) gen_file file = {0};
    RP_TRY(gen_file_open(&file, workload, true, "pmc_perf.csv"));
    for (size_t i = 0; i < workload->passes.count; i++)
        RP_TRY(write_long_rows(workload, i, false, &file));
    return gen_file_commit(&file);
}
