/*
 * A synthetic librocprof-trace-decoder.so. Its "trace" is a script that follows "SYNTHETIC\n":
 *
 *   wave SLOT START OBJECT ADDRESS   runs from there to s_endpgm: 4 cycles an instruction, and 100
 *                                    more at an s_waitcnt; or 3 unknown ones, if the code is
 * unknown counters, lost, crash, hang, flood
 *
 * A trace that starts with an execution token derails it.
 */
#include "import/raw/abi.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_STEPS = 64, VALU = 6, IMMEDIATE = 9, EXECUTING = 2 };

typedef struct {
    rp_raw_take *take;
    rp_raw_ask *ask;
    void *context;
} caller;

/* As the real one may, it first offers too little room. */
static bool look_up(const caller *c, rp_raw_pc pc, char *text, uint64_t *size)
{
    uint64_t length = 2;
    if (c->ask(text, size, &length, pc, c->context) != RP_DECODER_NO_ROOM || length > 200 ||
        c->ask(text, size, &length, pc, c->context) != RP_DECODED)
        return false;
    text[length] = '\0';
    return true;
}

static void run_wave(const caller *c, unsigned slot, int64_t start, rp_raw_pc entry)
{
    rp_raw_step steps[MOST_STEPS];
    rp_raw_wave wave = {
        .cu = 1, .slot = (uint8_t)slot, .start = start, .end = start, .steps = steps};
    char text[256] = "";
    for (rp_raw_pc pc = entry; wave.step_count < MOST_STEPS && strcmp(text, "s_endpgm") != 0;) {
        uint64_t size = 0;
        bool is_known = look_up(c, pc, text, &size);
        uint32_t stall = is_known && !strncmp(text, "s_waitcnt", 9) ? 100 : 0;
        if (!is_known && wave.step_count >= 3)
            break;
        steps[wave.step_count++] =
            (rp_raw_step){stall << 8 | (stall ? IMMEDIATE : VALU), 4 + (int32_t)stall, wave.end,
                          is_known ? pc : (rp_raw_pc){0}};
        wave.end += 4 + stall;
        pc.address += size;
    }
    wave.states = &(rp_raw_state){EXECUTING, (int32_t)(wave.end - start)};
    wave.state_count = 1;
    rp_raw_occupancy events[] = {{entry, start, .cu = 1, .slot = wave.slot, .flags = 1},
                                 {entry, wave.end, .cu = 1, .slot = wave.slot}};
    c->take(RP_RECORD_WAVE, &wave, 1, c->context);
    c->take(RP_RECORD_OCCUPANCY, events, 2, c->context);
}

static void obey(const caller *c, const char *line)
{
    static const rp_raw_clock many[4096];
    unsigned slot;
    unsigned long start, object, address;
    if (sscanf(line, "wave %u %lu %lu %lx", &slot, &start, &object, &address) == 4)
        run_wave(c, slot, (int64_t)start, (rp_raw_pc){address, object});
    if (!strcmp(line, "counters"))
        c->take(RP_RECORD_COUNTERS, &(rp_raw_counters){50, {1, 2, 3, 4}, 1, 1}, 1, c->context);
    if (!strcmp(line, "lost"))
        c->take(RP_RECORD_NOTICE, &(int){RP_NOTICE_DATA_LOST}, 1, c->context);
    if (!strcmp(line, "crash"))
        raise(SIGABRT);
    while (!strcmp(line, "hang"))
        pause();
    if (!strcmp(line, "flood"))
        c->take(RP_RECORD_CLOCK, many, 1ULL << 40, c->context);
}

__attribute__((visibility("default"))) int rocprof_trace_decoder_parse_data(rp_raw_give *give,
                                                                            rp_raw_take *take,
                                                                            rp_raw_ask *ask,
                                                                            void *context)
{
    static const char mark[] = "SYNTHETIC\n";
    const caller c = {take, ask, context};
    const char *bytes, *again;
    uint64_t size, none;
    give(&bytes, &size, context);
    const char *start = memmem(bytes, size, mark, strlen(mark));
    if (!start || give(&again, &none, context))
        return RP_DECODER_BAD_DATA;
    puts("a decoder may print");
    fflush(stdout);
    take(RP_RECORD_GFXIP, (const void *)9, 0, context);
    take(99, bytes, 1, context);
    if (*bytes == '\x0e')
        obey(&c, "lost");
    char *script = strndup(start, size - (size_t)(start - bytes)), *rest = script;
    for (const char *line; (line = strsep(&rest, "\n"));)
        obey(&c, line);
    free(script);
    return RP_DECODED;
}
