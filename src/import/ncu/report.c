/*
 * Nsight Compute's report, .ncu-rep, or in zstd .ncu-repz. After a magic and a header come blocks,
 * each a header and then the messages that it counts. Every message is a Protocol Buffer after its
 * size. The file is read once, a message at a time.
 *
 * Of the session only the releases and the kind of machine are kept. Its other fields hold the
 * user's command line and environment.
 */
#include "import/import.h"

#include "import/ncu/launch.h"
#include "import/ncu/nvtx.h"
#include "import/ncu/report_code.h"
#include "import/ncu/report_fields.h"
#include "import/timeline/vocabulary.h"
#include "io/bytes.h"
#include "io/source.h"

#include <math.h>
#include <stdlib.h>

enum { KNOWN_VERSION = 7 };

static const char magic[4] = "NVR";

/* The numbers of the fields in each kind of result, or 0. ncu numbers all kinds as one list. */
typedef struct {
    uint32_t counted_by; /* The field of the block's header. */
    uint32_t metrics, nvtx, stream, name, short_name, grid, block, source;
    const char *usual_name;
} result_kind;

static const result_kind result_kinds[] = {
    {BLOCK_KERNELS, 13, 21, 23, 7, 31, 10, 11, 15, .usual_name = ""},
    {BLOCK_RANGES, 4, 10, .usual_name = "range"},
    {BLOCK_COMMAND_LISTS, 4, 10, 12, 18, .usual_name = "cmdlist"},
    {BLOCK_GRAPHS, 4, 10, 12, .usual_name = "graph"},
};

enum { RESULT_THREAD = 1 };

/* An entry of the table of strings, which results name their metrics by. */
typedef struct {
    uint32_t name; /* Into the timeline's `names`. RP_NONE if it only lists other metrics. */
    rp_ncu_fact fact;
    rp_code_metric code;
    bool names_device;
} metric;

/* A metric that came before its name: those that ncu's rules add are named in later blocks. */
typedef struct {
    int64_t row;
    uint64_t metric;
    double value;
} early_value;

typedef struct {
    rp_read_job *job;
    rp_capture *capture;
    rp_source *source;
    rp_buf header, message;
    int64_t process, first_process;
    RP_VEC(metric) metrics;
    RP_VEC(early_value) early;
    rp_report_code code;
    bool is_damaged; /* The message at hand is malformed. */
    size_t damaged;  /* How many were. */
} report;

static void report_deinit(report *r)
{
    rp_source_close(&r->source);
    rp_buf_deinit(&r->header);
    rp_buf_deinit(&r->message);
    free(r->metrics.at);
    free(r->early.at);
    rp_report_code_deinit(&r->code);
}

static rp_error *cut_off(void)
{
    return rp_error_new(RP_ERROR_CUT_OFF, "the file ends within a block");
}

/* The buffer grows with what has been read, as the size may be damaged. `*left` is counted down. */
static rp_error *read_bytes(report *r, uint64_t size, uint64_t *left, rp_buf *into)
{
    enum { LEAST_STEP = 1 << 20 };
    if (size > *left)
        return rp_bad_input("a message is larger than its block");
    *left -= size;
    for (into->size = 0; into->size < size;) {
        size_t step = rp_min(size - into->size, rp_max(into->size, LEAST_STEP)), got = 0;
        RP_NEED(rp_vec_reserve(into, into->size + step));
        RP_TRY(rp_source_fill(r->source, into->at + into->size, step, &got));
        if (got < step)
            return cut_off();
        into->size += got;
    }
    return NULL;
}

/* At the end of the file it sets `*has_ended`, or with NULL for that fails. */
static rp_error *read_message(report *r, uint64_t *left, rp_buf *into, bool *has_ended)
{
    char size[4];
    size_t got = 0;
    if (*left < sizeof size)
        return rp_bad_input("a block has fewer messages than its header counts");
    *left -= sizeof size;
    RP_TRY(rp_source_fill(r->source, size, sizeof size, &got));
    if (has_ended && (*has_ended = !got))
        return NULL;
    return got < sizeof size ? cut_off()
                             : read_bytes(r, rp_u32_at((rp_str){size, got}, 0), left, into);
}

static rp_str bytes_of(const rp_buf *buffer)
{
    return (rp_str){buffer->at, buffer->size};
}

