/* The routes that find, open and close captures. */
#include "serve/call.h"

#include "io/json_writer.h"

static bool has_metrics(const rp_report *overview)
{
    RP_EACH (section, &overview->sections)
        if (rp_equal(section->id, "0"))
            return true;
    return false;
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
    rp_json_write_flag(json, "panels", held && has_metrics(&held->overview));
    rp_json_write_flag(json, "timeline", held && held->lanes.list.count);
    rp_json_write_flag(json, "code", false);
    rp_json_write_flag(json, "series", held && held->timeline.series.count);
    rp_json_finish(json, '}');
    rp_json_begin(json, "choices", '{');
    rp_json_write_texts(json, "runs", &(rp_strings){0});
    rp_json_write_texts(json, "methods", &(rp_strings){0});
    rp_json_finish(json, '}');
    rp_json_finish(json, '}');
}

rp_error *rp_route_captures(const rp_call *call)
{
    rp_volume *volumes[RP_MOST_OPEN];
    size_t count = rp_shelf_take_all(&call->service->shelf, volumes);
    rp_json_writer json = {.out = &call->response->body};
    rp_json_begin(&json, NULL, '{');
    rp_json_write_text(&json, "version", rp_version());
    rp_json_write_text(&json, "project", NULL);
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
    if (!path)
        return rp_bad_usage("name the capture, as in path=/runs/first");
    choices.run = rp_parameter(call, "run");
    choices.sampling_method = rp_parameter(call, "method");
    RP_TRY(rp_places_admit(&service->places, path));
    RP_TRY(rp_shelf_open(&service->shelf, path, choices, rp_service_was_given(service, path),
                         &volume));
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
