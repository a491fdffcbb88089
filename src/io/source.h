/* Streams of bytes to read: from a file or memory, through any decoder. */
#ifndef RP_SOURCE_H
#define RP_SOURCE_H

#include "base/threads.h"

typedef struct rp_source rp_source;

struct rp_source {
    /* Gives up to `size` bytes; 0 means the end. Bytes given along with an error are sound. */
    rp_error *(*read)(rp_source *source, void *into, size_t size, size_t *got);
    void (*release)(rp_source *source);
    rp_source *inner; /* What a decoder reads from, and owns. NULL for stored bytes. */
    uint64_t offset;  /* For stored bytes: where the next read starts. */
    rp_watch *watch;  /* For stored bytes: who hears of each read, or NULL. */
};

/* Opens a regular file read-only, at `offset`. Errors of later reads do not name the path. */
rp_error *rp_source_open_file(const char *path, uint64_t offset, rp_source **source);

/* The bytes must outlive the source. */
rp_error *rp_source_open_memory(const void *bytes, size_t size, rp_source **source);

/*
 * Replaces a source of stored bytes by their content as UTF-8, whatever the file is called: its
 * first bytes tell gzip (any number of members), zstd and UTF-16 from plain. A stream that ends
 * early gives RP_ERROR_CUT_OFF. The caller owns `*source` after a failure too.
 */
rp_error *rp_source_decode(rp_source **source);

/* gzip cannot pass this ratio, but zstd and archives can. */
enum { RP_MOST_INFLATION = 5000, RP_LEAST_ROOM_MIB = 256 };

/* The most bytes that so many stored ones may stand for; and the error for more than that. */
uint64_t rp_inflation_limit(uint64_t stored_bytes);
rp_error *rp_error_inflated(uint64_t limit) __attribute__((returns_nonnull));

/* Counts the stored bytes that are read from now on in `watch`, which must outlive the source. */
void rp_source_watch(rp_source *source, rp_watch *watch);

/* Reads until `size` bytes or the end. */
rp_error *rp_source_fill(rp_source *source, void *into, size_t size, size_t *got);

/* How far the stored bytes under any decoders have been read. */
uint64_t rp_source_stored_offset(const rp_source *source);

/* Frees `*source`, which may be NULL, and clears it. */
void rp_source_close(rp_source **source);

#endif
