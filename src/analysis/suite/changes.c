/* What lies behind a verdict: the operators, kernels, copies and gaps that moved, came or went. */
#include "analysis/suite/sections.h"

#include "analysis/labels.h"

#include <math.h>
#include <stdlib.h>

enum { MOVERS_A_KIND = 3, PAGE_ROWS = 24, WORK_ROWS = 10 };

typedef struct {
    const rp_pair *pairs;
    size_t count;
    rp_matches *matches;       /* By pair. */
    rp_intern kernels, labels; /* The names of the kernels of all pairs, and their labels. */
    size_t most_rows;
    rp_report *report;
    bool is_of_one; /* So a page need not name the case. */
    bool is_scaled; /* Some pair's sides differ in their number of steps. */
} matcher;

static void matcher_deinit(matcher *m)
{
    for (size_t pair = 0; m->matches && pair < m->count; pair++)
        rp_matches_deinit(&m->matches[pair]);
    free(m->matches);
    rp_intern_deinit(&m->kernels);
    rp_intern_deinit(&m->labels);
}

/* Allocations decide by their number in the window, and stay as they are. */
static void scale_to_the_steps_of_the_base(matcher *m, size_t pair)
{
    const rp_summary *const *sides = m->pairs[pair].sides;
    double factor = sides[RP_BASE]->figures[RP_STEP_COUNT] / sides[RP_NEW]->figures[RP_STEP_COUNT];
    if (!isnormal(factor) || factor == 1)
        return;
    m->is_scaled = true;
    RP_EACH (x, &m->matches[pair].by_name)
        if (rp_match_item(x)->kind != RP_ITEM_ALLOCATION) {
            x->count[RP_NEW] = round(x->count[RP_NEW] * factor);
            x->value[RP_NEW] = round(x->value[RP_NEW] * factor);
        }
}

static rp_error *match_items(matcher *m, size_t pair)
{
    const rp_summary *const *sides = m->pairs[pair].sides;
    if (!sides[RP_BASE]->has_items || !sides[RP_NEW]->has_items)
        return NULL;
    for (rp_side side = RP_BASE; side < RP_SIDES; side++)
        RP_EACH (item, &sides[side]->items) {
            RP_NEED(item->kind != RP_ITEM_KERNEL ||
                    rp_intern_add_text(&m->kernels, item->name) != RP_NONE);
            RP_TRY(rp_item_kind_names[item->kind] ? rp_matches_add(&m->matches[pair], side, item)
                                                  : NULL);
        }
    scale_to_the_steps_of_the_base(m, pair);
    rp_matches_sort(&m->matches[pair].by_name); /* A kernel is the same on any grid. */
    return NULL;
}

static rp_table *start_table(const matcher *m, const char *id, const char *title)
{
    rp_table *table = rp_report_add_table(m->report, id, title);
    table->page_rows = m->most_rows ? m->most_rows : PAGE_ROWS;
    RP_ADD_COLUMNS(m->report, {"case", "Case", m->is_of_one ? RP_DATA_ONLY : 0},
                   {"kind", "What", 0}, {"name", "Recorded name", RP_DATA_ONLY},
                   {"label", "Name", 0}, {"clock", "Time of", RP_IF_WIDE},
                   {"grid", "Grid", RP_DATA_ONLY}, {"workgroup", "Block", RP_DATA_ONLY},
                   {"new_grid", "New grid", RP_DATA_ONLY},
                   {"new_workgroup", "New block", RP_DATA_ONLY},
                   {"base_count", "Base count", RP_IF_ANY}, {"new_count", "New count", RP_IF_ANY},
                   {"base", "Base", RP_NANOSECONDS}, {"new", "New", RP_NANOSECONDS | RP_SAME_UNIT},
                   {"change", "Change", RP_NANOSECONDS | RP_SAME_UNIT},
                   {"regridded", "Threads/block", RP_PAGE_ONLY | RP_IF_ANY});
    return table;
}

/* The item of a kernel that has just one launch shape on that side; else NULL. */
static const rp_item *lone_shape(const rp_match *x, rp_side side)
{
    return x->shapes[side] == 1 && x->first[side]->grid >= 0 && x->first[side]->workgroup >= 0
               ? x->first[side]
               : NULL;
}

