/* Streams of bytes to write. A file appears whole, on commit, or not at all. */
#ifndef RP_SINK_H
#define RP_SINK_H

#include "base/text.h"

typedef struct rp_sink rp_sink;

struct rp_sink {
    rp_error *(*write)(rp_sink *sink, const void *bytes, size_t size);
    rp_error *(*finish)(rp_sink *sink);
    void (*release)(rp_sink *sink);
    rp_sink *inner; /* The sink that a compressor writes to, and owns. */
};

/* Opens a file by the rules of io/replace.h. A device or a pipe is written directly. */
rp_error *rp_sink_open_file(const char *path, rp_sink **sink);

/* Opens a file that will later replace `model`. It gets that mode, and no link is followed. */
rp_error *rp_sink_open_like(const char *path, const char *model, rp_sink **sink);

/* Creates a new file in a temporary folder. It is written directly, and needs no commit. */
rp_error *rp_sink_open_scratch(const char *path, rp_sink **sink);

/* Puts gzip compression on top of `*sink`. */
rp_error *rp_sink_compress(rp_sink **sink);

/* Opens a file as rp_sink_open_file does, and compresses it if its name ends in ".gz". */
rp_error *rp_sink_open_by_ending(const char *path, rp_sink **sink);

rp_error *rp_sink_write(rp_sink *sink, const void *bytes, size_t size);

/* Writes `buf` out and empties it, if it holds at least `threshold` bytes. */
rp_error *rp_sink_drain(rp_sink *sink, rp_buf *buf, size_t threshold);

rp_error *rp_sink_commit(rp_sink *sink);

/* Frees `*sink`, which may be NULL, and discards what was not committed. */
void rp_sink_close(rp_sink **sink);

/* Opens, writes and commits in one step. */
rp_error *rp_write_file(const char *path, rp_buf *content);

/* Writes a string in the same way. A NULL `text` stands for a failed allocation. */
rp_error *rp_write_text(const char *path, const char *text);

#endif