static void take_session(report *r, rp_str session)
{
    static const char *const system_facts[] = {
        [SYSTEM_OS] = "os", [SYSTEM_CPU] = "cpu", [SYSTEM_HOST] = "hostname"};
    static const rp_fact providers[] = {{"Nsight Compute Target", "ncu"},
                                        {"Display Driver Version", "driver"},
                                        {"CUDA Version", "cuda"}};
    bool *is_damaged = &r->is_damaged;
    RP_EACH_FIELD (field, session, is_damaged) {
        if (field.number == SESSION_PROCESS)
            r->first_process = (uint32_t)field.integer;
        RP_EACH_FIELD (fact, field.number == SESSION_TARGET ? field.bytes : (rp_str){0}, is_damaged)
            if (fact.number < RP_COUNT(system_facts) && system_facts[fact.number])
                rp_note_fact(r->capture, system_facts[fact.number], fact.bytes);
        for (size_t i = 0; field.number == SESSION_VERSIONS && i < RP_COUNT(providers); i++)
            if (rp_str_is(rp_proto_find(field.bytes, VERSION_PROVIDER, is_damaged).bytes,
                          providers[i].name))
                rp_note_fact(r->capture, providers[i].value,
                             rp_proto_find(field.bytes, VERSION_TEXT, is_damaged).bytes);
    }
}

/* Such an entry names other metrics, and the raw page leaves it out. */
static bool is_list(rp_str name)
{
    const char *colon = memchr(name.at, ':', name.size);
    rp_str kind = {name.at, colon ? (size_t)(colon - name.at) : 0};
    return rp_str_is(kind, "group") || rp_str_is(kind, "breakdown") || rp_str_is(kind, "regex");
}

static rp_error *take_strings(report *r, rp_str table)
{
    RP_EACH_FIELD (entry, table, &r->is_damaged) {
        rp_str name = entry.bytes;
        metric m = {is_list(name) ? RP_NONE : rp_capture_name(r->capture, name),
                    .fact = rp_ncu_fact_named(name),
                    .names_device = rp_str_is(name, RP_NCU_DEVICE_NAME)};
        if (m.name != RP_NONE)
            m.code = rp_code_metric_named(rp_capture_text(r->capture, m.name));
        RP_NEED(rp_vec_push(&r->metrics, m));
    }
    return NULL;
}

static uint32_t name_of_text(report *r, const rp_proto_field *field)
{
    return field->number && field->type == RP_PROTO_SIZED
               ? rp_capture_name(r->capture, field->bytes)
               : RP_NONE;
}

static rp_error *take_instances(report *r, rp_str message)
{
    rp_capture *t = r->capture;
    uint64_t number = rp_proto_find(message, METRIC_NAME, &r->is_damaged).integer;
    const metric *m = number < r->metrics.count ? &r->metrics.at[number] : NULL;
    int64_t place = 0;
    RP_EACH_FIELD (field, message, &r->is_damaged) {
        rp_ncu_instance is;
        if (!m || m->name == RP_NONE || !rp_ncu_instance_in(&field, &is, &r->is_damaged))
            continue;
        bool has_number = is.key.number && is.key.type == RP_PROTO_VARINT;
        rp_counter_instance instance = {
            .number = has_number ? (int64_t)is.key.integer : place,
            .value = rp_proto_real(&is.value),
            .dispatch = (uint32_t)t->tracks[RP_DISPATCHES].count - 1,
            .name = m->name,
            .label = name_of_text(r, &is.key),
            .text = name_of_text(r, &is.value),
            .instruction = has_number ? rp_report_code_find(&r->code, is.key.integer) : RP_NONE};
        RP_NEED(rp_vec_push(&t->instances, instance));
        place++;
    }
    return NULL;
}

/* Fields are written in the order of their numbers, so this stops at the instances, which are most
 * of a report. */
