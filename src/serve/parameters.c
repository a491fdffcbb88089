/* Reads a request's parameters. */
#include "serve/call.h"

#include "base/number.h"

#include <stdlib.h>
#include <sys/stat.h>

const char *rp_parameter(const rp_call *call, const char *name)
{
    const char *value = NULL;
    RP_EACH (parameter, &call->request->parameters)
        if (rp_equal(parameter->name, name) && *parameter->value)
            value = parameter->value;
    return value;
}

rp_error *rp_call_read(const rp_call *call, const char *lead, rp_arguments *arguments,
                       rp_inquiry *inquiry)
{
    enum { MOST_ROWS = 100000 };
    arguments->command = RP_ROUTES;
    RP_EACH (parameter, &call->request->parameters) {
        const rp_option *option = *parameter->value && rp_starts_with(parameter->name, lead)
                                      ? rp_option_named(RP_ROUTES, parameter->name + strlen(lead))
                                      : NULL;
        RP_TRY(option ? rp_arguments_add(arguments, option, parameter->value) : NULL);
    }
    if (rp_argument_whole(arguments, RP_OPT_max_stat_num) > MOST_ROWS)
        return rp_bad_usage("rows may be at most %d", MOST_ROWS);
    return rp_arguments_apply(arguments, inquiry);
}

rp_error *rp_take_entry(rp_service *service, const char *id, rp_cache_entry **entry)
{
    int64_t number = 0;
    if (id && !rp_parse_i64(rp_str_of(id), &number))
        return rp_bad_usage("a capture's id is a whole number, not \"%s\"", id);
    return rp_capture_cache_take(&service->cache, number, entry);
}

rp_error *rp_take_ready(rp_service *service, const char *id, rp_cache_entry **entry)
{
    RP_TRY(rp_take_entry(service, id, entry));
    RP_TRY(rp_cache_entry_renew(entry));
    if ((*entry)->revision)
        rp_cache_entry_wait(*entry);
    rp_state state = (*entry)->state;
    return state == RP_READY    ? NULL
           : state == RP_FAILED ? rp_bad_input("%s", (*entry)->error->message)
                                : rp_bad_usage("%s is still opening", (*entry)->path);
}

/* A link there could lead anywhere, so the file must be the folder's own. */
static bool is_in_project_folder(const rp_service *service, const char *path, const char *target)
{
    const char *folder = service->project_folder, *slash = strrchr(path, '/');
    struct stat own;
    return folder && slash && rp_ends_with(path, ".rocprof-project") &&
           rp_str_is((rp_str){path, (size_t)(slash - path)}, folder) &&
           (target ? rp_equal(target, path) : lstat(path, &own) != 0);
}

bool rp_call_keeps_file(const rp_call *call, const char *path)
{
    bool keeps = rp_parameter(call, "if_new") && rp_file_exists(path);
    rp_buf_put(&call->response->body, keeps ? "{\"exists\": true}\n" : "");
    return keeps;
}

/* The ending keeps a request from replacing any other kind of file. */
rp_error *rp_call_output(const rp_call *call, const char *ending, const char **path)
{
    RP_AUTO(rp_free_at) char *target = NULL;
    if (!(*path = rp_parameter(call, "path")) || !rp_ends_with(*path, ending))
        return rp_bad_usage("path must name a file that ends in %s", ending);
    target = realpath(*path, NULL);
    if (!is_in_project_folder(call->service, *path, target))
        RP_TRY(rp_places_admit(&call->service->places, *path));
    return target && !rp_ends_with(target, ending)
               ? rp_bad_usage("%s is a link to another kind of file; choose another name", *path)
               : NULL;
}

static bool is_awaited(void *request, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    return !rp_http_client_is_gone(request);
}

rp_progress rp_while_client_waits(const rp_call *call)
{
    return (rp_progress){is_awaited, call->request};
}
