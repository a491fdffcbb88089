/* What `profile` lists in place of recording. Without a chip's name, it is this machine's. */
#include "cli/command.h"

#include "cli/console.h"
#include "profile/counters/plan.h"
#include "profile/counters/system.h"

static rp_error *put_sets(const rp_options *options, rp_buf *out)
{
    RP_AUTO(rp_pass_plan_deinit) rp_pass_plan plan = {.files = options->catalog};
    RP_TRY(rp_plan_find_events(&plan, options->arch, &(rp_strings){0}, NULL));
    RP_EACH_MEMBER (set, rp_yaml_get(plan.rules, "sets")) {
        rp_buf_printf(out, "%s\n", set->key);
        RP_EACH_MEMBER (metric, set)
            rp_buf_printf(out, "  %s\n", metric->text);
    }
    return NULL;
}

rp_error *rp_run_profile_list(rp_invocation *invocation, const rp_arguments *arguments)
{
    RP_AUTO(rp_facts_deinit) rp_facts system = {0};
    RP_AUTO(rp_warnings_deinit) rp_warnings warnings = {0};
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    rp_inquiry *inquiry = &invocation->inquiry;
    const char **arch = &inquiry->options.arch;
    if (!*arch || inquiry->question == RP_ASK_SYSTEM) {
        RP_TRY(rp_probe_system(inquiry->options.catalog, &system, &warnings));
        RP_NEED(*arch =
                    rp_arena_printf(&invocation->arena, "%s", rp_facts_text(&system, "gpu_arch")));
    }
    if (inquiry->question == RP_ASK_AVAILABLE_METRICS)
        inquiry->question = RP_ASK_METRICS;
    if (inquiry->question >= RP_ASK_METRICS)
        return rp_run_question(invocation, arguments);
    if (inquiry->question != RP_ASK_SYSTEM)
        RP_TRY(put_sets(&inquiry->options, &text));
    else
        RP_EACH (fact, &system.list)
            rp_buf_printf(&text, "%-24s%s\n", fact->name, *fact->value ? fact->value : "n/a");
    return rp_console_print(&text);
}