static void add_row(const matcher *m, size_t pair, const rp_match *x, const char *what)
{
    rp_report *report = m->report;
    const rp_item *item = rp_match_item(x), *from = lone_shape(x, RP_BASE),
                  *to = lone_shape(x, RP_NEW);
    bool is_on_host = item->kind == RP_ITEM_OPERATOR || item->kind == RP_ITEM_ALLOCATION;
    rp_report_add_row(report, NULL);
    rp_report_text(report, m->pairs[pair].name);
    rp_report_text(report, what);
    rp_report_text(report, item->name);
    rp_report_text(report,
                   item->kind == RP_ITEM_KERNEL
                       ? rp_intern_text(&m->labels, rp_intern_find_text(&m->kernels, item->name))
                       : item->name);
    rp_report_text(report, is_on_host ? "host" : "GPU");
    for (rp_side side = RP_BASE; side < RP_SIDES; side++) {
        rp_report_amount(report, lone_shape(x, side) ? x->first[side]->grid : NAN);
        rp_report_amount(report, lone_shape(x, side) ? x->first[side]->workgroup : NAN);
    }
    for (rp_side side = RP_BASE; side < RP_SIDES; side++)
        rp_report_amount(report, item->kind == RP_ITEM_IDLE ? NAN : x->count[side]);
    for (rp_side side = RP_BASE; side < RP_SIDES; side++)
        rp_report_amount(report, x->value[side]);
    rp_report_amount(report, rp_match_change(x));
    rp_report_text(report,
                   from && to && (from->grid != to->grid || from->workgroup != to->workgroup)
                       ? rp_report_printf(report, "%.0f/%.0f -> %.0f/%.0f", from->grid,
                                          from->workgroup, to->grid, to->workgroup)
                       : NULL);
}

static void add_movers(const matcher *m)
{
    rp_table *table = start_table(m, "moved", "What moved");
    for (size_t pair = 0; pair < m->count; pair++) {
        size_t shown[RP_ITEM_KINDS] = {0};
        RP_EACH (x, &m->matches[pair].by_name) {
            rp_item_kind kind = rp_match_item(x)->kind;
            if (rp_item_is_time(kind) && rp_match_change(x) != 0 &&
                shown[kind]++ < (m->most_rows ? m->most_rows : MOVERS_A_KIND))
                add_row(m, pair, x, rp_item_kind_names[kind]);
        }
    }
    table->note = "These times are profiled. They explain a verdict, and overlap one another. An "
                  "operator's time here is the host's.";
    table->hidden_because = table->rows.count ? NULL : "";
}

static void add_comings_and_goings(const matcher *m)
{
    rp_table *table = start_table(m, "kernel_changes", "Kernels added and removed");
    if (m->is_of_one && !m->most_rows)
        table->page_rows = WORK_ROWS;
    for (size_t pair = 0; pair < m->count; pair++)
        RP_EACH (x, &m->matches[pair].by_name)
            if (rp_match_item(x)->kind == RP_ITEM_KERNEL && !rp_match_has_both(x))
                add_row(m, pair, x, x->first[RP_BASE] ? "removed" : "added");
    table->hidden_because = table->rows.count ? NULL : "";
}

/* A side with no item of the kind did not record it, which is not the same as no time. */
static bool both_have(const rp_matches *matches, rp_item_kind kind)
{
    bool has[RP_SIDES] = {0};
    RP_EACH (x, &matches->by_name)
        for (rp_side side = RP_BASE; side < RP_SIDES; side++)
            has[side] |= x->first[side] && x->first[side]->kind == kind;
    return has[RP_BASE] && has[RP_NEW];
}

static void add_work_row(const matcher *m, size_t pair, const rp_match *x)
{
    rp_report *report = m->report;
    rp_report_add_row(report, NULL);
    rp_report_text(report, m->pairs[pair].name);
    rp_report_text(report, rp_match_item(x)->name);
    rp_report_text(report, rp_match_item(x)->id);
    for (rp_side side = RP_BASE; side < RP_SIDES; side++)
        rp_report_amount(report, x->count[side]);
    rp_report_text(report, isnan(x->count[RP_BASE] + x->count[RP_NEW]) ? NULL
                           : x->count[RP_BASE] == x->count[RP_NEW]
                               ? rp_report_printf(report, "%.0f", x->count[RP_BASE])
                               : rp_report_printf(report, "%.0f -> %.0f", x->count[RP_BASE],
                                                  x->count[RP_NEW]));
    for (rp_side side = RP_BASE; side < RP_SIDES; side++)
        rp_report_amount(report, x->value[side]);
    rp_report_amount(report, rp_match_change(x));
    rp_report_number(report, rp_match_has_both(x) && x->value[RP_BASE] > 0
                                 ? 100 * rp_match_change(x) / x->value[RP_BASE]
                                 : NAN);
}

/* Of several cases, each has only its largest changes. */
static void add_work(const matcher *m, rp_item_kind kind, const char *id, const char *title)
{
    bool is_category = kind == RP_ITEM_CATEGORY, is_telling = false;
    size_t most = m->most_rows ? m->most_rows : m->count > 1 ? MOVERS_A_KIND : SIZE_MAX;
    rp_table *table = rp_report_add_table(m->report, id, title);
    table->page_rows = m->most_rows ? 0 : m->count > 1 ? PAGE_ROWS : WORK_ROWS;
    RP_ADD_COLUMNS(
        m->report, {"case", "Case", m->is_of_one ? RP_DATA_ONLY : 0},
        {is_category ? "category" : "operator", is_category ? "Category" : "Operator", 0},
        {"shape", "Shape", RP_IF_ANY}, {"base_count", "Base count", RP_DATA_ONLY},
        {"new_count", "New count", RP_DATA_ONLY},
        {"counts", is_category ? "Launches" : "Calls", RP_PAGE_ONLY | RP_IF_ANY},
        {"base", "Base", RP_NANOSECONDS}, {"new", "New", RP_NANOSECONDS | RP_SAME_UNIT},
        {"change", "Change", RP_NANOSECONDS | RP_SAME_UNIT}, {"change_pct", "Pct", RP_IF_ANY});
    for (size_t pair = 0; pair < m->count; pair++) {
        size_t shown = 0;
        if (!both_have(&m->matches[pair], kind))
            continue;
        RP_EACH (x, &m->matches[pair].by_name)
            if (rp_match_item(x)->kind == kind && shown++ < most) {
                add_work_row(m, pair, x);
                is_telling |= rp_match_change(x) != 0 && !rp_equal(rp_match_item(x)->name, "other");
            }
    }
    table->hidden_because = is_telling ? NULL : "";
}