static rp_error *take_metric(report *r, rp_ncu_launch *launch, rp_str message)
{
    rp_capture *t = r->capture;
    rp_proto_field value = {0};
    uint64_t number = UINT64_MAX;
    bool has_instances = false;
    for (rp_proto_field field = {.rest = message};
         !has_instances && rp_proto_next(&field, &r->is_damaged);) {
        number = field.number == METRIC_NAME ? field.integer : number;
        has_instances = field.number == METRIC_INSTANCES;
        if (field.number == METRIC_VALUE)
            value = rp_ncu_value_in(field.bytes, &r->is_damaged);
    }
    double real = rp_proto_real(&value);
    if (number >= r->metrics.count) {
        RP_NEED(isnan(real) || rp_vec_push(&r->early, (early_value){launch->id, number, real}));
        return NULL;
    }
    metric *m = &r->metrics.at[number];
    if (m->name == RP_NONE)
        return NULL;
    rp_ncu_launch_note(launch, m->fact, real);
    rp_ncu_record(t, (size_t)launch->id, m->name, real);
    if (value.bytes.size)
        rp_args_add_text(&t->args, rp_args_text(&t->args, t->names.keys.at[m->name]), value.bytes);
    if (m->names_device)
        launch->device_name = name_of_text(r, &value);
    RP_NEED(!has_instances || !m->code.kind ||
            rp_vec_push(&r->code.values, (rp_code_values){m->code, message}));
    return NULL;
}

static void read_sizes(report *r, rp_str message, int64_t *sizes)
{
    RP_EACH_FIELD (size, message, &r->is_damaged)
        if (size.number <= 3 && size.integer <= INT64_MAX)
            sizes[size.number - 1] = (int64_t)size.integer;
}

static rp_error *take_result(report *r, const result_kind *kind, rp_str message)
{
    rp_capture *t = r->capture;
    rp_ncu_launch launch;
    rp_str name = rp_str_of(kind->usual_name);
    uint64_t thread = 0, reference = 0;
    rp_ncu_launch_start(&launch, t, (int64_t)t->tracks[RP_DISPATCHES].count);
    launch.process = r->process;
    r->code.values.count = 0;
    RP_EACH_FIELD (field, message, &r->is_damaged) {
        if (field.number == kind->metrics)
            RP_TRY(take_metric(r, &launch, field.bytes));
        else if (field.number == RESULT_THREAD)
            thread = field.integer;
        else if (field.number == kind->name || field.number == kind->short_name)
            name = field.bytes.size ? field.bytes : name;
        else if (field.number == kind->grid || field.number == kind->block)
            read_sizes(r, field.bytes,
                       field.number == kind->grid ? launch.shape.grid : launch.shape.workgroup);
        else if (field.number == kind->stream)
            launch.stream = (uint32_t)field.integer;
        else if (field.number == kind->source)
            reference = rp_proto_find(field.bytes, SOURCE_REFERENCE, &r->is_damaged).integer;
        else if (field.number == kind->nvtx)
            rp_ncu_add_nvtx(&t->args, field.bytes, thread, &r->is_damaged);
    }
    rp_ncu_launch_name(&launch, name);
    rp_ncu_launch_end(&launch);
    RP_NEED(!t->failed);
    RP_TRY(rp_report_code_add_launch(&r->code, r->process, reference));
    RP_EACH_FIELD (field, r->job->request->with_instances ? message : (rp_str){0}, &r->is_damaged)
        RP_TRY(field.number == kind->metrics ? take_instances(r, field.bytes) : NULL);
    return NULL;
}

/* `kind` is NULL for modules. A malformed message costs only what follows the damage in it. */
static rp_error *read_messages(report *r, const result_kind *kind, uint64_t count, uint64_t *left)
{
    for (uint64_t i = 0; i < count; i++) {
        RP_TRY(read_message(r, left, &r->message, NULL));
        RP_TRY(kind ? take_result(r, kind, bytes_of(&r->message))
                    : rp_report_code_add_module(&r->code, r->process, bytes_of(&r->message)));
        r->damaged += r->is_damaged;
        r->is_damaged = false;
    }
    return NULL;
}

static rp_error *read_block(report *r, rp_str header)
{
    uint64_t numbers[BLOCK_GRAPHS + 1] = {0};
    rp_proto_field process = {0};
    RP_EACH_FIELD (field, header, &r->is_damaged) {
        if (field.number < RP_COUNT(numbers))
            numbers[field.number] = field.integer;
        if (field.number == BLOCK_SESSION)
            take_session(r, field.bytes);
        if (field.number == BLOCK_PROCESS)
            process = rp_proto_find(field.bytes, PROCESS_ID, &r->is_damaged);
        RP_TRY(field.number == BLOCK_STRINGS ? take_strings(r, field.bytes) : NULL);
    }
    if (r->is_damaged)
        return rp_bad_input("a block's header is malformed");
    r->process = process.number ? (uint32_t)process.integer : r->first_process;
    uint64_t left = numbers[BLOCK_SIZE];
    RP_TRY(read_messages(r, NULL, numbers[BLOCK_SOURCES], &left));
    for (size_t i = 0; i < RP_COUNT(result_kinds); i++)
        RP_TRY(read_messages(r, &result_kinds[i], numbers[result_kinds[i].counted_by], &left));
    /* A later release may add kinds of message. */
    return read_bytes(r, left, &left, &r->message);
}

