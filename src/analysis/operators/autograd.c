#include "analysis/operators/autograd.h"

#include "base/number.h"

#include <stdlib.h>

enum { MARKS_A_STRETCH = 1, NAMES_AN_OPERATOR = 2, NAMES_A_NODE = 4, HAS_SEQUENCE = 8 };

static const char sequence_mark[] = ", seq = ";

void rp_autograd_deinit(rp_autograd *a)
{
    free(a->name_marks);
    free(a->forward_of);
    free(a->backward_of);
    free(a->caller);
}

/* Before PyTorch 1.10 no evaluate_function surrounded a node, which is named as in "MmBackward0".
 */
static bool names_a_node(rp_str name)
{
    size_t end = name.size, size = strlen("Backward");
    while (end && rp_is_digit(name.at[end - 1]))
        end--;
    return rp_starts_with(name.at, "autograd::engine::") ||
           rp_starts_with(name.at, "torch::autograd::") ||
           (end > size && !memcmp(name.at + end - size, "Backward", size));
}

/* emit_nvtx also numbers the user's ranges. An operator's name has a namespace in small letters. */
static uint8_t marks_of(const char *name)
{
    rp_str plain = rp_plain_range_name(name);
    bool is_numbered = name[plain.size], is_node = names_a_node(plain);
    bool has_sequence = is_numbered && strstr(name, sequence_mark);
    bool is_qualified = *name == rp_lower(*name) && memmem(name, plain.size, "::", 2);
    bool is_operator =
        rp_starts_with(name, "aten::") || rp_starts_with(name, "autograd::engine::") ||
        (is_numbered &&
         (has_sequence || is_qualified || is_node || rp_starts_with(name, "triton_")));
    return (uint8_t)((memchr(name, '#', plain.size) ? MARKS_A_STRETCH : 0) |
                     (is_operator ? NAMES_AN_OPERATOR : 0) | (is_node ? NAMES_A_NODE : 0) |
                     (has_sequence ? HAS_SEQUENCE : 0));
}

rp_range_role rp_range_role_of(const rp_autograd *a, uint32_t slice)
{
    const rp_capture *t = a->capture;
    size_t row = slice - t->first_slice[RP_RANGES];
    if (slice < t->first_slice[RP_RANGES] || row >= t->tracks[RP_RANGES].count ||
        t->tracks[RP_RANGES].at[row].what == RP_NONE)
        return RP_ROLE_NONE;
    unsigned marks = a->name_marks[t->tracks[RP_RANGES].at[row].what];
    bool is_operator = marks & NAMES_AN_OPERATOR || rp_sparse_get(&t->operators, row) != RP_NONE;
    if (!is_operator || (marks & MARKS_A_STRETCH && !(marks & NAMES_A_NODE)))
        return RP_ROLE_RANGE;
    return marks & NAMES_A_NODE ? RP_ROLE_BACKWARD : RP_ROLE_OPERATOR;
}

int64_t rp_sequence_of(const rp_autograd *a, uint32_t slice)
{
    int64_t number;
    if (!(a->name_marks[rp_slice_span(a->capture, slice)->what] & HAS_SEQUENCE))
        return rp_slice_sequence(a->capture, slice);
    const char *at =
        strstr(rp_slice_name(a->capture, slice), sequence_mark) + strlen(sequence_mark);
    return rp_parse_i64((rp_str){at, strspn(at, "0123456789")}, &number) ? number : RP_UNKNOWN;
}

typedef struct {
    int64_t process, sequence, start_ns;
    uint32_t slice;
    bool is_node;
} numbered;

static int compare_numbered(const void *a, const void *b, void *unused)
{
    const numbered *left = a, *right = b;
    (void)unused;
    if (left->process != right->process)
        return RP_ORDER(left->process, right->process);
    if (left->sequence != right->sequence)
        return RP_ORDER(left->sequence, right->sequence);
    return left->start_ns != right->start_ns ? RP_ORDER(left->start_ns, right->start_ns)
                                             : RP_ORDER(left->slice, right->slice);
}

