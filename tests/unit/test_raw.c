#include "unit.h"

#include "import/radv/rgp.h"
#include "import/raw/listing.h"
#include "io/archive.h"

TEST(a_slice_never_leaves_its_bytes)
{
    rp_str whole = rp_str_of("abcd"), part;
    assert_true(rp_slice(whole, 1, 3, &part) && rp_str_is(part, "bcd"));
    assert_true(rp_slice(whole, 4, 0, &part));
    assert_false(rp_slice(whole, 2, 3, &part));
    assert_false(rp_slice(whole, 2, UINT64_MAX, &part));
    assert_false(rp_slice(whole, UINT64_MAX, 2, &part));
    assert_int_equal(rp_u32_at(whole, 0), 0x64636261);
}

TEST(names_that_leave_their_folder)
{
    static const char *const leaving[] = {"", "/a", "..", "../a", "a/..", "a/../../b"};
    for (size_t i = 0; i < RP_COUNT(leaving); i++)
        assert_false(rp_name_stays_inside(leaving[i]));
    assert_true(rp_name_stays_inside("./a..b/..c/d.."));
}

TEST(the_way_from_a_folder_to_a_path)
{
    static const char *const cases[][3] = {{"/a/b", "/a/b/c", "c"},   {"/a/b", "/a/bc", "../bc"},
                                           {"/a/bc", "/a/b", "../b"}, {"/a/b", "/a", ".."},
                                           {"/", "/a/b", "a/b"},      {"/a", "/a", "."},
                                           {"/a/b", "/", "../.."}};
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    for (size_t i = 0; i < RP_COUNT(cases); i++)
        assert_string_equal(rp_path_relative(&arena, cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(a_listing_has_sizes_sources_and_functions)
{
    RP_AUTO(rp_listing_deinit) rp_listing listing = {0};
    assert_ok(
        rp_listing_parse(&listing, rp_str_of("0000000000000010 g F .text\t000000000000000c k\n"
                                             "Disassembly of section .text:\n"
                                             "; a.hip:7\n"
                                             "\tv_mov_b32 v0, 9// 10: 7E0002FF 00000009\n"
                                             "\ts_branch top // 18: BF82FFFD <k>\n"
                                             "\t\t...\n"
                                             "\ts_nop 0 // 1C: BF800000")));
    const rp_listed *first = rp_listing_find(&listing, (rp_raw_pc){0x10, 0});
    assert_true(first && first->size == 8 && first->function == 0);
    assert_string_equal(first->source, "a.hip:7");
    assert_string_equal(first[1].text, "s_branch 65533");
    assert_int_equal(rp_listing_find(&listing, (rp_raw_pc){0x1c, 0})->function, RP_NONE);
    assert_null(rp_listing_find(&listing, (rp_raw_pc){0x14, 0}));
}

TEST(an_address_that_two_objects_had_is_of_neither)
{
    rp_raw_object objects[] = {{1, .base = 0x100, .size = 0x900},
                               {2, .base = 0x200, .size = 0x100},
                               {3, .base = 0x200, .size = 0x100},
                               {4, .base = 0x400, .size = 0x100}};
    rp_listing empty[5] = {[0].is_loaded = true, [3].is_loaded = true};
    rp_isa isa = {&(rp_raw_run){.objects = {objects, RP_COUNT(objects), 0}}, .listings = empty};
    const uint64_t addresses[] = {0xff, 0x1ff, 0x200, 0x400, 0xa00}, ids[] = {0, 1, 0, 4, 0};
    for (size_t i = 0; i < RP_COUNT(addresses); i++) {
        rp_isa_place place;
        assert_ok(rp_isa_find(&isa, (rp_raw_pc){addresses[i], 0}, &place));
        assert_int_equal(place.object ? place.object->id : 0, ids[i]);
    }
}

TEST(only_execution_tokens_are_blanked)
{
    /* By nibble: 3ee is one token; then 8e, which holds an e; then e5 and f1 are executions. */
    char trace[] = "\xe3\x8e\xee\xf5\x01";
    assert_true(rp_blank_execution_tokens(trace, 5));
    assert_memory_equal(trace, "\xe3\x8e\x0e\x00\x00", 5);
    assert_false(rp_blank_execution_tokens(trace, 5));
}

RUN_TESTS(CASE(a_slice_never_leaves_its_bytes), CASE(names_that_leave_their_folder),
          CASE(the_way_from_a_folder_to_a_path), CASE(a_listing_has_sizes_sources_and_functions),
          CASE(an_address_that_two_objects_had_is_of_neither),
          CASE(only_execution_tokens_are_blanked))
