/* Output files, and the small ones that every layout has. */
#include "generate/generate.h"

#include "io/files.h"

enum { FLUSH_BYTES = 1 << 20 };

rp_error *gen_file_open(gen_file *file, gen_workload *workload, bool compress, const char *format,
                        ...)
{
    va_list args;
    va_start(args, format);
    const char *name = rp_arena_vprintf(&workload->arena, format, args);
    va_end(args);
    compress &= workload->gzip;
    const char *path = name ? rp_arena_printf(&workload->arena, "%s/%s%s", workload->folder, name,
                                              compress ? ".gz" : "")
                            : NULL;
    const char *folder = path ? rp_path_parent(&workload->arena, path) : NULL;
    RP_NEED(folder);
    RP_TRY(rp_folder_create(folder));
    RP_TRY(rp_sink_open_file(path, &file->sink));
    return compress ? rp_sink_compress(&file->sink) : NULL;
}

rp_error *gen_file_flush(gen_file *file)
{
    return rp_sink_drain(file->sink, &file->text, FLUSH_BYTES);
}

rp_error *gen_file_commit(gen_file *file)
{
    RP_TRY(rp_sink_drain(file->sink, &file->text, 0));
    return rp_sink_commit(file->sink);
}

void gen_file_close(gen_file *file)
{
    rp_sink_close(&file->sink);
    rp_buf_deinit(&file->text);
}

static rp_error *write_sysinfo(gen_workload *workload)
{
    RP_AUTO(gen_file_close) gen_file file = {0};
    const gen_chip *c = workload->chip;
    bool partitions = c->xcds > 1;
    RP_TRY(gen_file_open(&file, workload, false, "sysinfo.csv"));
    rp_buf_put(
        &file.text,
        "workload_name,command,ip_blocks,timestamp,version,hostname,cpu_model,sbios,linux_distro,"
        "linux_kernel_version,amd_gpu_kernel_version,cpu_memory,gpu_memory,rocm_version,vbios,"
        "compute_partition,memory_partition,gpu_series,gpu_model,gpu_arch,gpu_l1,gpu_l2,cu_per_gpu,"
        "simd_per_cu,se_per_gpu,wave_size,workgroup_max_size,max_waves_per_cu,max_sclk,max_mclk,"
        "cur_sclk,cur_mclk,total_l2_chan,lds_banks_per_cu,sqc_per_gpu,pipes_per_gpu,num_xcd,"
        "num_hbm_channels\n");
    rp_buf_printf(&file.text,
                  "SYNTHETIC,SYNTHETIC: modelled by ridgepoint-generate with seed %llu,"
                  "SQ|LDS|SQC|TA|TD|TCP|TCC|SPI|CPC|CPF,,3,,,,,,,,,,,%s,%s,%.3s%s,%s,%s,%d,%d,%d,4,"
                  "%d,64,1024,32,%d,%d,%d,%d,%d,32,%d,4,%d,%d\n",
                  (unsigned long long)workload->seed, partitions ? "SPX" : "NA",
                  partitions ? "NPS1" : "NA", c->model, rp_equal(c->arch, "gfx950") ? "50" : "00",
                  c->model, c->arch, c->l1_line / 4, partitions ? 4096 : 8192, c->cus, c->engines,
                  c->sclk_mhz, c->mclk_mhz, c->sclk_mhz, c->mclk_mhz, c->channels, c->cus / 2,
                  c->xcds, c->hbm_channels);
    return gen_file_commit(&file);
}

rp_error *gen_write_records(gen_workload *workload, const char *format_name)
{
    RP_EACH (pass, &workload->passes) {
        RP_AUTO(gen_file_close) gen_file file = {0};
        RP_TRY(gen_file_open(&file, workload, false, "perfmon/%s.txt", pass->name));
        rp_buf_put(&file.text, "pmc:");
        RP_EACH (counter, &pass->counters)
            rp_buf_printf(&file.text, " %s", rp_intern_text(&workload->counters, *counter));
        rp_buf_put(&file.text, "\n\ngpu:\nrange:\nkernel:\n");
        RP_TRY(gen_file_commit(&file));
    }
    RP_AUTO(gen_file_close) gen_file config = {0};
    RP_TRY(gen_file_open(&config, workload, false, "profiling_config.yaml"));
    rp_buf_printf(&config.text, "filter_blocks: []\nformat_rocprof_output: %s\nno_roof: true\n",
                  format_name);
    RP_TRY(gen_file_commit(&config));
    return write_sysinfo(workload);
}
