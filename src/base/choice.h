/* Chooses among named cases, as in "1,3,6-10" or "warmup,q2". */
#ifndef RP_CHOICE_H
#define RP_CHOICE_H

#include "base/vec.h"

/*
 * Gives a flag for each name, to be freed after a failure too. A selector is a name, a number or a
 * range. A number is the one that ends a name (6 is "q6") where all names end in one, and else a
 * place from 1. With no selectors all are chosen. One that matches nothing is an error.
 */
rp_error *rp_choose(const rp_strings *names, const rp_strings *selectors, bool **flags);

#endif
