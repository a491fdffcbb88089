/*
 * The only way into a capture's files. Opening finds the format and reads what is small; reading
 * takes a request and decodes no more than it needs. Neither writes anything.
 */
#ifndef RP_IMPORT_H
#define RP_IMPORT_H

#include "base/facts.h"
#include "base/threads.h"
#include "capture/selection.h"
#include "import/wrapping.h"
#include "io/sqlite.h"
#include "io/yaml.h"

/* A user's choices among the nodes, runs and sources of a capture. All text is borrowed. */
typedef struct {
    bool chosen;      /* Merge sub-folders that are named for nodes, not only for ranks. */
    rp_strings names; /* The nodes to merge; empty for all. */
    const char *run;  /* One of several thread traces, or NULL. */
    const char *sampling_method; /* "host-trap" or "stochastic", or NULL. */
    rp_strings path_map;         /* "OLD=NEW" */
    rp_strings source_folders;   /* Outside the capture, sources are read only under these. */
    const char *project;         /* The project that listed the capture, or NULL. */
    rp_intern *offered_runs;     /* If set, opening adds the runs that are still to choose from. */
} rp_choices;

/* The literal for a sampling method that a file names; NULL for any other text, and for NULL. */
const char *rp_sampling_method_named(const char *name);

/* An importer may leave out the counter values that the first two members do not ask for. */
typedef struct {
    const rp_intern *counters; /* Whose values are wanted; NULL for all. */
    rp_filter filter;
    bool across_devices; /* Passes ran on different GPUs, so pair launches regardless of the GPU. */
    size_t threads;
    rp_progress progress;
    bool skips_sources, skips_sample_times, with_instances, no_simd;
    bool no_errata; /* Keep the durations and registers that are known to be wrong. */
} rp_import_request;

typedef struct rp_importer rp_importer;

/* An opened capture. It does not change afterwards, so several threads may read through it. */
typedef struct rp_input {
    const rp_importer *importer;
    const char *path;
    /* Everything under this folder belongs to the capture. NULL for a single file. */
    const char *folder;
    const char *layout;      /* Which form of the format, in words. */
    rp_files files;          /* Those that reading uses. */
    const char *system_path; /* Where `system` came from, or should have. */
    rp_facts system;
    rp_facts remarks;           /* The fields of sysinfo.csv that no release is known to write. */
    rp_facts ceilings;          /* Of its roofline.csv, as import/ceilings.h gives them. */
    const rp_yaml *recording;   /* Its profiling_config.yaml, or NULL. */
    rp_strings recorded_blocks; /* The metric ids that recording was limited to. */
    rp_strings ranks;
    RP_VEC(struct rp_input) parts; /* A workload's PC samples and thread traces. */
    size_t parts_read;             /* The first so many of them are what `read` gives. */
    bool is_part;                  /* It is one of those, and so may be empty. */
    rp_choices choices;            /* The choices that it was opened with. */
    rp_db database;    /* Open if the capture is a database. That keeps any private copy alive. */
    bool is_converted; /* That database is what `nsys export` made of the capture. */
    rp_wrapping wrapping;
    /* The project's entry through which it was opened, or NULL. */
    const struct rp_project_entry *project;
    const char *obstacle; /* Why it can be described, but not analysed; or NULL. */
    rp_warnings warnings;
    rp_arena arena;
    void *state; /* The importer's. */
} rp_input;

/* One reading of a capture. */
typedef struct {
    const rp_input *input;
    rp_capture *capture;
    const rp_import_request *request;
    rp_watch watch;
    size_t bad_files;
} rp_read_job;

/* Turns one file's fault into a warning, while another of the capture's may still be read. */
rp_error *rp_excuse_file(rp_read_job *job, rp_error *error);

/*
 * With no `open`, the capture is the one file. A database is told
 * by its tables, and anything else by `sniff`. A file that holds or names a capture has `unwrap`,
 * which gives that, or leaves `inner` zeroed where the file is the capture after all.
 */
struct rp_importer {
    const char *name;
    const char *table_prefixes[2];
    unsigned has; /* The rp_content that all its captures have, which is known before reading. */
    rp_error *(*sniff)(const rp_file *file, bool *ours);
    rp_error *(*unwrap)(rp_input *input, const rp_file *file, rp_file *inner);
    rp_error *(*open)(rp_input *input, const rp_file *file, const rp_choices *nodes);
    rp_error *(*read)(rp_read_job *job);
    void (*close)(rp_input *input);
};

/* A damaged capture counts as one, so that it is reported and not passed over. */
rp_error *rp_file_is_capture(const rp_file *file, bool *is);

/* Appends the captures that `file` stands for: itself, those in a folder, or none. */
rp_error *rp_captures_find(const rp_file *file, rp_arena *arena, rp_files *captures);

/* The same for the entries of a folder that is known not to be one capture. */
rp_error *rp_captures_among(const rp_files *entries, rp_arena *arena, rp_files *captures);

/* What rp_input_has would say of `path`. Only an archive or a project is opened. */
rp_error *rp_path_has(const char *path, unsigned needs, bool *has);

/* Only a workload is known to have metrics before it is read, as its sysinfo.csv names the chip. */
static inline rp_error *rp_path_is_workload(const char *path, bool *is_workload)
{
    return rp_path_has(path, RP_HAS_METRICS, is_workload);
}

/* `input` starts zeroed. Deinit it after a failure too. */
rp_error *rp_input_open(rp_input *input, const char *path, const rp_choices *nodes);
void rp_input_deinit(rp_input *input);

static inline bool rp_input_has(const rp_input *input, unsigned needs)
{
    return (input->importer->has & needs) == needs;
}

/* `capture` starts zeroed, and comes finished. Deinit it after a failure too. */
rp_error *rp_input_read(const rp_input *input, const rp_import_request *request,
                        rp_capture *capture);

/*
 * counters/recorded.c: the last step of reading. It sorts the recorded counter values into passes.
 */
rp_error *rp_find_recorded_passes(const rp_read_job *job);

#endif
