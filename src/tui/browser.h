/*
 * The state of the terminal interface, and the functions that its files share. Each tab shows one
 * view in a pane. The overview is the whole report, which was computed when the capture opened.
 */
#ifndef RP_TUI_BROWSER_H
#define RP_TUI_BROWSER_H

#include "tui/pane.h"
#include "tui/screen.h"
#include "tui/tui.h"

typedef enum {
    RP_VIEW_FINDINGS,
    RP_VIEW_KERNELS,
    RP_VIEW_PANELS,
    RP_VIEW_ROOFLINE,
    RP_VIEW_MEMORY,
    RP_VIEW_TIMELINE,
    RP_VIEW_CODE,
    RP_VIEWS
} rp_view_id;

/* Above the pane are the tabs and the selection; below it is the line of hints. */
enum { RP_ROWS_ABOVE = 2, RP_ROWS_BELOW = 1 };

/* The kernel or launch shape that the views follow. If zeroed, the command line's filter holds. */
typedef struct {
    bool is_made, is_shape;
    const char *name;    /* The recorded name, or NULL for all kernels. */
    const char *rank;    /* Its # in the overview, or NULL. */
    const char *pattern; /* A pattern for -k, used if there is no rank. */
    const char *caption;
    rp_arena arena;
} rp_kernel_choice;

typedef struct {
    const rp_tui_request *request;
    const rp_workspace *workspace;
    const rp_report *overview;
    const rp_table *ranking; /* The overview's list of kernels, or NULL. */
    rp_screen *screen;
    rp_page_style style;

    rp_view_id tabs[RP_VIEWS]; /* The views that the capture has data for. */
    rp_view_id view;
    size_t tab_count;
    rp_pane panes[RP_VIEWS];
    rp_kernel_choice choice;

    rp_pane popup; /* While it is filled, it lies over the view. */
    const char *popup_title;

    rp_buf search;
    size_t top_before, cursor_before; /* Where a search or a jump to the listing began. */
    const char *notice;               /* In place of the hints, until the next key. */
    bool popup_is_contents, is_typing, has_jumped, is_done;
} rp_browser;

static inline rp_pane *rp_browser_pane(rp_browser *b)
{
    return b->popup.is_filled ? &b->popup : &b->panes[b->view];
}

/* Returns the report that the current view shows. An answer that failed has no inputs. */
static inline const rp_report *rp_browser_source(const rp_browser *b)
{
    return b->panes[b->view].answer.inputs.count ? &b->panes[b->view].answer : b->overview;
}

/* views.c */
const char *rp_view_name(rp_view_id view);
void rp_browser_find_views(rp_browser *b);
bool rp_browser_has_view(const rp_browser *b, rp_view_id view);
rp_error *rp_browser_fill_view(rp_browser *b);

/* views.c: fills the pane's answer. Any error but out of memory becomes that report's headline. */
rp_error *rp_browser_ask(const rp_browser *b, const rp_inquiry *inquiry, rp_pane *pane);

/* choice.c: returns the row's text in the column `key`, or NULL if that is not text. */
const char *rp_row_text(const rp_table *table, const rp_row *row, const char *key);

/* choice.c: the recorded name of the kernel that a row is about, or NULL. */
const char *rp_row_kernel(const rp_table *table, const rp_row *row);

/* choice.c: the command line's inquiry, narrowed to the choice. It borrows from that. */
rp_inquiry rp_browser_inquiry(rp_browser *b);

bool rp_browser_can_choose(const rp_browser *b, const rp_stop *stop);
bool rp_browser_is_chosen(const rp_browser *b, const rp_stop *stop);

/* choice.c: both empty the views, which frees their stops. A NULL `stop` chooses all kernels. */
rp_error *rp_browser_choose(rp_browser *b, const rp_stop *stop);
rp_error *rp_browser_choose_neighbour(rp_browser *b, bool next);

/* popups.c: each fills the popup, which must be empty. */
rp_error *rp_browser_explain(rp_browser *b, const rp_stop *stop);
rp_error *rp_browser_list_keys(rp_browser *b);
rp_error *rp_browser_list_contents(rp_browser *b);
rp_error *rp_browser_list_warnings(rp_browser *b);

/* listing.c: these tell whether a row is about code, and move the cursor to it in the listing. */
bool rp_stop_is_listed(const rp_stop *stop);
bool rp_pane_go_to_listing(rp_pane *pane, const rp_stop *stop);

/* keys.c */
rp_error *rp_browser_press(rp_browser *b, int key);

/* draw.c */
void rp_browser_draw(rp_browser *b);
void rp_browser_draw_wait(rp_browser *b); /* Draws over the last frame. */
void rp_browser_draw_progress(rp_browser *b, uint64_t done_bytes, uint64_t total_bytes);

#endif
