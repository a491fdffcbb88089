#include "metrics/panel_files.h"

#include "base/number.h"

/* What rocprof-compute's formulas may name. A family's own definition wins. */
static const char variables[] = "GRBM_GUI_ACTIVE_PER_XCD: GRBM_GUI_ACTIVE / $num_xcd\n"
                                "GRBM_COUNT_PER_XCD: GRBM_COUNT / $num_xcd\n"
                                "GRBM_SPI_BUSY_PER_XCD: GRBM_SPI_BUSY / $num_xcd\n"
                                "kernelBusyCycles: ROUND(AVG(Duration / 1000 * $max_sclk), 0)\n";

rp_str rp_panel_folder(const char *name)
{
    const char *slash = strchr(name, '/');
    bool is_panel =
        slash && rp_starts_with(name, "gfx") && rp_is_digit(slash[1]) && !strchr(slash + 1, '/');
    return (rp_str){name, is_panel ? (size_t)(slash - name) : 0};
}

bool rp_has_panel_files(const rp_catalog_file *files)
{
    while (files->name && !rp_panel_folder(files->name).size)
        files++;
    return files->name;
}

const char *rp_name_in(const char *folder, const char *name)
{
    size_t size = strlen(folder);
    return rp_starts_with(name, folder) && name[size] == '/' && !strchr(name + size + 1, '/')
               ? name + size + 1
               : NULL;
}

/* gfx115x serves gfx1150 to gfx1153. */
static bool serves(rp_str folder, const char *arch)
{
    return folder.size && folder.size == strlen(arch) &&
           !memcmp(folder.at, arch, folder.size - (folder.at[folder.size - 1] == 'x'));
}

/* The one whose name starts most like the folder's. */
static const char *nearest_family(const rp_yaml *families, const char *folder)
{
    const char *best = "";
    size_t longest = 0;
    RP_EACH_MEMBER (family, families) {
        size_t size = 0;
        while (family->key[size] && family->key[size] == folder[size])
            size++;
        best = size >= longest ? family->key : best;
        longest = rp_max(longest, size);
    }
    return best;
}

rp_error *rp_panel_files_add_chips(rp_catalog *catalog)
{
    rp_yaml_maker maker = {.arena = &catalog->arena};
    rp_yaml *chips = rp_yaml_add_copy(&maker, NULL, NULL, catalog->chips),
            *all = rp_yaml_open(&maker, chips, "architectures", RP_YAML_MAP);
    for (const rp_catalog_file *file = catalog->files; file->name; file++) {
        rp_str folder = rp_panel_folder(file->name);
        const char *name = rp_arena_copy(&catalog->arena, folder.at, folder.size);
        const rp_yaml *like = rp_yaml_first(all);
        RP_NEED(name);
        if (!folder.size || rp_yaml_get(all, name))
            continue;
        while (like && !serves(folder, like->key))
            like = like->next;
        if (like)
            rp_yaml_add_text(&maker, rp_yaml_add_copy(&maker, all, name, like), "like", like->key);
        else
            rp_yaml_add_text(&maker, rp_yaml_add(&maker, all, name, RP_YAML_MAP), "family",
                             nearest_family(rp_yaml_get(chips, "families"), name));
    }
    RP_NEED(!maker.failed);
    catalog->chips = chips;
    return NULL;
}

const rp_yaml *rp_panel_files_newest(const rp_catalog *catalog, const rp_yaml *newest)
{
    const rp_yaml *last = NULL;
    for (const rp_catalog_file *file = catalog->files; file->name; file++) {
        rp_str folder = rp_panel_folder(file->name);
        if (newest && serves(folder, newest->key))
            return newest;
        RP_EACH_MEMBER (entry, rp_yaml_get(catalog->chips, "architectures"))
            last = folder.size && rp_str_is(folder, entry->key) ? entry : last;
    }
    return last;
}

static rp_error *find_folder(rp_catalog *catalog, const char **name)
{
    RP_AUTO(rp_buf_deinit) rp_buf known = {0};
    const char *arch = catalog->architecture->key, *path = "";
    rp_str found = {0};
    size_t path_size = 0;
    for (const rp_catalog_file *file = catalog->files; file->name; file++) {
        rp_str folder = rp_panel_folder(file->name);
        if (!folder.size)
            continue;
        if (serves(folder, arch) && !rp_str_is(found, arch))
            found = folder;
        if (file == catalog->files || strncmp(file[-1].name, file->name, folder.size + 1) != 0)
            rp_buf_printf(&known, "%s%.*s", known.size ? ", " : "", RP_SHOW(folder));
        path = file->path ? file->path : file->name;
        path_size = strlen(path) - strlen(file->name);
    }
    if (!found.size)
        return rp_bad_input("%.*s: it has panels for %s, and none for %s; copy the nearest folder "
                            "to that name",
                            (int)path_size, path, rp_buf_text(&known), arch);
    RP_NEED(*name = rp_arena_copy(&catalog->arena, found.at, found.size));
    return NULL;
}

static rp_error *read_id(const rp_yaml *owner, int64_t *id)
{
    const rp_yaml *node = rp_yaml_get(owner, "id");
    if (node && rp_parse_i64(rp_str_of(node->text), id) && *id >= 0)
        return NULL;
    return rp_yaml_error(node ? node : owner, "expected an `id` that is a whole number");
}

