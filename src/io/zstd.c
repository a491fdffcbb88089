/* Reads zstd streams of any number of frames. */
#include "io/decoders.h"

#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

typedef struct {
    rp_source base;
    ZSTD_DStream *stream;
    ZSTD_inBuffer pending;
    bool in_frame;
    uint64_t given;
    uint8_t input[RP_DECODER_INPUT];
} decoder;

static rp_error *failure(size_t status)
{
    RP_NEED(ZSTD_getErrorCode(status) != ZSTD_error_memory_allocation);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        return rp_bad_input(
            "its zstd window is over the library's limit of 128 MiB; unpack it with "
            "`zstd -d --long=31`");
    return rp_bad_input("the zstd stream is corrupt (%s)", ZSTD_getErrorName(status));
}

static rp_error *read_zstd(rp_source *source, void *into, size_t size, size_t *got)
{
    decoder *z = (decoder *)source;
    for (*got = 0; !*got;) {
        if (z->pending.pos == z->pending.size) {
            z->pending = (ZSTD_inBuffer){z->input, 0, 0};
            RP_TRY(rp_source_fill(source->inner, z->input, sizeof z->input, &z->pending.size));
        }
        bool starved = !z->pending.size;
        if (starved && !z->in_frame)
            return NULL;
        ZSTD_outBuffer output = {into, size, 0};
        size_t status = ZSTD_decompressStream(z->stream, &output, &z->pending);
        if (ZSTD_isError(status))
            return failure(status);
        uint64_t taken = source->inner->offset - (z->pending.size - z->pending.pos);
        if ((z->given += output.pos) > rp_inflation_limit(taken))
            return rp_error_wrap(rp_error_inflated(rp_inflation_limit(taken)), "byte %llu",
                                 (unsigned long long)taken);
        *got = output.pos;
        z->in_frame = status != 0;
        if (starved && z->in_frame && !*got)
            return rp_error_new(RP_ERROR_CUT_OFF, "the zstd stream is cut off");
    }
    return NULL;
}

static void release_zstd(rp_source *source)
{
    ZSTD_freeDStream(((decoder *)source)->stream);
}

rp_error *rp_decode_zstd(rp_source **source)
{
    decoder *z = calloc(1, sizeof *z);
    if (!z || !(z->stream = ZSTD_createDStream())) {
        free(z);
        return rp_error_memory();
    }
    z->base = (rp_source){.read = read_zstd, .release = release_zstd, .inner = *source};
    *source = &z->base;
    return NULL;
}