static void add_allocations(const matcher *m)
{
    rp_table *table = start_table(m, "new_allocations", "New allocations in the window");
    for (size_t pair = 0; pair < m->count; pair++) {
        const rp_summary *const *sides = m->pairs[pair].sides;
        RP_EACH (x, &m->matches[pair].by_name)
            if (rp_match_item(x)->kind == RP_ITEM_ALLOCATION &&
                x->count[RP_NEW] > x->count[RP_BASE] &&
                sides[RP_NEW]->figures[RP_WINDOW_ALLOCATIONS] >
                    sides[RP_BASE]->figures[RP_WINDOW_ALLOCATIONS])
                add_row(m, pair, x, "operator");
    }
    table->note = "A device allocation goes around any pool, and can synchronise the device.";
    table->hidden_because = table->rows.count ? NULL : "";
}

/* Each figure is summed over the pairs that have it on both sides. */
static void add_totals(const rp_pair *pairs, size_t count, rp_report *report)
{
    static const struct {
        rp_figure figure;
        const char *id, *title, *unit;
    } rows[] = {{RP_WINDOW_NS, "window", "Window (host and GPU)", "ns"},
                {RP_KERNEL_NS, "kernel_time", "Kernel time (GPU)", "ns"},
                {RP_KERNEL_COUNT, "kernels", "Kernels", NULL},
                {RP_COPY_NS, "copy_time", "Copy time (GPU)", "ns"},
                {RP_H2D_BYTES, "h2d_bytes", "Host to device", "B"},
                {RP_D2H_BYTES, "d2h_bytes", "Device to host", "B"},
                {RP_D2D_BYTES, "d2d_bytes", "Device to device", "B"},
                {RP_SYNC_NS, "sync_time", "Synchronisation (host)", "ns"},
                {RP_WINDOW_ALLOCATIONS, "allocations", "Device allocations", NULL}};
    rp_table *table = rp_report_add_table(report, "totals",
                                          "Profiled totals of the cases that pass on both sides");
    RP_ADD_COLUMNS(report, {"metric", "Figure", 0}, {"base", "Base", RP_MEASURE},
                   {"new", "New", RP_MEASURE}, {"unit", "Unit", RP_IF_ANY},
                   {"change_pct", "Change pct", 0});
    for (size_t i = 0; i < RP_COUNT(rows); i++) {
        double base = 0, new = 0;
        bool any = false;
        for (size_t place = 0; place < count; place++) {
            double from = pairs[place].sides[RP_BASE]->figures[rows[i].figure],
                   to = pairs[place].sides[RP_NEW]->figures[rows[i].figure];
            if (isnan(from + to))
                continue;
            base += from;
            new += to;
            any = true;
        }
        if (!any)
            continue;
        rp_report_add_row(report, rows[i].id);
        rp_report_text(report, rows[i].title);
        rp_report_amount(report, base);
        rp_report_amount(report, new);
        rp_report_text(report, rows[i].unit);
        rp_report_number(report, base == new ? 0 : 100 * (new - base) / base);
    }
    table->hidden_because = table->rows.count ? NULL : "";
}

rp_error *rp_section_changes(const rp_pair *pairs, size_t count, bool is_of_one,
                             const rp_options *options, rp_report *report)
{
    RP_AUTO(matcher_deinit)
    matcher m = {pairs, count, .most_rows = options->most_rows, report, is_of_one};
    RP_NEED(m.matches = rp_array_new(count, sizeof *m.matches));
    for (size_t pair = 0; pair < count; pair++)
        RP_TRY(match_items(&m, pair));
    RP_TRY(rp_labels_init(&m.labels, &m.kernels, options, true));
    rp_report_add_section(report, "changes",
                          m.is_scaled ? "What changed, in as many steps as the base has"
                                      : "What changed");
    add_allocations(&m);
    add_work(&m, RP_ITEM_CATEGORY, "category_changes", "GPU time by category");
    add_work(&m, RP_ITEM_GPU_OPERATOR, "operator_changes", "GPU time by operator");
    add_work(&m, RP_ITEM_OPERATOR_SHAPE, "shape_changes", "GPU time by operator and shape");
    add_movers(&m);
    add_comings_and_goings(&m);
    add_totals(pairs, count, report);
    return NULL;
}
