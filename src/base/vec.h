/* Growable arrays. A zeroed vector is empty. The macros evaluate `vec` more than once. */
#ifndef RP_VEC_H
#define RP_VEC_H

#include "base/base.h"

#include <stdlib.h>

#define RP_VEC(type)                                                                               \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

typedef RP_VEC(uint32_t) rp_u32s;
typedef RP_VEC(double) rp_doubles;
typedef RP_VEC(const char *) rp_strings;

bool rp_vec_grow(void *at_address, size_t *capacity, size_t wanted, size_t item_size);

/* RP_AUTO's function for any vector, whose first member is its allocation. */
#define rp_vec_deinit rp_free_at

/* These two give false when memory runs out, and leave the vector as it was. */
#define rp_vec_reserve(vec, wanted)                                                                \
    ((wanted) <= (vec)->capacity ||                                                                \
     rp_vec_grow(&(vec)->at, &(vec)->capacity, wanted, sizeof(__typeof__(*(vec)->at))))
#define rp_vec_push(vec, ...)                                                                      \
    (rp_vec_reserve(vec, (vec)->count + 1) &&                                                      \
     ((vec)->at[(vec)->count] = (__VA_ARGS__), (vec)->count++, true))

#define rp_vec_last(vec) (&(vec)->at[(vec)->count - 1])

/* Loops `item`, a pointer, over a vector that the body does not grow. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared. */
#define RP_EACH(item, vec)                                                                         \
    for (__typeof__((vec)->at + 0) item = (vec)->at; (item) && (item) < (vec)->at + (vec)->count;  \
         (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Allocates `count` zeroed items. A count of 0 does not give NULL. */
void *rp_array_new(size_t count, size_t item_size);

/*
 * Has malloc give each large array back to the system when it is freed. By default it keeps them,
 * for each thread apart. This sets the whole process, so only a program calls it.
 */
void rp_return_large_arrays(void);

/* Allocates `count` indexes, each set to RP_NONE. */
uint32_t *rp_indexes_new(size_t count);

/*
 * Sorts as qsort_r does, but `items` may be NULL if `count` is 0. Most records come in order, so it
 * first checks that, with `compare` inlined.
 */
__attribute__((always_inline)) static inline void
rp_sort(void *items, size_t count, size_t item_size,
        int (*compare)(const void *, const void *, void *), void *context)
{
    size_t in_order = 1;
    for (const char *at = items; in_order < count && compare(at, at + item_size, context) <= 0;
         at += item_size)
        in_order++;
    if (in_order < count)
        qsort_r(items, count, item_size, compare, context);
}

#endif
