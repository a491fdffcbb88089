/* The requests that a capture of a timeline answers. */
#include "workspace/workspace.h"

#include "analysis/timeline/sections.h"
#include "workspace/sql.h"

static rp_error *check_request(const rp_input *input, const rp_inquiry *inquiry)
{
    const rp_options *options = &inquiry->options;
    rp_question question = inquiry->question;
    if ((question != RP_ASK_PANELS && question != RP_ASK_INFO && question != RP_ASK_QUERY) ||
        inquiry->counter_table || options->blocks.count || !rp_filter_is_empty(&options->filter))
        return rp_bad_usage(
            "%s is a timeline (%s), and filters, lists, metrics and --gen-pmc need a "
            "rocprof-compute workload; `ridgepoint query` selects from a timeline",
            input->path, input->importer->name);
    return NULL;
}

rp_error *rp_answer_from_timeline(const rp_input *input, const rp_inquiry *inquiry,
                                  rp_report *report)
{
    RP_AUTO(rp_timeline_deinit) rp_timeline timeline = {0};
    RP_TRY(check_request(input, inquiry));
    RP_TRY(rp_input_read_timeline(input, &timeline));
    rp_warnings_append(&report->warnings, &timeline.warnings);
    if (inquiry->question == RP_ASK_QUERY)
        return rp_sql_answer(&timeline, inquiry->sql, report);
    rp_warn_of_gaps_in_record(&timeline, &report->warnings);
    if (inquiry->question == RP_ASK_PANELS)
        return rp_sections_of_timeline(&timeline, &inquiry->options, report);
    rp_section_timeline_info(&timeline, input->importer->name, input->files.count, report);
    return NULL;
}
