#include "analysis/findings/judge.h"

#include "analysis/findings/budget.h"

static rp_hearing *hearing_of(const rp_judge *judge)
{
    return rp_vec_last(&judge->docket->hearings);
}

static const char *keep(const rp_judge *judge, const char *text)
{
    return text ? rp_report_printf(judge->docket->report, "%s", text) : NULL;
}

rp_error *rp_judge_open(const rp_judge *judge, rp_hearing hearing)
{
    rp_docket *docket = judge->docket;
    hearing.first = hearing.end = docket->subjects.count;
    hearing.case_name = keep(judge, hearing.case_name);
    docket->thresholds = judge->book->thresholds;
    RP_EACH (rule, &judge->book->rules)
        RP_NEED(!rule->own || rp_intern_add_text(&docket->own_rules, rule->name) != RP_NONE);
    RP_NEED(rp_vec_push(&docket->hearings, hearing));
    return NULL;
}

rp_error *rp_judge_list(const rp_judge *judge, const rp_launch_facts *facts)
{
    rp_docket *docket = judge->docket;
    rp_subject subject = {rp_intern_add_text(&docket->names, facts->kernel),
                          rp_intern_add_text(&docket->names, facts->family),
                          rp_intern_add_text(&docket->names, facts->label),
                          facts->grid,
                          rp_amount(facts->demand.threads),
                          facts->count,
                          facts->sum_ns,
                          .ceiling_pct = NAN,
                          .weight_ns = facts->sum_ns * hearing_of(judge)->weight};
    RP_NEED(subject.kernel != RP_NONE && subject.family != RP_NONE && subject.label != RP_NONE &&
            rp_vec_push(&docket->subjects, subject));
    hearing_of(judge)->end++;
    return NULL;
}

static const rp_ceiling *nearest(const rp_judge *judge, unsigned kinds)
{
    return rp_nearest_ceiling(judge->ceilings, judge->gauge, kinds,
                              judge->book->thresholds.implausible_pct);
}

static void set_occupancy(rp_gauge *gauge, const rp_launch_facts *facts)
{
    const rp_limits *limits = facts->limits;
    bool counts_pairs = limits->is_amd && !limits->scalar_registers; /* RDNA's are of a WGP. */
    rp_occupancy now;
    rp_gauge_set(gauge, "Units", facts->units);
    rp_gauge_set(gauge, "Wave_Size", limits->wave ? (double)limits->wave : NAN);
    if (!rp_occupancy_of(limits, facts->demand, &now) || now.blocks <= 0)
        return;
    rp_budget budget = rp_budget_for_more(limits, facts->demand, now);
    rp_gauge_set(gauge, "Resident_Groups", (double)now.blocks / (counts_pairs ? 2 : 1));
    rp_gauge_set(gauge, "Occupancy", now.percent);
    rp_gauge_set(gauge, "Next_Occupancy", budget.percent);
    rp_gauge_set(gauge, "Register_Budget", budget.registers);
    rp_gauge_set(gauge, "Shared_Budget", budget.shared_bytes);
    rp_gauge_set(gauge, "Better_Workgroup", budget.threads);
}

void rp_judge_weigh(rp_judge *judge, const rp_launch_facts *facts)
{
    static const char *const by_kind[RP_CEILING_KINDS] = {"Hbm_Pct", "Cache_Pct", "Lds_Pct",
                                                          "Vector_Pct", "Matrix_Pct"};
    const rp_demand *demand = &facts->demand;
    rp_gauge *gauge = judge->gauge;
    double fields[RP_LAUNCH_FIELDS] = {facts->grid,
                                       rp_amount(demand->threads),
                                       rp_amount(demand->shared_bytes),
                                       facts->scratch_bytes,
                                       rp_amount(demand->registers),
                                       rp_amount(demand->accum_registers),
                                       rp_amount(demand->scalar_registers)};
    for (size_t i = 0; i < RP_LAUNCH_FIELDS; i++)
        rp_gauge_set(gauge, rp_launch_field_names[i], fields[i]);
    rp_gauge_set(gauge, "Duration", facts->sum_ns > 0 ? facts->sum_ns / facts->count : NAN);
    rp_gauge_set(gauge, "Launches", facts->count);
    rp_gauge_set(gauge, "Has_Counters", facts->has_counters);
    set_occupancy(gauge, facts);
    rp_gauge_run(gauge);
    const rp_ceiling *ceiling = nearest(judge, RP_ALL_CEILING_KINDS);
    judge->words[RP_WORD_CEILING] = ceiling ? ceiling->name : NULL;
    if (!ceiling)
        return;
    for (size_t kind = 0; kind < RP_CEILING_KINDS; kind++)
        rp_gauge_set(gauge, by_kind[kind], rp_ceiling_pct(nearest(judge, 1U << kind), gauge));
    rp_gauge_set(gauge, "Ceiling_Pct", rp_ceiling_pct(ceiling, gauge));
    rp_gauge_set(gauge, "Memory_Bound", rp_is_bandwidth(ceiling));
    rp_gauge_run(gauge);
}

bool rp_judge_evidence(const rp_judge *judge, const rp_exhibit *exhibit, uint32_t shape,
                       rp_evidence *evidence)
{
    rp_report *report = judge->docket->report;
    const rp_ceiling *ceiling = exhibit->is_ceiling ? nearest(judge, RP_ALL_CEILING_KINDS) : NULL;
    const rp_gauged_metric *is = ceiling ? &ceiling->metric : &exhibit->is;
    double value = rp_gauge_value(judge->gauge, is->node);
    if (!is->name || isnan(value))
        return false;
    *evidence = (rp_evidence){keep(judge, is->name), keep(judge, is->unit),       value,
                              keep(judge, is->id),   .key = keep(judge, is->key), .shape = shape};
    if (exhibit->is_metric && judge->explain_flags)
        evidence->explain = rp_report_printf(
            report, "ridgepoint explain %s %s%s", is->key, judge->explain_flags,
            shape == RP_NONE ? "" : rp_report_printf(report, " --shape %u", shape));
    return true;
}

