/*
 * What each view shows. The overview, which was made when the capture was held, says which sections
 * there are. Once a kernel is chosen, a view asks for its own anew; a table that no filter applies
 * to, as a timeline's, keeps only that kernel's rows.
 */
#include "tui/browser.h"

#include "workspace/loaded.h"

const char *rp_view_name(rp_view_id view)
{
    static const char *const names[RP_VIEWS] = {"Findings", "Kernels",  "Panels", "Roofline",
                                                "Memory",   "Timeline", "Code"};
    return names[view];
}

/* A capture may have several parts with instructions, whose ids are then "part2.code" and so on. */
static bool is_code(const rp_section *section)
{
    return rp_equal(section->id, "code") || rp_ends_with(section->id, ".code");
}

static rp_view_id view_of(const rp_browser *b, const rp_section *section, const rp_table *table)
{
    static const struct {
        const char *id;
        rp_view_id view;
    } places[] = {{"0", RP_VIEW_KERNELS},         {"kernels", RP_VIEW_KERNELS},
                  {"limits", RP_VIEW_KERNELS},    {"3", RP_VIEW_MEMORY},
                  {"roofline", RP_VIEW_ROOFLINE}, {"4", RP_VIEW_ROOFLINE}};
    for (size_t i = 0; i < RP_COUNT(places); i++)
        if (rp_equal(section->id, places[i].id))
            return places[i].view;
    if (is_code(section))
        return b->ranking && rp_equal(table->id, b->ranking->id) ? RP_VIEW_KERNELS : RP_VIEW_CODE;
    return rp_is_digit(*section->id) ? RP_VIEW_PANELS : RP_VIEW_TIMELINE;
}

/* Panels that are empty say why, but a capture with no timeline needs no word on that. */
static bool gives_view(const rp_browser *b, const rp_section *section, rp_view_id view)
{
    RP_EACH (table, &section->tables)
        if (view_of(b, section, table) == view &&
            (!table->hidden_because || (*table->hidden_because && rp_is_digit(*section->id))))
            return true;
    return false;
}

void rp_browser_find_views(rp_browser *b)
{
    static const char *const rankings[] = {"0.1", "top_kernels", "code.kernels"};
    for (size_t i = 0; !b->ranking && i < RP_COUNT(rankings); i++) {
        const rp_table *table = rp_table_with_id(b->overview, rankings[i]);
        b->ranking = table && table->rows.count ? table : NULL;
    }
    for (rp_view_id view = 0; view < RP_VIEWS; view++) {
        bool is_there = view == RP_VIEW_FINDINGS && rp_wants_findings(&b->request->inquiry.options);
        RP_EACH (section, &b->overview->sections)
            is_there |= gives_view(b, section, view);
        if (is_there)
            b->tabs[b->tab_count++] = view;
    }
    b->tab_count += !b->tab_count;
    b->view = b->tabs[b->tabs[0] == RP_VIEW_KERNELS && b->tab_count > 1]; /* What -b named. */
}

bool rp_browser_has_view(const rp_browser *b, rp_view_id view)
{
    for (size_t i = 0; i < b->tab_count; i++)
        if (b->tabs[i] == view)
            return true;
    return false;
}

rp_error *rp_browser_ask(const rp_browser *b, const rp_inquiry *inquiry, rp_pane *pane)
{
    rp_error *error = rp_workspace_ask(b->workspace, inquiry, &pane->answer);
    if (error && error->kind == RP_ERROR_MEMORY)
        return error;
    if (error) {
        rp_report_deinit(&pane->answer);
        pane->answer = (rp_report){0};
        rp_report_add_headline(&pane->answer, error->message);
    }
    rp_error_free(error);
    return rp_report_check(&pane->answer);
}

/* The list of kernels is never narrowed, but the command line's -k has left its mark on it. */
static bool is_in_overview(const rp_browser *b)
{
    const rp_filter *given = &b->request->inquiry.options.filter;
    if (b->view == RP_VIEW_CODE) /* It has only a few lines of the listing. */
        return false;
    return !b->choice.is_made || !b->ranking || rp_equal(b->ranking->id, "top_kernels") ||
           (b->view == RP_VIEW_KERNELS && !given->kernels.count && !given->shapes.count);
}

/* Findings cite the tables of instructions. Asking a timeline for those drops its counters. */
static bool cites_code(const rp_browser *b)
{
    return b->view == RP_VIEW_FINDINGS &&
           (b->workspace->input.parts.count > b->workspace->input.parts_read ||
            !rp_table_with_id(b->overview, "0.1"));
}

static rp_error *ask_for_view(rp_browser *b, rp_pane *pane)
{
    RP_AUTO(rp_vec_deinit) rp_strings blocks = {0};
    rp_inquiry inquiry = rp_browser_inquiry(b);
    rp_options *options = &inquiry.options;
    RP_NEED(b->view != RP_VIEW_FINDINGS || rp_vec_push(&blocks, RP_FINDINGS_BLOCK));
    RP_EACH (section, &b->overview->sections)
        if (rp_is_digit(*section->id) && gives_view(b, section, b->view))
            RP_NEED(rp_vec_push(&blocks, section->id));
        else if (is_code(section) && (gives_view(b, section, b->view) || cites_code(b)))
            RP_NEED(rp_vec_push(&blocks, "code"));
    if (!blocks.count)
        return NULL;
    if (!options->blocks.count || b->view == RP_VIEW_CODE)
        options->blocks = blocks;
    if (b->view == RP_VIEW_KERNELS)
        options->filter.kernels = options->filter.shapes = (rp_strings){0};
    if (b->view == RP_VIEW_CODE && !options->code_rows && !options->most_rows)
        options->code_rows = SIZE_MAX;
    rp_browser_draw_wait(b);
    return rp_browser_ask(b, &inquiry, pane);
}

