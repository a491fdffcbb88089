/* Prints the L2 hit rate of a workload, or of some of its kernels, through the C library. */
#include <ridgepoint.h>

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc < 2) {
        fprintf(stderr, "Usage: use_library WORKLOAD [KERNEL..]\n");
        return 2;
    }
    const char *blocks[] = {"l2.hit_rate", NULL};
    rp_request request = {
        .size = sizeof request, .blocks = blocks, .kernels = (const char *const *)argv + 2};
    rp_workspace *workspace = NULL;
    rp_report *report = NULL;
    rp_error *error = rp_workspace_open(argv[1], &workspace);
    if (!error)
        error = rp_workspace_analyze(workspace, &request, &report);
    rp_workspace_free(workspace);
    if (error) {
        fprintf(stderr, "%s\n", rp_error_message(error));
        rp_error_free(error);
        return 1;
    }
    const rp_table *table;
    for (size_t i = 0; (table = rp_report_table(report, i)); i++)
        if (strcmp(rp_table_id(table), "17.1") == 0)
            printf("%s %s %g %s\n", rp_table_row_id(table, 0), rp_table_text(table, 0, "metric"),
                   rp_table_number(table, 0, "value"), rp_table_text(table, 0, "unit"));
    rp_report_free(report);
    return 0;
}
