/*
 * Runs each case: its reference, once under the profiler, then without. A case counts as failed on
 * disk from its start until it has passed, so that what an interruption leaves is still true.
 */
#include "profile/trace/trace.h"

#include "io/process.h"
#include "io/sink.h"
#include "io/timings.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>

enum { LONGEST_FILE = 1 << 30 };

typedef struct {
    const rp_trace_plan *plan;
    const rp_trace_case *c;
    rp_arena arena;
    const char *base, *log, *result, *reference, *failure_file, *kept_timings;
    const char *timings;    /* Where the case writes its times; NULL if it does not. */
    const char *iterations; /* As a word. */
    double timeout_s;
    rp_buf expected;
    rp_timings rows;
    const char *failure; /* Once set, nothing more is run. */
} job;

static void job_deinit(job *j)
{
    rp_arena_deinit(&j->arena);
    rp_buf_deinit(&j->expected);
    rp_vec_deinit(&j->rows);
}

/* Makes an error about the case's files its failure. Any other is returned. */
static rp_error *fail_with(job *j, rp_error *error)
{
    if (error && error->kind <= RP_ERROR_CUT_OFF &&
        !(j->failure = rp_arena_printf(&j->arena, "%s", error->message))) {
        rp_error_free(error);
        return rp_error_memory();
    }
    return rp_error_forgive(error);
}

static bool any_mentions(const rp_strings *words, const char *part)
{
    RP_EACH (word, words)
        if (strstr(*word, part))
            return true;
    return false;
}

static rp_error *add_filled(job *j, const rp_strings *words, rp_strings *filled)
{
    RP_EACH (word, words) {
        RP_AUTO(rp_buf_deinit) rp_buf once = {0};
        RP_AUTO(rp_buf_deinit) rp_buf twice = {0};
        rp_buf_replace(&once, *word, "{iterations}", j->iterations);
        rp_buf_replace(&twice, rp_buf_text(&once), "{timings}",
                       j->timings ? j->timings : "/dev/null");
        const char *copy = rp_buf_move(&twice, &j->arena);
        RP_NEED(copy && !once.failed && rp_vec_push(filled, copy));
    }
    return NULL;
}

static rp_error *say(job *j, const char *what)
{
    const char *text = rp_arena_printf(&j->arena, "%s: %s", j->c->name, what);
    RP_NEED(text);
    if (j->plan->say)
        j->plan->say(text);
    return NULL;
}

/* The times of an earlier run must not pass for this one's. Only a table of times is removed. */
static rp_error *clear_timings(const job *j)
{
    rp_file file;
    bool is_table;
    if (!j->timings || !rp_file_exists(j->timings))
        return NULL;
    RP_TRY(rp_file_stat(j->timings, &file));
    RP_TRY(rp_timings_sniff(&file, &is_table));
    if (file.size && !is_table)
        return rp_bad_input(
            "%s holds something other than times, so it is not replaced; name another timings file",
            j->timings);
    return rp_file_remove(j->timings);
}

static rp_error *describe_failure(job *j, const char *what, const char *program, rp_ending ending)
{
    RP_AUTO(rp_buf_deinit) rp_buf log = {0};
    const char *how = rp_ending_text(&j->arena, ending);
    RP_NEED(how);
    if (ending.how == RP_NOT_STARTED)
        return fail_with(j, rp_bad_input("%s %s", program, how));
    if (ending.how == RP_TIMED_OUT)
        return fail_with(
            j, rp_bad_input("%s %s after %g s; --timeout allows more", what, how, j->timeout_s));
    RP_TRY(rp_error_forgive(rp_file_read(j->log, LONGEST_FILE, &log)));
    bool ran_out = log.size && (memmem(log.at, log.size, "bad_alloc", 9) ||
                                memmem(log.at, log.size, "out of memory", 13));
    return fail_with(j, rp_bad_input("%s %s%s; see %s", what, how, ran_out ? ", out of memory" : "",
                                     basename(j->log)));
}

typedef enum { REFERENCE, PROFILED, UNPROFILED } run_kind;

