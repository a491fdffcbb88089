/* The command line as its help tells it, from which the man page and the completions are made. */
#ifndef RP_MANUAL_H
#define RP_MANUAL_H

#include "base/arena.h"
#include "cli/flags.h"

typedef struct {
    const char *name, *summary;
    const char *text; /* Its help, up to the flags. */
    RP_VEC(rp_help_entry) flags;
    bool borrows_flags; /* They are another command's, as its text says. */
} rp_topic;

typedef struct {
    RP_VEC(rp_topic) topics; /* A command each, in the order of the overview. */
    rp_arena arena;
} rp_manual;

/* topics.c. `manual` starts zeroed. */
rp_error *rp_manual_init(rp_manual *manual);
void rp_manual_deinit(rp_manual *manual);

/* Takes a line off the front of `text`, and gives it without its end. */
rp_str rp_manual_take_line(const char **text);

/* roff.c */
rp_error *rp_manual_roff(const rp_manual *manual, rp_buf *out);

/* rows.c */
rp_error *rp_manual_rows(const rp_manual *manual, rp_buf *out);

#endif
