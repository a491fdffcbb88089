/* A user's program: prints the L2 hit rate of kernel "b" through the shared library. */
#include <ridgepoint.h>

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *blocks[] = {"l2.hit_rate", NULL}, *kernels[] = {"b", NULL};
    rp_request request = {.size = sizeof request, .blocks = blocks, .kernels = kernels};
    rp_workspace *workspace = NULL;
    rp_report *report = NULL;
    rp_error *error = rp_workspace_open(argc > 1 ? argv[1] : ".", &workspace);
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
