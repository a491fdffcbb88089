/*
 * The CSV of rocprof 1, 2 and 3: one file, or those of a folder. Files whose paths have one prefix
 * are a run, within which ids have meaning. Each file's kind is told by its header.
 */
#include "import/import.h"

#include "base/number.h"
#include "import/code/sampler.h"
#include "import/timeline/rocprof_table.h"
#include "import/timeline/vocabulary.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    rp_capture *capture;
    table *file;
    int64_t run;
    rp_intern runs, scopes;
    rp_lookup processes; /* By run; unknown where it has several. */
    rp_lookup agents;    /* (is a GPU's own index, number) to the device, or unknown for a CPU. */
    rp_lookup first_processes, rows;
    int64_t gpus_listed;
    rp_u32s other_names; /* Of the file's other columns. */
    rp_buf name;
    rp_error *fault; /* In the current row. */
} reader;

static void reader_deinit(reader *r)
{
    rp_lookup *all[] = {&r->processes, &r->agents, &r->first_processes, &r->rows};
    for (size_t i = 0; i < RP_COUNT(all); i++)
        rp_lookup_deinit(all[i]);
    rp_intern_deinit(&r->runs);
    rp_intern_deinit(&r->scopes);
    free(r->other_names.at);
    rp_buf_deinit(&r->name);
    rp_error_free(r->fault);
}

static rp_str text(const reader *r, rp_role which)
{
    const table *f = r->file;
    return has(f, which) ? rp_str_trim(f->csv.fields.at[f->header.at[which]].text)
                         : (rp_str){"", 0};
}

/* Without what an editor may have done to it. Valid until the next. */
static rp_str name_in(reader *r, rp_role which)
{
    const rp_intern *known = which == RP_ROLE_KERNEL ? &r->capture->kernels : &r->capture->names;
    rp_str name = text(r, which);
    if (rp_intern_find(known, name.at, name.size) != RP_NONE)
        return name;
    r->name.size = 0;
    rp_buf_add_tidy(&r->name, name);
    r->capture->failed |= r->name.failed;
    return (rp_str){r->name.at, r->name.size};
}

static double value_of(reader *r, rp_str cell, rp_str column)
{
    double value;
    rp_csv_cell found = rp_csv_number(&r->file->csv, cell, &value);
    if (found >= RP_CELL_AMBIGUOUS && !r->fault)
        r->fault =
            rp_bad_input("%.*s: \"%.*s\" %s", RP_SHOW(column), RP_SHOW(cell),
                         found == RP_CELL_INVALID
                             ? "is not a number"
                             : "could be a fraction or have grouped digits; remove the marks");
    return value;
}

static int64_t number(void *context, rp_role which)
{
    reader *r = context;
    int64_t value;
    rp_str cell = text(r, which);
    if (!cell.size)
        return RP_UNKNOWN;
    if (rp_csv_integer(&r->file->csv, cell, &value))
        return value;
    rp_str column = rp_str_of(r->file->header.title[which]);
    if (!isnan(value_of(r, cell, column)) && !r->fault)
        r->fault =
            rp_bad_input("%.*s: \"%.*s\" is not a whole number", RP_SHOW(column), RP_SHOW(cell));
    return RP_UNKNOWN;
}

/* "Agent 4" counts CPUs too, "GPU 0" does not; older files have a bare number. */
static int64_t agent(reader *r, rp_role which)
{
    rp_str cell = text(r, which), digits = cell;
    int64_t id;
    while (digits.size && !rp_is_digit(*digits.at))
        digits = (rp_str){digits.at + 1, digits.size - 1};
    if (!digits.size || !rp_is_alpha(*cell.at) || !rp_parse_i64(digits, &id))
        return number(r, which);
    char letter = rp_lower(*cell.at);
    return letter == 'c' ? RP_UNKNOWN : rp_lookup_number(&r->agents, letter == 'g', id, id);
}

