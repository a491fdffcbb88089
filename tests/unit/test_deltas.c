/* A generated delta, written out and read again, turns its base into exactly its target. */
#include "unit.h"

#include "catalog/tree.h"
#include "metrics/delta.h"

static const rp_yaml *parse(rp_arena *arena, rp_buf *text)
{
    const rp_yaml *root = NULL;
    const char *bytes = rp_buf_text(text);
    assert_ok(rp_yaml_parse_checked("text", (rp_str){bytes, text->size}, RP_YAML_NO_REPEATS, arena,
                                    &root));
    return root;
}

static const rp_yaml *through_text(rp_arena *arena, const rp_yaml *node)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    assert_ok(rp_yaml_write(node, &text));
    return parse(arena, &text);
}

static const rp_yaml *tree_of(rp_arena *arena, const char *source)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    rp_buf_put(&text, source);
    return parse(arena, &text);
}

static void check_own(const rp_chip *base, const rp_yaml *target)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    rp_yaml_maker maker = {.arena = &arena};
    rp_yaml *delta = NULL, *result = rp_yaml_add_copy(&maker, NULL, NULL, base->root);
    assert_ok(rp_own_delta_make(&maker, base, target, NULL, &delta));
    assert_ok(rp_delta_apply(&maker, result, through_text(&arena, delta), base->variables));
    REQUIRE(rp_yaml_equal(rp_chip_tidy(&maker, result), rp_chip_tidy(&maker, target)));
}

TEST(every_pair_of_built_in_chips)
{
    RP_AUTO(rp_tree_deinit) rp_tree tree = {0};
    RP_AUTO(rp_vec_deinit) rp_strings names = {0};
    rp_chip chips[64];
    assert_ok(rp_tree_init(&tree, NULL, NULL));
    assert_ok(rp_tree_list(&tree, &tree.catalog, &names));
    REQUIRE(names.count >= 6 && names.count <= RP_COUNT(chips));
    for (size_t i = 0; i < names.count; i++)
        assert_ok(rp_tree_chip(&tree, &tree.catalog, names.at[i], &chips[i]));
    for (size_t i = 0; i < names.count * names.count; i++)
        check_own(&chips[i / names.count], chips[i % names.count].root);
}

static rp_yaml *pick(uint64_t *seed, const rp_yaml *parent)
{
    const rp_yaml *member = rp_yaml_first(parent);
    for (size_t left = member ? random_below(seed, rp_yaml_count(parent)) : 0; left; left--)
        member = member->next;
    return (rp_yaml *)member;
}

static void set_text(rp_yaml_maker *maker, uint64_t *seed, rp_yaml *map, const char *key)
{
    static const char *const texts[] = {
        "1", "~", "null", "", "a: b", "RATIO(A, B)", "# no", " two\nlines ", "é™", "[", "true"};
    rp_yaml *node = rp_yaml_add_text(maker, map, key, texts[random_below(seed, RP_COUNT(texts))]);
    REQUIRE(node);
    node->style = random_below(seed, 2) ? RP_YAML_QUOTED : RP_YAML_FOLDED;
}

static void edit_own(rp_yaml_maker *maker, uint64_t *seed, rp_yaml *chip)
{
    rp_yaml *terms = rp_yaml_find(chip, "terms"), *panels = rp_yaml_find(chip, "panels"),
            *panel = pick(seed, panels),
            *tables = rp_yaml_open(maker, panel, "tables", RP_YAML_MAP),
            *table = pick(seed, tables), *metrics = rp_yaml_find(table, "metrics"),
            *metric = pick(seed, metrics),
            *others =
                rp_yaml_find(pick(seed, rp_yaml_get(pick(seed, panels), "tables")), "metrics");
    const char *fresh = rp_arena_printf(maker->arena, "%d", 19 + (int)random_below(seed, 1000000));
    rp_yaml *maps[] = {terms, panels, tables, table, metrics, metric},
            *any = maps[random_below(seed, RP_COUNT(maps))];
    switch (random_below(seed, 9)) {
    case 0:
    case 1:
        rp_yaml_remove(any, pick(seed, any));
        return;
    case 2:
        rp_yaml_move(metrics, metric, random_below(seed, 8));
        return;
    case 3:
        rp_yaml_remove(metrics, others ? metric : NULL);
        rp_yaml_move(others, metric, random_below(seed, 8));
        return;
    case 4:
        rp_yaml_move(metrics, rp_yaml_add_copy(maker, metrics, fresh, metric),
                     random_below(seed, 8));
        return;
    case 5:
        table = rp_yaml_add(maker,
                            rp_yaml_add(maker, rp_yaml_add(maker, panels, fresh, RP_YAML_MAP),
                                        "tables", RP_YAML_MAP),
                            "1", RP_YAML_MAP);
        rp_yaml_remove(metrics, metric);
        rp_yaml_move(rp_yaml_add(maker, table, "metrics", RP_YAML_MAP), metric, 0);
        rp_yaml_sort(panels, rp_yaml_by_key);
        return;
    case 6:
        set_text(maker, seed, random_below(seed, 2) ? panel : table, "title");
        set_text(maker, seed, rp_yaml_open(maker, table, "labels", RP_YAML_MAP), fresh);
        return;
    default:
        set_text(maker, seed, metric, random_below(seed, 2) ? "each" : "peak");
        set_text(maker, seed, terms, random_below(seed, 2) ? fresh : pick(seed, terms)->key);
    }
}

