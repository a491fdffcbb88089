#include "serve/guard.h"

static bool is_loopback(const char *host)
{
    static const char *const names[] = {"localhost", "127.0.0.1", "[::1]"};
    for (size_t i = 0; host && i < RP_COUNT(names); i++) {
        size_t size = strlen(names[i]);
        if (strncasecmp(host, names[i], size) != 0)
            continue;
        const char *port = host + size + (host[size] == ':');
        return !host[size] || (host[size] == ':' && !port[strspn(port, "0123456789")]);
    }
    return false;
}

/* The time that it takes does not tell how much of a guess was right. */
static bool starts_with_token(const char *path, const char *token)
{
    size_t size = strlen(token);
    unsigned differences = 0;
    if (strlen(path) < size + 1 || *path != '/')
        return false;
    for (size_t i = 0; i < size; i++)
        differences |= (unsigned char)(path[1 + i] ^ token[i]);
    return !differences && (!path[size + 1] || path[size + 1] == '/');
}

bool rp_path_climbs(const char *path)
{
    for (const char *at = path; (at = strstr(at, "..")); at++)
        if ((at == path || at[-1] == '/') && (!at[2] || at[2] == '/'))
            return true;
    return false;
}

const char *rp_refuse_request(const rp_http_request *request, const char *token, const char **route)
{
    static const char scheme[] = "http://";
    const char *origin = request->origin, *site = request->fetch_site;
    if (!is_loopback(request->host))
        return "the host must be localhost; from another machine, use `ssh -L`";
    if (origin && !(rp_starts_with(origin, scheme) &&
                    rp_equal_folded(origin + strlen(scheme), request->host)))
        return "another site may not ask";
    if (!starts_with_token(request->path, token))
        return "the address lacks the token; use the one that `ridgepoint serve` printed";
    if (rp_path_climbs(request->path) || request->is_malformed)
        return "the address has .. or a NUL in it";
    *route = request->path + 1 + strlen(token);
    *route += **route == '/';
    bool is_foreign = site && !rp_equal(site, "same-origin") && !rp_equal(site, "none");
    return is_foreign && **route ? "another site may only link to the page" : NULL;
}
