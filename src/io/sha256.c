#include "io/sha256.h"

#include "io/library.h"

#include <stdio.h>
#include <stdlib.h>

/* Both libraries take the same arguments, and a state of under 128 bytes. */
typedef struct {
    void (*start)(void *state);
    void (*add)(void *state, const void *bytes, size_t size);
    void (*finish)(uint8_t *digest, void *state);
} hasher;

/* OpenSSL comes first because it uses the processor's instructions for this. */
static rp_error *find_hasher(hasher *h)
{
    static const char *const openssl[] = {"SHA256_Init", "SHA256_Update", "SHA256_Final"};
    static const char *const libmd[] = {"SHA256Init", "SHA256Update", "SHA256Final"};
    if (rp_library_bind("libcrypto.so.3", openssl, RP_COUNT(openssl), h) ||
        rp_library_bind("libmd.so.0", libmd, RP_COUNT(libmd), h))
        return NULL;
    return rp_bad_input("checksums need OpenSSL 3 or libmd; install libssl3, openssl or libmd");
}

rp_error *rp_sha256_of_source(rp_source *source, uint64_t most, rp_sink *copy, rp_sha256 *digest)
{
    enum { BLOCK = 128 << 10 };
    RP_AUTO(rp_free_at) char *block = malloc(BLOCK);
    uint64_t state[32];
    hasher h;
    RP_NEED(block);
    RP_TRY(find_hasher(&h));
    h.start(state);
    digest->size = 0;
    for (size_t got = 1; got && digest->size < most; digest->size += got) {
        RP_TRY(rp_source_fill(source, block, rp_min(BLOCK, most - digest->size), &got));
        RP_TRY(copy ? rp_sink_write(copy, block, got) : NULL);
        h.add(state, block, got);
    }
    h.finish(digest->bytes, state);
    for (size_t i = 0; i < sizeof digest->bytes; i++)
        snprintf(digest->hex + 2 * i, 3, "%02x", digest->bytes[i]);
    return NULL;
}

rp_error *rp_sha256_of_file(const char *path, rp_sink *copy, rp_sha256 *digest)
{
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    RP_TRY(rp_source_open_file(path, 0, &source));
    return rp_sha256_of_source(source, UINT64_MAX, copy, digest);
}