static void take_agent(reader *r)
{
    rp_capture *t = r->capture;
    int64_t id =
        number(r, has(r->file, RP_ROLE_LOGICAL_NODE) ? RP_ROLE_LOGICAL_NODE : RP_ROLE_NODE);
    rp_device *device = rp_str_like(text(r, RP_ROLE_AGENT_TYPE), "GPU") && id >= 0
                            ? rp_capture_device(t, id)
                            : NULL;
    if (!device)
        return;
    rp_lookup_set(&r->agents, t, true, r->gpus_listed++, &id, sizeof id);
    device->name = rp_capture_name(t, text(r, RP_ROLE_PRODUCT));
    device->arch = rp_capture_name(t, text(r, RP_ROLE_ARCH));
    for (size_t i = 0; i < r->other_names.count; i++) {
        const char *title = rp_capture_text(t, r->other_names.at[i]);
        for (size_t fact = 0; title && fact < RP_TOPOLOGY_FACTS; fact++)
            if (rp_str_like(rp_str_of(title), rp_topology_names[fact]))
                rp_note_topology(device, fact, r->file->csv.fields.at[r->file->others.at[i]].text);
    }
}

static int64_t process_of(reader *r)
{
    int64_t only = rp_lookup_number(&r->processes, r->run, 0, RP_UNKNOWN);
    if (!has(r->file, RP_ROLE_PROCESS))
        return only;
    int64_t pid = number(r, RP_ROLE_PROCESS);
    if (pid != only && !r->fault) {
        only = rp_lookup_get(&r->processes, r->run, 0) ? RP_UNKNOWN : pid;
        rp_lookup_set(&r->processes, r->capture, r->run, 0, &only, sizeof only);
    }
    return pid;
}

/* A run's first process shares its scope with the records that name none. */
static int64_t scope_of(reader *r, int64_t process)
{
    if (process != RP_UNKNOWN && !rp_lookup_get(&r->first_processes, r->run, 0))
        rp_lookup_set(&r->first_processes, r->capture, r->run, 0, &process, sizeof process);
    bool is_first = process == rp_lookup_number(&r->first_processes, r->run, 0, RP_UNKNOWN);
    int64_t key[] = {r->run, is_first ? RP_UNKNOWN : process};
    uint32_t scope = rp_intern_add(&r->scopes, key, sizeof key);
    r->capture->failed |= scope == RP_NONE;
    return scope;
}

static rp_new_span span_of(reader *r)
{
    return (rp_new_span){number(r, RP_ROLE_START), number(r, RP_ROLE_END), RP_UNKNOWN,
                         .correlation = number(r, RP_ROLE_CORRELATION)};
}

static void take_call(reader *r)
{
    rp_capture *t = r->capture;
    rp_str domain = text(r, RP_ROLE_DOMAIN);
    bool is_marker = domain.size >= 6 && rp_str_like((rp_str){domain.at, 6}, "MARKER");
    rp_new_span span = span_of(r);
    int64_t process = process_of(r);
    span.number = is_marker ? rp_default_domain(t) : RP_UNKNOWN;
    span.what = rp_capture_name(t, name_in(r, RP_ROLE_FUNCTION));
    span.place = rp_capture_thread(t, scope_of(r, process), process, number(r, RP_ROLE_THREAD));
    rp_capture_add(t, is_marker ? RP_RANGES : RP_CALLS, span);
}

static uint32_t stream_of(reader *r, int64_t device)
{
    int64_t process = process_of(r);
    return rp_capture_stream(
        r->capture, scope_of(r, process), process, device,
        number(r, has(r->file, RP_ROLE_STREAM) ? RP_ROLE_STREAM : RP_ROLE_QUEUE));
}

static void take_copy(reader *r)
{
    int64_t from = agent(r, RP_ROLE_FROM), to = agent(r, RP_ROLE_TO);
    rp_copy_kind direction = rp_copy_kind_between(text(r, RP_ROLE_DIRECTION), from, to);
    rp_new_span span = span_of(r);
    span.number = number(r, RP_ROLE_BYTES);
    span.what = rp_capture_route(r->capture, direction, NULL, NULL);
    span.place = stream_of(r, direction == RP_H2D ? to : direction == RP_H2H ? RP_UNKNOWN : from);
    rp_capture_add(r->capture, RP_COPIES, span);
}

