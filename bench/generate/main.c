#include "generate/generate.h"

#include "base/number.h"
#include "io/files.h"

#include <stdio.h>

static const char usage[] =
    "usage: ridgepoint-generate FOLDER [--layout NAME] [--arch ARCH] [--dispatches N | --rows N] "
    "[--processes N] [--seed N] [--gzip]\n"
    "Writes a synthetic workload into a new or empty FOLDER.\n"
    "--rows counts (dispatch, counter) cells.\n"
    "Layouts: wide (the default), per-pass, long, long-joined, rocpd, lanes, native.";

typedef struct {
    const char *name;
    rp_error *(*write)(gen_workload *workload);
    bool is_wide;
} layout;

static const layout layouts[] = {
    {"wide", gen_write_wide, true},      {"per-pass", gen_write_per_pass, true},
    {"long", gen_write_long, false},     {"long-joined", gen_write_long_joined, false},
    {"rocpd", gen_write_rocpd, false},   {"lanes", gen_write_lanes, false},
    {"native", gen_write_native, false},
};

typedef struct {
    const layout *layout;
    size_t rows;
} choices;

static bool read_flag(const char *flag, const char *value, gen_workload *workload, choices *chosen)
{
    if (rp_equal(flag, "--arch"))
        return (workload->chip = gen_find_chip(value));
    for (size_t i = 0; rp_equal(flag, "--layout") && i < RP_COUNT(layouts); i++)
        if (rp_equal(layouts[i].name, value))
            return (chosen->layout = &layouts[i]);
    int64_t number;
    if (!rp_parse_i64(rp_str_of(value), &number) || number < 1)
        return false;
    if (rp_equal(flag, "--seed"))
        workload->seed = (uint64_t)number;
    else if (rp_equal(flag, "--dispatches"))
        workload->dispatches = (size_t)number;
    else if (rp_equal(flag, "--rows"))
        chosen->rows = (size_t)number;
    else if (rp_equal(flag, "--processes") && number < 100)
        workload->processes = (size_t)number;
    else
        return false;
    return true;
}

static rp_error *generate(int argc, char **argv)
{
    RP_AUTO(gen_workload_deinit)
    gen_workload workload = {
        .chip = gen_find_chip("gfx942"), .seed = 1, .dispatches = 60, .processes = 1};
    RP_AUTO(rp_vec_deinit) rp_files present = {0};
    choices chosen = {.layout = layouts};
    if (argc < 2 || argv[1][0] == '-')
        return rp_bad_usage("%s", usage);
    workload.folder = argv[1];
    for (int i = 2; i < argc; i++) {
        if (rp_equal(argv[i], "--gzip"))
            workload.gzip = true;
        else if (++i == argc || !read_flag(argv[i - 1], argv[i], &workload, &chosen))
            return rp_bad_usage("bad flag or value at %s\n%s", argv[i - 1], usage);
    }
    RP_TRY(rp_folder_create(workload.folder));
    RP_TRY(rp_folder_list(workload.folder, &workload.arena, &present));
    if (present.count)
        return rp_bad_usage("%s is not empty; name a new folder", workload.folder);
    RP_TRY(gen_plan(&workload, chosen.layout->is_wide));
    size_t counters = rp_max(rp_intern_count(&workload.counters), 1);
    if (chosen.rows)
        workload.dispatches = (chosen.rows + counters - 1) / counters;
    RP_TRY(chosen.layout->write(&workload));
    return gen_write_records(&workload, chosen.layout->is_wide ? "csv" : "rocpd");
}

int main(int argc, char **argv)
{
    rp_error *error = generate(argc, argv);
    if (!error)
        return 0;
    fprintf(stderr, "ridgepoint-generate: %s\n", error->message);
    int status = error->kind == RP_ERROR_USAGE ? 2 : 1;
    rp_error_free(error);
    return status;
}
