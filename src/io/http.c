#include "io/http.h"

#include "io/files.h"
#include "io/library.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_CONNECTIONS = 64, IDLE_SECONDS = 60, HEADER_BYTES = 64 << 10, BACKLOG = 64 };

#define FUNCTIONS(X)                                                                               \
    X(start_daemon)                                                                                \
    X(stop_daemon)                                                                                 \
    X(lookup_connection_value)                                                                     \
    X(get_connection_values_n)                                                                     \
    X(get_connection_info)                                                                         \
    X(create_response_from_buffer)                                                                 \
    X(create_response_from_fd64)                                                                   \
    X(add_response_header)                                                                         \
    X(queue_response)                                                                              \
    X(destroy_response)

struct rp_http_server {
#define DECLARE(name) __typeof__(MHD_##name) *(name);
    FUNCTIONS(DECLARE)
    struct MHD_Daemon *daemon;
    rp_http_handler *handler;
    void *context;
};

/* The functions are the server's first members. */
static rp_error *load(rp_http_server *server)
{
#define NAME(name) "MHD_" #name,
    static const char *const names[] = {FUNCTIONS(NAME)};
    return rp_library_bind("libmicrohttpd.so.12", names, RP_COUNT(names), server)
               ? NULL
               : rp_bad_input("%s; serving needs libmicrohttpd. Without it, `analyze "
                              "--output-format html` writes a page",
                              dlerror());
}

static enum MHD_Result add_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                     size_t name_size, const char *value, size_t value_size)
{
    rp_http_request *request = context;
    (void)kind;
    request->is_malformed |= strlen(name) != name_size || (value && strlen(value) != value_size);
    request->body.failed |= !rp_vec_push(&request->parameters, (rp_fact){name, value ? value : ""});
    return MHD_YES;
}

static struct MHD_Response *make_reply(const rp_http_server *server, rp_http_response *response)
{
    struct stat status;
    if (!response->file) {
        struct MHD_Response *reply = server->create_response_from_buffer(
            response->body.size, response->body.at, MHD_RESPMEM_MUST_FREE);
        response->body = reply ? (rp_buf){0} : response->body;
        return reply;
    }
    int file = open(response->file, O_RDONLY | O_CLOEXEC);
    rp_folder_discard(rp_path_parent(&response->arena, response->file));
    struct MHD_Response *reply =
        file >= 0 && fstat(file, &status) == 0
            ? server->create_response_from_fd64((uint64_t)status.st_size, file)
            : NULL;
    if (!reply && file >= 0)
        close(file);
    return reply;
}

static enum MHD_Result send_reply(const rp_http_server *server, struct MHD_Connection *connection,
                                  rp_http_response *response)
{
    struct MHD_Response *reply = response->body.failed ? NULL : make_reply(server, response);
    const char *disposition = response->download_as
                                  ? rp_arena_printf(&response->arena, "attachment; filename=\"%s\"",
                                                    response->download_as)
                                  : NULL;
    enum MHD_Result result = reply ? MHD_YES : MHD_NO;
    if (reply && response->type)
        result &= server->add_response_header(reply, "Content-Type", response->type);
    if (reply && disposition)
        result &= server->add_response_header(reply, "Content-Disposition", disposition);
    for (const rp_fact *header = response->headers; reply && header && header->name; header++)
        result &= server->add_response_header(reply, header->name, header->value);
    result = result ? server->queue_response(connection, response->status, reply) : MHD_NO;
    if (reply)
        server->destroy_response(reply);
    rp_buf_deinit(&response->body);
    rp_arena_deinit(&response->arena);
    return result;
}

static const char *header(const rp_http_server *server, struct MHD_Connection *connection,
                          const char *name)
{
    return server->lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* It is called for the headers, then for each piece of a body, and then once more. */
static enum MHD_Result take_request(void *context, struct MHD_Connection *connection,
                                    const char *path, const char *method, const char *version,
                                    const char *piece, size_t *piece_size, void **state)
{
    const rp_http_server *server = context;
    rp_http_request *request = *state;
    rp_http_response response = {0};
    (void)version;
    if (!request) {
        const char *length = header(server, connection, "Content-Length");
        if (length && strtoull(length, NULL, 10) > RP_LARGEST_BODY)
            return send_reply(server, connection,
                              &(rp_http_response){.status = MHD_HTTP_CONTENT_TOO_LARGE});
        return (*state = calloc(1, sizeof *request)) ? MHD_YES : MHD_NO;
    }
    if (*piece_size) {
        rp_buf_add(&request->body, piece, *piece_size);
        *piece_size = 0;
        return request->body.size > RP_LARGEST_BODY ? MHD_NO : MHD_YES;
    }
    request->method = method;
    request->path = path;
    request->host = header(server, connection, "Host");
    request->origin = header(server, connection, "Origin");
    request->fetch_site = header(server, connection, "Sec-Fetch-Site");
    request->socket =
        server->get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    server->get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, add_parameter, request);
    rp_buf_text(&request->body);
    if (request->body.failed)
        return MHD_NO;
    server->handler(server->context, request, &response);
    return send_reply(server, connection, &response);
}

static void end_request(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode why)
{
    rp_http_request *request = *state;
    (void)context, (void)connection, (void)why;
    if (request) {
        free(request->parameters.at);
        rp_buf_deinit(&request->body);
    }
    free(request);
    *state = NULL;
}

static rp_error *listen_on(uint16_t *port, int *listener)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    *listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (*listener >= 0 &&
        setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(*listener, (struct sockaddr *)&address, size) == 0 &&
        listen(*listener, BACKLOG) == 0 &&
        getsockname(*listener, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return NULL;
    }
    rp_error *error = rp_error_wrap(rp_error_system("127.0.0.1", "listen"), "port %u", *port);
    if (*listener >= 0)
        close(*listener);
    return error;
}

rp_error *rp_http_start(uint16_t *port, rp_http_handler *handler, void *context,
                        rp_http_server **server)
{
    RP_AUTO(rp_free_at) rp_http_server *made = calloc(1, sizeof *made);
    int listener = -1;
    RP_NEED(made);
    RP_TRY(load(made));
    RP_TRY(listen_on(port, &listener));
    made->handler = handler;
    made->context = context;
    made->daemon = made->start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD, 0, NULL, NULL, take_request,
        made, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEADER_BYTES, MHD_OPTION_NOTIFY_COMPLETED,
        end_request, NULL, MHD_OPTION_END);
    if (!made->daemon)
        return rp_error_system("the server", "start");
    *server = made;
    made = NULL;
    return NULL;
}

void rp_http_stop(rp_http_server **server)
{
    if (*server)
        (*server)->stop_daemon((*server)->daemon);
    free(*server);
    *server = NULL;
}

bool rp_http_client_is_gone(const rp_http_request *request)
{
    struct pollfd watched = {request->socket, POLLRDHUP, 0};
    return poll(&watched, 1, 0) > 0;
}
