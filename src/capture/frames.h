/* An instruction's source: "path:line", or inlined frames joined by " -> ", the innermost first. */
#ifndef RP_FRAMES_H
#define RP_FRAMES_H

#include "base/text.h"

typedef struct {
    rp_str path;  /* Empty if there is none. */
    int64_t line; /* From 1; 0 if it is not known. */
} rp_frame;

/* The frame that is charged: the innermost outside system headers, else the outermost. Takes NULL.
 */
rp_frame rp_frame_of(const char *source);

#endif
