/*
 * What all remedies need to know of a run, gathered once: the kind of each piece of work, the cause
 * of each wait, and what the host's time between launches was spent on.
 */
#ifndef RP_SURVEY_H
#define RP_SURVEY_H

#include "analysis/timeline/cover.h"
#include "analysis/timeline/results.h"

/* The part `remedies` of the rules. The user's keys replace the built-in ones. */
typedef struct {
    const rp_yaml *built_in, *own;
} rp_remedy_settings;

/* A constant may have two values: the one to expect, and the best that is possible. */
typedef enum { RP_LIKELY, RP_AT_BEST } rp_strength;

/* settings.c. A key that is missing gives 0, or matches nothing. */
rp_error *rp_check_remedy_settings(rp_remedy_settings settings);
double rp_remedy_number(rp_remedy_settings settings, const char *remedy, const char *key,
                        rp_strength strength);
const rp_yaml *rp_remedy_patterns(rp_remedy_settings settings, const char *remedy, const char *key);

/* settings.c: whether a name, which may be NULL, fits one of a list of shell patterns in any case.
 */
bool rp_fits_patterns(const rp_yaml *patterns, const char *name);

/* What the catalog's patterns say of a name of the host. The first three are causes of marks. */
enum {
    RP_IS_LOADER = 1 << 0,
    RP_IS_COMPILER = 1 << 1,
    RP_IS_ALLOCATOR = 1 << 2,
    RP_IS_COPY_OPERATOR = 1 << 3,
    RP_IS_LIBRARY_CODE = 1 << 4,
    RP_IS_STARTUP = 1 << 5, /* A cause that no name tells: what a process does once. */
    RP_IS_JITTED_CALL = 1 << 6,
};

/* What they say of a kernel's name. */
enum {
    RP_IS_EAGER = 1 << 0,
    RP_IS_FUSED = 1 << 1,
    RP_IS_EXPONENTIAL = 1 << 2,
    RP_IS_NO_ATTENTION = 1 << 3,
    RP_IS_UNALIGNED = 1 << 4,
    RP_IS_OF_LIBRARY = 1 << 5,
    RP_CHANGES_LAYOUT = 1 << 6,
};

/* Time of a launching thread that has a known cause, and so a remedy of its own. */
typedef struct {
    int64_t start_ns, end_ns;
    uint32_t place, slice; /* The slice is RP_NONE where the cause was inferred. */
    unsigned cause;
    uint32_t node; /* With no slice: the launch that follows it. */
} rp_host_mark;

/* A thread's time from one launch or wait to the next. */
typedef struct {
    int64_t from_ns, to_ns;
    uint32_t place; /* RP_NONE if the launch is not known. */
    uint32_t node;  /* The launch or wait that ends it; RP_NONE at the window's end. */
} rp_host_gap;

typedef enum {
    RP_WAITS_FOR_NOTHING, /* The node is work, or a wait that no call of the user's asks for. */
    RP_WAITS_FOR_WORK,
    RP_WAITS_FOR_SMALL_UPLOAD,
    RP_WAITS_FOR_SMALL_DOWNLOAD,
    RP_WAITS_FOR_UPLOAD,
    RP_WAITS_FOR_DOWNLOAD,
} rp_wait_reason;

typedef struct {
    uint8_t category, precision; /* Of work. */
    uint8_t traits;              /* Of a kernel's name. */
    uint8_t reason;              /* Of a wait; and of a copy, that of the wait for it. */
} rp_node_facts;

/* A zeroed struct is empty. Sums are of the steady span. */
typedef struct {
    const rp_timeline_analysis *analysis;
    const rp_run_graph *graph;
    const rp_capture *capture;
    rp_remedy_settings settings;
    rp_steady_span span;

    uint8_t *name_traits, *function_traits; /* By the window's names; by the functions. */
    rp_node_facts *facts;                   /* By node. */
    int64_t *since_ns;                      /* By node: the start of the stretch that it ends. */
    bool *launches;                         /* By place: whether that thread launches work. */
    RP_VEC(rp_host_mark) marks;
    RP_VEC(rp_host_gap) long_stretches;
    rp_cover marked; /* By thread. */
    rp_cover unseen; /* With the key 0: where work may have run unrecorded, or was only captured. */

    double work_ns[RP_CATEGORIES][RP_PRECISIONS];
    double kernels, kernel_ns, copy_ns, waits, loader_ns;
    bool is_framework; /* PyTorch launches the work. */
    bool is_jax;
    double has_workers; /* Whether its loader has processes of its own: 1, 0 or NaN. */
    rp_peaks peaks;     /* Of the first GPU, if there is matrix work. */
    rp_arena arena;
} rp_run_survey;

/* The run must have a graph. `survey` starts zeroed. Deinit it after a failure too. */
rp_error *rp_run_survey_init(rp_run_survey *survey, rp_timeline_analysis *analysis,
                             rp_remedy_settings settings);
void rp_run_survey_deinit(rp_run_survey *survey);

/* marks.c: fills `marks`, `marked` and `loader_ns`. */
rp_error *rp_mark_host_time(rp_run_survey *survey);

static inline rp_host_gap rp_host_gap_before(const rp_run_survey *survey, uint32_t id)
{
    const rp_run_node *node = RP_NODE(survey->graph, id);
    return (rp_host_gap){
        survey->since_ns[id], node->issue_ns,
        node->issuer == RP_NONE ? RP_NONE : RP_NODE(survey->graph, node->issuer)->place, id};
}

/* How much of [from_ns, to_ns) lies in the steady span. */
static inline double rp_steady_ns(const rp_run_survey *survey, int64_t from_ns, int64_t to_ns)
{
    from_ns = rp_clamp(from_ns, survey->span.start_ns, survey->span.end_ns);
    return (double)(rp_clamp(to_ns, from_ns, survey->span.end_ns) - from_ns);
}

static inline bool rp_is_steady(const rp_run_survey *survey, const rp_run_node *node)
{
    return node->end_ns > survey->span.start_ns && node->start_ns < survey->span.end_ns;
}

static inline bool rp_is_unseen(const rp_run_survey *survey, int64_t from_ns, int64_t to_ns)
{
    return survey->unseen.intervals.count &&
           2 * rp_cover_ns(&survey->unseen, 0, from_ns, to_ns) > to_ns - from_ns;
}

/* The traits of the name of a call, range or function. */
unsigned rp_traits_of(const rp_run_survey *survey, uint32_t slice);

/* The GPU time of a category. */
double rp_category_ns(const rp_run_survey *survey, rp_category category);

#endif
