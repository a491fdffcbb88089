/* Regular expressions that a user, a project file or a client gives. */
#ifndef RP_PATTERN_H
#define RP_PATTERN_H

#include "base/base.h"

#include <regex.h>

/*
 * As POSIX extends them, for matching alone. One that would cost the C library more than a moment
 * is refused: it writes every repeat out, and takes up to the cube of that. regfree it on success.
 */
rp_error *rp_pattern_compile(regex_t *pattern, const char *text);

/* For text that may just be a name: only running out of memory is an error. */
rp_error *rp_pattern_try(regex_t *pattern, const char *text, bool *is_compiled);

#endif