TEST(random_edits_of_a_chip)
{
    RP_AUTO(rp_tree_deinit) rp_tree tree = {0};
    rp_chip base;
    assert_ok(rp_tree_init(&tree, NULL, NULL));
    assert_ok(rp_tree_chip(&tree, &tree.catalog, "gfx942", &base));
    for (uint64_t round = 0, seed = 1; round < 60; round++) {
        RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
        rp_yaml_maker maker = {.arena = &arena};
        rp_chip edited = {.root = rp_yaml_add_copy(&maker, NULL, NULL, base.root)};
        for (uint64_t edit = 0; edit <= round; edit++)
            edit_own(&maker, &seed, edited.root);
        check_own(&base, edited.root);
        check_own(&edited, base.root);
    }
}

static const char folder[] =
    "# The top.\n"
    "0200_a.yaml:\n"
    "  Panel Config:\n"
    "    id: 200\n"
    "    metrics_description:\n"
    "      A: >-\n"
    "        Folded\n"
    "        text.\n"
    "      B: {plain: b, rst: \"*b*\"}\n"
    "    data source:\n"
    "    - metric_table:\n"
    "        id: 201\n"
    "        header: {metric: Metric, value: Avg}\n"
    "        metric:\n"
    "          # Above A.\n"
    "          A:\n"
    "            value: AVG(X  # Beside.\n"
    "            pop:\n"
    "          B: {value: 2, peak: null}\n"
    "          ::_1: {value: 3}\n"
    "    - metric_table: {id: 202, metric: {C: {value: 4}}}\n"
    "    - raw_csv_table: {id: 203, source: x.csv}\n"
    "0300_b.yaml:\n"
    "  Panel Config: {id: 300, data source: [{metric_table: {id: 301, metric: {}}}]}\n";

/* Anywhere below the files' names: a member goes, moves, is copied, or becomes text. */
static void edit_any(rp_yaml_maker *maker, uint64_t *seed, rp_yaml *root)
{
    rp_yaml *parent = root, *member = pick(seed, root);
    while (member && member->first && random_below(seed, 7))
        member = pick(seed, parent = member);
    const char *fresh = rp_arena_printf(maker->arena, "%d.yaml", (int)random_below(seed, 1000));
    uint64_t choice = member ? random_below(seed, 4) : 4;
    if (choice == 0)
        rp_yaml_remove(parent, member);
    else if (choice == 1)
        rp_yaml_move(parent, member, random_below(seed, 3));
    else if (choice == 2 && member)
        rp_yaml_add_copy(maker, parent, member->key ? fresh : NULL, member);
    else if (member)
        set_text(maker, seed, parent, member->key);
    rp_yaml_sort(root, rp_yaml_by_key);
}

