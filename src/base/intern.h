/* Hashing: an index over items that live elsewhere, and a set that numbers byte strings. */
#ifndef RP_INTERN_H
#define RP_INTERN_H

#include "base/arena.h"
#include "base/text.h"
#include "base/vec.h"

uint32_t rp_hash(const void *bytes, size_t size);

/* Open addressing, at most half full. `item` is stored plus one, so that zeroed slots are free. */
typedef struct {
    uint32_t hash, item;
} rp_index_slot;

/* Maps hashes to item numbers; the caller compares the items. A zeroed index is empty. */
typedef struct {
    rp_index_slot *slots;
    uint32_t mask, count;
} rp_index;

void rp_index_deinit(rp_index *index);
bool rp_index_add(rp_index *index, uint32_t hash, uint32_t item);

/* Returns the next item with this hash, or RP_NONE. `*cursor` starts at 0. */
static inline uint32_t rp_index_next(const rp_index *index, uint32_t hash, uint32_t *cursor)
{
    while (index->slots) {
        rp_index_slot slot = index->slots[(hash + (*cursor)++) & index->mask];
        if (!slot.item)
            break;
        if (slot.hash == hash)
            return slot.item - 1;
    }
    return RP_NONE;
}

/*
 * Gives each distinct key the next number from 0, and keeps a NUL-terminated, aligned copy that
 * never moves. A struct used as a key must have no padding. A zeroed set is empty.
 */
typedef struct {
    RP_VEC(rp_str) keys;
    rp_index index;
    rp_arena arena;
} rp_intern;

void rp_intern_deinit(rp_intern *set);

/* Returns the key's number, adding the key if it is new. Returns RP_NONE without memory. */
uint32_t rp_intern_add(rp_intern *set, const void *key, size_t size);

/* Returns the key's number, or RP_NONE if the key is absent. */
uint32_t rp_intern_find(const rp_intern *set, const void *key, size_t size);

static inline uint32_t rp_intern_add_text(rp_intern *set, const char *text)
{
    return rp_intern_add(set, text, strlen(text));
}

static inline uint32_t rp_intern_find_text(const rp_intern *set, const char *text)
{
    return rp_intern_find(set, text, strlen(text));
}

static inline const char *rp_intern_text(const rp_intern *set, size_t number)
{
    return set->keys.at[number].at;
}

static inline const void *rp_intern_key(const rp_intern *set, size_t number)
{
    return set->keys.at[number].at;
}

static inline uint32_t rp_intern_count(const rp_intern *set)
{
    return (uint32_t)set->keys.count;
}

/*
 * A vector with one value for each distinct key: `at[i]` belongs to key i of `keys`. Keys are
 * rp_str. A zeroed map is empty. The macros evaluate `map` and `key` more than once.
 */
#define RP_MAP(type)                                                                               \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity, number;                                                            \
        rp_intern keys;                                                                            \
    }

#define RP_KEY(object) ((rp_str){(const char *)&(object), sizeof(object)})

/* Points to the key's value. A new key gets the last argument. NULL when memory runs out. */
#define rp_map_add(map, key, ...)                                                                  \
    (((map)->number = rp_intern_add(&(map)->keys, (key).at, (key).size)) < (map)->count ||         \
             ((map)->number == (map)->count && rp_vec_push(map, __VA_ARGS__))                      \
         ? &(map)->at[(map)->number]                                                               \
         : NULL)

/* Points to the key's value, or is NULL if the key is absent. */
#define rp_map_find(map, key)                                                                      \
    ((__typeof__((map)->at))rp_map_value(&(map)->keys, key, (map)->at, sizeof *(map)->at))

void *rp_map_value(const rp_intern *keys, rp_str key, void *values, size_t value_size);
void rp_map_deinit(void *map);

#endif
