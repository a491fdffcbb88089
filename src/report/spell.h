/* Numbers and times as a person reads them in a sentence or a picture. */
#ifndef RP_SPELL_H
#define RP_SPELL_H

#include "base/text.h"

typedef struct {
    const char *name;
    double ns;
} rp_time_unit;

/* The unit named `chosen`; without one, the largest in which `ns` is still `least` or more. */
const rp_time_unit *rp_time_unit_for(const char *chosen, double ns, double least);

/* At least three digits, and all of the whole part: "0.004", "12.3", "81,715". NaN is "n/a". */
void rp_spell_amount(rp_buf *out, double value);

/* The same, but from 10,000 on as "81.7k" or "1.31M". */
void rp_spell_short(rp_buf *out, double value);

/* An amount and its unit. "pct" is "%", and "ns" becomes `time_unit` or, if NULL, one that fits. */
void rp_spell_measure(rp_buf *out, double value, const char *unit, const char *time_unit);

/* Empties `scratch`, and gives what it held until the next write. Its failure passes to `out`. */
const char *rp_take_text(rp_buf *scratch, rp_buf *out);

#endif