/* Operators share a number until one of them adds a node, so the node's is the last before it. */
static rp_error *link_by_number(rp_autograd *a)
{
    const rp_capture *t = a->capture;
    RP_AUTO(rp_vec_deinit) RP_VEC(numbered) all = {0};
    uint32_t first = t->first_slice[RP_RANGES];
    for (uint32_t slice = first; slice < t->first_slice[RP_RANGES + 1]; slice++) {
        const rp_span *span = rp_slice_span(t, slice);
        rp_range_role role = rp_range_role_of(a, slice);
        int64_t sequence = role >= RP_ROLE_OPERATOR ? rp_sequence_of(a, slice) : RP_UNKNOWN;
        if (sequence != RP_UNKNOWN)
            RP_NEED(rp_vec_push(&all, (numbered){rp_span_place(t, span)->process, sequence,
                                                 span->start_ns, slice, role == RP_ROLE_BACKWARD}));
    }
    rp_sort(all.at, all.count, sizeof *all.at, compare_numbered, NULL);
    const numbered *forward = NULL;
    RP_EACH (item, &all)
        if (!item->is_node)
            forward = item;
        else if (forward && forward->process == item->process &&
                 forward->sequence == item->sequence)
            a->forward_of[item->slice - first] = forward->slice;
    return NULL;
}

/* Each thread counts for itself, so numbers can collide. A recorded flow is never wrong. */
static void link_by_flow(rp_autograd *a)
{
    const rp_capture *t = a->capture;
    RP_EACH (edge, &t->edges) {
        if (edge->kind != RP_EDGE_FLOW || rp_range_role_of(a, edge->from) != RP_ROLE_OPERATOR ||
            rp_range_role_of(a, edge->to) != RP_ROLE_BACKWARD)
            continue;
        uint32_t outer = rp_slice_span(t, edge->to)->parent;
        a->forward_of[edge->to - t->first_slice[RP_RANGES]] = edge->from;
        if (rp_range_role_of(a, outer) == RP_ROLE_BACKWARD &&
            rp_sequence_of(a, outer) == rp_sequence_of(a, edge->to))
            a->forward_of[outer - t->first_slice[RP_RANGES]] = edge->from;
    }
}

static void link_back(rp_autograd *a)
{
    const rp_capture *t = a->capture;
    const rp_spans *ranges = &t->tracks[RP_RANGES];
    uint32_t first = t->first_slice[RP_RANGES];
    for (uint32_t row = 0; row < ranges->count; row++) {
        const rp_span *node = &ranges->at[row];
        if (a->forward_of[row] == RP_NONE)
            continue;
        uint32_t forward = a->forward_of[row] - first, *known = &a->backward_of[forward];
        if (*known == RP_NONE || node->parent == *known)
            *known = first + row;
        if (a->caller[node->place] == RP_NONE && ranges->at[forward].place != node->place &&
            a->caller[ranges->at[forward].place] == RP_NONE)
            a->caller[node->place] = ranges->at[forward].place;
    }
}

rp_error *rp_autograd_init(rp_autograd *a, const rp_capture *capture)
{
    size_t ranges = capture->tracks[RP_RANGES].count;
    bool has_nodes = false, names_nodes = false;
    *a = (rp_autograd){.capture = capture};
    RP_NEED(a->name_marks = rp_array_new(rp_intern_count(&capture->names), 1));
    for (size_t i = 0; ranges && i < rp_intern_count(&capture->names); i++) {
        a->name_marks[i] = marks_of(rp_intern_text(&capture->names, i));
        names_nodes |= a->name_marks[i] & NAMES_A_NODE;
    }
    for (size_t row = 0; names_nodes && row < ranges && !has_nodes; row++)
        has_nodes = rp_range_role_of(a, rp_slice_id(capture, RP_RANGES, row)) == RP_ROLE_BACKWARD;
    if (!has_nodes)
        return NULL;
    RP_NEED((a->forward_of = rp_indexes_new(ranges)) && (a->backward_of = rp_indexes_new(ranges)) &&
            (a->caller = rp_indexes_new(rp_intern_count(&capture->places))));
    RP_TRY(link_by_number(a));
    link_by_flow(a);
    link_back(a);
    return NULL;
}
