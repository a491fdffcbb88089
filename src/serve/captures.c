/* The routes that find, open and close captures. */
#include "serve/call.h"

#include "workspace/export.h"

static void put_choices(rp_json_writer *json, const rp_volume *volume, rp_state state)
{
    static const char *methods[] = {"stochastic", "host-trap"};
    bool has_methods = state == RP_FAILED && volume->offers_methods;
    rp_json_begin(json, "choices", '{');
    rp_json_begin(json, "runs", '[');
    for (size_t i = 0; state == RP_FAILED && i < rp_intern_count(&volume->offered_runs); i++)
        rp_json_write_text(json, NULL, rp_intern_text(&volume->offered_runs, i));
    rp_json_finish(json, ']');
    rp_json_write_texts(json, "methods", &(rp_strings){methods, has_methods ? 2 : 0, 2});
    rp_json_finish(json, '}');
}

static void put_volume(rp_json_writer *json, const rp_volume *volume)
{
    static const char *const states[] = {"opening", "ready", "failed"};
    rp_state state = volume->state;
    const rp_workspace *workspace = state == RP_READY ? volume->workspace : NULL;
    const rp_held *held = workspace ? workspace->held : NULL;
    rp_json_begin(json, NULL, '{');
    rp_json_write_number(json, "id", volume->id);
    rp_json_write_text(json, "path", volume->path);
    rp_json_write_text(json, "run", volume->choices.run);
    rp_json_write_text(json, "method", volume->choices.sampling_method);
    rp_json_write_text(json, "state", states[state]);
    rp_json_write_number(json, "progress", state == RP_OPENING ? volume->progress : NAN);
    rp_json_write_text(json, "error", state == RP_FAILED ? volume->error->message : NULL);
    rp_json_write_text(json, "format", workspace ? workspace->input.importer->name : NULL);
    rp_json_begin(json, "has", '{');
    rp_json_write_flag(json, "panels", held && rp_has_table(&held->overview, "0.1"));
    rp_json_write_flag(json, "timeline", held && held->lanes.list.count);
    rp_json_write_flag(json, "code", held && rp_has_table(&held->overview, "code.summary"));
    rp_json_write_flag(json, "series", held && held->timeline.series.count);
    rp_json_finish(json, '}');
    put_choices(json, volume, state);
    rp_json_finish(json, '}');
}

rp_error *rp_route_captures(const rp_call *call)
{
    rp_volume *volumes[RP_MOST_OPEN];
    size_t count = rp_shelf_take_all(&call->service->shelf, volumes);
    rp_json_writer json = {.out = &call->response->body};
    rp_json_begin(&json, NULL, '{');
    rp_json_write_text(&json, "version", rp_version());
    rp_put_project(&json, call->service);
    rp_json_begin(&json, "captures", '[');
    for (size_t i = 0; i < count; i++) {
        put_volume(&json, volumes[i]);
        rp_volume_release(&volumes[i]);
    }
    rp_json_finish(&json, ']');
    rp_json_finish(&json, '}');
    return NULL;
}

rp_error *rp_route_open(const rp_call *call)
{
    RP_AUTO(rp_volume_release) rp_volume *volume = NULL;
    rp_service *service = call->service;
    const char *path = rp_parameter(call, "path");
    rp_nodes choices = service->inquiry.nodes;
    bool is_project;
    if (!path)
        return rp_bad_usage("name the capture, as in path=/runs/first");
    choices.run = rp_parameter(call, "run");
    choices.sampling_method = rp_parameter(call, "method");
    RP_TRY(rp_places_admit(&service->places, path));
    RP_TRY(rp_path_is_project(path, &is_project));
    RP_TRY(is_project ? rp_restore_project(service, path, false, &volume)
                      : rp_shelf_open(&service->shelf, path, choices,
                                      rp_service_was_given(service, path), &volume));
    put_volume(&(rp_json_writer){.out = &call->response->body}, volume);
    return NULL;
}

rp_error *rp_route_close(const rp_call *call)
{
    RP_AUTO(rp_volume_release) rp_volume *volume = NULL;
    int64_t id = 0;
    RP_TRY(rp_parameter_whole(call, "id", UINT32_MAX, &id));
    RP_TRY(rp_shelf_take(&call->service->shelf, id, &volume));
    rp_volume_close(volume);
    rp_buf_put(&call->response->body, "{}\n");
    return NULL;
}

rp_error *rp_route_browse(const rp_call *call)
{
    return rp_places_browse(&call->service->places, rp_parameter(call, "path"),
                            &call->response->body);
}
