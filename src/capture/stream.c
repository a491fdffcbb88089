/*
 * A step is a byte with its category and four flags, then a number for each flag that is set. With
 * none set it is the next instruction, starts as the last one ends, does not stall, and issues for
 * as long as the last one did. Numbers take seven bits a byte.
 */
#include "capture/stream.h"

#include <stdlib.h>

enum { LONGEST_STEP = 48, STATE_BITS = 3 };

void rp_stream_deinit(rp_stream *stream)
{
    rp_buf_deinit(&stream->steps);
    rp_buf_deinit(&stream->states);
    *stream = (rp_stream){0};
}

/* Which numbers a step has is hard to predict, so neither writing nor reading branches on that. */
static inline uint8_t *put(uint8_t *at, int64_t value, bool is_there)
{
    uint64_t bits = ((uint64_t)value << 1 ^ (uint64_t)(value >> 63)) & -(uint64_t)is_there;
    for (; bits > 127; bits >>= 7)
        *at++ = (uint8_t)(bits | 128);
    *at = (uint8_t)bits;
    return at + is_there;
}

static inline uint8_t *room_in(rp_buf *buf)
{
    static const char spare[LONGEST_STEP];
    if (buf->capacity - buf->size <= sizeof spare) {
        rp_buf_add(buf, spare, sizeof spare);
        if (buf->failed)
            return NULL;
        buf->size -= sizeof spare;
    }
    return (uint8_t *)buf->at + buf->size;
}

void rp_stream_add(rp_stream *stream, const rp_wave_step *step)
{
    const rp_wave_step *last = &stream->last;
    if ((uint64_t)step->time > RP_LATEST_CYCLE ||
        ((uint64_t)step->stall | (uint64_t)step->duration) > INT32_MAX) {
        stream->refused++;
        return;
    }
    uint8_t *start = room_in(&stream->steps);
    if (!start)
        return;
    int64_t gap = step->time - last->time - last->duration, stall = step->stall;
    int64_t issue = step->duration - stall - (last->duration - last->stall);
    int32_t jump = (int32_t)(step->instruction - last->instruction - 1);
    *start = (uint8_t)((step->category < RP_STEP_CATEGORIES ? (int)step->category : RP_STEP_OTHER) |
                       (gap != 0) * RP_HAS_GAP | (stall != 0) * RP_HAS_STALL |
                       (issue != 0) * RP_HAS_ISSUE | (jump != 0) * RP_HAS_JUMP);
    uint8_t *at = put(start + 1, gap, gap);
    at = put(at, stall, stall);
    at = put(at, issue, issue);
    at = put(at, jump, jump);
    stream->steps.size += (size_t)(at - start);
    stream->last.time = step->time; /* A wider copy would wait for the caller's stores. */
    stream->last.stall = stall;
    stream->last.duration = step->duration;
    stream->last.instruction = step->instruction;
    stream->count++;
}

void rp_stream_add_state(rp_stream *stream, int64_t state, int64_t cycles)
{
    if ((uint64_t)state >= RP_WAVE_STATES || (uint64_t)cycles > INT32_MAX) {
        stream->refused++;
        return;
    }
    uint8_t *start = room_in(&stream->states);
    if (start)
        stream->states.size += (size_t)(put(start, cycles << STATE_BITS | state, true) - start);
    stream->state_cycles[state] += cycles;
}

static void trim(rp_buf *buf)
{
    char *smaller = buf->at ? realloc(buf->at, buf->size + 1) : NULL;
    if (smaller) {
        buf->at = smaller;
        buf->capacity = buf->size + 1;
    }
}

void rp_stream_trim(rp_stream *stream)
{
    trim(&stream->steps);
    trim(&stream->states);
}

bool rp_stream_next_state(const rp_stream *stream, rp_stream_cursor *cursor, rp_wave_state *state,
                          int64_t *cycles)
{
    if (cursor->at == stream->states.size)
        return false;
    const uint8_t *start = (const uint8_t *)stream->states.at + cursor->at, *at = start;
    int64_t both = rp_stream_number(&at, true);
    *state = (rp_wave_state)(both & ((1 << STATE_BITS) - 1));
    *cycles = both >> STATE_BITS;
    cursor->at += (size_t)(at - start);
    return true;
}
