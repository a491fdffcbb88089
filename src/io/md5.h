/* The MD5 that rocprof-compute's hash file uses. It tells change, and guards against no forgery. */
#ifndef RP_MD5_H
#define RP_MD5_H

#include "base/text.h"

typedef struct {
    char hex[33];
} rp_md5;

rp_error *rp_md5_of(rp_str bytes, rp_md5 *digest);

#endif