static rp_error *run_once(job *j, run_kind kind, rp_ending *ending)
{
    static const char *const names[] = {"the reference", "the profiled run", "the unprofiled run"};
    RP_AUTO(rp_vec_deinit) rp_strings words = {0};
    RP_AUTO(rp_vec_deinit) rp_strings settings = {0};
    const rp_trace_plan *plan = j->plan;
    RP_TRY(fail_with(j, clear_timings(j)));
    if (j->failure)
        return NULL;
    RP_TRY(kind == PROFILED
               ? rp_trace_profiler_words(plan, j->base, j->timeout_s, &j->arena, &words)
               : NULL);
    RP_TRY(add_filled(j, kind == REFERENCE ? &j->c->reference : &j->c->command, &words));
    RP_TRY(add_filled(j, &j->c->settings, &settings));
    assert(words.count);
    const char *output = kind == REFERENCE ? j->reference : kind == UNPROFILED ? j->result : NULL;
    RP_TRY(rp_process_run(&(rp_process){words, settings, output, j->log, .timeout_s = j->timeout_s},
                          ending));
    /* At the end of --duration nsys stops the program, and passes its status on. */
    bool was_stopped = kind == PROFILED && plan->is_nsys && plan->duration_s > 0 &&
                       ending->how == RP_EXITED && ending->code == 128 + SIGTERM;
    return rp_ended_well(*ending) || was_stopped
               ? NULL
               : describe_failure(j, names[kind], words.at[0], *ending);
}

static rp_error *run_reference(job *j)
{
    rp_ending ending;
    if (!j->c->reference.count || !j->plan->iterations)
        return NULL;
    RP_TRY(say(j, "running the reference"));
    RP_TRY(run_once(j, REFERENCE, &ending));
    return j->failure ? NULL : fail_with(j, rp_file_read(j->reference, LONGEST_FILE, &j->expected));
}

static rp_error *check_capture(job *j)
{
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    const char *database = rp_arena_printf(&j->arena, "%s.sqlite", j->base);
    const char *report = rp_arena_printf(&j->arena, "%s.nsys-rep", j->base);
    RP_NEED(database && report);
    RP_TRY(rp_error_forgive(rp_folder_list(j->base, &j->arena, &entries)));
    if (entries.count || rp_file_exists(database) || rp_file_exists(report))
        return NULL;
    const rp_trace_plan *plan = j->plan;
    return rp_bad_input("the profiler wrote no capture: %s; see %s",
                        plan->capture_range ? "the program may never have entered --capture-range"
                        : plan->delay_s > 0 ? "the program may have ended before --delay"
                                            : "the program may not have used the GPU",
                        basename(j->log));
}

static rp_error *read_timings(job *j, rp_timings *rows)
{
    if (!rp_file_exists(j->timings))
        return rp_bad_input("it did not write its timings file, %s", j->timings);
    RP_TRY(rp_timings_read(j->timings, &j->arena, rows));
    return rows->count ? NULL
                       : rp_bad_input("%s has no iteration; its steps are iter_1, iter_2 and so on",
                                      j->timings);
}

/* A program that --duration stopped has not timed all its iterations, and perhaps none. */
static rp_error *keep_profiled_timings(job *j, rp_ending ending)
{
    RP_AUTO(rp_vec_deinit) rp_timings rows = {0};
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    if (!j->timings || ending.code)
        return NULL;
    RP_TRY(read_timings(j, &rows));
    RP_TRY(rp_file_read(j->timings, LONGEST_FILE, &text));
    return rp_write_file(j->kept_timings, &text);
}

static rp_error *record(job *j)
{
    rp_ending ending = {0};
    RP_TRY(say(j, j->plan->is_nsys ? "recording with nsys" : "recording with rocprofv3"));
    RP_TRY(run_once(j, PROFILED, &ending));
    RP_TRY(j->failure ? NULL : fail_with(j, check_capture(j)));
    return j->failure ? NULL : fail_with(j, keep_profiled_timings(j, ending));
}

static rp_error *check_result(job *j)
{
    RP_AUTO(rp_buf_deinit) rp_buf result = {0};
    double tolerance = isnan(j->c->tolerance) ? j->plan->tolerance : j->c->tolerance;
    if (!j->c->reference.count)
        return NULL;
    RP_TRY(rp_file_read(j->result, LONGEST_FILE, &result));
    return rp_results_compare(rp_buf_str(&result), rp_buf_str(&j->expected), tolerance);
}

