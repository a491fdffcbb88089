/* SHA-256, which ROCprofGUI's archives and projects hold. */
#ifndef RP_SHA256_H
#define RP_SHA256_H

#include "io/sink.h"
#include "io/source.h"

typedef struct {
    uint8_t bytes[32];
    char hex[65];
    uint64_t size; /* Of what was hashed. */
} rp_sha256;

/* Reads `most` bytes, or fewer at the source's end. They also go to `copy`, unless that is NULL. */
rp_error *rp_sha256_of_source(rp_source *source, uint64_t most, rp_sink *copy, rp_sha256 *digest);

/* The same for all of a file's stored bytes. */
rp_error *rp_sha256_of_file(const char *path, rp_sink *copy, rp_sha256 *digest);

#endif
