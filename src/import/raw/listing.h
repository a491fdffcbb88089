/* The instructions of a code object, by address. */
#ifndef RP_RAW_LISTING_H
#define RP_RAW_LISTING_H

#include "import/raw/raw.h"

typedef struct {
    rp_raw_pc pc;
    const char *text, *source; /* The source may be "". */
    uint32_t size;
    uint32_t function; /* Or RP_NONE, for padding. */
    uint32_t row;      /* For the reader: its row in the capture, at first RP_NONE. */
} rp_listed;

typedef struct {
    const char *symbol;
    uint64_t address, size; /* A size of 0 runs to the next function. */
    uint32_t name;          /* For the reader, at first RP_NONE. */
} rp_listed_function;

/* A zeroed one is empty. */
typedef struct {
    RP_VEC(rp_listed) lines; /* By rising object and address. */
    RP_VEC(rp_listed_function) functions;
    size_t last; /* The line that was found last. */
    bool is_loaded;
    rp_arena arena;
} rp_listing;

void rp_listing_deinit(rp_listing *listing);

/* What `llvm-objdump -t -d -l` printed. Its lines are all of object 0. */
rp_error *rp_listing_parse(rp_listing *listing, rp_str text);

/* The code.json of a decoded trace. */
rp_error *rp_listing_read_json(rp_listing *listing, const char *path);

/* NULL unless an instruction starts there. */
rp_listed *rp_listing_find(rp_listing *listing, rp_raw_pc pc);

/* A run's listings, each read when an address first falls in it. */
typedef struct {
    const rp_raw_run *run;
    rp_error *(*disassemble)(const rp_raw_run *run, size_t object); /* NULL to make none. */
    rp_listing *listings;                                           /* By object; then code.json. */

    /* The last answer holds from its address to `until`. A game has thousands of objects. */
    const rp_raw_object *last;
    rp_raw_pc last_pc;
    uint64_t until;
} rp_isa;

typedef struct {
    const rp_raw_object *object; /* NULL if none is known to hold the address. */
    rp_listing *listing;
    rp_listed *line; /* NULL if the instruction is not known. */
} rp_isa_place;

void rp_isa_deinit(rp_isa *isa);
rp_error *rp_isa_find(rp_isa *isa, rp_raw_pc pc, rp_isa_place *place);

#endif
