/*
 * The waits that a trace records. An event stands for all that its stream had been given: its last
 * work, and the events that it was told to wait for since. So a wait passes through a stream that
 * has no work of its own in between.
 */
#include "analysis/graph/builder.h"

rp_error *rp_list_recorded_waits(rp_graph_builder *b)
{
    const rp_capture *t = b->capture;
    size_t calls = t->tracks[RP_CALLS].count;
    if (!t->waits.count)
        return NULL;
    RP_NEED(b->recorded = rp_array_new(calls, sizeof *b->recorded));
    for (size_t i = 0; i < calls; i++)
        b->recorded[i] = (rp_recorded_call){RP_NONE, .event_stream = RP_NONE};
    RP_EACH (wait, &t->waits) {
        b->recorded[wait->by.call].wait = (uint32_t)(wait - t->waits.at);
        if (wait->event.call != RP_NONE)
            b->recorded[wait->event.call].event_stream = wait->event.place;
    }
    return NULL;
}

const rp_wait *rp_recorded_wait(const rp_graph_builder *b, uint32_t row)
{
    return !b->recorded || b->recorded[row].wait == RP_NONE
               ? NULL
               : &b->capture->waits.at[b->recorded[row].wait];
}

/* Adds a node to the newest set. Of two nodes of one stream, the later stands for both. */
static void add_to_set(rp_graph_builder *b, rp_node_set *set, uint32_t node)
{
    for (size_t i = set->first; i < set->first + set->count; i++)
        if (RP_NODE(b->graph, b->sets.at[i])->place == RP_NODE(b->graph, node)->place) {
            b->sets.at[i] = b->sets.at[i] > node ? b->sets.at[i] : node;
            return;
        }
    if (set->count == RP_SEARCHED_STREAMS)
        return;
    b->failed = b->failed || b->sets.count >= RP_NONE || !rp_vec_push(&b->sets, node);
    set->count += !b->failed;
}

static rp_node_set join(rp_graph_builder *b, rp_node_set left, rp_node_set right, uint32_t node)
{
    rp_node_set set = {(uint32_t)b->sets.count, 0};
    if (node != RP_NONE)
        add_to_set(b, &set, node);
    for (size_t i = 0; i < left.count; i++)
        add_to_set(b, &set, b->sets.at[left.first + i]);
    for (size_t i = 0; i < right.count; i++)
        add_to_set(b, &set, b->sets.at[right.first + i]);
    return set;
}

static rp_node_set given_to(rp_graph_builder *b, uint32_t place)
{
    return join(b, b->places[place].awaited, (rp_node_set){0}, b->places[place].last);
}

void rp_note_event(rp_graph_builder *b, uint32_t row)
{
    if (b->recorded && b->recorded[row].event_stream != RP_NONE)
        b->recorded[row].event = given_to(b, b->recorded[row].event_stream);
}

void rp_link_to_set(rp_graph_builder *b, rp_node_set set, int64_t ended_by_ns)
{
    for (size_t i = set.first; i < set.first + set.count; i++)
        if (rp_node_end(b, b->sets.at[i]) <= ended_by_ns)
            rp_add_link(b, (rp_run_link){.from = b->sets.at[i]});
}

bool rp_take_recorded_wait(rp_graph_builder *b, uint32_t row, int64_t ended_by_ns)
{
    const rp_wait *wait = rp_recorded_wait(b, row);
    if (!wait || (wait->kind != RP_EVENT_SYNC && wait->by.place == RP_NONE) ||
        (wait->kind <= RP_EVENT_SYNC &&
         (wait->event.call == RP_NONE || wait->event.place == RP_NONE)))
        return false;
    rp_node_set set = wait->kind <= RP_EVENT_SYNC ? b->recorded[wait->event.call].event
                                                  : given_to(b, wait->by.place);
    if (wait->kind == RP_STREAM_WAIT)
        b->places[wait->by.place].awaited =
            join(b, b->places[wait->by.place].awaited, set, RP_NONE);
    else
        rp_link_to_set(b, set, ended_by_ns);
    return true;
}
