#include "import/timeline/lookup.h"

#include <stdlib.h>

void rp_lookup_deinit(rp_lookup *lookup)
{
    rp_intern_deinit(&lookup->keys);
    free((void *)lookup->dense.at);
    free((void *)lookup->values.at);
    rp_arena_deinit(&lookup->arena);
    *lookup = (rp_lookup){0};
}

/* NULL when memory runs out. */
static void **make_slot(rp_lookup *lookup, int64_t a, int64_t b)
{
    enum { SLACK = 4096 };
    if (!a && (uint64_t)b < 4 * lookup->count + SLACK) {
        while (lookup->dense.count <= (size_t)b)
            if (!rp_vec_push(&lookup->dense, NULL))
                return NULL;
        return &lookup->dense.at[b];
    }
    int64_t key[] = {a, b};
    uint32_t number = rp_vec_reserve(&lookup->values, lookup->values.count + 1)
                          ? rp_intern_add(&lookup->keys, key, sizeof key)
                          : RP_NONE;
    lookup->values.count = rp_intern_count(&lookup->keys);
    return number == RP_NONE ? NULL : &lookup->values.at[number];
}

void rp_lookup_set(rp_lookup *lookup, rp_capture *capture, int64_t a, int64_t b, const void *value,
                   size_t size)
{
    void *copy = rp_arena_take(&lookup->arena, size);
    void **slot = copy ? make_slot(lookup, a, b) : NULL;
    capture->failed |= !slot;
    lookup->count++;
    if (slot)
        *slot = memcpy(copy, value, size);
}

const void *rp_lookup_get(const rp_lookup *lookup, int64_t a, int64_t b)
{
    if (!a && (uint64_t)b < lookup->dense.count && lookup->dense.at[b])
        return lookup->dense.at[b];
    int64_t key[] = {a, b};
    uint32_t number =
        lookup->values.count ? rp_intern_find(&lookup->keys, key, sizeof key) : RP_NONE;
    return number == RP_NONE ? NULL : lookup->values.at[number];
}

void rp_lookup_set_text(rp_lookup *lookup, rp_capture *capture, int64_t a, int64_t b, rp_str text)
{
    text.at = rp_arena_copy(&lookup->arena, text.at, text.size);
    capture->failed |= !text.at;
    if (text.at)
        rp_lookup_set(lookup, capture, a, b, &text, sizeof text);
}

rp_str rp_lookup_text(const rp_lookup *lookup, int64_t a, int64_t b)
{
    const rp_str *text = rp_lookup_get(lookup, a, b);
    return text ? *text : (rp_str){"", 0};
}

int64_t rp_lookup_number(const rp_lookup *lookup, int64_t a, int64_t b, int64_t fallback)
{
    const int64_t *number = rp_lookup_get(lookup, a, b);
    return number ? *number : fallback;
}