/* A screen scrolls, so it shows every row of a ranking. Those under a plot are its legend. */
static rp_error *adapt_table(const rp_browser *b, rp_table *table, const char *kernel,
                             rp_arena *arena)
{
    const rp_table whole = *table;
    const rp_options *options = &b->request->inquiry.options;
    if (!table->plot && !options->most_rows && !options->code_rows)
        table->page_rows = 0;
    if (!kernel || !whole.rows.count || !rp_row_kernel(&whole, whole.rows.at))
        return NULL;
    RP_NEED(table->rows.at = rp_arena_new(arena, whole.rows.count, sizeof(rp_row)));
    table->rows.count = table->total_rows = 0;
    RP_EACH (row, &whole.rows) {
        const char *name = rp_row_kernel(&whole, row);
        if (name && rp_equal(name, kernel))
            table->rows.at[table->rows.count++] = *row;
    }
    if (!table->rows.count)
        table->hidden_because = "they have nothing on this kernel";
    return NULL;
}

/* What a view is for comes first in it, wherever that stands on a page. */
static bool table_leads(const rp_table *table)
{
    return rp_equal(table->id, "top_kernels") || rp_ends_with(table->id, "code.instructions");
}

static bool section_leads(const rp_section *section)
{
    return !rp_equal(section->id, "1") && !rp_equal(section->id, "4") &&
           !rp_equal(section->id, "limits");
}

static rp_error *add_section(const rp_browser *b, rp_pane *pane, const rp_section *source,
                             const char *kernel)
{
    rp_section *section = &pane->shown.sections.at[pane->shown.sections.count++];
    *section = (rp_section){.id = source->id, source->title};
    RP_NEED(section->tables.at =
                rp_arena_new(&pane->arena, source->tables.count, sizeof(rp_table)));
    for (int leads = 1; leads >= 0; leads--)
        RP_EACH (table, &source->tables)
            if (view_of(b, source, table) == b->view && table_leads(table) == leads) {
                section->tables.at[section->tables.count++] = *table;
                RP_TRY(adapt_table(b, rp_vec_last(&section->tables), kernel, &pane->arena));
            }
    return NULL;
}

static rp_error *add_sections(const rp_browser *b, rp_pane *pane)
{
    const rp_report *list = b->view == RP_VIEW_CODE ? &pane->answer : b->overview;
    const char *kernel = b->view == RP_VIEW_KERNELS ? NULL : b->choice.name;
    RP_NEED(pane->shown.sections.at =
                rp_arena_new(&pane->arena, list->sections.count + 1, sizeof(rp_section)));
    for (int leads = 1; leads >= 0; leads--)
        RP_EACH (section, &list->sections) {
            const rp_section *fresh = NULL;
            RP_EACH (other, &pane->answer.sections)
                fresh = rp_equal(other->id, section->id) ? other : fresh;
            if (gives_view(b, section, b->view) && section_leads(section) == leads)
                RP_TRY(add_section(b, pane, fresh ? fresh : section, fresh ? NULL : kernel));
        }
    return NULL;
}

static rp_error *add_findings(const rp_browser *b, rp_pane *pane)
{
    const rp_report *source = rp_browser_source(b);
    const char *kernel = source == b->overview ? b->choice.name : NULL;
    rp_report *shown = &pane->shown;
    size_t above = 1 + (rp_table_with_id(source, "0.1") != NULL); /* The rest are caveats. */
    if (source->headlines.count > above)
        shown->headlines =
            (rp_strings){source->headlines.at + 1, .count = source->headlines.count - above};
    RP_NEED(shown->findings.at =
                rp_arena_new(&pane->arena, source->findings.count + 1, sizeof(rp_finding)));
    RP_EACH (finding, &source->findings)
        if (!kernel || rp_equal(finding->target, kernel))
            shown->findings.at[shown->findings.count++] = *finding;
    return NULL;
}

rp_error *rp_browser_fill_view(rp_browser *b)
{
    rp_pane *pane = &b->panes[b->view];
    RP_TRY(is_in_overview(b) ? NULL : ask_for_view(b, pane));
    pane->is_filled = true;
    bool has_failed = pane->answer.headlines.count && !pane->answer.inputs.count;
    if (!has_failed)
        RP_TRY(b->view == RP_VIEW_FINDINGS ? add_findings(b, pane) : add_sections(b, pane));
    if (pane->shown.findings.count || pane->shown.sections.count)
        return NULL;
    const char **line = rp_arena_new(&pane->arena, 1, sizeof *line);
    RP_NEED(line);
    *line = b->view == RP_VIEW_CODE && b->choice.name
                ? "The capture has no instructions of this kernel."
            : has_failed                  ? *pane->answer.headlines.at
            : b->view == RP_VIEW_FINDINGS ? "No rule has a finding here."
                                          : "There is nothing to show.";
    pane->shown.headlines = (rp_strings){line, 1, 1};
    return NULL;
}
