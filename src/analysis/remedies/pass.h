/* One application of a remedy, and what the remedies share to make their edits and their notes. */
#ifndef RP_REMEDY_PASS_H
#define RP_REMEDY_PASS_H

#include "analysis/remedies/remedies.h"

/* Slices that a user would call the same thing. */
typedef struct {
    double ns, count;
    int64_t from_ns, to_ns; /* Of the longest. */
    uint32_t slice;         /* That one, or RP_NONE. */
    uint32_t next;          /* Where a pause is in no slice: the slice that ends it. */
} rp_blame;

typedef RP_MAP(rp_blame) rp_blames;

typedef struct {
    rp_run_survey *survey;
    const rp_run_graph *graph;
    const char *name; /* The remedy's, under which its constants stand. */
    rp_strength strength;
    double collective_wait_ns;
    rp_scenario *scenario;
    rp_host_edits edits; /* They are applied as one batch at the end. */
    bool takes_notes;
    rp_remedy_notes notes;
    double count; /* Of the things whose time is in the notes. */
    rp_blames culprits;
    bool failed;
} rp_remedy_pass;

void rp_remedy_pass_deinit(rp_remedy_pass *pass);

/* host.c */
void rp_fix_data_loading(rp_remedy_pass *pass);
void rp_fix_compilation(rp_remedy_pass *pass);
void rp_fix_cold_start(rp_remedy_pass *pass);
void rp_fix_allocation(rp_remedy_pass *pass);
void rp_fix_starvation(rp_remedy_pass *pass);
void rp_fix_launch_gaps(rp_remedy_pass *pass);

/* waits.c */
void rp_fix_sync(rp_remedy_pass *pass);
void rp_fix_transfers(rp_remedy_pass *pass);
void rp_fix_collectives(rp_remedy_pass *pass);

/* matrices.c */
void rp_fix_precision(rp_remedy_pass *pass);
void rp_fix_slow_gemm(rp_remedy_pass *pass);

/* chains.c */
void rp_fix_attention(rp_remedy_pass *pass);
void rp_fix_layout(rp_remedy_pass *pass);
void rp_fix_fusion(rp_remedy_pass *pass);

static inline double rp_constant(const rp_remedy_pass *pass, const char *key)
{
    return rp_remedy_number(pass->survey->settings, pass->name, key, pass->strength);
}

/* remedies.c: whether so little of the steady span cannot be worth a pass over the graph. */
bool rp_is_negligible(const rp_remedy_pass *pass, double ns);

/* remedies.c: a sum over the steady span, as a mean of its steps. */
double rp_per_step(const rp_run_survey *survey, double sum);

void rp_note_figure(rp_remedy_pass *pass, const char *name, double value);
void rp_push_host_edit(rp_remedy_pass *pass, rp_host_edit edit);

/* remedies.c: scales a stretch but for its marks, and gives the steady time that this edits. */
double rp_scale_unmarked(rp_remedy_pass *pass, rp_host_gap stretch, double factor);

/* remedies.c: whether the first GPU's architecture fits the patterns under `key`. */
bool rp_is_architecture(const rp_remedy_pass *pass, const char *key);

/*
 * culprits.c. These count time against a slice of the host, in [from_ns, to_ns); against a pause,
 * under the slice that fills it; and against the operator of some work, or else its kernel.
 */
void rp_blame_slice(rp_remedy_pass *pass, uint32_t slice, int64_t from_ns, int64_t to_ns,
                    double ns);
void rp_blame_pause(rp_remedy_pass *pass, rp_host_gap pause, double ns);
void rp_blame_work(rp_remedy_pass *pass, uint32_t id, double ns);

/* culprits.c: fills the notes' culprit, detail and proof, if any was blamed. Its figures are means
 * of `steps`. */
void rp_name_culprits(rp_remedy_pass *pass, size_t steps);

/* culprits.c: a proof of a recorded stretch of time. `slice` may be RP_NONE. */
rp_proof rp_proof_of(const rp_capture *capture, uint32_t slice, int64_t from_ns, int64_t to_ns);

/* culprits.c: the slice of the operator that launched a node's work, or else of that work. */
uint32_t rp_owner_of(const rp_run_survey *survey, uint32_t node);

#endif