/* A map under the key `number`, which `parent` must not have yet. */
static rp_error *add_numbered(rp_yaml_maker *maker, rp_yaml *parent, const rp_yaml *source,
                              int64_t number, rp_yaml **made)
{
    const char *key = rp_arena_printf(maker->arena, "%lld", (long long)number);
    RP_NEED(key);
    const rp_yaml *other = rp_yaml_get(parent, key), *id = rp_yaml_get(source, "id");
    if (other)
        return rp_yaml_error(id, "the id %s is also that of %s:%u; change one", id->text,
                             other->file, other->line);
    RP_NEED(*made = rp_yaml_place(rp_yaml_add(maker, parent, key, RP_YAML_MAP), source));
    return NULL;
}

static rp_error *convert_tables(rp_yaml_maker *maker, const rp_yaml *config, int64_t panel_id,
                                const rp_yaml *ours, rp_yaml *tables)
{
    static const char *const kinds[] = {"metric_table", "raw_csv_table", "pc_sampling_table",
                                        "None", NULL};
    const rp_yaml *sources = rp_yaml_get(config, "data source");
    RP_TRY(rp_yaml_expect(sources, RP_YAML_LIST, "a list of tables"));
    RP_EACH_MEMBER (item, sources) {
        const rp_yaml *source = rp_yaml_get(item, "metric_table");
        rp_yaml *table = NULL;
        int64_t id = 0;
        RP_TRY(rp_yaml_check_keys(item, "a data source", kinds));
        if (!source)
            continue;
        RP_TRY(read_id(source, &id));
        if (id / 100 != panel_id / 100)
            return rp_yaml_error(rp_yaml_get(source, "id"),
                                 "a table's id is its panel's, %lld, plus 1 to 99",
                                 (long long)panel_id);
        RP_TRY(add_numbered(maker, tables, source, id % 100, &table));
        assert(table);
        RP_TRY(rp_panel_table_convert(maker, config, source, rp_yaml_get(ours, table->key), table));
    }
    return NULL;
}

static rp_error *convert_panel(rp_yaml_maker *maker, const rp_yaml *root, const rp_yaml *built_in,
                               rp_yaml *panels)
{
    const rp_yaml *config = rp_yaml_get(root, "Panel Config");
    rp_yaml *panel = NULL;
    int64_t id = 0;
    if (!config)
        return rp_yaml_error(root, "a panel file starts with \"Panel Config:\"");
    RP_TRY(read_id(config, &id));
    RP_TRY(add_numbered(maker, panels, config, id / 100, &panel));
    assert(panel);
    const rp_yaml *ours = rp_yaml_get(built_in, panel->key), *alias = rp_yaml_get(config, "alias");
    rp_yaml_add_copy(maker, panel, "title", rp_yaml_get(config, "title"));
    rp_yaml_add_copy(maker, panel, "alias",
                     alias && !rp_yaml_is_null(alias) ? alias : rp_yaml_get(ours, "alias"));
    rp_yaml *tables = rp_yaml_add(maker, panel, "tables", RP_YAML_MAP);
    RP_NEED(tables);
    RP_TRY(convert_tables(maker, config, id, rp_yaml_get(ours, "tables"), tables));
    if (!tables->first) /* 3.3's roofline panel only marks a place. */
        rp_yaml_add_copy(maker, panel, "tables", rp_yaml_get(ours, "tables"));
    return NULL;
}

static void add_collectables(rp_yaml_maker *maker, const rp_yaml *parts, rp_yaml *terms)
{
    RP_EACH_MEMBER (part, parts) {
        const char *name = rp_arena_printf(maker->arena, "_collect.%s", rp_yaml_name(part));
        maker->failed |= !name;
        rp_yaml_add_copy(maker, terms, name, rp_yaml_get(part, "formula"));
    }
}

rp_error *rp_panel_files_apply(rp_catalog *catalog, rp_yaml *chip)
{
    rp_yaml_maker maker = {.arena = &catalog->arena};
    const rp_yaml *built_in = rp_yaml_get(chip, "panels"), *root = NULL;
    const char *folder = "";
    RP_TRY(find_folder(catalog, &folder));
    RP_TRY(rp_yaml_parse("built-in variables", rp_str_of(variables), &catalog->arena, &root));
    rp_yaml *panels = rp_yaml_add(&maker, chip, "panels", RP_YAML_MAP),
            *added = rp_yaml_add(&maker, chip, "variables", RP_YAML_MAP);
    RP_EACH_MEMBER (variable, root)
        if (!rp_yaml_get(rp_yaml_get(catalog->common, "variables"), variable->key))
            rp_yaml_add_copy(&maker, added, variable->key, variable);
    for (const rp_catalog_file *file = catalog->files; file->name; file++) {
        if (!rp_name_in(folder, file->name))
            continue;
        RP_TRY(rp_catalog_parse(catalog, file->name, &root));
        add_collectables(&maker, rp_yaml_get(root, "collectables"), rp_yaml_find(chip, "terms"));
        if (!rp_yaml_get(root, "collectables"))
            RP_TRY(convert_panel(&maker, root, built_in, panels));
    }
    RP_EACH_MEMBER (panel, built_in) /* Those that the program fills. */
        if (!rp_yaml_get(panel, "tables") && !rp_yaml_get(panels, panel->key))
            rp_yaml_add_copy(&maker, panels, panel->key, panel);
    rp_yaml_sort(panels, rp_yaml_by_key);
    RP_NEED(!maker.failed);
    return NULL;
}
