/* What the profile set out to record, from perfmon/ and profiling_config.yaml, against what it did.
 */
#include "import/workload/workload.h"

#include "base/number.h"
#include "io/yaml.h"

enum { LARGEST_FILE = 16 << 20 };

static bool is_null(const char *text)
{
    return !text || !*text || rp_equal(text, "null") || rp_equal(text, "~");
}

static rp_error *load_yaml(rp_input *input, const char *path, const rp_yaml **root)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    RP_TRY(rp_file_read(path, LARGEST_FILE, &text));
    return rp_yaml_parse(path, (rp_str){text.at, text.size}, &input->arena, root);
}

/* filter_blocks is a list of ids, or in some releases a map from each to its kind. */
static rp_error *read_config(rp_input *input, const rp_file *file)
{
    const rp_yaml *root = NULL;
    RP_TRY(load_yaml(input, file->path, &root));
    RP_EACH_MEMBER (block, rp_yaml_get(root, "filter_blocks"))
        if (!block->key || rp_equal(block->text, "metric_id"))
            RP_NEED(rp_vec_push(&input->recorded_blocks, block->key ? block->key : block->text));
    if (!is_null(rp_yaml_text(root, "iteration_multiplexing")))
        rp_warn(&input->warnings, "multiplexed",
                "%s: recorded with iteration multiplexing, so each launch has only some counters; "
                "a metric that needs counters of several launches is missing",
                file->path);
    RP_NEED(rp_vec_push(&input->files, *file));
    return NULL;
}

static rp_error *list_counters(rp_input *input, const rp_file *file, rp_buf *counters)
{
    if (rp_ends_with(file->name, ".yaml")) {
        const rp_yaml *root = NULL;
        RP_TRY(load_yaml(input, file->path, &root));
        RP_EACH_MEMBER (job, rp_yaml_get(root, "jobs"))
            RP_EACH_MEMBER (counter, rp_yaml_get(job, "pmc"))
                rp_buf_join(counters, " ", counter->text);
        return NULL;
    }
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    RP_TRY(rp_file_read(file->path, LARGEST_FILE, &text));
    const char *line = strstr(rp_buf_text(&text), "pmc:");
    if (line) {
        rp_str names = rp_str_trim((rp_str){line + 4, strcspn(line + 4, "\r\n")});
        rp_buf_add(counters, names.at, names.size);
    }
    return NULL;
}

/* Counter definitions are YAML too, and large, so they are told by name and never parsed. */
static bool is_pass_file(const rp_files *files, const rp_file *file)
{
    if (rp_ends_with(file->name, ".txt"))
        return true;
    RP_EACH (other, files)
        if (rp_ends_with(other->name, ".txt"))
            return false;
    return rp_ends_with(file->name, ".yaml") && !rp_starts_with(file->name, "counter_def");
}

static rp_error *read_perfmon(rp_input *input, const rp_file *folder)
{
    rp_workload *workload = input->state;
    RP_AUTO(rp_vec_deinit) rp_files files = {0};
    RP_TRY(rp_folder_list(folder->path, &input->arena, &files));
    RP_EACH (file, &files) {
        RP_AUTO(rp_buf_deinit) rp_buf counters = {0};
        if (file->is_folder || !is_pass_file(&files, file))
            continue;
        RP_TRY(list_counters(input, file, &counters));
        RP_NEED(!counters.failed);
        if (!counters.size)
            continue;
        size_t stem = (size_t)(strrchr(file->name, '.') - file->name);
        rp_planned_pass pass = {rp_arena_copy(&input->arena, file->name, stem), file->path,
                                rp_arena_copy(&input->arena, counters.at, counters.size)};
        RP_NEED(pass.name && pass.counters && rp_vec_push(&workload->plan, pass));
    }
    return NULL;
}

rp_error *rp_plan_read(rp_input *input, const rp_files *entries)
{
    RP_EACH (entry, entries) {
        rp_error *error = NULL;
        if (entry->is_folder && rp_equal(entry->name, "perfmon"))
            error = read_perfmon(input, entry);
        else if (rp_equal(entry->name, "profiling_config.yaml"))
            error = read_config(input, entry);

        if (error)
            rp_warn(&input->warnings, "unreadable_plan",
                    "%s. No value depends on that file, so it is passed over", error->message);
        RP_TRY(rp_error_forgive(error));
    }
    return NULL;
}

/* Notes the planned pass as the origin of its counters, and tells whether the capture has it. */
static bool find_planned(const rp_planned_pass *planned, rp_capture *capture)
{
    bool is_level = rp_starts_with(planned->name, "SQ"), found = false, has_sealed = false;
    RP_EACH (pass, &capture->passes) {
        found |= rp_equal(pass->name, planned->name);
        has_sealed |= pass->sealed;
    }
    for (const char *at = planned->counters; *(at += strspn(at, " \t"));) {
        size_t size = strcspn(at, " \t");
        uint32_t counter = rp_intern_find(&capture->counters, at, size);
        at += size;
        if (counter == RP_NONE)
            continue;
        RP_EACH (pass, &capture->passes)
            found |= pass->holds[counter] && !pass->sealed && !capture->recorded_in[counter] &&
                     !(is_level && has_sealed);
        if (!capture->recorded_in[counter] || !is_level)
            capture->recorded_in[counter] = rp_arena_printf(&capture->arena, "%s", planned->name);
    }
    return found;
}

static void warn_missing(rp_capture *capture, const char *evidence, const char *pass)
{
    rp_warn_damage(&capture->warnings, "missing_pass",
                   "%s: pass %s is missing or holds no launch, so the metrics that need its "
                   "counters are missing. Copy its file too, or profile again",
                   evidence, pass);
}

/* Without a plan, an empty file or a gap in the numbers is all that shows a loss. */
static rp_error *check_numbers(const rp_workload *workload, rp_capture *capture)
{
    static const char prefix[] = "pmc_perf_";
    RP_AUTO(rp_intern_deinit) rp_intern known = {0};
    RP_EACH (pass, &capture->passes)
        RP_NEED(rp_intern_add_text(&known, pass->name) != RP_NONE);
    int64_t before = -1, number;
    RP_EACH (unit, &workload->units) {
        if (!unit->joined && !unit->nameless &&
            rp_intern_find_text(&known, unit->pass) == RP_NONE) {
            warn_missing(capture, unit->counters.path ? unit->counters.path : unit->launches.path,
                         unit->pass);
            RP_NEED(rp_intern_add_text(&known, unit->pass) != RP_NONE);
        }
        if (unit->rank || !rp_starts_with(unit->pass, prefix) ||
            !rp_parse_i64(rp_str_of(unit->pass + strlen(prefix)), &number) || number > INT32_MAX)
            continue;
        if (number > before + 1) {
            const char *name = rp_arena_printf(&capture->arena, "%s%d", prefix, (int)before + 1);
            RP_NEED(name);
            warn_missing(capture, workload->folder, name);
        }
        before = number > before ? number : before;
    }
    return NULL;
}

rp_error *rp_plan_check(const rp_workload *workload, rp_capture *capture)
{
    if (!workload->plan.count)
        return check_numbers(workload, capture);
    RP_EACH (planned, &workload->plan)
        if (!find_planned(planned, capture))
            warn_missing(capture, planned->path, planned->name);
    return NULL;
}
