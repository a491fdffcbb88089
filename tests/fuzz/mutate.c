/*
 * Changes one part of an input. Each file has the same chance, whatever its size; and half of the
 * changes know of numbers, words and lines, so that the result still parses and gets further.
 */
#include "fuzz.h"

static const char *const numbers[] = {"0",
                                      "-1",
                                      "1",
                                      "2",
                                      "64",
                                      "255",
                                      "65536",
                                      "2147483647",
                                      "2147483648",
                                      "4294967295",
                                      "4294967296",
                                      "4611686018427387904",
                                      "9223372036854775807",
                                      "-9223372036854775807",
                                      "-9223372036854775808",
                                      "18446744073709551615",
                                      "9223372036854775",
                                      "1e308",
                                      "-1e308",
                                      "1e999",
                                      "1e-320",
                                      "0.5",
                                      "",
                                      "null",
                                      "\"\"",
                                      "[]",
                                      "{}"};
static const uint64_t fields[] = {0,
                                  1,
                                  3,
                                  0x7f,
                                  0xffff,
                                  INT32_MAX,
                                  UINT32_MAX,
                                  INT64_MAX,
                                  (uint64_t)INT64_MIN,
                                  UINT64_MAX,
                                  UINT64_MAX - 7};

static bool is_in_line(char c)
{
    return c != '\n';
}

/* The first run of such bytes from a random place on. It may be empty. */
static rp_str any_run(rp_str text, bool (*belongs)(char), uint64_t *state)
{
    size_t start = fuzz_random(state, text.size), end;
    while (start < text.size && !belongs(text.at[start]))
        start++;
    for (end = start; end < text.size && belongs(text.at[end]);)
        end++;
    while (start && belongs(text.at[start - 1]))
        start--;
    return (rp_str){text.at + start, end - start};
}

static rp_str any_part(rp_str input, uint64_t *state)
{
    rp_str line = fuzz_cut(&input, "\n"), chosen = input;
    if (!input.size || (memchr(line.at, ' ', line.size) && !fuzz_random(state, 12)))
        return line;
    if (!fuzz_random(state, 30))
        return input;
    for (size_t seen = 1; input.size; seen++) {
        rp_str member = fuzz_cut(&input, FUZZ_MEMBER);
        if (seen > 1 || (member.size > 4 && !memcmp(member.at, "--> ", 4)))
            fuzz_cut(&member, "\n"); /* Its name. */
        chosen = fuzz_random(state, seen) ? chosen : member;
    }
    return chosen;
}

/* Chooses a stretch of `part`, and puts what is to replace it in `new`. */
static rp_str any_change(rp_str part, size_t room, uint64_t *state, rp_buf *new)
{
    bool is_binary = memchr(part.at, 0, part.size);
    size_t kind = fuzz_random(state, 12);
    rp_str old = part;
    if (kind < 4 && is_binary) {
        size_t at = fuzz_random(state, part.size) & ~(size_t)(kind & 1 ? 3 : 0);
        old = (rp_str){part.at + at, rp_min(kind < 2 ? 4 : 8, part.size - at)};
        rp_buf_add(new, (const char *)&fields[fuzz_random(state, RP_COUNT(fields))], old.size);
    } else if (kind < 4) {
        old = any_run(part, rp_is_digit, state);
        rp_buf_put(new, numbers[fuzz_random(state, RP_COUNT(numbers))]);
    } else if (kind < 7) {
        bool (*belongs)(char) = kind < 6 ? rp_is_word : is_in_line;
        rp_str other = any_run(part, belongs, state);
        old = any_run(part, belongs, state);
        rp_buf_add(new, other.at, fuzz_random(state, 4) ? other.size : 0);
    } else {
        rp_buf_add(new, part.at, part.size);
        rp_buf_repeat(new, " ", rp_min(room, 256) + !part.size);
        new->size = LLVMFuzzerMutate((uint8_t *)new->at, part.size, new->size);
    }
    return old;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    RP_AUTO(rp_buf_deinit) rp_buf new = {0};
    uint64_t state = seed;
    rp_str input = {(const char *)data, size};
    rp_str old = any_change(any_part(input, &state), room - size, &state, &new);
    size_t start = (size_t)(old.at - input.at), after = size - start - old.size;
    if (start + new.size + after > room)
        return size;
    memmove(data + start + new.size, data + start + old.size, after);
    memcpy(data + start, rp_buf_text(&new), new.size);
    return start + new.size + after;
}
