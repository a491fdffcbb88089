#include "import/timeline/vocabulary.h"

rp_copy_kind rp_copy_kind_in(rp_str text)
{
    static const struct {
        const char *word;
        rp_copy_kind kind;
    } words[] = {{"hosttodevice", RP_H2D}, {"devicetohost", RP_D2H}, {"devicetodevice", RP_D2D},
                 {"hosttohost", RP_H2H},   {"memcpyhtod", RP_H2D},   {"memcpydtoh", RP_D2H},
                 {"memcpydtod", RP_D2D},   {"memcpyhtoh", RP_H2H},   {"memcpyptop", RP_P2P},
                 {"memcpyhtoa", RP_H2D},   {"memcpyatoh", RP_D2H},   {"fillbuffer", RP_FILL},
                 {"memset", RP_FILL}};
    char letters[48];
    size_t size = 0;
    for (size_t i = 0; i < text.size && size + 1 < sizeof letters; i++)
        if (rp_is_alpha(text.at[i]))
            letters[size++] = rp_lower(text.at[i]);
    letters[size] = '\0';
    for (size_t i = 0; i < RP_COUNT(words); i++)
        if (strstr(letters, words[i].word))
            return words[i].kind;
    return RP_COPY_OTHER;
}

rp_copy_kind rp_copy_kind_between(rp_str text, int64_t from, int64_t to)
{
    rp_copy_kind kind = rp_copy_kind_in(text);
    return kind == RP_D2D && from != to && from != RP_UNKNOWN && to != RP_UNKNOWN ? RP_P2P : kind;
}

bool rp_launch_counts_threads(rp_str call)
{
    return rp_str_is(call, "hipExtModuleLaunchKernel") ||
           rp_str_is(call, "hipHccModuleLaunchKernel");
}

uint32_t rp_default_domain(rp_timeline *timeline)
{
    return rp_timeline_name(timeline, rp_str_of("default"));
}

void rp_add_counter(rp_timeline *t, rp_lookup *seen, int64_t row, uint32_t name, double value)
{
    int64_t next = (int64_t)t->counters.count;
    int64_t earlier = rp_lookup_number(seen, row, name, RP_UNKNOWN);
    if (earlier != RP_UNKNOWN)
        t->counters.at[earlier].value += value;
    else if (rp_vec_push(&t->counters, (rp_reading){row, value, name}))
        rp_lookup_set(seen, t, row, name, &next, sizeof next);
    else
        t->failed = true;
}