/* A case with a timings file does its iterations in one process. Any other is run for each. */
static rp_error *time_without_profiler(job *j)
{
    int64_t runs = j->timings && j->plan->iterations ? 1 : j->plan->iterations;
    RP_TRY(runs ? say(j, "timing without a profiler") : NULL);
    for (int64_t run = 1; run <= runs && !j->failure; run++) {
        rp_ending ending = {0};
        RP_TRY(run_once(j, UNPROFILED, &ending));
        RP_TRY(j->failure ? NULL : fail_with(j, check_result(j)));
        if (j->timings)
            RP_TRY(j->failure ? NULL : fail_with(j, read_timings(j, &j->rows)));
        else
            RP_NEED(rp_vec_push(&j->rows,
                                (rp_timing){.iteration = run, round(ending.wall_s * 1e9) / 1e9}));
    }
    return NULL;
}

static rp_error *name_files(job *j)
{
    const rp_trace_case *c = j->c;
    const char *own_timings;
    const struct {
        const char **path, *ending;
    } files[] = {{&j->base, ""},
                 {&j->log, "_log.txt"},
                 {&j->result, "_result.txt"},
                 {&j->reference, "_reference.txt"},
                 {&j->failure_file, "_failure.txt"},
                 {&j->kept_timings, "_timings.csv"},
                 {&own_timings, "_unprofiled.csv"}};
    for (size_t i = 0; i < RP_COUNT(files); i++)
        RP_NEED(*files[i].path = rp_arena_printf(&j->arena, "%s/profiles/%s%s", j->plan->folder,
                                                 c->name, files[i].ending));
    bool asks = any_mentions(&c->command, "{timings}") || any_mentions(&c->settings, "{timings}");
    j->timings = c->timings ? c->timings : asks ? own_timings : NULL;
    RP_NEED(j->iterations = rp_arena_printf(&j->arena, "%" PRId64,
                                            j->plan->iterations ? j->plan->iterations : 1));
    return NULL;
}

static rp_error *save_runtimes(job *j, rp_timings *all)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    const char *folder = rp_path_join(&j->arena, j->plan->folder, "csv");
    const char *path = folder ? rp_path_join(&j->arena, folder, "runtimes.csv") : NULL;
    RP_NEED(path && (!j->failure || rp_vec_push(all, (rp_timing){"gpu", j->c->name, 1, NAN})));
    for (size_t i = 0; !j->failure && i < j->rows.count; i++)
        RP_NEED(rp_vec_push(
            all, (rp_timing){"gpu", j->c->name, j->rows.at[i].iteration, j->rows.at[i].seconds}));
    rp_timings_put(all, &text);
    RP_TRY(rp_folder_create(folder));
    return rp_write_file(path, &text);
}

static rp_error *run_case(const rp_trace_plan *plan, const rp_trace_case *c, rp_timings *runtimes)
{
    RP_AUTO(job_deinit)
    job j = {plan, c, .timeout_s = isnan(c->timeout_s) ? plan->timeout_s : c->timeout_s};
    RP_TRY(name_files(&j));
    RP_TRY(rp_write_text(j.failure_file, "its recording was interrupted\n"));
    RP_TRY(run_reference(&j));
    RP_TRY(j.failure ? NULL : record(&j));
    RP_TRY(j.failure ? NULL : time_without_profiler(&j));
    RP_TRY(plan->iterations ? save_runtimes(&j, runtimes) : NULL);
    if (!j.failure)
        return rp_file_remove(j.failure_file);
    RP_TRY(rp_write_text(j.failure_file, rp_arena_printf(&j.arena, "%s\n", j.failure)));
    return say(&j, "FAIL");
}

rp_error *rp_trace_record(const rp_trace_plan *plan)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_vec_deinit) rp_timings runtimes = {0};
    const char *profiles = rp_path_join(&arena, plan->folder, "profiles");
    RP_NEED(profiles);
    RP_TRY(rp_folder_create(profiles));
    RP_EACH (c, &plan->cases)
        RP_TRY(run_case(plan, c, &runtimes));
    return NULL;
}