static const char *say(const rp_judge *judge, const rp_sentence *phrase)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    rp_phrase_say(phrase, judge->gauge, judge->words, &text);
    const char *kept = keep(judge, rp_buf_text(&text));
    judge->docket->report->failed |= text.failed;
    return kept;
}

typedef struct {
    bool fires;
    double share; /* Of the subject's time. */
} ruling;

static rp_error *add_claim(const rp_judge *judge, const rp_rule *rule, double share,
                           const rp_launch_facts *facts)
{
    rp_docket *docket = judge->docket;
    rp_finding finding = {
        keep(judge, rule->name),          keep(judge, rule->title),          "run", "the run",
        .cause = say(judge, rule->cause), .advice = say(judge, rule->advice)};
    RP_NEED(finding.evidence =
                rp_report_new(docket->report, rule->evidence_count, sizeof *finding.evidence));
    for (size_t i = 0; i < rule->evidence_count; i++)
        finding.evidence_count +=
            rp_judge_evidence(judge, &rule->evidence[i], facts ? facts->shape : RP_NONE,
                              &finding.evidence[finding.evidence_count]);
    RP_NEED(rp_vec_push(&docket->claims,
                        (rp_claim){finding, (uint32_t)docket->hearings.count - 1,
                                   facts ? (uint32_t)docket->subjects.count - 1 : RP_NONE,
                                   (uint32_t)(rule - judge->book->rules.at), share,
                                   rule->is_summary, rule->is_at_ceiling, rule->is_about_code}));
    return NULL;
}

/* No remedy takes a kernel past a ceiling whose load it leaves as it is. */
static ruling rule_on(const rp_judge *judge, const rp_rule *rule, double time_ns)
{
    const rp_gauge *gauge = judge->gauge;
    if (rule->is_summary || !(time_ns > 0) || !rp_gauge_holds(gauge, rule->when))
        return (ruling){rule->is_summary, NAN};
    double share = rp_gauge_value(gauge, rule->gain) / time_ns;
    if (isnan(share))
        return (ruling){true, NAN};
    double load_pct = rp_ceiling_pct(nearest(judge, RP_ALL_CEILING_KINDS & ~rule->frees), gauge);
    double room = 1 - fmax(load_pct, 0) / 100;
    share = fmax(rule->is_at_ceiling ? room : fmin(share, room), 0);
    return (ruling){rule->is_at_ceiling ||
                        100 * share >= judge->book->thresholds.least_gain_pct_of_subject,
                    share};
}

static bool yields(const rp_judge *judge, const rp_rule *rule, const ruling *rulings)
{
    const rp_ceiling *ceiling = rule->is_at_ceiling ? nearest(judge, RP_ALL_CEILING_KINDS) : NULL;
    RP_EACH (other, &judge->book->rules) {
        if (!rulings[other - judge->book->rules.at].fires)
            continue;
        if (ceiling && other->frees >> ceiling->kind & 1)
            return true;
        RP_EACH_MEMBER (name, rule->unless)
            if (rp_equal(name->text, other->name))
                return true;
    }
    return false;
}

/* `facts` is NULL for the run. */
static rp_error *add_claims(const rp_judge *judge, const rp_launch_facts *facts, double time_ns,
                            bool of_code)
{
    const rp_rulebook *book = judge->book;
    RP_AUTO(rp_free_at) ruling *rulings = rp_array_new(book->rules.count, sizeof *rulings);
    RP_NEED(rulings);
    RP_EACH (rule, &book->rules) {
        if (rule->is_about_run != !facts || rule->is_about_code != of_code)
            continue;
        rulings[rule - book->rules.at] = rule_on(judge, rule, time_ns);
        RP_NEED(!rule->own || isnan(rp_gauge_value(judge->gauge, rule->when)) ||
                rp_intern_add_text(&judge->docket->judged_rules, rule->name) != RP_NONE);
    }
    for (size_t i = 0; i < book->rules.count; i++)
        if (rulings[i].fires && !yields(judge, &book->rules.at[i], rulings))
            RP_TRY(add_claim(judge, &book->rules.at[i], rulings[i].share, facts));
    return NULL;
}

rp_error *rp_judge_launch(rp_judge *judge, const rp_launch_facts *facts)
{
    RP_TRY(rp_judge_list(judge, facts));
    rp_judge_weigh(judge, facts);
    rp_subject *subject = rp_vec_last(&judge->docket->subjects);
    subject->ceiling = keep(judge, judge->words[RP_WORD_CEILING]);
    subject->ceiling_pct = rp_ceiling_pct(nearest(judge, RP_ALL_CEILING_KINDS), judge->gauge);
    return add_claims(judge, facts, facts->sum_ns / facts->count, false);
}

rp_error *rp_judge_code(rp_judge *judge)
{
    rp_gauge_run(judge->gauge);
    return add_claims(judge, &(rp_launch_facts){.shape = RP_NONE}, 100, true);
}

rp_error *rp_judge_run(rp_judge *judge)
{
    rp_gauge_run(judge->gauge);
    return add_claims(judge, NULL, hearing_of(judge)->whole_ns, false);
}
