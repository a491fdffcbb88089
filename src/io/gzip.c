/* gzip, in and out, through ISA-L. */
#include "io/decoders.h"
#include "io/sink.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    rp_source base;
    struct inflate_state state;
    bool in_member;
    uint8_t input[RP_DECODER_INPUT];
} inflater;

static rp_error *cut_off(void)
{
    return rp_error_new(RP_ERROR_CUT_OFF, "the gzip stream is cut off");
}

static rp_error *refill(inflater *z)
{
    size_t got;
    rp_error *error = rp_source_fill(z->base.inner, z->input, sizeof z->input, &got);
    z->state.next_in = z->input;
    z->state.avail_in = (uint32_t)got;
    return error;
}

static rp_error *next_byte(inflater *z, uint8_t *byte)
{
    if (!z->state.avail_in)
        RP_TRY(refill(z));
    if (!z->state.avail_in)
        return cut_off();
    z->state.avail_in--;
    *byte = *z->state.next_in++;
    return NULL;
}

static rp_error *next_bytes(inflater *z, uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        RP_TRY(next_byte(z, &bytes[i]));
    return NULL;
}

/* RFC 1952. ISA-L 2.30 loses its place when a header's name spans two input blocks. */
static rp_error *skip_header(inflater *z)
{
    enum { HEADER_CRC = 2, EXTRA = 4, NAME = 8, COMMENT = 16 };
    uint8_t head[10] = {0}, size[2] = {0}, byte = 0;
    RP_TRY(next_bytes(z, head, sizeof head));
    if (memcmp(head, "\x1f\x8b\x08", 3) != 0)
        return rp_bad_input("the gzip stream is corrupt: it holds bytes of no gzip member");
    if (head[3] & EXTRA)
        RP_TRY(next_bytes(z, size, sizeof size));
    for (int left = size[0] | size[1] << 8; left; left--)
        RP_TRY(next_byte(z, &byte));
    for (int field = NAME; field <= COMMENT; field *= 2)
        for (byte = (uint8_t)(head[3] & field); byte;)
            RP_TRY(next_byte(z, &byte));
    return head[3] & HEADER_CRC ? next_bytes(z, size, sizeof size) : NULL;
}

/* Starts the next member, if there is one. Zero padding between members is allowed. */
static rp_error *start_member(inflater *z)
{
    for (;; z->state.next_in++, z->state.avail_in--) {
        if (!z->state.avail_in)
            RP_TRY(refill(z));
        if (!z->state.avail_in)
            return NULL;
        if (*z->state.next_in)
            break;
    }
    RP_TRY(skip_header(z));
    isal_inflate_reset(&z->state);
    z->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    z->in_member = true;
    return NULL;
}

static rp_error *read_gzip(rp_source *source, void *into, size_t size, size_t *got)
{
    inflater *z = (inflater *)source;
    uint32_t room = (uint32_t)rp_min(size, UINT32_MAX);
    for (*got = 0; !*got;) {
        if (!z->in_member)
            RP_TRY(start_member(z));
        if (!z->in_member)
            return NULL;
        if (!z->state.avail_in)
            RP_TRY(refill(z));
        bool starved = !z->state.avail_in;
        z->state.next_out = into;
        z->state.avail_out = room;
        int status = isal_inflate(&z->state);
        if (status < 0)
            return rp_bad_input("the gzip stream is corrupt (%s)",
                                status == ISAL_INCORRECT_CHECKSUM ? "wrong checksum" : "bad data");
        *got = room - z->state.avail_out;
        z->in_member = z->state.block_state != ISAL_BLOCK_FINISH;
        if (starved && z->in_member && !*got)
            return cut_off();
    }
    return NULL;
}

rp_error *rp_decode_gzip(rp_source **source)
{
    inflater *z = malloc(sizeof *z);
    RP_NEED(z);
    z->base = (rp_source){.read = read_gzip, .inner = *source};
    z->in_member = false;
    isal_inflate_init(&z->state);
    *source = &z->base;
    return NULL;
}

typedef struct {
    rp_sink base;
    struct isal_zstream state;
    uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
    uint8_t output[64 << 10];
} deflater;

static rp_error *pump(deflater *z)
{
    do {
        z->state.next_out = z->output;
        z->state.avail_out = sizeof z->output;
        if (isal_deflate(&z->state) != COMP_OK)
            return rp_bad_input("gzip compression failed");
        RP_TRY(rp_sink_write(z->base.inner, z->output, sizeof z->output - z->state.avail_out));
    } while (z->state.end_of_stream ? z->state.internal_state.state != ZSTATE_END
                                    : z->state.avail_in > 0);
    return NULL;
}

static rp_error *write_gzip(rp_sink *sink, const void *bytes, size_t size)
{
    deflater *z = (deflater *)sink;
    z->state.next_in = (uint8_t *)bytes;
    while (size) {
        z->state.avail_in = (uint32_t)rp_min(size, 1U << 30);
        size -= z->state.avail_in;
        RP_TRY(pump(z));
    }
    return NULL;
}

static rp_error *finish_gzip(rp_sink *sink)
{
    deflater *z = (deflater *)sink;
    z->state.end_of_stream = 1;
    return pump(z);
}

rp_error *rp_sink_compress(rp_sink **sink)
{
    deflater *z = calloc(1, sizeof *z);
    RP_NEED(z);
    z->base = (rp_sink){.write = write_gzip, .finish = finish_gzip, .inner = *sink};
    isal_deflate_init(&z->state);
    z->state.gzip_flag = IGZIP_GZIP;
    z->state.level = 2;
    z->state.level_buf = z->tables;
    z->state.level_buf_size = sizeof z->tables;
    *sink = &z->base;
    return NULL;
}

rp_error *rp_sink_open_by_ending(const char *path, rp_sink **sink)
{
    RP_TRY(rp_sink_open_file(path, sink));
    return rp_ends_with(path, ".gz") ? rp_sink_compress(sink) : NULL;
}