static rp_error *open_report(const char *path, rp_source **source, bool *has_magic)
{
    char start[sizeof magic];
    size_t got = 0;
    RP_TRY(rp_source_open_file(path, 0, source));
    RP_TRY(rp_source_decode(source));
    rp_error *error = rp_source_fill(*source, start, sizeof start, &got);
    *has_magic = got == sizeof start && !memcmp(start, magic, sizeof magic);
    return error;
}

static rp_error *read_blocks(report *r, const char *path)
{
    uint64_t unbounded = UINT64_MAX;
    bool has_magic, has_ended = false;
    RP_TRY(open_report(path, &r->source, &has_magic));
    rp_source_watch(r->source, &r->job->watch);
    RP_TRY(read_message(r, &unbounded, &r->header, NULL));
    uint64_t version = rp_proto_find(bytes_of(&r->header), 1, &r->is_damaged).integer;
    if (version != KNOWN_VERSION)
        return rp_bad_input("its format has version %llu, and only version %d is known",
                            (unsigned long long)version, KNOWN_VERSION);
    for (;;) {
        RP_TRY(read_message(r, &unbounded, &r->header, &has_ended));
        if (has_ended)
            return NULL;
        RP_TRY(read_block(r, bytes_of(&r->header)));
    }
}

static int compare_launches(const void *a, const void *b, void *capture)
{
    const rp_capture *t = capture;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = RP_ORDER(rp_span_place(t, rp_dispatch(t, left))->process,
                         rp_span_place(t, rp_dispatch(t, right))->process);
    return order ? order : RP_ORDER(left, right);
}

/* The file has no IDs. ncu counts through the processes, from that with the lowest id. */
static rp_error *number_launches(rp_capture *t)
{
    rp_spans *launches = &t->tracks[RP_DISPATCHES];
    RP_AUTO(rp_free_at) uint32_t *order = rp_indexes_new(launches->count);
    RP_NEED(order);
    for (uint32_t row = 0; row < launches->count; row++)
        order[row] = row;
    rp_sort(order, launches->count, sizeof *order, compare_launches, t);
    for (uint32_t id = 0; id < launches->count; id++)
        rp_capture_set_number(t, RP_DISPATCHES, order[id], id);
    return NULL;
}

static rp_error *read_report(rp_read_job *job)
{
    const char *path = job->input->files.at->path;
    rp_capture *t = job->capture;
    RP_AUTO(report_deinit) report r = {job, t, .first_process = RP_UNKNOWN};
    r.code = (rp_report_code){t, .is_damaged = &r.is_damaged};
    rp_ncu_begin(t);
    rp_error *error = read_blocks(&r, path);
    size_t launches = t->tracks[RP_DISPATCHES].count;
    if (error && (error->kind > RP_ERROR_CUT_OFF || !launches))
        return rp_error_advise(
            error, path,
            "copy the report again, or export it with `ncu --import REPORT --csv --page raw`");
    if (!launches)
        return rp_bad_input("%s: the report has no launches; check ncu's filters of kernels", path);
    if (error)
        rp_warn_damage(&t->warnings, error->kind == RP_ERROR_CUT_OFF ? "cut_off" : "bad_record",
                       "%s: %s, after %zu launch%s; those were read", path, error->message,
                       launches, launches == 1 ? "" : "es");
    if (r.damaged)
        rp_warn_damage(&t->warnings, "bad_record",
                       "%s: %zu malformed message%s, of which some metrics or code may be missing",
                       path, r.damaged, rp_plural(r.damaged));
    RP_EACH (early, &r.early)
        if (early->metric < r.metrics.count)
            rp_ncu_record(t, (size_t)early->row, r.metrics.at[early->metric].name, early->value);
    rp_error_free(error);
    return number_launches(t);
}

static rp_error *sniff_report(const rp_file *file, bool *ours)
{
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    *ours = false;
    return file->is_folder ? NULL : rp_error_forgive(open_report(file->path, &source, ours));
}

const rp_importer rp_importer_ncu_report = {
    .name = "ncu-rep",
    .sniff = sniff_report,
    .has = RP_HAS_COUNTERS,
    .read = read_report,
};
