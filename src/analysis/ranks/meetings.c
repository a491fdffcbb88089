#include "analysis/ranks/meetings.h"

#include <stdlib.h>

void rp_meetings_deinit(rp_meetings *m)
{
    RP_EACH (circle, &m->circles) {
        free(circle->meetings);
        free(circle->members.at);
    }
    free(m->circles.at);
    free(m->circles_of_kernel.at);
    rp_intern_deinit(&m->kernels);
    rp_intern_deinit(&m->keys);
}

/* Leaves `*circle` NULL where the kernel has too many. */
static rp_error *find_circle(rp_meetings *m, const rp_digest_row *row, rp_circle **circle)
{
    RP_AUTO(rp_buf_deinit) rp_buf key = {0};
    uint32_t kernel = rp_intern_add_text(&m->kernels, row->key);
    rp_buf_printf(&key, "%u %zu %s", kernel, row->count, row->id);
    RP_NEED(!key.failed && kernel != RP_NONE &&
            (kernel < m->circles_of_kernel.count || rp_vec_push(&m->circles_of_kernel, 0)));
    uint32_t number = rp_intern_find(&m->keys, key.at, key.size);
    if (number == RP_NONE && m->circles_of_kernel.at[kernel] < RP_MOST_CIRCLES) {
        m->circles_of_kernel.at[kernel]++;
        RP_NEED((number = rp_intern_add(&m->keys, key.at, key.size)) != RP_NONE &&
                rp_vec_push(&m->circles, (rp_circle){kernel, .count = row->count}));
        RP_NEED(m->circles.at[number].meetings = rp_array_new(row->count, sizeof(rp_meeting)));
    }
    *circle = number == RP_NONE ? NULL : &m->circles.at[number];
    return NULL;
}

rp_error *rp_meetings_add(rp_meetings *m, uint32_t place, const rp_digest_row *row)
{
    rp_circle *circle = NULL;
    rp_member member = {place, 0};
    RP_TRY(find_circle(m, row, &circle));
    if (!circle)
        return NULL;
    for (size_t i = 0; i < row->count; i++) {
        rp_meeting *meeting = &circle->meetings[i];
        double ns = row->numbers[i];
        if (!circle->members.count || ns < meeting->least_ns)
            *meeting = (rp_meeting){ns, meeting->sum_ns, place};
        else if (ns == meeting->least_ns && meeting->last != place)
            meeting->last = RP_NONE;
        meeting->sum_ns += ns;
        member.sum_ns += ns;
    }
    RP_NEED(rp_vec_push(&circle->members, member));
    return NULL;
}

static void settle(rp_circle *circle, rp_attendance *by_place)
{
    double members = (double)circle->members.count;
    for (size_t i = 0; i < circle->count; i++) {
        const rp_meeting *meeting = &circle->meetings[i];
        double wait_ns = meeting->sum_ns - members * meeting->least_ns;
        circle->transfer_ns += meeting->least_ns;
        circle->wait_ns += wait_ns / members;
        if (meeting->last != RP_NONE) {
            by_place[meeting->last].late++;
            by_place[meeting->last].caused_ns += wait_ns / (members - 1);
        }
    }
    RP_EACH (member, &circle->members) {
        rp_attendance *a = &by_place[member->place];
        a->paired += circle->count;
        a->transfer_ns += circle->transfer_ns;
        a->wait_ns += member->sum_ns - circle->transfer_ns;
    }
}

void rp_meetings_settle(rp_meetings *m, rp_attendance *by_place)
{
    RP_EACH (circle, &m->circles)
        if (circle->members.count > 1)
            settle(circle, by_place);
}
