/* From a hot instruction, loop, wait or source line to its place among the other instructions. */
#include "tui/browser.h"

static bool is_listing(const rp_table *table)
{
    return rp_ends_with(table->id, "code.listing");
}

static bool same_text(const rp_stop *a, const rp_stop *b, const char *key)
{
    const char *ours = rp_row_text(a->table, a->row, key),
               *theirs = rp_row_text(b->table, b->row, key);
    return !ours || !theirs || rp_equal(ours, theirs);
}

static bool is_place_of(const rp_stop *listed, const rp_stop *stop)
{
    const char *address = rp_row_text(stop->table, stop->row, "hex");
    if (address)
        return rp_row_text(listed->table, listed->row, "hex") && same_text(listed, stop, "hex") &&
               same_text(listed, stop, "kernel");
    const char *line = rp_row_text(stop->table, stop->row, "place");
    const char *source = rp_row_text(listed->table, listed->row, "place"); /* And its text. */
    return line && source && rp_starts_with(source, line) && strchr(" ", source[strlen(line)]);
}

bool rp_stop_is_listed(const rp_stop *stop)
{
    return stop->row && strstr(stop->table->id, "code.") && !is_listing(stop->table) &&
           (rp_row_text(stop->table, stop->row, "hex") ||
            rp_row_text(stop->table, stop->row, "place"));
}

/* The listing follows the other tables of its part. */
bool rp_pane_go_to_listing(rp_pane *pane, const rp_stop *stop)
{
    const rp_stop *end = pane->layout.stops.at + pane->layout.stops.count;
    for (const rp_stop *other = stop; other < end; other++)
        if (other->row && is_listing(other->table) && is_place_of(other, stop)) {
            rp_pane_reveal(pane, other->lines.first);
            return true;
        }
    return false;
}
