/*
 * Tells a job's ranks by their names alone, since opening thousands of files to ask them would
 * take as long as the report.
 */
#include "import/suite/suite.h"

#include "base/number.h"
#include "import/import.h"

typedef struct {
    rp_rank rank;
    const rp_file *file;
} candidate;

typedef RP_VEC(candidate) candidates;

static bool is_aside(const rp_file *file)
{
    static const char *const endings[] = {".log", ".txt", ".out",  ".err", ".md",  ".yaml",
                                          ".sh",  ".py",  ".html", "-wal", "-shm", "-journal"};
    static const char *const starts[] = {"sysinfo.", "roofline.", "perfmon"};
    for (size_t i = 0; !file->is_folder && i < RP_COUNT(endings); i++)
        if (rp_ends_with(file->name, endings[i]))
            return true;
    for (size_t i = 0; i < RP_COUNT(starts); i++)
        if (rp_starts_with(file->name, starts[i]))
            return true;
    return false;
}

static bool read_digits(const char *at, int64_t *number)
{
    return rp_parse_i64((rp_str){at, strspn(at, "0123456789")}, number) && *number < RP_NONE;
}

/* As in "rank3", "trace_rank_3.json" and "globalRank-3"; but not "crank3". */
static bool has_rank_word(const char *name, int64_t *number)
{
    for (const char *at = name; (at = strcasestr(at, "rank")); at++)
        if ((at == name || !rp_is_alpha(at[-1]) || *at == 'R') &&
            read_digits(at + 4 + strspn(at + 4, "_-.="), number))
            return true;
    return false;
}

/* As in "3" and "3.sqlite". */
static bool is_bare_number(const char *name, int64_t *number)
{
    const char *end = name + strspn(name, "0123456789");
    return (!*end || (*end == '.' && rp_is_alpha(end[1]))) && read_digits(name, number);
}

/* The last number before the endings, which start with a letter: 3 in "job77.3.sqlite3". */
static bool has_last_number(const rp_file *file, int64_t *number)
{
    const char *last = NULL;
    for (const char *at = file->name; *at; at++) {
        if (last && !file->is_folder && *at == '.' && rp_is_alpha(at[1]))
            break;
        if (rp_is_digit(*at) && (at == file->name || !rp_is_digit(at[-1])))
            last = at;
    }
    return last && read_digits(last, number);
}

/* Of a rank's several files: its folder, its kernels, what needs no export, and then the largest.
 */
static int merit(const rp_file *file)
{
    return file->is_folder                         ? 3
           : strstr(file->name, "kernel_trace")    ? 2
           : rp_ends_with(file->name, ".nsys-rep") ? 0
                                                   : 1;
}

static int compare_candidates(const void *a, const void *b, void *unused)
{
    const candidate *x = a, *y = b;
    (void)unused;
    if (x->rank.number != y->rank.number)
        return RP_ORDER(x->rank.number, y->rank.number);
    if (merit(x->file) != merit(y->file))
        return RP_ORDER(merit(y->file), merit(x->file));
    return x->file->size != y->file->size ? RP_ORDER(y->file->size, x->file->size)
                                          : RP_ORDER(x->file, y->file);
}

/* Bare numbers may as well be cases or process ids, but those do not start at 0. */
static rp_error *find_candidates(const rp_files *entries, bool is_forced, candidates *found,
                                 rp_ranks *ranks)
{
    bool has_zero = false;
    int64_t number;
    RP_EACH (entry, entries)
        has_zero |= !is_aside(entry) && is_bare_number(entry->name, &number) && !number;
    RP_EACH (entry, entries) {
        if (is_aside(entry))
            continue;
        if (has_rank_word(entry->name, &number) ||
            (has_zero && is_bare_number(entry->name, &number)) ||
            (is_forced && has_last_number(entry, &number)))
            RP_NEED(rp_vec_push(found, (candidate){{(uint32_t)number, entry->path}, entry}));
        else if (!ranks->others++)
            ranks->other = entry->name;
    }
    rp_sort(found->at, found->count, sizeof *found->at, compare_candidates, NULL);
    return NULL;
}

rp_error *rp_ranks_among(const rp_files *entries, bool is_forced, rp_ranks *ranks)
{
    RP_AUTO(rp_vec_deinit) candidates found = {0};
    RP_TRY(find_candidates(entries, is_forced, &found, ranks));
    bool are_most = found.count > ranks->others;
    RP_EACH (c, &found) {
        if (c == found.at || c[-1].rank.number != c->rank.number)
            RP_NEED(rp_vec_push(&ranks->list, c->rank));
        else if (merit(c->file) && !ranks->others++)
            ranks->other = c->file->name;
    }
    if (!is_forced && (ranks->list.count < 2 || !are_most))
        ranks->list.count = 0;
    return NULL;
}

rp_error *rp_ranks_find(const rp_file *folder, rp_rank_rule rule, rp_arena *arena, rp_ranks *ranks)
{
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    bool is_workload = false;
    if (rule != RP_RANKS_NEVER && folder->is_folder)
        RP_TRY(rp_folder_list(folder->path, arena, &entries));
    RP_TRY(rp_ranks_among(&entries, rule == RP_RANKS_ALWAYS, ranks));
    if (rule == RP_RANKS_ALWAYS && !ranks->list.count)
        return rp_bad_input("%s: --ranks needs a folder whose captures have their rank's number in "
                            "their names, as in run_0.sqlite and run_1.sqlite",
                            folder->path);
    if (rule == RP_RANKS_UNLESS_MERGED && ranks->list.count)
        RP_TRY(rp_error_forgive(rp_path_is_workload(folder->path, &is_workload)));
    ranks->list.count = is_workload ? 0 : ranks->list.count;
    return NULL;
}
