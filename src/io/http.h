/* An HTTP server on the loopback address. libmicrohttpd is loaded when one starts. */
#ifndef RP_HTTP_H
#define RP_HTTP_H

#include "base/facts.h"

enum { RP_LARGEST_BODY = 1 << 20 };

/* All of it lasts until the handler returns. A header that is absent is NULL. */
typedef struct {
    const char *method, *path;
    const char *host, *origin, *fetch_site;
    RP_VEC(rp_fact) parameters; /* Of the query string, decoded, in order. */
    rp_buf body;
    bool is_malformed; /* A parameter has a NUL in it. */
    int socket;
} rp_http_request;

/* `headers` and `type` are not copied until the handler returns. */
typedef struct {
    unsigned status;
    const char *type;
    const rp_fact *headers;  /* The last has no name. */
    const char *download_as; /* A safe file name, or NULL. */
    rp_buf body;
    const char *file; /* If set, the body. It is removed, with its folder, once it is open. */
    rp_arena arena;   /* For the handler's use. */
} rp_http_response;

/* It is called on many threads at once. */
typedef void rp_http_handler(void *context, rp_http_request *request, rp_http_response *response);

typedef struct rp_http_server rp_http_server;

/* `*port` may be 0 for any that is free, and becomes the one in use. */
rp_error *rp_http_start(uint16_t *port, rp_http_handler *handler, void *context,
                        rp_http_server **server);

/* RP_AUTO's function for a server. It waits for the requests in progress. */
void rp_http_stop(rp_http_server **server);

bool rp_http_client_is_gone(const rp_http_request *request);

#endif
