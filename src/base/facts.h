/* Named text values in the order given, such as the fields of sysinfo.csv. Zeroed is empty. */
#ifndef RP_FACTS_H
#define RP_FACTS_H

#include "base/arena.h"
#include "base/text.h"
#include "base/vec.h"

typedef struct {
    const char *name, *value;
} rp_fact;

typedef struct {
    RP_VEC(rp_fact) list;
    rp_arena arena;
} rp_facts;

void rp_facts_deinit(rp_facts *facts);

/* Copies both, and replaces an earlier value. False when memory runs out. */
bool rp_facts_set(rp_facts *facts, rp_str name, rp_str value);
bool rp_facts_merge(rp_facts *into, const rp_facts *from);

/* NULL for a name that is absent. */
const char *rp_facts_get(const rp_facts *facts, const char *name);

/* "" for a name that is absent. */
const char *rp_facts_text(const rp_facts *facts, const char *name);

/* NaN for a value that is absent or not a number. */
double rp_facts_number(const rp_facts *facts, const char *name);

#endif
