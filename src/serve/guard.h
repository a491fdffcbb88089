/* Who may ask. It is pure, so that every case can be tested. */
#ifndef RP_GUARD_H
#define RP_GUARD_H

#include "io/http.h"

/*
 * NULL if the request may pass, and then `*route` is its path after "/TOKEN/"; else why not.
 *
 * The token keeps out the machine's other users. The host's name keeps out a site whose own name
 * has been pointed at this address, and the origin any other site or port. The port itself is free,
 * since a tunnel may change it.
 */
const char *rp_refuse_request(const rp_http_request *request, const char *token,
                              const char **route);

/* Whether any part of a path is "..". */
bool rp_path_climbs(const char *path);

#endif
