/*
 * Thread traces as the hardware wrote them, whichever file holds them. Opening a capture decodes
 * them into a private folder, and reading takes them from there. An exported capture carries that
 * folder, so its files are a stored format:
 *
 *   engine_N.records  frames of a u64 type, a u64 size and the decoder's records, in its layout;
 *                     a frame has one wave, followed by its states and its steps
 *   engine_N.error    why that engine's trace is not whole
 *   engine_N.mended   there if the trace was decoded only after `mend`
 *   object_N.s        the disassembly of the run's Nth code object, if a wave ran in it
 *   object_N.error    why there is none
 */
#ifndef RP_RAW_H
#define RP_RAW_H

#include "import/import.h"
#include "import/raw/abi.h"

/* A trace, like a code object, is a file at `path` or else `bytes`. `name` is for messages. */
typedef struct {
    int64_t engine;
    const char *name, *path;
    rp_str bytes;
} rp_raw_trace;

typedef struct {
    uint64_t id;
    const char *name, *path;
    rp_str bytes;
    uint64_t base, size; /* Where it was loaded. The size is 0 if that is not known. */
    const char *kernel;  /* What to call its kernels, in place of their symbols; or NULL. */
} rp_raw_object;

/* The traces of one run, at most one for each engine, and its code. A zeroed struct is empty. */
typedef struct {
    RP_VEC(rp_raw_trace) traces;
    RP_VEC(rp_raw_object) objects;
    const char *manifest;  /* The manifest that named the files, or NULL. */
    const char *code_json; /* A code.json that replaces the objects, or NULL. */

    /* Repairs a trace that the decoder misread, for a second try. False if it changed nothing. */
    bool (*mend)(char *bytes, size_t size);

    const char *folder;   /* The private folder, once the run is decoded. */
    const char *obstacle; /* Why nothing could be decoded. */
} rp_raw_run;

void rp_raw_run_deinit(rp_raw_run *run);

/*
 * decode.c: decodes each trace in a process of its own, so that a crash or a hang of the decoder
 * costs only that trace. A missing decoder sets `run->obstacle`, and is not an error.
 */
rp_error *rp_raw_decode(rp_input *input, rp_raw_run *run);

/* records.c: adds the run to the timeline's code, or warns of its obstacle. */
rp_error *rp_raw_read(rp_read_job *job, const rp_raw_run *run);

/* records.c: whether an engine's records show lost data, or a clock that jumps. */
bool rp_raw_was_misread(rp_str records);

/* Returns the path of one of the files above, such as ("engine", 2, "error"). */
const char *rp_raw_path(rp_arena *arena, const rp_raw_run *run, const char *kind, int64_t number,
                        const char *ending);

/* tools.c: loads the decoder that RP_TRACE_DECODER names, or else ROCm's. */
rp_error *rp_decoder_find(rp_arena *arena, const char **path, rp_raw_parse **parse);

/* tools.c: lists every llvm-objdump, the newest first. Finding none is an error. */
rp_error *rp_disassemblers_find(rp_arena *arena, rp_strings *programs);

#endif
