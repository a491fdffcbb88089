/* Reads summary.json and metadata.json, ours or Sirius's. docs/runs.md lists the keys. */
#include "import/suite/suite.h"

#include "base/number.h"
#include "io/json_document.h"

#include <math.h>

const rp_summary_field rp_summary_fields[] = {
    {"timing", "trace_duration_s", 1e9, RP_TRACE_NS, false},
    {"timing", "window_s", 1e9, RP_WINDOW_NS, false},
    {"timing", "steps", 1, RP_STEP_COUNT, false},
    {"timing", "step_s", 1e9, RP_STEP_NS, false},
    {"gpu", "total_kernels", 1, RP_KERNEL_COUNT, false},
    {"gpu", "gpu_time_s", 1e9, RP_KERNEL_NS, true},
    {"gpu", "busy_pct", 1, RP_BUSY_PCT, false},
    {"gpu", "streams_used", 1, RP_STREAM_COUNT, false},
    {"gpu", "gpus_used", 1, RP_GPU_COUNT, false},
    {"gpu", "step_time_s", 1e9, RP_STEP_KERNEL_NS, false},
    {"gpu", "step_work_s", 1e9, RP_STEP_WORK_NS, false},
    {"memory", "h2d_gb", 0x1p30, RP_H2D_BYTES, true},
    {"memory", "d2h_gb", 0x1p30, RP_D2H_BYTES, true},
    {"memory", "d2d_gb", 0x1p30, RP_D2D_BYTES, true},
    {"memory", "memcpy_time_s", 1e9, RP_COPY_NS, true},
    {"memory", "memset_mb", 0x1p20, RP_FILL_BYTES, false},
    {"memory", "cuda_malloc_total", 1, RP_ALLOCATIONS, false},
    {"memory", "cuda_malloc_during_query", 1, RP_WINDOW_ALLOCATIONS, true},
    {"operators", "count", 1, RP_OPERATOR_COUNT, false},
    {"operators", "total_time_s", 1e9, RP_OPERATOR_NS, false},
    {NULL, "sync_time_s", 1e9, RP_SYNC_NS, true},
    {"ranks", "count", 1, RP_JOB_RANKS, false},
    {"ranks", "skipped", 1, RP_JOB_SKIPPED, false},
    {"ranks", "typical", 1, RP_JOB_TYPICAL, false},
    {"ranks", "late", 1, RP_JOB_LATE, false},
    {"ranks", "late_cost_s", 1e9, RP_JOB_LATE_NS, false},
    {"ranks", "wait_s", 1e9, RP_JOB_WAIT_NS, false},
    {"ranks", "transfer_s", 1e9, RP_JOB_TRANSFER_NS, false},
    {"ranks", "slowest_window_s", 1e9, RP_SLOWEST_WINDOW_NS, false},
    {"ranks", "slowest_gpu_time_s", 1e9, RP_SLOWEST_KERNEL_NS, false},
    {"ranks", "slowest_gpu_work_s", 1e9, RP_SLOWEST_WORK_NS, false},
    {0},
};

const rp_metadata_field rp_metadata_fields[] = {
    {"hardware.gpu", false},     {"hardware.gpu_count", true},
    {"hardware.sms", true},      {"hardware.vram_gb", true},
    {"hardware.compute", false}, {"hardware.mem_bandwidth_gb_s", true},
    {"hardware.cpu", false},     {"hardware.cores", true},
    {"software.os", false},      {"software.driver", false},
    {"software.nsys", false},    {"run.hostname", false},
    {"run.date", false},         {"run.git_commit", false},
    {"run.git_branch", false},   {"run.sirius_config", false},
    {"run.scale_factor", false}, {"run.label", false},
    {"run.iterations", true},    {0},
};

/* It stops at the first key that a summary lacks, and so never reads through a trace. */
rp_error *rp_summary_sniff(const rp_file *file, bool *is_summary)
{
    RP_AUTO(rp_json_deinit) rp_json json = {0};
    rp_str key;
    *is_summary = rp_equal(file->name, "summary.json");
    if (*is_summary || file->is_folder)
        return NULL;
    RP_TRY(rp_json_open(&json, file->path));
    for (bool in = rp_json_peek(&json) == '{' && rp_json_enter(&json, '{');
         in && rp_json_key(&json, &key); rp_json_skip(&json)) {
        *is_summary = rp_str_is(key, "queries") || rp_str_is(key, "aggregates");
        if (*is_summary || (!rp_str_is(key, "schema_version") && !rp_str_is(key, "metadata")))
            break;
    }
    return rp_error_wrap(rp_error_forgive(rp_json_fault(&json)), "%s", file->path);
}

