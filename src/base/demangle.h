/* C++ kernel names. */
#ifndef RP_DEMANGLE_H
#define RP_DEMANGLE_H

#include "base/text.h"

/* `name` without the ".kd", " [clone .kd]" or " (.kd)" that profilers leave on it. */
rp_str rp_kernel_stem(const char *name);

/* Adds the name's stem to `out`, demangled where it is mangled and libstdc++ is installed. */
void rp_demangle(rp_buf *out, const char *name);

#endif
