/* The server behind the page. It holds captures, and passes questions on to them. */
#ifndef RP_SERVE_H
#define RP_SERVE_H

#include "io/http.h"
#include "io/json_document.h"
#include "serve/places.h"
#include "workspace/capture_cache.h"

/* The project that was last opened or saved. With no path there is none. */
typedef struct {
    char *path, *view;
    json_t *flags; /* The view that the command line saved: lists of a flag's name and values. */
    uint32_t ids[RP_MOST_OPEN]; /* The ids of its captures, in its order. */
    size_t count;
} rp_last_project;

/* The caller sets the first four members and zeroes the rest. */
typedef struct {
    rp_inquiry inquiry; /* What every question starts from. It has no filter and no blocks. */
    uint16_t port;      /* 0 for any; once started, the one in use. */
    bool takes_other_port;
    const rp_arguments *given; /* The command line, which outranks a project's view; or NULL. */

    char token[33];
    rp_places places;
    rp_capture_cache cache;
    rp_last_project project;    /* Under the cache's lock. */
    const char *project_folder; /* Where projects may be saved besides `places`, or NULL. */
    rp_http_server *http;
} rp_service;

/* Starts to open those of `paths` that are captures. Stop the service after a failure too. */
rp_error *rp_service_start(rp_service *service, const rp_strings *paths);
void rp_service_stop(rp_service *service);

/* The first starts without listening. The second answers a request; its context is the service. */
rp_error *rp_service_open(rp_service *service, const rp_strings *paths);
rp_http_handler rp_service_answer;

/* Returns whether the server was started with `path`. */
bool rp_service_was_given(const rp_service *service, const char *path);

/* Returns false in a build without Node.js, which serves the plain HTML report instead. */
bool rp_service_has_page(void);

#endif
