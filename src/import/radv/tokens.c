/* Steps through a gfx11 trace's tokens, which are whole nibbles, without decoding them. */
#include "import/radv/rgp.h"

#include <stdio.h>

enum { REGISTER_WRITE = 9, ALU_EXECUTED = 14, MEMORY_EXECUTED = 15 };

/*
 * By the token's first byte; 0 for one that is unknown. Execution tokens have two nibbles: with the
 * six that ROCprofGUI gives them, real traces show waves that the decoder does not.
 */
static size_t nibbles_of(unsigned first)
{
    static const uint8_t by_five_bits[32] = {1, 0, 5, 3, 6, 5, 13, 0, 2, 16, 5, 3, 8,  3, 2, 2,
                                             1, 0, 5, 3, 6, 5, 7,  0, 2, 16, 5, 3, 12, 3, 2, 2};
    static const uint8_t rare[16] = {12, 16, 16, 12, 0, 6, 6, 16, 12, 16, 16, 12, 0, 6, 8, 16};
    return first % 16 == 1 ? rare[first / 16] : by_five_bits[first % 32];
}

static uint64_t nibbles_at(rp_str trace, size_t at, size_t count)
{
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value |= (uint64_t)((uint8_t)trace.at[(at + i) / 2] >> (at + i) % 2 * 4 & 15) << 4 * i;
    return value;
}

/* The size of the token at `at`; 0 at the end, and where the stream cannot be followed. */
static size_t token_at(rp_str trace, size_t at)
{
    size_t size = at + 2 <= 2 * trace.size ? nibbles_of((unsigned)nibbles_at(trace, at, 2)) : 0;
    return at + size <= 2 * trace.size ? size : 0;
}

bool rp_blank_execution_tokens(char *bytes, size_t size)
{
    rp_str trace = {bytes, size};
    bool has_any = false;
    for (size_t at = 0, length; (length = token_at(trace, at)); at += length) {
        if (nibbles_at(trace, at, 1) < ALU_EXECUTED)
            continue;
        for (size_t i = at; i < at + length; i++)
            bytes[i / 2] = (char)(bytes[i / 2] & (i % 2 ? 0x0f : 0xf0));
        has_any = true;
    }
    return has_any;
}

/* RADV's markers are words that it writes to two registers; the low four bits give the kind. */
enum { EVENT, BUFFER_START, BUFFER_END, LABEL = 5, BIND = 12 };
enum { LABEL_END = 1, LABEL_START = 2, DISPATCH = 6, DISPATCH_INDIRECT = 7 };

/* In words; 0 for one that is unknown or cut off. */
static size_t marker_size(const uint32_t *words, size_t left)
{
    static const uint8_t sizes[16] = {3, 4, 3, 2, 2, 1, 1, 0, 0, 2, 0, 0, 3};
    size_t size = sizes[*words % 16];
    if (*words % 16 == EVENT && *words >> 31)
        size = 6;
    if (*words % 16 == LABEL && (*words >> 12 & 255) != LABEL_END)
        size = left > 1 ? 2 + (size_t)words[1] / 4 : 0;
    return size <= left ? size : 0;
}

/* ggml ends a label with the workgroup counts of one dispatch, as in "add (4,1,1)". */
static rp_error *note_label(uint64_t pipeline, rp_str label, rp_facts *names)
{
    char hash[17];
    size_t open = label.size && label.at[label.size - 1] == ')' ? label.size - 1 : 0;
    while (open && (rp_is_digit(label.at[open - 1]) || strchr(", ", label.at[open - 1])))
        open--;
    if (open > 2 && !memcmp(label.at + open - 2, " (", 2))
        label.size = open - 2;
    snprintf(hash, sizeof hash, "%016llx", (unsigned long long)pipeline);
    const char *known = rp_facts_get(names, hash);
    RP_NEED((known && (!*known || rp_str_is(label, known))) ||
            rp_facts_set(names, rp_str_of(hash), known ? rp_str_of("") : label));
    return NULL;
}

static rp_error *read_markers(const rp_u32s *words, rp_facts *names)
{
    RP_AUTO(rp_vec_deinit) RP_VEC(rp_str) labels = {0};
    uint64_t bound = 0;
    for (size_t at = 0, size;
         at < words->count && (size = marker_size(words->at + at, words->count - at)); at += size) {
        const uint32_t *marker = words->at + at;
        uint32_t kind = *marker % 16, call = *marker >> 7 & 0xffffff, edge = *marker >> 12 & 255;
        if (kind == BUFFER_START)
            bound = labels.count = 0;
        else if (kind == BIND && call & 1) /* The bind point of compute. */
            bound = marker[1] | (uint64_t)marker[2] << 32;
        else if (kind == LABEL && edge == LABEL_END)
            labels.count -= labels.count > 0;
        else if (kind == LABEL && edge == LABEL_START)
            RP_NEED(rp_vec_push(
                &labels, rp_str_unpadded((rp_str){(const char *)(marker + 2), 4 * (size - 2)})));
        else if (kind == EVENT && (call == DISPATCH || call == DISPATCH_INDIRECT) && bound &&
                 labels.count)
            RP_TRY(note_label(bound, *rp_vec_last(&labels), names));
    }
    return NULL;
}

rp_error *rp_name_pipelines(rp_str trace, rp_facts *names)
{
    enum { QUEUES = 16, USER_DATA_2 = 0xc342, USER_DATA_3 = 0xc343 };
    rp_u32s words[QUEUES] = {0};
    rp_error *error = NULL;
    for (size_t at = 0, size; !error && (size = token_at(trace, at)); at += size) {
        uint64_t token = nibbles_at(trace, at, 1) == REGISTER_WRITE ? nibbles_at(trace, at, 16) : 0;
        uint64_t address = token >> 16 & 0xffff;
        if ((address == USER_DATA_2 || address == USER_DATA_3) &&
            !rp_vec_push(&words[token >> 7 & 15], (uint32_t)(token >> 32)))
            error = rp_error_memory();
    }
    for (size_t i = 0; i < QUEUES; i++) {
        error = error ? error : read_markers(&words[i], names);
        rp_vec_deinit(&words[i]);
    }
    return error;
}
