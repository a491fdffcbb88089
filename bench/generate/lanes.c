/* The layouts with files for each process and pass. */
#include "generate/generate.h"

#include "base/number.h"
#include "io/csv.h"
#include "io/files.h"

#include <inttypes.h>

typedef rp_error *process_writer(gen_workload *w, size_t pass, int process);

static rp_error *for_each_process(gen_workload *w, process_writer *write)
{
    for (size_t pass = 0; pass < w->passes.count; pass++)
        for (int process = 0; process < (int)w->processes; process++)
            RP_TRY(write(w, pass, process));
    return NULL;
}

/*
 * The collector's file: a row for each hardware instance, and an agent handle that means
 * nothing.
 */
static rp_error *write_counter_rows(gen_workload *w, size_t pass, int process, gen_file *file)
{
    RP_AUTO(rp_buf_deinit) rp_buf row = {0};
    RP_AUTO(rp_free_at)
    uint64_t *values = rp_array_new(rp_intern_count(&w->counters), sizeof *values);
    RP_NEED(values);
    rp_buf_put(
        &file->text,
        "dispatch_id,gpu_id,kernel_id,lds_per_workgroup,counter_id,counter_name,counter_value\n");
    for (size_t number = 0; number < w->dispatches; number++) {
        if (gen_model(w, number, pass, NULL).process != process)
            continue;
        gen_dispatch d = gen_model(w, number, pass, values);
        row.size = 0;
        rp_buf_printf(&row, "%" PRId64 ",%d,%d,%" PRId64 ",", d.id, gen_pid(pass, process) * 7,
                      d.kernel_id, d.lds_bytes);
        RP_NEED(!row.failed);
        RP_EACH (counter, &w->passes.at[pass].counters)
            for (size_t i = 0, instances = gen_instances(w, *counter); i < instances; i++) {
                rp_buf_add(&file->text, row.at, row.size);
                rp_buf_int(&file->text, *counter + 1);
                rp_buf_char(&file->text, ',');
                rp_buf_put(&file->text, rp_intern_text(&w->counters, *counter));
                rp_buf_char(&file->text, ',');
                rp_buf_int(&file->text, (int64_t)gen_share(values[*counter], i, instances));
                rp_buf_char(&file->text, '\n');
            }
        RP_TRY(gen_file_flush(file));
    }
    return gen_file_commit(file);
}

static rp_error *write_database_alone(gen_workload *w, size_t pass, int process)
{
    const char *path = rp_arena_printf(&w->arena, "%s/%s_%d.db", w->folder, w->passes.at[pass].name,
                                       gen_pid(pass, process));
    RP_NEED(path);
    return gen_write_database(w, path, pass, process, true);
}

static rp_error *write_two_lanes(gen_workload *w, size_t pass, int process)
{
    RP_AUTO(gen_file_close) gen_file file = {0};
    const char *name = w->passes.at[pass].name;
    int pid = gen_pid(pass, process);
    const char *host = rp_arena_printf(&w->arena, "%s/out/%s/host", w->folder, name);
    const char *path = host ? rp_arena_printf(&w->arena, "%s/%d_results.db", host, pid) : NULL;
    RP_NEED(path);
    RP_TRY(rp_folder_create(host));
    RP_TRY(gen_write_database(w, path, pass, process, false));
    RP_TRY(gen_file_open(&file, w, true, "out/%s/%d_native_counter_collection.csv", name, pid));
    return write_counter_rows(w, pass, process, &file);
}

static rp_error *write_native_files(gen_workload *w, size_t pass, int process)
{
    RP_AUTO(gen_file_close) gen_file counters = {0};
    RP_AUTO(gen_file_close) gen_file launches = {0};
    RP_AUTO(gen_file_close) gen_file symbols = {0};
    const char *name = w->passes.at[pass].name;
    int pid = gen_pid(pass, process);
    RP_TRY(gen_file_open(&counters, w, true, "counters_%s_%d.csv", name, pid));
    RP_TRY(gen_file_open(&launches, w, true, "dispatch_%s_%d.csv", name, pid));
    RP_TRY(gen_file_open(&symbols, w, true, "kernel_symbols_%s_%d.csv", name, pid));
    rp_buf_put(&symbols.text, "kernel_id,kernel_name,arch_vgpr,accum_vgpr,sgpr\n");
    for (int id = 1; id <= GEN_KERNELS; id++) {
        gen_dispatch k = gen_kernel(id);
        rp_buf_printf(&symbols.text, "%d,", id);
        rp_csv_put_text(&symbols.text, k.kernel);
        rp_buf_printf(&symbols.text, ",%" PRId64 ",%" PRId64 ",%" PRId64 "\n", k.vgprs, k.agprs,
                      k.sgprs);
    }
    rp_buf_put(&launches.text,
               "dispatch_id,gpu_id,kernel_id,grid_size,workgroup_size,lds_per_workgroup,"
               "scratch_per_workitem,start_timestamp,end_timestamp,correlation_id\n");
    for (size_t number = 0; number < w->dispatches; number++) {
        gen_dispatch d = gen_model(w, number, pass, NULL);
        const int64_t fields[] = {
            d.id,        GEN_FIRST_GPU + process, d.kernel_id, d.grid,   d.workgroup,
            d.lds_bytes, d.scratch_bytes,         d.start_ns,  d.end_ns, d.id};
        for (size_t i = 0; d.process == process && i < RP_COUNT(fields); i++) {
            rp_buf_int(&launches.text, fields[i]);
            rp_buf_char(&launches.text, i + 1 < RP_COUNT(fields) ? ',' : '\n');
        }
        RP_TRY(gen_file_flush(&launches));
    }
    RP_TRY(gen_file_commit(&symbols));
    RP_TRY(gen_file_commit(&launches));
    return write_counter_rows(w, pass, process, &counters);
}

rp_error *gen_write_rocpd(gen_workload *workload)
{
    return for_each_process(workload, write_database_alone);
}

rp_error *gen_write_lanes(gen_workload *workload)
{
    return for_each_process(workload, write_two_lanes);
}

rp_error *gen_write_native(gen_workload *workload)
{
    return for_each_process(workload, write_native_files);
}