/* An absent or null value gives NaN. One that is converted to our units is rounded. */
static rp_error *read_value(const json_t *node, const char *key, double unit, double *value)
{
    RP_AUTO(rp_buf_deinit) rp_buf digits = {0};
    *value = rp_json_as_number(node);
    if (!node || json_is_null(node) || (json_is_string(node) && !json_string_length(node)))
        return NULL;
    if (isnan(*value) || *value < 0 || *value > 1e30)
        return rp_bad_input("%s: \"%.60s\" is not a number of 0 or more; make the report again",
                            key, rp_json_as_text(node, &digits));
    *value = unit == 1 ? *value : round(*value * unit);
    return NULL;
}

static rp_error *read_number(const json_t *map, const char *key, double unit, double *value)
{
    return read_value(json_object_get(map, key), key, unit, value);
}

static rp_error *read_times(json_t *timing, rp_times *times)
{
    json_t *all = json_object_get(timing, "all_hot_s");
    double hot_ns;
    RP_TRY(read_number(timing, "cold_s", 1e9, &times->cold_ns));
    RP_TRY(read_number(timing, "hot_s", 1e9, &hot_ns));
    if (!isnan(hot_ns) && json_array_size(all) < 2) {
        RP_NEED(rp_vec_push(&times->hot_ns, hot_ns));
        return NULL;
    }
    RP_EACH_JSON (time, all) {
        RP_TRY(read_value(time.value, "all_hot_s", 1e9, &hot_ns));
        RP_NEED(isnan(hot_ns) || rp_vec_push(&times->hot_ns, hot_ns));
    }
    return NULL;
}

static rp_error *read_item(rp_summary *run, json_t *node)
{
    const char *kind = rp_json_get_text(node, "kind");
    rp_item item = {.name = rp_json_get_text(node, "name"), .id = rp_json_get_text(node, "shape")};
    while (kind && item.kind < RP_ITEM_KINDS &&
           !rp_equal_folded(kind, rp_item_kind_names[item.kind]))
        item.kind++;
    RP_TRY(read_number(node, "grid", 1, &item.grid));
    RP_TRY(read_number(node, "workgroup", 1, &item.workgroup));
    RP_TRY(read_number(node, "count", 1, &item.count));
    RP_TRY(read_number(node, "time_s", 1e9, &item.value));
    if (!kind || !item.name || isnan(item.value))
        return rp_bad_input("an item lacks its kind, name or time_s; make the report again");
    if (item.kind < RP_ITEM_KINDS)
        rp_summary_add(run, item);
    RP_NEED(!run->failed);
    return NULL;
}

/* Returns NULL for a member that is absent or empty. */
static const char *keep_text(rp_suite *suite, json_t *map, const char *key)
{
    const char *text = rp_json_get_text(map, key);
    return text && *text ? rp_suite_keep(suite, text) : NULL;
}

static bool says(json_t *map, const char *key, const char *word)
{
    const char *text = rp_json_get_text(map, key);
    return text && rp_str_like(rp_str_of(text), word);
}

static rp_error *read_losses(rp_suite *suite, json_t *node, rp_summary *run)
{
    double records, launches, world_size;
    RP_TRY(read_number(node, "lost_records", 1, &records));
    RP_TRY(read_number(node, "launches_without_kernels", 1, &launches));
    RP_TRY(read_number(node, "world_size", 1, &world_size));
    run->lost = (rp_losses){fmax(records, 0), fmax(launches, 0)};
    run->world_size = (size_t)fmin(fmax(world_size, 0), RP_NONE);
    run->rank_numbers = keep_text(suite, json_object_get(node, "ranks"), "numbers");
    run->damage = keep_text(suite, node, "damage");
    if (run->figures[RP_JOB_SKIPPED] > 0 && !run->damage)
        run->damage = "some of its ranks were skipped";
    if (says(node, "status", "INCOMPLETE") && !rp_case_flaw(run))
        run->damage = "its report says that it is incomplete";
    return NULL;
}

