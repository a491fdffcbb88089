/* What a browser and an agent send. Nothing goes through a socket. */
#include "fuzz.h"

#include "io/bytes.h"
#include "mcp/mcp.h"
#include "serve/serve.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *captures(void)
{
    const char *folder = getenv("RP_FUZZ_CAPTURES");
    CHECK(folder);
    return folder;
}

/* "@" stands for the folder of captures. */
static void expand(rp_str text, rp_buf *out)
{
    RP_AUTO(rp_free_at) char *copy = strndup(text.at, text.size);
    rp_buf_replace(out, copy, "@", captures());
    rp_buf_text(out);
}

static void wait_for_captures(rp_service *service)
{
    rp_cache_entry *entries[RP_MOST_OPEN];
    for (size_t i = rp_capture_cache_take_all(&service->cache, entries); i--;) {
        rp_cache_entry_wait(entries[i]);
        rp_cache_entry_release(&entries[i]);
    }
}

static void start(rp_service *service)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    RP_AUTO(rp_vec_deinit) rp_strings paths = {0};
    *service = (rp_service){.inquiry.options.threads = 1, .inquiry.query_seconds = 0.2};
    CHECK(!rp_folder_list(captures(), &arena, &entries));
    RP_EACH (entry, &entries) /* Without what requests have saved there. */
        CHECK(strstr(entry->name, ".rocprof-") || rp_vec_push(&paths, entry->path));
    CHECK(rp_vec_push(&paths, captures()) && !rp_service_open(service, &paths));
    wait_for_captures(service);
}

static bool is_json(const rp_http_response *response)
{
    return response->status != 308 && !response->file &&
           rp_equal(response->type, "application/json");
}

/* A line with the method, the path, the host and the parameters; "!" is the token. Then the body.
 */
static void ask(rp_service *service, char *text)
{
    RP_AUTO(rp_buf_deinit) rp_buf path = {0};
    rp_http_request request = {.socket = -1};
    rp_http_response response;
    char *line = strsep(&text, "\n");
    request.method = strsep(&line, " ");
    rp_buf_replace(&path, line ? strsep(&line, " ") : "", "!", service->token);
    request.path = rp_buf_text(&path);
    request.host = strsep(&line, " ");
    for (char *value; (value = strsep(&line, " "));) {
        const char *name = strsep(&value, "=");
        CHECK(rp_vec_push(&request.parameters, (rp_fact){name, value ? value : ""}));
        request.origin = rp_equal(name, "Origin") ? value : request.origin;
        request.fetch_site = rp_equal(name, "Site") ? value : request.fetch_site;
    }
    rp_buf_put(&request.body, text ? text : "");
    rp_buf_text(&request.body);
    rp_service_answer(service, &request, &response);
    CHECK(response.status < 500);
    CHECK(!is_json(&response) || fuzz_is_json((rp_str){response.body.at, response.body.size}));
    if (getenv("RP_FUZZ_SHOW"))
        printf("%u %s\n", response.status, request.path);
    rp_folder_discard(response.file ? rp_path_parent(&response.arena, response.file) : NULL);
    rp_buf_deinit(&response.body);
    rp_arena_deinit(&response.arena);
    rp_buf_deinit(&request.body);
    free(request.parameters.at);
}

/* The captures stay open between inputs, until one changes which are. */
void fuzz_serve(rp_str requests)
{
    static rp_service service;
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    if (!service.cache.roots)
        start(&service);
    size_t count = service.cache.count, last_id = service.cache.last_id;
    expand(requests, &text);
    ask(&service, text.at);
    wait_for_captures(&service);
    if (service.cache.count != count || service.cache.last_id != last_id) {
        rp_service_stop(&service);
        service = (rp_service){0};
    }
}

void fuzz_mcp(rp_str messages)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    const char *root = captures();
    rp_mcp_setting setting = {
        memfd_create("in", 0), memfd_create("out", 0),       -1,
        {&root, 1, 1},         .inquiry.options.threads = 1, .inquiry.query_seconds = 0.2};
    expand(messages, &text);
    CHECK(pwrite(setting.input, text.at, text.size, 0) == (ssize_t)text.size);
    CHECK(!rp_mcp_serve(&setting));
    size_t size = (size_t)lseek(setting.output, 0, SEEK_CUR);
    RP_AUTO(rp_free_at) char *said = malloc(size + 1);
    CHECK(said && pread(setting.output, said, size, 0) == (ssize_t)size);
    for (rp_str replies = {said, size}; replies.size;)
        CHECK(fuzz_is_json(fuzz_cut(&replies, "\n")));
    close(setting.input);
    close(setting.output);
}
