/* The terminal interface. It asks a held workspace, and shows what the page's renderer draws. */
#ifndef RP_TUI_H
#define RP_TUI_H

#include "report/render/render.h"
#include "workspace/workspace.h"

typedef struct {
    const char *path;
    rp_inquiry inquiry;
    rp_page_style style; /* The screen sets its size. */
    bool strict;         /* Damage in the capture is an error. */
} rp_tui_request;

/*
 * Has the terminal, which must be stdin and stdout, until the user quits. After SIGINT, SIGTERM or
 * SIGHUP it cleans up and raises that signal again.
 */
rp_error *rp_tui_run(const rp_tui_request *request);

#endif
