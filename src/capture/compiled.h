/* What a compiler said of its kernels. None of it is measured, and what it left out is not here. */
#ifndef RP_COMPILED_H
#define RP_COMPILED_H

#include "base/intern.h"
#include "base/value.h"

typedef struct {
    const char *kernel, *name;
    rp_value value;
} rp_compile_fact;

typedef struct {
    uint32_t row, column;
    rp_value value;
} rp_compile_cell;

/* Rows that need not all have the same columns. Cells are by rising row. */
typedef struct {
    const char *id;    /* Letters, digits and "_". */
    const char *title; /* NULL for a list of details, which has only its id. */
    rp_intern columns;
    RP_VEC(rp_compile_cell) cells;
    uint32_t rows;
    uint32_t leading; /* If not 0, only so many of the columns matter at a glance. */
} rp_compile_list;

/* A zeroed one is empty. */
typedef struct {
    bool is_reported; /* The capture is a compiler's report, even if of no kernel. */
    RP_VEC(rp_compile_fact) facts;
    RP_VEC(rp_compile_list) lists;
    rp_intern texts;
} rp_compiled;

void rp_compiled_deinit(rp_compiled *compiled);

/* A copy that lives as long as `compiled`. NULL when memory runs out. */
const char *rp_compiled_keep(rp_compiled *compiled, const char *text);

/* The list of this name, added if it is new. Valid until the next; NULL when memory runs out. */
rp_compile_list *rp_compiled_list(rp_compiled *compiled, const char *name, const char *title);

/* Adds to the last of the list's rows. False when memory runs out. */
bool rp_compile_list_add(rp_compile_list *list, const char *column, rp_value value);

#endif
