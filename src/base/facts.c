#include "base/facts.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>

void rp_facts_deinit(rp_facts *facts)
{
    free(facts->list.at);
    rp_arena_deinit(&facts->arena);
    *facts = (rp_facts){0};
}

bool rp_facts_set(rp_facts *facts, rp_str name, rp_str value)
{
    rp_fact fact = {rp_arena_copy(&facts->arena, name.at, name.size),
                    rp_arena_copy(&facts->arena, value.at, value.size)};
    if (!fact.name || !fact.value)
        return false;
    RP_EACH (known, &facts->list)
        if (rp_equal(known->name, fact.name)) {
            *known = fact;
            return true;
        }
    return rp_vec_push(&facts->list, fact);
}

bool rp_facts_merge(rp_facts *into, const rp_facts *from)
{
    RP_EACH (fact, &from->list)
        if (!rp_facts_set(into, rp_str_of(fact->name), rp_str_of(fact->value)))
            return false;
    return true;
}

const char *rp_facts_get(const rp_facts *facts, const char *name)
{
    RP_EACH (fact, &facts->list)
        if (rp_equal(fact->name, name))
            return fact->value;
    return NULL;
}

const char *rp_facts_text(const rp_facts *facts, const char *name)
{
    const char *value = rp_facts_get(facts, name);
    return value ? value : "";
}

double rp_facts_number(const rp_facts *facts, const char *name)
{
    double value;
    return rp_parse_double(rp_str_of(rp_facts_text(facts, name)), &value) ? value : NAN;
}