/* Sirius's times have no kind, and were taken under the profiler. */
static rp_error *read_case(rp_suite *suite, json_t *node, bool is_version_1)
{
    RP_AUTO(rp_buf_deinit) rp_buf digits = {0};
    const char *name = rp_json_as_text(json_object_get(node, "query"), &digits),
               *reason = rp_json_get_text(node, "reason");
    json_t *timing = json_object_get(node, "timing"), *items = json_object_get(node, "items");
    RP_NEED(!digits.failed);
    if (!*name || !(says(node, "status", "OK") || says(node, "status", "INCOMPLETE") ||
                    says(node, "status", "FAIL")))
        return rp_bad_input(
            "it needs a query, and a status of OK, INCOMPLETE or FAIL; make the report again");
    rp_summary *run = rp_suite_add(suite, name);
    RP_NEED(run);
    run->engine = rp_suite_keep(suite, rp_json_get_text(node, "engine"));
    if (says(node, "status", "FAIL"))
        run->failure = rp_suite_keep(suite, reason && *reason ? reason : "its report says so");
    for (const rp_summary_field *field = rp_summary_fields; field->key; field++)
        RP_TRY(read_number(field->group ? json_object_get(node, field->group) : node, field->key,
                           field->unit, &run->figures[field->figure]));
    bool is_unprofiled = says(timing, "kind", "unprofiled");
    RP_TRY(read_times(is_unprofiled ? timing : NULL, &run->unprofiled));
    RP_TRY(
        read_times(is_unprofiled ? json_object_get(timing, "profiled") : timing, &run->profiled));
    run->is_counter_run = says(node, "recording", "counters");
    run->has_items = json_is_array(items);
    RP_EACH_JSON (item, items)
        RP_TRY(read_item(run, item.value));
    run->is_version_1 = is_version_1;
    return read_losses(suite, node, run);
}

/*
 * Version 1 put a case's variables before its command, as in "TOKEN=a b ./app". Nothing marks where
 * a value ends, so only the first name is kept.
 */
static const char *without_values(rp_arena *arena, const char *command)
{
    size_t size = strcspn(command, "= ");
    return command[size] == '=' ? rp_arena_printf(arena, "%.*s=...", (int)size, command) : command;
}

/* Sirius writes "unknown" for what it could not find out. */
static rp_error *read_facts(rp_suite *suite, json_t *metadata)
{
    RP_EACH_JSON (group, metadata)
        RP_EACH_JSON (fact, group.value) {
            const rp_metadata_field *field = rp_metadata_fields;
            RP_AUTO(rp_buf_deinit) rp_buf digits = {0};
            const char *value =
                json_is_boolean(fact.value) ? "" : rp_json_as_text(fact.value, &digits);
            double number;
            if (!group.key || !fact.key || rp_equal(value, "unknown"))
                continue;
            const char *name = rp_arena_printf(&suite->arena, "%s.%s", group.key, fact.key);
            const char *text =
                rp_equal(group.key, "commands") ? without_values(&suite->arena, value) : value;
            RP_NEED(name && text && !digits.failed);
            while (field->name && !rp_equal(field->name, name))
                field++;
            if (field->is_number && rp_parse_double(rp_str_of(text), &number))
                rp_suite_note_number(suite, name, number);
            else
                rp_suite_note(suite, name, text);
        }
    return NULL;
}

static rp_error *read_document(const char *path, rp_arena *arena, json_t **root, double *version)
{
    rp_error *error = rp_json_load(path, NULL, arena, root);
    if (error && error->kind <= RP_ERROR_CUT_OFF) {
        rp_error *advice =
            rp_bad_input("%s; copy it again, or make the report again", error->message);
        rp_error_free(error);
        return advice;
    }
    RP_TRY(error);
    RP_TRY(rp_error_wrap(read_number(*root, "schema_version", 1, version), "%s", path));
    return *version > RP_SUMMARY_VERSION
               ? rp_bad_input(
                     "%s: schema_version is %g, and this release reads up to %d; use a later one",
                     path, *version, RP_SUMMARY_VERSION)
               : NULL;
}

rp_error *rp_suite_read_metadata(rp_suite *suite, const char *path)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    json_t *root = NULL;
    RP_TRY(read_document(path, &arena, &root, &(double){0}));
    return read_facts(suite, root);
}

rp_error *rp_suite_read_summary(rp_suite *suite, const char *path)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    json_t *root = NULL;
    double version = 0;
    RP_TRY(read_document(path, &arena, &root, &version));
    if (!json_array_size(json_object_get(root, "queries")))
        return rp_bad_input(
            "%s: lists no queries; give the summary.json that `ridgepoint report` wrote", path);
    RP_EACH_JSON (node, json_object_get(root, "queries"))
        RP_TRY(rp_error_wrap(read_case(suite, node.value, !(version > 1)), "%s: queries[%zu]", path,
                             node.count - 1));
    return read_facts(suite, json_object_get(root, "metadata"));
}
