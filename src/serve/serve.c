#include "serve/serve.h"

#include "metrics/catalog.h"
#include "report/render/render.h"
#include "serve/call.h"
#include "serve/guard.h"
#include "workspace/export.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

enum { OK = 200, MOVED = 308, BAD = 400, FORBIDDEN = 403, NOT_FOUND = 404, BAD_METHOD = 405 };
enum { TOO_SLOW = 408, UNREADABLE = 422, BROKEN = 500 };

extern const rp_catalog_file rp_embedded_web[];

static const rp_fact headers[] = {{"Content-Security-Policy",
                                   "default-src 'none'; script-src 'self'; connect-src 'self'; "
                                   "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
                                   "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
                                  {"Referrer-Policy", "same-origin"},
                                  {"X-Content-Type-Options", "nosniff"},
                                  {"Cross-Origin-Resource-Policy", "same-origin"},
                                  {"Cache-Control", "no-store"},
                                  {0}};

static const struct {
    const char *method, *path;
    rp_error *(*answer)(const rp_call *call);
    rp_question_route *ask; /* In place of `answer`. */
    bool lists;             /* The request chooses among the rows of the answer. */
} routes[] = {
    {"GET", "api/captures", .answer = rp_route_captures},
    {"POST", "api/open", .answer = rp_route_open},
    {"POST", "api/close", .answer = rp_route_close},
    {"GET", "api/browse", .answer = rp_route_browse},
    {"GET", "api/report", .ask = rp_route_report, true},
    {"GET", "api/blocks", .ask = rp_route_blocks},
    {"GET", "api/info", .ask = rp_route_info},
    {"GET", "api/explain", .ask = rp_route_explain},
    {"GET", "api/measure", .ask = rp_route_measure},
    {"GET", "api/timeline", .ask = rp_route_timeline},
    {"POST", "api/query", .ask = rp_route_query},
    {"GET", "api/compare", .ask = rp_route_compare, true},
    {"GET", "api/verdict", .ask = rp_route_verdict, true},
    {"GET", "api/counterpart", .ask = rp_route_counterpart},
    {"GET", "api/selection", .ask = rp_route_selection, true},
    {"GET", "api/ranking", .ask = rp_route_ranking, true},
    {"GET", "api/find", .ask = rp_route_find},
    {"GET", "api/slice", .ask = rp_route_slice},
    {"GET", "api/stretch", .ask = rp_route_stretch},
    {"GET", "api/flame", .ask = rp_route_flame},
    {"GET", "api/path", .ask = rp_route_path},
    {"GET", "api/whatif", .ask = rp_route_whatif, true},
    {"GET", "api/prediction", .ask = rp_route_prediction},
    {"GET", "api/remedies", .ask = rp_route_remedies},
    {"GET", "api/waves", .ask = rp_route_waves},
    {"GET", "api/export", .answer = rp_route_export},
    {"POST", "api/project", .answer = rp_route_project},
    {"POST", "api/att-setup", .answer = rp_route_att_setup},
};

bool rp_service_has_page(void)
{
    return rp_embedded_web->name;
}

static void refuse(rp_http_response *response, unsigned status, const char *why)
{
    rp_buf_deinit(&response->body);
    response->status = status;
    response->type = "application/json";
    response->download_as = NULL;
    rp_json_dump(&response->body, json_pack("{so}", "error", rp_json_new_text(why)), JSON_COMPACT);
}

static rp_error *show_report_instead(const rp_call *call)
{
    RP_AUTO(rp_cache_entry_release) rp_cache_entry *entry = NULL;
    const char *why = "This is the plain report: the program was built without Node.js, which the "
                      "interactive page needs. Install it, and build again.";
    rp_report page = {0};
    rp_error_free(rp_capture_cache_take(&call->service->cache, 1, &entry));
    if (entry)
        rp_cache_entry_wait(entry);
    if (entry && entry->error)
        return rp_bad_input("%s", entry->error->message);
    page = entry ? entry->workspace->loaded->overview : page;
    page.headlines = (rp_strings){&why, 1, 1};
    call->response->type = "text/html; charset=utf-8";
    rp_render_html(&page, entry ? entry->path : "Ridgepoint",
                   &(rp_page_style){.decimals = 2, .bars = true}, &call->response->body);
    return NULL;
}

static bool send_asset(const char *route, rp_http_response *response)
{
    for (const rp_catalog_file *file = rp_embedded_web; file->name; file++)
        if (rp_equal(file->name, *route ? route : "index.html")) {
            response->type = rp_ends_with(file->name, ".js")    ? "text/javascript; charset=utf-8"
                             : rp_ends_with(file->name, ".css") ? "text/css; charset=utf-8"
                                                                : "text/html; charset=utf-8";
            rp_buf_add(&response->body, file->text, file->size);
            return true;
        }
    return false;
}

static rp_error *dispatch(const rp_call *call, const char *route)
{
    const char *method = call->request->method;
    for (size_t i = 0; i < RP_COUNT(routes); i++) {
        if (!rp_equal(routes[i].path, route))
            continue;
        if (rp_equal(routes[i].method, method))
            return routes[i].ask ? rp_call_ask(call, routes[i].ask, routes[i].lists)
                                 : routes[i].answer(call);
        refuse(call->response, BAD_METHOD, "this route takes another method");
        return NULL;
    }
    if (!*route && !rp_service_has_page())
        return show_report_instead(call);
    if (!rp_equal(method, "GET") || !send_asset(route, call->response))
        refuse(call->response, NOT_FOUND, "there is no such route");
    return NULL;
}

/* Without its slash, the page's relative addresses would lose the token. */
static void add_slash(const rp_service *service, rp_http_response *response)
{
    rp_fact *moved = rp_arena_new(&response->arena, 2, sizeof *moved);
    const char *path = rp_arena_printf(&response->arena, "/%s/", service->token);
    response->body.failed = !moved || !path;
    response->status = MOVED;
    if (moved)
        *moved = (rp_fact){"Location", path};
    response->headers = moved;
}

static void spell_parameter(rp_buf *out, const rp_option *option)
{
    bool is_parameter = rp_option_is_for(option, RP_ROUTES);
    rp_buf_put(out, is_parameter ? "the parameter " : "--");
    rp_buf_put(out, rp_option_name(option, is_parameter ? RP_ROUTES : RP_SERVE));
}

void rp_service_answer(void *context, rp_http_request *request, rp_http_response *response)
{
    static const unsigned statuses[] = {
        [RP_ERROR_INPUT] = UNREADABLE,   [RP_ERROR_CUT_OFF] = UNREADABLE,
        [RP_ERROR_USAGE] = BAD,          [RP_ERROR_MEMORY] = BROKEN,
        [RP_ERROR_CANCELLED] = TOO_SLOW, [RP_ERROR_FORBIDDEN] = FORBIDDEN,
        [RP_ERROR_SYSTEM] = BROKEN};
    rp_service *service = context;
    const char *route = NULL, *why = rp_refuse_request(request, service->token, &route);
    *response = (rp_http_response){OK, "application/json", .headers = headers};
    if (why) {
        refuse(response, FORBIDDEN, why);
    } else if (!*route && !rp_ends_with(request->path, "/")) {
        add_slash(service, response);
    } else {
        rp_error *error = rp_error_spell(dispatch(&(rp_call){service, request, response}, route),
                                         spell_parameter);
        error = !error && response->body.failed ? rp_error_memory() : error;
        if (error)
            refuse(response, statuses[error->kind], error->message);
        rp_error_free(error);
    }
}

bool rp_service_was_given(const rp_service *service, const char *path)
{
    RP_EACH (root, &service->places.roots)
        if (rp_equal(*root, path))
            return true;
    return false;
}

/* A folder that is not a capture, a job or a set of cases is only there to browse. */
static rp_error *open_given(rp_service *service, const char *path, bool *has_free_folder)
{
    RP_AUTO(rp_cache_entry_release) rp_cache_entry *entry = NULL;
    bool is_project, is_capture = true;
    rp_file file;
    RP_TRY(rp_file_stat(path, &file));
    RP_TRY(rp_path_is_project(path, &is_project));
    if (is_project)
        return rp_restore_project(service, path, true, &entry);
    RP_TRY(file.is_folder ? rp_folder_is_one_capture(&file, &is_capture) : NULL);
    *has_free_folder |= !is_capture;
    RP_TRY(is_capture ? NULL : rp_folder_is_of_cases(&file, &is_capture));
    return is_capture && service->cache.count < RP_MOST_OPEN
               ? rp_capture_cache_open(&service->cache, path, service->inquiry.nodes, true, &entry)
               : NULL;
}

/* No capture is written to, so a server of captures alone needs another folder for a project. */
static rp_error *choose_project_folder(rp_service *service)
{
    rp_places *places = &service->places;
    const char *here = NULL;
    RP_TRY(rp_error_forgive(rp_path_resolve(".", &places->arena, &here)));
    if (service->project.path || !here || access(here, W_OK) != 0 || rp_places_hold(places, here))
        RP_NEED(here = rp_path_parent(&places->arena, service->project.path ? service->project.path
                                                                            : *places->roots.at));
    service->project_folder = here;
    return NULL;
}

rp_error *rp_service_open(rp_service *service, const rp_strings *paths)
{
    uint8_t secret[(sizeof service->token - 1) / 2];
    bool has_free_folder = false;
    rp_capture_cache_init(&service->cache, &service->places.roots, &service->inquiry);
    service->cache.given = service->given;
    service->cache.needs_overview = true;
    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        return rp_error_system("a random token", "make");
    for (size_t i = 0; i < sizeof secret; i++)
        snprintf(service->token + 2 * i, 3, "%02x", secret[i]);
    RP_EACH (path, paths)
        RP_TRY(rp_places_add(&service->places, *path));
    for (size_t i = 0; i < paths->count; i++) /* A project adds its captures to the roots. */
        RP_TRY(open_given(service, service->places.roots.at[i], &has_free_folder));
    return has_free_folder || !paths->count ? NULL : choose_project_folder(service);
}

rp_error *rp_service_start(rp_service *service, const rp_strings *paths)
{
    RP_TRY(rp_service_open(service, paths));
    rp_error *error = rp_http_start(&service->port, rp_service_answer, service, &service->http);
    if (!error || !service->takes_other_port)
        return error;
    rp_error_free(error);
    service->port = 0;
    return rp_http_start(&service->port, rp_service_answer, service, &service->http);
}

/* A request may wait for a capture, so those are cancelled first. */
void rp_service_stop(rp_service *service)
{
    if (service->cache.roots)
        rp_capture_cache_close_all(&service->cache);
    rp_http_stop(&service->http);
    if (service->cache.roots)
        rp_capture_cache_deinit(&service->cache);
    rp_places_deinit(&service->places);
    free(service->project.path);
    free(service->project.view);
    json_decref(service->project.flags);
}
