/*
 * Stands in for libFuzzer, with any compiler: `fuzz ROUNDS FILE..` runs each file, and then that
 * many mutants of it. They depend on the file alone. The input in hand is kept in ./last-input.
 */
#include "fuzz.h"

#include "io/bytes.h"

#include <stdio.h>
#include <stdlib.h>

enum { SPARE = 4096, MOST_CHANGES = 4 };

static uint64_t state;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room)
{
    static const char signs[] = "\"\\,;:\n\r\t -.{}[]()&*$%\xff";
    size_t at = fuzz_random(&state, size), kind = fuzz_random(&state, 4);
    if (!size || !kind)
        return at;
    bool inserts = kind == 1 && size < room;
    memmove(data + at + inserts, data + at, size - at);
    data[at] = kind == 2 ? (uint8_t)(data[at] ^ 1U << fuzz_random(&state, 8))
                         : (uint8_t)signs[fuzz_random(&state, sizeof signs)];
    return size + inserts;
}

/* From a copy of its exact size, so that a sanitizer sees any read past it. */
static void run(const uint8_t *data, size_t size)
{
    RP_AUTO(rp_free_at) uint8_t *copy = malloc(size + !size);
    FILE *kept = fopen("last-input", "we");
    CHECK(copy && kept && fwrite(data, 1, size, kept) == size && !fclose(kept));
    LLVMFuzzerTestOneInput(memcpy(copy, data, size), size);
}

static void run_mutants(rp_str seed, long rounds)
{
    RP_AUTO(rp_free_at) uint8_t *data = malloc(seed.size + SPARE);
    CHECK(data);
    state = seed.size;
    for (long round = 0; round <= rounds; round++) {
        size_t size = seed.size;
        memcpy(data, seed.at, size);
        for (size_t left = round ? 1 + fuzz_random(&state, MOST_CHANGES) : 0; left; left--)
            size = LLVMFuzzerCustomMutator(data, size, seed.size + SPARE,
                                           (unsigned)fuzz_random(&state, INT32_MAX));
        run(data, size);
    }
}

int main(int argc, char **argv)
{
    CHECK(argc > 2);
    long rounds = strtol(argv[1], NULL, 10);
    for (int i = 2; i < argc; i++) {
        RP_AUTO(rp_image_deinit) rp_image image = {0};
        CHECK(!rp_image_map(&image, argv[i]));
        run_mutants(image.bytes, rounds);
    }
    printf("%ld runs\n", (argc - 2) * (rounds + 1));
    return 0;
}
