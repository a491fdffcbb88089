#include "cli/export.h"

#include "workspace/export.h"

static rp_error *add_view(rp_arguments *a, json_t *view)
{
    const char *given[RP_OPTION_IDS];
    size_t granted = a->source_folders.count;
    memcpy(given, a->given, sizeof given);
    RP_EACH_JSON (use, view) {
        RP_AUTO(rp_vec_deinit) rp_strings values = {0};
        RP_AUTO(rp_buf_deinit) rp_buf digits = {0};
        const rp_option *option =
            rp_option_named(a->command, rp_json_as_text(json_array_get(use.value, 0), &digits));
        /* Rows of SQL have no headline that could tell of a view's filter, so it does not apply. */
        if (!option || !rp_option_is_for(option, RP_PROJECT_VIEW) || given[option->id] ||
            (a->command == RP_QUERY && !rp_option_is_for(option, RP_INFO)))
            continue;
        for (size_t i = 1; i < json_array_size(use.value); i++) {
            const char *text = rp_json_as_text(json_array_get(use.value, i), &digits);
            RP_NEED((text = rp_arena_printf(&a->arena, "%s", text)) && !digits.failed &&
                    rp_vec_push(&values, text));
        }
        RP_TRY(rp_arguments_add_flag(a, option, &values));
        if (option->id ==
            RP_OPT_path_map) /* A project comes with the capture, so it grants nothing. */
            a->source_folders.count = granted;
    }
    return NULL;
}

static bool takes_several(const rp_arguments *a)
{
    if (a->given[RP_OPT_port]) /* The server opens a project itself. */
        return false;
    return a->command & (RP_ANALYZE | RP_REPORT) ? !a->given[RP_OPT_list_stats]
           : a->command == RP_EXPORT ? rp_equal(rp_argument(a, RP_OPT_to, ""), "project")
                                     : false;
}

rp_error *rp_arguments_add_project(rp_arguments *a, rp_arena *arena)
{
    rp_strings *flagged = &a->values[RP_OPT_path], *paths = flagged->count ? flagged : &a->operands;
    size_t operands = a->command == RP_EXPLAIN ? 0 : a->operands.count;
    rp_project project;
    bool is_project = false;
    if (!(a->command & (RP_ANALYZE | RP_INFO | RP_EXPLAIN | RP_QUERY | RP_WHATIF | RP_REPORT |
                        RP_SERVE | RP_EXPORT)) ||
        flagged->count + operands != (a->command == RP_QUERY ? 2 : 1))
        return NULL;
    const char *path = *paths->at;
    RP_TRY(rp_path_is_project(path, &is_project));
    if (!is_project)
        return NULL;
    RP_TRY(rp_project_read(path, arena, &project));
    RP_TRY(rp_error_wrap(add_view(a, project.view), "%s: its view", path));
    if (project.count == 1 || !takes_several(a))
        return NULL;
    a->project = path;
    paths->count = 0;
    for (size_t i = 0; i < project.count; i++)
        RP_NEED(rp_vec_push(paths, project.entries[i].input));
    return NULL;
}
