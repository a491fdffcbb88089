#include "base/demangle.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef char *demangler(const char *mangled, char *buffer, size_t *size, int *status);

rp_str rp_kernel_stem(const char *name)
{
    static const char *const suffixes[] = {" [clone .kd]", " (.kd)", ".kd"};
    for (size_t i = 0; i < RP_COUNT(suffixes); i++)
        if (rp_ends_with(name, suffixes[i]))
            return (rp_str){name, strlen(name) - strlen(suffixes[i])};
    return rp_str_of(name);
}

/* Loading libstdc++ takes over a millisecond, so it waits for the first mangled name. */
static char *demangled(const char *mangled)
{
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return NULL;
    void *symbol = dlsym(library, "__cxa_demangle");
    demangler *demangle;
    memcpy(&demangle, &symbol, sizeof demangle);
    int status;
    char *name = symbol ? demangle(mangled, NULL, NULL, &status) : NULL;
    dlclose(library);
    return name;
}

void rp_demangle(rp_buf *out, const char *name)
{
    rp_str stem = rp_kernel_stem(name);
    size_t start = out->size;
    rp_buf_add(out, stem.at, stem.size);
    if (!rp_starts_with(name, "_Z") || out->failed)
        return;
    const char *whole = rp_buf_text(out);
    char *plain = out->failed ? NULL : demangled(whole + start);
    if (plain) {
        out->size = start;
        rp_buf_put(out, plain);
    }
    free(plain);
}
