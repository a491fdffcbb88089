/*
 * HIP and hipRTC for a GPU of 8 GiB that runs nothing. Every kernel has 4 units of work a round,
 * and runs at 900 and 1,100 units a nanosecond in turn; its first launch is far slower. Only
 * kernels of that chip exist. Each launch adds a line to the file "launches".
 */
#include "fake.h"

#include "profile/ceilings/hip.h"

#include <string.h>

#pragma GCC visibility push(default)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares. */
#define DECLARE(name, parameters) int hip##name parameters;
RP_HIP_FUNCTIONS(DECLARE)
RP_HIPRTC_FUNCTIONS(DECLARE)
#pragma GCC visibility pop

static const char log_text[] = "ceilings.hip:1:1: error: synthetic\nmore";
static double work = 4, now_ms, events[2];
static size_t allocated, launches, event_count;

/* NOLINTBEGIN(misc-unused-parameters): HIP sets the signatures. */
int hipSetDevice(int device)
{
    fake_start(getenv("ROCP_TOOL_LIBRARIES"));
    return device < 2 ? 0 : 101;
}

int hipDeviceGetUuid(void *uuid, int device)
{
    memset(uuid, 'a' + device, 16);
    return 0;
}

int hipMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    *free_bytes = *total_bytes = (size_t)8 << 30;
    return 0;
}

int hipMalloc(void **data, size_t bytes)
{
    *data = &allocated;
    return (allocated += bytes) > (size_t)8 << 30;
}

int hipMemset(void *data, int value, size_t bytes)
{
    return bytes > allocated;
}

int hipMemcpyDtoH(void *to, void *from, size_t bytes)
{
    return !memcpy(to, from, bytes);
}

int hipModuleLoadData(void **module, const void *code)
{
    return !(*module = (void *)code);
}

int hipModuleGetFunction(void **function, void *module, const char *name)
{
    *function = (void *)name;
    launches = 0;
    if (fake_is_rdna())
        return strstr(name, "MFMA") ? 500 : 0;
    return strstr(name, "WMMA") || strstr(name, "MFMAF4") || strstr(name, "MFMAF6F") ? 500 : 0;
}

int hipModuleGetGlobal(void **data, size_t *bytes, void *module, const char *name)
{
    *data = &work;
    *bytes = sizeof work;
    return !strstr(name, "_work");
}

int hipModuleLaunchKernel(void *function, unsigned groups, unsigned groups_y, unsigned groups_z,
                          unsigned threads, unsigned threads_y, unsigned threads_z,
                          unsigned lds_bytes, void *stream, void **arguments, void **extra)
{
    size_t bytes = *(size_t *)arguments[1];
    unsigned rounds = *(unsigned *)arguments[2];
    FILE *file = fopen("launches", "a");
    FAKE_REQUIRE(file && bytes <= allocated && (double)groups * threads < 0x1p32);
    fprintf(file, "%s %u %zu\n", (const char *)function, groups, bytes);
    double rate = !launches ? 1 : launches % 2 ? 900 : 1100;
    launches++;
    fake_launch(0, function, groups * threads);
    now_ms += work * rounds * groups * threads / rate / 1e6;
    return fclose(file);
}

int hipEventCreate(void **event)
{
    return !(*event = &events[event_count++ % 2]);
}

int hipEventRecord(void *event, void *stream)
{
    *(double *)event = now_ms;
    return 0;
}

int hipEventSynchronize(void *event)
{
    return 0;
}

int hipEventElapsedTime(float *ms, void *start, void *stop)
{
    *ms = (float)(*(double *)stop - *(double *)start);
    return 0;
}

int hiprtcCreateProgram(void **program, const char *source, const char *name, int headers,
                        const char **texts, const char **names)
{
    *program = (void *)source;
    return !strstr(source, "KERNEL(HBMBw");
}

int hiprtcCompileProgram(void *program, int count, const char **options)
{
    char target[64];
    snprintf(target, sizeof target, "--offload-arch=%s", fake_arch());
    return getenv("FAKE_OLD_COMPILER") || strcmp(*options, target) != 0;
}

int hiprtcGetProgramLogSize(void *program, size_t *bytes)
{
    return !(*bytes = sizeof log_text);
}

int hiprtcGetProgramLog(void *program, char *log)
{
    return !memcpy(log, log_text, sizeof log_text);
}

int hiprtcGetCodeSize(void *program, size_t *bytes)
{
    return !(*bytes = 1);
}

int hiprtcGetCode(void *program, char *code)
{
    return *code = 0;
}
/* NOLINTEND(misc-unused-parameters) */
