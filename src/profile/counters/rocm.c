#include "profile/counters/system.h"

#include "io/files.h"
#include "io/process.h"

#include <stdlib.h>

const char *rp_rocm_root(void)
{
    const char *root = getenv("ROCM_PATH");
    return root && *root ? root : "/opt/rocm";
}

/* The first of two names that exists, as an absolute path, because programs change their folder. */
static rp_error *find(rp_arena *arena, const char *folder, const char *first, const char *second,
                      const char **found)
{
    RP_NEED(folder);
    for (const char *const *name = (const char *const[]){first, second, NULL}; *name && !*found;
         name++) {
        const char *path = rp_path_join(arena, folder, *name);
        RP_NEED(path);
        RP_AUTO(rp_free_at) char *real = realpath(path, NULL);
        RP_NEED(!real || (*found = rp_arena_printf(arena, "%s", real)));
    }
    return NULL;
}

/* It lies beside the program in a build folder, and under the libraries' folder once installed. */
static rp_error *find_collector(rp_rocm *rocm, rp_arena *arena)
{
    RP_AUTO(rp_free_at) char *program = realpath("/proc/self/exe", NULL);
    return program ? find(arena, rp_path_parent(arena, program), RP_COLLECTOR_NAME,
                          RP_COLLECTOR_FOLDER "/" RP_COLLECTOR_NAME, &rocm->collector)
                   : NULL;
}

rp_error *rp_rocm_find(rp_rocm *rocm, const char *tool, rp_arena *arena)
{
    *rocm = (rp_rocm){.root = rp_rocm_root()};
    if (tool) {
        RP_TRY(find(arena, *tool == '/' ? "/" : ".", tool, NULL, &rocm->tool));
        if (!rocm->tool)
            return rp_bad_input("%s: no such file; give the path of librocprofiler-sdk-tool.so",
                                tool);
        const char *folder = rp_path_parent(arena, rocm->tool);
        RP_NEED(folder && (folder = rp_path_parent(arena, folder)) &&
                (rocm->root = rp_path_parent(arena, folder)));
    }
    const char *root = rocm->root, *chosen = getenv("ROCPROF");
    RP_TRY(find(arena, root, "lib/rocprofiler-sdk/librocprofiler-sdk-tool.so", NULL, &rocm->tool));

    RP_TRY(find(arena, root, "lib/librocprofiler-sdk-roctx.so", NULL, &rocm->roctx));
    RP_TRY(find(arena, root, "lib/librocprofiler-sdk-rocattach.so",
                "lib/rocprofiler-sdk/librocprofv3-attach.so", &rocm->attach));
    RP_TRY(find(arena, root, "share/rocprofiler-sdk/config.yaml",
                "share/rocprofiler-sdk/counter_defs.yaml", &rocm->definitions));
    RP_TRY(find(arena, root, "lib/libhiprtc.so", NULL, &rocm->hiprtc));
    if (chosen && strchr(chosen, '/'))
        RP_TRY(rp_program_find(chosen, arena, &rocm->rocprofv3));
    RP_TRY(find(arena, root, "bin/rocprofv3", NULL, &rocm->rocprofv3));
    RP_TRY(rocm->rocprofv3 ? NULL : rp_program_find("rocprofv3", arena, &rocm->rocprofv3));
    return find_collector(rocm, arena);
}

rp_error *rp_rocm_check(const rp_rocm *rocm)
{
    if (rocm->definitions && (rocm->tool || rocm->rocprofv3))
        return NULL;
    return rp_bad_input("no rocprofiler-sdk under %s: %s is missing. Install ROCm 7's package "
                        "rocprofiler-sdk, or set ROCM_PATH",
                        rocm->root,
                        rocm->tool || rocm->rocprofv3
                            ? "share/rocprofiler-sdk/counter_defs.yaml"
                            : "lib/rocprofiler-sdk/librocprofiler-sdk-tool.so");
}
