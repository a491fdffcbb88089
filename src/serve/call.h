/* The routes of the web server, and the helpers that they share. docs/serve.md describes each. */
#ifndef RP_CALL_H
#define RP_CALL_H

#include "io/http.h"
#include "io/json_document.h"
#include "serve/serve.h"
#include "workspace/request.h"

typedef struct {
    rp_service *service;
    rp_http_request *request;
    rp_http_response *response;
} rp_call;

/* parameters.c: returns the parameter's last value that is not empty, or NULL. */
const char *rp_parameter(const rp_call *call, const char *name);

/*
 * parameters.c: adds the parameters that are `lead` and an option's name to `arguments`, and
 * applies them to `inquiry`. Any other is left to the route.
 */
rp_error *rp_call_read(const rp_call *call, const char *lead, rp_arguments *arguments,
                       rp_inquiry *inquiry);

/*
 * parameters.c: both take the capture with this id. The second takes it only if it is ready, and
 * first has it read again if its files have changed. Release `*entry`.
 */
rp_error *rp_take_entry(rp_service *service, const char *id, rp_cache_entry **entry);
rp_error *rp_take_ready(rp_service *service, const char *id, rp_cache_entry **entry);

/* parameters.c: gives the parameter `path`, if a file with that ending may be written there. */
rp_error *rp_call_output(const rp_call *call, const char *ending, const char **path);

/* parameters.c: whether `if_new` forbids writing to `path`. If so, it has answered the call. */
bool rp_call_keeps_file(const rp_call *call, const char *path);

/* parameters.c: returns a progress that cancels the work once the client has left. */
rp_progress rp_while_client_waits(const rp_call *call);

/* A call that asks the capture `id` something, and is answered with a report. */
typedef struct {
    const rp_call *call;
    rp_cache_entry *entry;
    rp_arguments arguments;
    rp_inquiry inquiry; /* The capture's, with the arguments applied. */
    rp_report report;
    const rp_report *answer; /* `report`, unless the route has one at hand. */
} rp_question_call;

typedef rp_error *rp_question_route(rp_question_call *question);

/* questions.c. With `lists`, the parameters search, order, offset and limit choose the rows. */
rp_error *rp_call_ask(const rp_call *call, rp_question_route *route, bool lists);
rp_question_route rp_route_report, rp_route_blocks, rp_route_info, rp_route_explain,
    rp_route_selection, rp_route_ranking, rp_route_waves, rp_route_query, rp_route_compare,
    rp_route_counterpart, rp_route_verdict;

/* timeline.c */
rp_question_route rp_route_timeline, rp_route_find, rp_route_slice, rp_route_flame;

/* stretch.c, measures.c */
rp_question_route rp_route_stretch, rp_route_measure;

/* replays.c */
rp_question_route rp_route_path, rp_route_whatif, rp_route_prediction, rp_route_remedies;

/* captures.c */
rp_error *rp_route_captures(const rp_call *call);
rp_error *rp_route_open(const rp_call *call);
rp_error *rp_route_close(const rp_call *call);
rp_error *rp_route_browse(const rp_call *call);

/* files.c */
rp_error *rp_route_export(const rp_call *call);
rp_error *rp_route_att_setup(const rp_call *call);

/* projects.c */
rp_error *rp_route_project(const rp_call *call);
json_t *rp_new_last_project(rp_service *service);

/* projects.c: opens its captures. `is_given` if the command line named it. Release `*active`. */
rp_error *rp_restore_project(rp_service *service, const char *path, bool is_given,
                             rp_cache_entry **active);

#endif
