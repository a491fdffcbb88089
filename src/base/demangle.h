/* C++ kernel names. */
#ifndef RP_DEMANGLE_H
#define RP_DEMANGLE_H

#include "base/text.h"

enum { RP_LONGEST_NAME = 1 << 20 };

/* An error for a name from a capture that is longer than that. */
rp_error *rp_check_name(rp_str name);

/* `name` without the ".kd", " [clone .kd]" or " (.kd)" that profilers leave on it. */
rp_str rp_kernel_stem(const char *name);

/*
 * Adds the name's stem to `out`, demangled where it is mangled, libstdc++ is installed, and the
 * result is no longer than a name may be.
 */
void rp_demangle(rp_buf *out, const char *name);

#endif
