#include "base/intern.h"

#include <stdlib.h>
#include <xxhash.h>

uint32_t rp_hash(const void *bytes, size_t size)
{
    return (uint32_t)XXH3_64bits(bytes, size);
}

void rp_index_deinit(rp_index *index)
{
    free(index->slots);
    *index = (rp_index){0};
}

static void place(rp_index_slot *slots, uint32_t mask, rp_index_slot slot)
{
    uint32_t at = slot.hash & mask;
    while (slots[at].item)
        at = (at + 1) & mask;
    slots[at] = slot;
}

bool rp_index_add(rp_index *index, uint32_t hash, uint32_t item)
{
    if (index->count >= index->mask / 2) {
        if (index->mask > UINT32_MAX / 2)
            return false;
        uint32_t mask = index->mask ? index->mask * 2 + 1 : 15;
        rp_index_slot *slots = calloc((size_t)mask + 1, sizeof *slots);
        if (!slots)
            return false;
        for (size_t i = 0; index->slots && i <= index->mask; i++)
            if (index->slots[i].item)
                place(slots, mask, index->slots[i]);
        free(index->slots);
        index->slots = slots;
        index->mask = mask;
    }
    place(index->slots, index->mask, (rp_index_slot){hash, item + 1});
    index->count++;
    return true;
}

void rp_intern_deinit(rp_intern *set)
{
    free(set->keys.at);
    rp_index_deinit(&set->index);
    rp_arena_deinit(&set->arena);
    *set = (rp_intern){0};
}

static uint32_t find(const rp_intern *set, uint32_t hash, const void *key, size_t size)
{
    uint32_t cursor = 0, number;
    while ((number = rp_index_next(&set->index, hash, &cursor)) != RP_NONE)
        if (set->keys.at[number].size == size && memcmp(set->keys.at[number].at, key, size) == 0)
            break;
    return number;
}

uint32_t rp_intern_find(const rp_intern *set, const void *key, size_t size)
{
    return find(set, rp_hash(key, size), key, size);
}

uint32_t rp_intern_add(rp_intern *set, const void *key, size_t size)
{
    uint32_t hash = rp_hash(key, size), number = find(set, hash, key, size);
    if (number != RP_NONE)
        return number;
    number = rp_intern_count(set);
    char *copy = rp_arena_copy(&set->arena, key, size);
    if (!copy || !rp_vec_reserve(&set->keys, (size_t)number + 1) ||
        !rp_index_add(&set->index, hash, number))
        return RP_NONE;
    set->keys.at[set->keys.count++] = (rp_str){copy, size};
    return number;
}

void *rp_map_value(const rp_intern *keys, rp_str key, void *values, size_t value_size)
{
    uint32_t number = rp_intern_find(keys, key.at, key.size);
    return number == RP_NONE ? NULL : (char *)values + number * value_size;
}

void rp_map_deinit(void *map)
{
    RP_MAP(char) any;
    memcpy(&any, map, sizeof any);
    free(any.at);
    rp_intern_deinit(&any.keys);
}