TEST(random_edits_of_panel_files)
{
    for (uint64_t round = 0, seed = 2; round < 1500; round++) {
        RP_AUTO(rp_warnings_deinit) rp_warnings warnings = {0};
        RP_AUTO(rp_tree_deinit) rp_tree tree = {.warnings = &warnings};
        RP_AUTO(rp_buf_deinit) rp_buf text = {0};
        rp_arena *arena = tree.maker.arena = &tree.catalog.arena;
        rp_yaml *base = rp_yaml_add_copy(&tree.maker, NULL, NULL, tree_of(arena, folder)),
                *target = rp_yaml_add_copy(&tree.maker, NULL, NULL, base), *delta = NULL;
        for (uint64_t edit = 0; edit <= round % 6; edit++)
            edit_any(&tree.maker, &seed, target);
        assert_ok(rp_panel_delta_make(&tree, base, target, &delta));
        assert_ok(rp_panel_delta_apply(&tree, base, through_text(arena, delta)));
        REQUIRE(rp_yaml_equal(base, target));
        assert_ok(rp_yaml_rewrite("text", rp_str_of(folder), target, &text));
        REQUIRE(rp_yaml_equal(parse(arena, &text), target));
        REQUIRE(rp_starts_with(text.at, "# The top.\n"));
    }
}

TEST(a_rewritten_file_keeps_what_did_not_change)
{
    static const char *const cases[][3] = {
        {"# Top.\na:   1  # One.\n\n# Above b.\nb: 2\n# End.\n", "{a: 1, b: 3, c: 4}",
         "# Top.\na:   1  # One.\n\n# Above b.\nb: 3\nc: 4\n# End.\n"},
        {"m:\n  # A.\n  a: 1\n  # B.\n  b: 2\n", "m: {b: 2, a: 1}",
         "m:\n  # B.\n  b: 2\n  # A.\n  a: 1\n"},
        {"\xef\xbb\xbf"
         "é: {x: 'y',  z: 1} # C\r\nb: 2",
         "{é: {x: y, z: 2}}",
         "\xef\xbb\xbf"
         "é: {x: 'y',  z: 2} # C\r\n"},
        {"a: &n {x: 1}\nb: *n\nc: 1\n", "{a: {x: 1}, b: {x: 1}, c: 2}",
         "a: &n {x: 1}\nb: *n\nc: 2\n"},
        {"\xef\xbb\xbf\xef\xbb\xbf\xef\xbb\xbf\xef\xbb\xbf", "",
         "\xef\xbb\xbf\xef\xbb\xbf\xef\xbb\xbf\xef\xbb\xbf"},
        {"a: &n {x: 1}\nb: *n\n", "{a: {x: 2}, b: {x: 1}}", "a: &n {x: 2}\nb: {x: 1}\n"},
    };
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
        RP_AUTO(rp_buf_deinit) rp_buf text = {0};
        assert_ok(
            rp_yaml_rewrite("text", rp_str_of(cases[i][0]), tree_of(&arena, cases[i][1]), &text));
        assert_string_equal(rp_buf_text(&text), cases[i][2]);
        REQUIRE(rp_yaml_equal(tree_of(&arena, text.at), tree_of(&arena, cases[i][1])));
    }
}

static void assert_same_tree(const rp_yaml *a, const rp_yaml *b)
{
    for (; a && b; a = a->next, b = b->next) {
        REQUIRE(a->kind == b->kind && a->style == b->style && a->is_alias == b->is_alias);
        REQUIRE(a->line == b->line && a->column == b->column && !a->key == !b->key);
        assert_memory_equal(&a->start, &b->start, sizeof a->start);
        assert_memory_equal(&a->end, &b->end, sizeof a->end);
        assert_string_equal(a->file, b->file);
        assert_string_equal(a->key ? a->key : "", b->key ? b->key : "");
        assert_string_equal(a->text, b->text);
        assert_same_tree(a->first, b->first);
    }
    REQUIRE(!a && !b);
}

TEST(the_build_parsed_each_built_in_file_as_its_text_reads)
{
    RP_AUTO(rp_catalog_deinit) rp_catalog catalog = {0};
    assert_ok(rp_catalog_init(&catalog, NULL));
    for (const rp_catalog_file *file = rp_embedded_catalog; file->name; file++) {
        const rp_yaml *built = NULL, *read = NULL;
        assert_ok(rp_catalog_parse(&catalog, file->name, &built));
        assert_ok(
            rp_yaml_parse(file->name, (rp_str){file->text, file->size}, &catalog.arena, &read));
        assert_same_tree(built, read);
    }
}

RUN_TESTS(CASE(the_build_parsed_each_built_in_file_as_its_text_reads),
          CASE(every_pair_of_built_in_chips), CASE(random_edits_of_a_chip),
          CASE(random_edits_of_panel_files), CASE(a_rewritten_file_keeps_what_did_not_change))
