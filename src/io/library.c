#include "io/library.h"

#include <dlfcn.h>
#include <string.h>

bool rp_library_bind(const char *file, const char *const *names, size_t count, void *functions)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL), *symbol = library;
    for (size_t i = 0; symbol && i < count; i++) {
        symbol = dlsym(library, names[i]);
        memcpy((char *)functions + i * sizeof symbol, &symbol, sizeof symbol);
    }
    return symbol;
}
