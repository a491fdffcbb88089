/* Finds the two tools that raw traces need. */
#include "import/raw/raw.h"

#include "io/library.h"
#include "io/process.h"

#include <dlfcn.h>
#include <stdlib.h>

#define LIBRARY "librocprof-trace-decoder.so"

static const char *setting(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

static bool load(const char *path, rp_raw_parse **parse)
{
    return rp_library_bind(path, (const char *[]){"rocprof_trace_decoder_parse_data"}, 1, parse);
}

rp_error *rp_decoder_find(rp_arena *arena, const char **path, rp_raw_parse **parse)
{
    const char *named = setting("RP_TRACE_DECODER", NULL);
    rp_file file = {0};
    if (named) {
        RP_TRY(rp_error_forgive(rp_file_stat(named, &file)));
        RP_NEED(*path = file.is_folder                     ? rp_path_join(arena, named, LIBRARY)
                        : file.path && !strchr(named, '/') ? rp_path_join(arena, ".", named)
                                                           : named);
        return load(*path, parse)
                   ? NULL
                   : rp_bad_input("RP_TRACE_DECODER is no thread-trace decoder (%s); "
                                  "give the path of " LIBRARY,
                                  dlerror());
    }
    const char *root = setting("ROCM_PATH", "/opt/rocm");
    RP_NEED(*path = rp_path_join(arena, root, "lib/" LIBRARY));
    if (load(*path, parse) || load(*path = LIBRARY, parse))
        return NULL;
    return rp_bad_input(
        "a raw thread trace needs AMD's " LIBRARY ", which is not in %s/lib or on "
        "LD_LIBRARY_PATH. ROCm has it from 7.13 on; or take it from "
        "github.com/ROCm/rocprof-trace-decoder, and set RP_TRACE_DECODER to its path",
        root);
}

static rp_error *add_program(const char *name, rp_arena *arena, rp_strings *programs)
{
    const char *path;
    RP_NEED(name);
    RP_TRY(rp_program_find(name, arena, &path));
    RP_NEED(!path || rp_vec_push(programs, path));
    return NULL;
}

rp_error *rp_disassemblers_find(rp_arena *arena, rp_strings *programs)
{
    enum { NEWEST = 40, OLDEST = 12 }; /* Distributions put the release in the name. */
    const char *root = setting("ROCM_PATH", "/opt/rocm");
    RP_TRY(add_program(rp_path_join(arena, root, "llvm/bin/llvm-objdump"), arena, programs));
    for (int release = NEWEST; release >= OLDEST; release--)
        RP_TRY(add_program(rp_arena_printf(arena, "llvm-objdump-%d", release), arena, programs));
    RP_TRY(add_program("llvm-objdump", arena, programs));
    return programs->count
               ? NULL
               : rp_bad_input("the instructions of a raw thread trace need llvm-objdump, "
                              "which is not in %s/llvm/bin or on PATH; install ROCm's "
                              "rocm-llvm, or a recent llvm",
                              root);
}
