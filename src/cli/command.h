/* A checked command line, as a question for the workspace and a place for the answer. */
#ifndef RP_COMMAND_H
#define RP_COMMAND_H

#include "cli/flags.h"
#include "report/render/render.h"
#include "workspace/study.h"

typedef enum {
    RP_EXIT_DONE,
    RP_EXIT_FAILED,
    RP_EXIT_BAD_USAGE,
    RP_EXIT_REGRESSION,
    RP_EXIT_INCONCLUSIVE
} rp_exit_code;

typedef struct {
    rp_command command;
    rp_strings paths; /* Empty for a question about a chip alone. */
    rp_strings selectors;
    rp_nodes nodes;
    rp_inquiry inquiry;
    rp_page_style style; /* But for what the terminal decides. */
    bool json;
    const char *output_path, *tables_folder, *counter_table_path; /* Each may be NULL. */
    const char *report_folder, *label, *baseline;                 /* So may these. */
    rp_options base_options; /* Where a flag is given twice, the first is the base's. */
    const char *timed_kernels[RP_SIDES];
    double threshold_pct;
    bool strict, quiet, verbose;
    const char *flag_without_effect;
    rp_arena arena;
    rp_exit_code exit_code; /* For a command that ends without an error. */
} rp_invocation;

/* `invocation` starts zeroed, and borrows from `arguments`. Deinit it after a failure too. */
rp_error *rp_invocation_init(rp_invocation *invocation, const rp_arguments *arguments);
void rp_invocation_deinit(rp_invocation *invocation);

/* answer.c: analyze, info, explain and query. */
rp_error *rp_run_question(rp_invocation *invocation);

/* answer.c: what ends every command. It renders `report` as was asked, unless there is an error. */
rp_error *rp_deliver(rp_invocation *invocation, const rp_report *report, rp_error *error);

/* answer.c: --strict's error, if it is given and the report has a warning of damage. */
rp_error *rp_check_damage(const rp_invocation *invocation, const rp_report *report);

/* answer.c: rp_study_analyze, with progress shown. */
rp_error *rp_analyze_study(const rp_invocation *invocation, rp_study *study, rp_inquiry inquiry,
                           rp_report *report);

/* profile.c and doctor.c */
rp_error *rp_run_profile(const rp_invocation *invocation, const rp_arguments *arguments);
rp_error *rp_run_profile_list(rp_invocation *invocation);
rp_error *rp_run_doctor(rp_invocation *invocation, bool with_self_test);

/* self_test.c: the test, which leaves its workload in `*folder`; and what it profiles, if this is
 * set. */
#define RP_SELF_TEST_VARIABLE "RIDGEPOINT_SELF_TEST"
rp_error *rp_self_test(rp_arena *arena, const char **folder);
rp_error *rp_self_test_launch(void);

#endif