/* Gives its row. A counter file repeats a dispatch, which a kernel trace may hold as well. */
static int64_t take_dispatch(reader *r, bool counters_follow)
{
    rp_capture *t = r->capture;
    int64_t id = number(r, RP_ROLE_DISPATCH), scope = scope_of(r, process_of(r));
    int64_t row = (int64_t)t->tracks[RP_DISPATCHES].count;
    if (r->file->kind == LONG_COUNTERS && id != RP_UNKNOWN && rp_lookup_get(&r->rows, scope, id))
        return rp_lookup_number(&r->rows, scope, id, row);
    rp_shape shape = rp_capture_kernel(t, name_in(r, RP_ROLE_KERNEL), (rp_str){0});
    rp_read_shape(&shape, &r->file->header, number, r);
    rp_new_span span = span_of(r);
    span.number = id;
    span.what = rp_capture_shape(t, &shape);
    span.place = stream_of(r, agent(r, has(r->file, RP_ROLE_AGENT) ? RP_ROLE_AGENT : RP_ROLE_GPU));
    rp_capture_add(t, RP_DISPATCHES, span);
    if (counters_follow)
        rp_lookup_set(&r->rows, t, scope, id, &row, sizeof row);
    return row;
}

static void take_counter(reader *r, int64_t row, uint32_t name, rp_str cell)
{
    const char *column = rp_capture_text(r->capture, name);
    double value = value_of(r, cell, rp_str_of(column ? column : "Counter_Value"));
    rp_capture_count(r->capture, row, name, value);
}

static void take_row(reader *r, bool counters_follow)
{
    const table *f = r->file;
    if (f->kind == AGENTS || f->kind == CALLS || f->kind == COPIES) {
        (f->kind == AGENTS ? take_agent : f->kind == CALLS ? take_call : take_copy)(r);
        return;
    }
    int64_t row = take_dispatch(r, counters_follow);
    if (f->kind == LONG_COUNTERS)
        take_counter(r, row, rp_capture_name(r->capture, name_in(r, RP_ROLE_COUNTER_NAME)),
                     text(r, RP_ROLE_COUNTER_VALUE));
    for (size_t i = 0; f->kind == WIDE_COUNTERS && i < f->others.count; i++)
        take_counter(r, row, r->other_names.at[i], f->csv.fields.at[f->others.at[i]].text);
}

/* "1234_kernel_trace.csv" is of the run "1234". A file that is named otherwise is a run alone. */
static rp_error *find_run(reader *r, const rp_file *file)
{
    static const char *const kinds[] = {"kernel_trace", "counter_collection", "memory_copy_trace",
                                        "agent_info",   "pc_sampling_",       "_api_trace"};
    size_t size = strlen(file->name);
    for (size_t i = 0; i < RP_COUNT(kinds); i++) {
        const char *at = strstr(file->name, kinds[i]);
        while (at && *kinds[i] == '_' && at > file->name && at[-1] != '_')
            at--;
        size = at ? (size_t)(at - file->name) : size;
    }
    RP_NEED((r->run = rp_intern_add(&r->runs, file->path,
                                    (size_t)(file->name - file->path) + size)) != RP_NONE);
    return NULL;
}

static rp_error *start_file(reader *r, const rp_file *file)
{
    RP_TRY(find_run(r, file));
    r->other_names.count = 0;
    r->gpus_listed = 0;
    RP_EACH (column, &r->file->others) {
        rp_str name = r->file->csv.fields.at[*column].text;
        const char *instance = memchr(name.at, '[', name.size);
        name.size = instance ? (size_t)(instance - name.at) : name.size;
        RP_NEED(rp_vec_push(&r->other_names, rp_capture_name(r->capture, name)));
    }
    return NULL;
}

