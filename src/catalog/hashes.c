/*
 * rocprof-compute's hash file. In our layout a chip's `delta_hash` is its delta's, and the files
 * that chips share count as those of the newest. Templates are not hashed.
 */
#include "catalog/tree.h"

#include "io/json_document.h"
#include "metrics/panel_files.h"

#include <md5.h>

/* As the chip's delta if `name` is NULL. */
static rp_error *add_hash(rp_yaml_maker *maker, rp_yaml *chips, const char *chip, const char *name,
                          const rp_catalog_file *file)
{
    char digest[MD5_DIGEST_STRING_LENGTH];
    rp_str text = rp_file_text(file);
    MD5Data((const uint8_t *)text.at, text.size, digest);
    const char *key = rp_arena_printf(maker->arena, "%s", chip);
    RP_NEED(key);
    rp_yaml *entry = rp_yaml_open(maker, chips, key, RP_YAML_MAP);
    if (!rp_yaml_get(entry, "delta_hash"))
        rp_yaml_add_text(maker, entry, "delta_hash", "null");
    rp_yaml *files = rp_yaml_open(maker, entry, "files", RP_YAML_MAP);
    rp_yaml *hash = rp_yaml_add_text(maker, name ? files : entry, name ? name : "delta_hash",
                                     rp_arena_printf(maker->arena, "%s", digest));
    RP_NEED(hash);
    hash->file = rp_file_label(file);
    rp_yaml_sort(files, rp_yaml_by_key_bytes);
    return NULL;
}

static bool names(const rp_yaml *entry, const char *file)
{
    RP_EACH_MEMBER (member, entry)
        if (rp_equal(member->text, file))
            return true;
    return false;
}

static rp_error *add_own(rp_yaml_maker *maker, rp_yaml *chips, const rp_catalog *catalog,
                         const rp_catalog_file *file)
{
    const rp_yaml *families = rp_yaml_get(catalog->chips, "families"),
                  *owner = rp_yaml_first(families);
    bool is_shared = true;
    RP_EACH_MEMBER (entry, rp_yaml_get(catalog->chips, "architectures"))
        if (names(entry, file->name)) {
            is_shared = false;
            RP_TRY(add_hash(maker, chips, entry->key,
                            rp_yaml_text_is(entry, "delta", file->name) ? NULL : file->name, file));
        }
    RP_EACH_MEMBER (family, families)
        owner = names(family, file->name) ? family : owner;
    const rp_yaml *latest = rp_catalog_latest(catalog, owner);
    return is_shared && latest ? add_hash(maker, chips, latest->key, file->name, file) : NULL;
}

static rp_error *add_panel_file(rp_yaml_maker *maker, rp_yaml *chips, const rp_catalog_file *file)
{
    const char *slash = strchr(file->name, '/');
    if (!slash || !rp_starts_with(file->name, "gfx") || !rp_ends_with(file->name, ".yaml"))
        return NULL;
    const char *chip = rp_arena_copy(maker->arena, file->name, (size_t)(slash - file->name));
    RP_NEED(chip);
    if (rp_name_in(chip, file->name))
        return add_hash(maker, chips, chip, slash + 1, file);
    if (!rp_ends_with(file->name, "_diff.yaml"))
        return NULL;
    const char *earlier = rp_yaml_text(rp_yaml_get(chips, chip), "delta_hash");
    return !earlier || rp_equal(earlier, "null") ? add_hash(maker, chips, chip, NULL, file) : NULL;
}

static rp_error *compute(rp_tree *tree, rp_yaml **chips)
{
    RP_AUTO(rp_catalog_deinit) rp_catalog catalog = {0};
    RP_TRY(rp_catalog_init(&catalog, tree->config.files));
    RP_NEED(*chips = rp_yaml_add(&tree->maker, NULL, "archs", RP_YAML_MAP));
    for (const rp_catalog_file *file = catalog.files; file->name; file++)
        if (rp_config_own(&tree->config, file->name) && rp_is_yaml_name(file->name) &&
            !rp_ends_with(file->name, RP_TEMPLATE_ENDING))
            RP_TRY(catalog.has_panel_files ? add_panel_file(&tree->maker, *chips, file)
                                           : add_own(&tree->maker, *chips, &catalog, file));
    rp_yaml_sort(*chips, rp_yaml_by_key_bytes);
    return NULL;
}

static json_t *new_node(const rp_yaml *node)
{
    if (node->kind == RP_YAML_TEXT)
        return rp_json_new_text(rp_yaml_is_null(node) ? NULL : node->text);
    json_t *object = json_object();
    RP_EACH_MEMBER (member, node)
        rp_json_set(&object, member->key, new_node(member));
    return object;
}

rp_error *rp_hashes_put(rp_tree *tree, rp_buf *out)
{
    rp_yaml *chips = NULL;
    RP_TRY(compute(tree, &chips));
    rp_json_dump(out, json_pack("{so}", chips->key, new_node(chips)), JSON_INDENT(2));
    RP_NEED(!out->failed);
    out->size--; /* Its files end with no newline. */
    return NULL;
}

static rp_error *tell(rp_tree *tree, const char *path, const char *chip, const char *fault)
{
    return rp_tree_warn(tree, true, NULL, rp_bad_input("%s: %s of %s", path, fault, chip));
}

static rp_error *check_chip(rp_tree *tree, const rp_yaml *now, const rp_yaml *stored)
{
    const rp_yaml *delta = rp_yaml_get(now, "delta_hash"), *files = rp_yaml_get(stored, "files");
    const char *before = rp_yaml_text(stored, "delta_hash");
    if (!rp_equal(delta->text, before ? before : "null"))
        RP_TRY(rp_yaml_is_null(delta)
                   ? tell(tree, stored->file, now->key, "a deleted delta")
                   : tell(tree, delta->file, now->key, "a new or changed delta"));
    RP_EACH_MEMBER (hash, rp_yaml_get(now, "files")) {
        before = rp_yaml_text(files, hash->key);
        if (!before || !rp_equal(before, hash->text))
            RP_TRY(tell(tree, hash->file, now->key, before ? "a changed file" : "a new file"));
    }
    RP_EACH_MEMBER (hash, files)
        if (!rp_yaml_get(rp_yaml_get(now, "files"), rp_yaml_name(hash)))
            RP_TRY(tell(tree, rp_yaml_name(hash), now->key, "a deleted file"));
    return NULL;
}

/* JSON is YAML too, and this reader tells where a fault is. */
rp_error *rp_hashes_check(rp_tree *tree, const rp_catalog_file *stored)
{
    const rp_yaml *root = NULL;
    rp_yaml *chips = NULL;
    RP_TRY(rp_yaml_parse_checked(rp_file_label(stored), rp_file_text(stored), RP_YAML_NO_REPEATS,
                                 tree->maker.arena, &root));
    const rp_yaml *before = rp_yaml_get(root, "archs");
    if (!before || before->kind != RP_YAML_MAP)
        return rp_yaml_error(root,
                             "expected \"archs\"; `ridgepoint catalog hash` writes the file anew");
    RP_TRY(compute(tree, &chips));
    RP_EACH_MEMBER (chip, chips)
        RP_TRY(rp_yaml_get(before, chip->key)
                   ? check_chip(tree, chip, rp_yaml_get(before, chip->key))
                   : tell(tree, root->file, chip->key, "it lacks the hashes"));
    RP_EACH_MEMBER (chip, before)
        if (!rp_yaml_get(chips, chip->key))
            RP_TRY(tell(tree, root->file, chip->key, "nothing is left"));
    return NULL;
}
