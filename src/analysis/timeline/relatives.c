/* One record with its relatives: the call behind it, what lies around that, and what it launched.
 */
#include "analysis/timeline/lanes.h"

#include "analysis/selected.h"
#include "capture/slices.h"

enum { MOST_WORK = 20, MOST_PARENTS = 1000 };

static int64_t lane_of(const rp_lanes *lanes, uint32_t slice)
{
    const rp_capture *t = lanes->capture;
    const rp_span *span = rp_slice_span(t, slice);
    rp_track track = rp_slice_track(t, slice);
    RP_EACH (lane, &lanes->list) {
        if (lane->track != track || lane->place != span->place)
            continue;
        for (size_t i = rp_lane_first_from(lane, 0, span->start_ns);
             i < lane->count && lane->start_ns[i] == span->start_ns; i++)
            if (rp_slice_id(t, track, lane->rows[i]) == slice)
                return lane - lanes->list.at;
    }
    return RP_UNKNOWN;
}

static void add_slice(const rp_lanes *lanes, const char *role, uint32_t slice, rp_report *report)
{
    const rp_capture *t = lanes->capture;
    const rp_span *span = rp_slice_span(t, slice);
    rp_track track = rp_slice_track(t, slice);
    const rp_shape *shape = track == RP_DISPATCHES ? rp_span_shape(t, span) : NULL;
    if (span->start_ns == RP_UNKNOWN)
        return;
    rp_report_add_row(report, NULL);
    rp_report_text(report, role);
    rp_report_count(report, slice);
    rp_report_text(report, rp_slice_kind_names[rp_slice_kind_of(t, slice)]);
    rp_report_text(report, rp_lanes_name(lanes, slice));
    rp_report_integer(report, lane_of(lanes, slice));
    rp_report_integer(report, span->start_ns - t->start_ns);
    rp_report_integer(report, span->end_ns - t->start_ns);
    rp_report_text(report, shape ? rp_intern_text(rp_kernel_names(t), shape->family) : NULL);
    rp_report_integer(report, shape ? rp_dispatch_id(t, slice) : RP_UNKNOWN);
    rp_report_text(report, shape ? rp_spell_sizes(report, shape->grid) : NULL);
    rp_report_text(report, shape ? rp_spell_sizes(report, shape->workgroup) : NULL);
    rp_report_integer(report, track == RP_COPIES ? rp_copy_bytes(t, span) : RP_UNKNOWN);
}

static uint32_t call_of(const rp_capture *t, uint32_t slice)
{
    uint32_t call = rp_slice_is_work(t, slice) ? rp_slice_span(t, slice)->call : RP_NONE;
    return call == RP_NONE ? RP_NONE : rp_slice_id(t, RP_CALLS, call);
}

/* The operator that a flow leads from to this one, as from a forward operator to its backward one.
 */
static uint32_t forward_of(const rp_capture *t, uint32_t slice)
{
    RP_EACH (edge, &t->edges)
        if (edge->to == slice && edge->kind == RP_EDGE_FLOW &&
            rp_slice_kind_of(t, edge->from) == RP_SLICE_OPERATOR)
            return edge->from;
    return RP_NONE;
}

/* Adds the slices around `inner`, the innermost first. Returns the first operator, from `inner` on.
 */
static uint32_t add_parents(const rp_lanes *lanes, uint32_t inner, rp_report *report)
{
    const rp_capture *t = lanes->capture;
    uint32_t first_operator = RP_NONE, forward = RP_NONE, slice = inner;
    for (size_t depth = 0; slice != RP_NONE && depth < MOST_PARENTS; depth++) {
        if (depth)
            add_slice(lanes, "parent", slice, report);
        if (rp_slice_kind_of(t, slice) == RP_SLICE_OPERATOR) {
            first_operator = first_operator == RP_NONE ? slice : first_operator;
            forward = forward == RP_NONE ? forward_of(t, slice) : forward;
        }
        slice = rp_slice_span(t, slice)->parent;
    }
    if (forward != RP_NONE)
        add_slice(lanes, "forward", forward, report);
    return first_operator;
}

/* Adds the first GPU work whose call lies within the host's slice. Returns how much is left out. */
static size_t add_work(const rp_lanes *lanes, uint32_t slice, rp_report *report)
{
    const rp_capture *t = lanes->capture;
    const rp_span *own = rp_slice_span(t, slice);
    size_t count = 0;
    for (uint32_t work = 0; rp_slice_is_work(t, work); work++) {
        const rp_span *call = rp_span_call(t, rp_slice_span(t, work));
        if (call && call->place == own->place && call->start_ns >= own->start_ns &&
            call->end_ns <= own->end_ns && count++ < MOST_WORK)
            add_slice(lanes, "work", work, report);
    }
    return count - rp_min(count, MOST_WORK);
}

static void add_args(const rp_capture *t, uint32_t slice, rp_report *report)
{
    uint32_t set = slice == RP_NONE ? RP_NONE : rp_slice_args(t, slice);
    for (size_t i = 0; i < rp_args_count(&t->args, set); i++) {
        rp_value value = rp_args_value(&t->args, set, i);
        rp_report_add_row(report, NULL);
        rp_report_count(report, slice);
        rp_report_text(report, rp_args_key(&t->args, set, i));
        if (value.kind == RP_VALUE_TEXT)
            rp_report_text(report, value.text);
        else if (value.kind == RP_VALUE_NUMBER)
            rp_report_number(report, value.number);
        else
            rp_report_integer(report, value.integer);
    }
}

rp_error *rp_section_slice(const rp_lanes *lanes, uint32_t slice, rp_report *report)
{
    const rp_capture *t = lanes->capture;
    rp_report_add_section(report, "slice", "Slice");
    rp_table *table = rp_report_add_table(report, "slices", "The slice and its relatives");
    RP_ADD_COLUMNS(report, {"role", "Role", 0}, {"slice", "Slice", 0}, {"kind", "Kind", 0},
                   {"name", "Name", 0}, {"lane", "Lane", 0}, {"start", "Start", RP_NANOSECONDS},
                   {"end", "End", RP_NANOSECONDS}, {"kernel", "Recorded name", RP_DATA_ONLY},
                   {"dispatch_id", "Dispatch", RP_IF_ANY}, {"grid", "Grid", RP_IF_ANY},
                   {"workgroup", "Workgroup", RP_IF_ANY}, {"bytes", "Bytes", RP_IF_ANY});
    if (slice == RP_NONE)
        return rp_report_check(report);
    uint32_t call = call_of(t, slice);
    add_slice(lanes, "self", slice, report);
    if (call != RP_NONE)
        add_slice(lanes, "call", call, report);
    uint32_t first_operator = add_parents(lanes, call == RP_NONE ? slice : call, report);
    size_t left_out = rp_slice_is_work(t, slice) ? 0 : add_work(lanes, slice, report);
    table->total_rows = table->rows.count + left_out;
    rp_report_add_table(report, "args", "Arguments");
    RP_ADD_COLUMNS(report, {"slice", "Slice", 0}, {"key", "Key", 0}, {"value", "Value", 0});
    add_args(t, slice, report);
    add_args(t, first_operator == slice ? RP_NONE : first_operator, report);
    return rp_report_check(report);
}