static rp_error *read_rows(reader *r, const char *path, bool counters_follow)
{
    rp_csv *csv = &r->file->csv;
    size_t faults = 0;
    RP_AUTO(rp_buf_deinit) rp_buf first = {0};
    for (;;) {
        RP_TRY(rp_error_wrap(rp_csv_next(csv), "%s", path));
        if (!csv->fields.count)
            break;
        if (rp_str_like(csv->fields.at[0].text, "Total")) /* A spreadsheet's sums. */
            continue;
        if (rp_csv_has_width(csv, r->file->header.width) && !csv->open_quote)
            take_row(r, counters_follow);
        else
            r->fault = rp_bad_input("the row is left out: it has %zu fields, and the header %zu",
                                    csv->fields.count, r->file->header.width);
        if (r->fault && !faults++)
            rp_buf_printf(&first, "line %llu: %s", (unsigned long long)csv->line,
                          r->fault->message);
        rp_error_free(r->fault);
        r->fault = NULL;
        RP_NEED(!r->capture->failed);
    }
    if (faults)
        rp_warn_damage(&r->capture->warnings, "bad_row",
                       "%s: %s. What cannot be read is missing, in %zu row%s; use the file as the "
                       "profiler wrote it",
                       path, rp_buf_text(&first), faults, rp_plural(faults));
    if (csv->cut_off)
        rp_warn_damage(&r->capture->warnings, "cut_off", "%s: %s; the rows before were read", path,
                       csv->cut_off->message);
    return NULL;
}

static rp_error *kind_of_file(const rp_file *file, kind *found)
{
    RP_AUTO(rp_rocprof_table_deinit) table f = {0};
    rp_error *error = file->is_folder ? NULL : rp_rocprof_table_open(&f, file->path);
    *found = file->is_folder || error ? KINDS : f.kind;
    return rp_error_forgive(error);
}

static rp_error *read_file(reader *r, const rp_file *file, rp_watch *watch, bool counters_follow)
{
    RP_AUTO(rp_rocprof_table_deinit) table f = {0};
    RP_TRY(rp_rocprof_table_open(&f, file->path));
    if (f.lacking != RP_ROLES)
        return rp_bad_input(
            "%s: line %llu: the header has no column %s; use the file as the profiler wrote it",
            file->path, (unsigned long long)f.csv.line, f.header.title[f.lacking]);
    rp_source_watch(f.csv.source, watch);
    r->file = &f;
    rp_error *error = start_file(r, file);
    error = error ? error : read_rows(r, file->path, counters_follow);
    r->file = NULL;
    return error;
}

/* The files of no other kind are of samples. */
static rp_error *read_samples(reader *r, rp_read_job *job, const rp_u32s *kinds)
{
    RP_AUTO(rp_sampler_deinit) rp_sampler sampler = {.job = job};
    for (size_t i = 0; i < kinds->count; i++) {
        const rp_file *file = &job->input->files.at[i];
        if (kinds->at[i] != KINDS)
            continue;
        RP_TRY(find_run(r, file));
        RP_TRY(rp_excuse_file(job, rp_sample_csv_read(&sampler, file, scope_of(r, RP_UNKNOWN))));
    }
    return rp_sampler_finish(&sampler);
}

static rp_error *read_rocprof_csv(rp_read_job *job)
{
    const rp_input *input = job->input;
    RP_AUTO(reader_deinit) reader r = {.capture = job->capture};
    RP_AUTO(rp_vec_deinit) rp_u32s kinds = {0};
    bool counters_follow = false;
    job->capture->counters.fit_metrics = true;
    RP_EACH (file, &input->files) {
        kind found;
        RP_TRY(kind_of_file(file, &found));
        RP_NEED(rp_vec_push(&kinds, found));
        counters_follow |= found == LONG_COUNTERS;
    }
    for (kind wanted = 0; wanted < KINDS; wanted++)
        for (size_t i = 0; i < kinds.count; i++)
            if (kinds.at[i] == wanted)
                RP_TRY(rp_excuse_file(
                    job, read_file(&r, &input->files.at[i], &job->watch, counters_follow)));
    return read_samples(&r, job, &kinds);
}

static rp_error *sniff_rocprof_csv(const rp_file *file, bool *ours)
{
    kind found;
    RP_TRY(kind_of_file(file, &found));
    *ours = found != KINDS;
    return *ours ? NULL : rp_sample_csv_sniff(file, ours);
}

const rp_importer rp_importer_rocprof_csv = {
    .name = "rocprof-csv",
    .sniff = sniff_rocprof_csv,
    .read = read_rocprof_csv,
};
