/* Turns UTF-16, which spreadsheets and PowerShell write, into UTF-8. */
#include "io/decoders.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

typedef struct {
    rp_source base;
    bool big_endian;
    int32_t high_surrogate;
    size_t given, made;
    uint8_t input[RP_DECODER_INPUT];
    uint8_t output[RP_DECODER_INPUT * 2];
} decoder;

static void convert(decoder *d, size_t size)
{
    d->given = d->made = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        int32_t point = d->input[i + d->big_endian] | d->input[i + !d->big_endian] << 8;
        int32_t high = d->high_surrogate;
        d->high_surrogate = point >= 0xd800 && point < 0xdc00 ? point : 0;
        if (d->high_surrogate)
            continue;
        if (point >= 0xdc00 && point < 0xe000)
            point = high ? 0x10000 + ((high - 0xd800) << 10) + (point - 0xdc00) : 0xfffd;
        d->made += (size_t)utf8proc_encode_char(point, d->output + d->made);
    }
}

static rp_error *read_utf16(rp_source *source, void *into, size_t size, size_t *got)
{
    decoder *d = (decoder *)source;
    *got = 0;
    while (d->given == d->made) {
        size_t stored;
        RP_TRY(rp_source_fill(source->inner, d->input, sizeof d->input, &stored));
        if (!stored)
            return NULL;
        convert(d, stored);
    }
    *got = rp_min(size, d->made - d->given);
    memcpy(into, d->output + d->given, *got);
    d->given += *got;
    return NULL;
}

rp_error *rp_decode_utf16(rp_source **source, bool big_endian)
{
    decoder *d = calloc(1, sizeof *d);
    RP_NEED(d);
    d->base = (rp_source){.read = read_utf16, .inner = *source};
    d->big_endian = big_endian;
    *source = &d->base;
    return NULL;
}
