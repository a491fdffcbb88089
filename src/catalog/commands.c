/* Every change is made and checked in memory, and only then reaches the folder, in one step. */
#include "catalog/commands.h"

#include "catalog/tree.h"
#include "io/draft.h"
#include "io/files.h"
#include "io/sink.h"
#include "metrics/delta.h"
#include "metrics/panel_files.h"

typedef struct {
    const rp_catalog_request *request;
    rp_tree tree;
    rp_swap swap;
    rp_buf *out;
} job;

static void job_deinit(job *j)
{
    rp_tree_deinit(&j->tree);
    rp_swap_close(&j->swap);
}

static const char *label(const job *j)
{
    return j->request->folder ? j->request->folder : "the built-in catalog";
}

static rp_error *count_faults(const job *j, const char *outcome)
{
    size_t count = j->tree.faults;
    return count ? rp_bad_input("%s: %zu fault%s%s", label(j), count, rp_plural(count), outcome)
                 : NULL;
}

static rp_error *validate(job *j)
{
    size_t chips = 0;
    RP_TRY(rp_validate(&j->tree, j->request->check, &chips));
    RP_TRY(count_faults(j, ""));
    rp_buf_printf(j->out, "%s: %zu chip%s, no faults\n", label(j), chips, rp_plural(chips));
    return NULL;
}

static const rp_yaml *plain_form(job *j, const rp_chip *chip)
{
    return chip->is_folder ? chip->root : rp_chip_tidy(&j->tree.maker, chip->root);
}

static rp_error *expand(job *j)
{
    rp_chip chip;
    RP_TRY(rp_tree_operand(&j->tree, j->request->operands[0], &chip));
    const rp_yaml *root = plain_form(j, &chip);
    RP_NEED(!j->tree.maker.failed);
    return rp_yaml_write(root, j->out);
}

static rp_error *compare(job *j)
{
    const char *const *names = j->request->operands;
    rp_chip base, wanted;
    rp_yaml *delta = NULL;
    RP_TRY(rp_tree_operand(&j->tree, names[0], &base));
    RP_TRY(rp_tree_operand(&j->tree, names[1], &wanted));
    if (base.is_folder != wanted.is_folder)
        return rp_bad_usage(
            "of %s and %s, only one is a folder of panel files; name two of one layout", names[0],
            names[1]);
    if (j->request->action == RP_CATALOG_DIFF) {
        const rp_yaml *from = plain_form(j, &base), *to = plain_form(j, &wanted);
        RP_NEED(!j->tree.maker.failed);
        rp_put_differences(from, to, j->out);
        return NULL;
    }
    RP_TRY(base.is_folder ? rp_panel_delta_make(&j->tree, base.root, wanted.root, &delta)
                          : rp_own_delta_make(&j->tree.maker, &base, wanted.root, NULL, &delta));
    return rp_yaml_write(delta, j->out);
}

/* `*result` is the chip with the request's delta applied. */
static rp_error *apply_delta(job *j, const rp_chip *chip, rp_yaml **result)
{
    const rp_yaml *delta = NULL;
    RP_TRY(rp_tree_parse(&j->tree, j->request->operands[1], &delta));
    RP_NEED(*result = rp_yaml_add_copy(&j->tree.maker, NULL, NULL, chip->root));
    return chip->is_folder ? rp_panel_delta_apply(&j->tree, *result, delta)
                           : rp_delta_apply(&j->tree.maker, *result, delta, chip->variables);
}

/* One of the files of a folder, after a delta. One that means the same keeps its bytes. */
static rp_error *rewrite_panel(const rp_chip *chip, const rp_yaml *file, rp_buf *out)
{
    const rp_catalog_file *old = rp_catalog_find(chip->files, file->key);
    if (!old || !rp_yaml_equal(rp_yaml_get(chip->root, file->key), file))
        return rp_yaml_rewrite(old ? old->path : file->key, rp_file_text(old), file, out);
    rp_buf_add(out, old->text, old->size);
    return NULL;
}

static rp_error *write_panels(const char *folder, const rp_chip *chip, const rp_yaml *result)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_EACH_MEMBER (file, result) {
        RP_AUTO(rp_buf_deinit) rp_buf text = {0};
        const char *path = rp_path_join(&arena, folder, file->key);
        RP_NEED(path);
        RP_TRY(rewrite_panel(chip, file, &text));
        RP_TRY(rp_write_file(path, &text));
    }
    return NULL;
}

static rp_error *write_folder(const char *path, const rp_chip *chip, const rp_yaml *result)
{
    RP_AUTO(rp_draft_close) rp_draft draft = {0};
    if (!path || rp_file_exists(path))
        return rp_bad_usage("the result is a folder of panel files; name a new one with -o");
    RP_TRY(rp_draft_open(&draft, path));
    return rp_draft_commit(&draft, write_panels(draft.folder, chip, result));
}

static rp_error *apply(job *j, bool *is_written)
{
    rp_chip chip;
    rp_yaml *result = NULL;
    RP_TRY(rp_tree_operand(&j->tree, j->request->operands[0], &chip));
    RP_TRY(apply_delta(j, &chip, &result));
    *is_written = chip.is_folder;
    return chip.is_folder ? write_folder(j->request->output, &chip, result)
                          : rp_yaml_rewrite(rp_file_label(chip.files), rp_file_text(chip.files),
                                            result, j->out);
}

static rp_error *commit(job *j, const rp_file_change *outside)
{
    const rp_config *config = &j->tree.config;
    RP_EACH (change, &config->changes)
        rp_buf_printf(j->out, "%s %s\n", change->content.at ? "wrote" : "removed", change->name);
    if (outside)
        rp_buf_printf(j->out, "wrote %s\n", outside->name);
    rp_buf_put(j->out, j->out->size ? "" : "nothing needed a change\n");
    rp_buf_text(j->out);
    RP_NEED(!j->out->failed); /* Nothing may fail after the change. */
    return rp_swap_commit(&j->swap, &config->changes, outside);
}

static rp_error *validate_changes(job *j)
{
    size_t chips;
    RP_TRY(rp_validate(&j->tree, j->request->check, &chips));
    return count_faults(j, " in the result, so nothing was changed");
}

static rp_error *edit_folder(job *j, const rp_chip *chip, const rp_yaml *result)
{
    rp_config *config = &j->tree.config;
    const char *folder = j->request->operands[0], *name;
    RP_EACH_MEMBER (file, result) {
        RP_AUTO(rp_buf_deinit) rp_buf text = {0};
        RP_NEED(name = rp_path_join(&config->arena, folder, file->key));
        RP_TRY(rewrite_panel(chip, file, &text));
        RP_TRY(rp_config_put(config, name, &text));
    }
    RP_EACH_MEMBER (file, chip->root) {
        RP_NEED(name = rp_path_join(&config->arena, folder, file->key));
        RP_TRY(rp_yaml_get(result, file->key) ? NULL : rp_config_put(config, name, NULL));
    }
    return NULL;
}

static rp_error *edit(job *j)
{
    const char *name = j->request->operands[0];
    rp_chip chip;
    rp_yaml *result = NULL;
    RP_TRY(rp_tree_chip(&j->tree, &j->tree.catalog, name, &chip));
    RP_TRY(apply_delta(j, &chip, &result));
    RP_TRY(chip.is_folder ? edit_folder(j, &chip, result) : rp_own_edit(&j->tree, name, result));
    RP_TRY(validate_changes(j));
    return commit(j, NULL);
}

/* `*path` is NULL for the folder's own. rocprof-compute keeps it in one of two other places. */
static rp_error *find_hash_file(job *j, const char **path)
{
    static const char *const places[] = {"../../utils/" RP_HASH_FILE,
                                         "../../../tools/config_management/" RP_HASH_FILE};
    rp_config *config = &j->tree.config;
    bool looks = j->tree.catalog.has_panel_files && !rp_config_own(config, RP_HASH_FILE);
    *path = j->request->hash_file;
    for (size_t i = 0; looks && !*path && i < RP_COUNT(places); i++) {
        RP_NEED(*path = rp_path_join(&config->arena, config->path, places[i]));
        *path = rp_file_exists(*path) ? *path : NULL;
    }
    return NULL;
}

static rp_error *commit_with_hashes(job *j)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    rp_config *config = &j->tree.config;
    const char *path;
    RP_TRY(find_hash_file(j, &path));
    RP_TRY(rp_hashes_put(&j->tree, &text));
    if (path && rp_path_is_within(path, config->path)) {
        const char *own = rp_path_join(&config->arena, config->path, RP_HASH_FILE),
                   *parent = rp_path_parent(&config->arena, path);
        RP_NEED(own && parent);
        if (!rp_ends_with(path, RP_HASH_FILE) || !rp_path_is_within(config->path, parent))
            return rp_bad_usage("--hash-file: within the folder it can only be %s", own);
        path = NULL;
    }
    if (path)
        return commit(j, &(rp_file_change){path, {text.at, text.size}});
    RP_TRY(rp_config_put(config, RP_HASH_FILE, &text));
    return commit(j, NULL);
}

static rp_error *check_hashes(job *j)
{
    const rp_catalog_file *stored = rp_config_own(&j->tree.config, RP_HASH_FILE);
    rp_catalog_file other;
    const char *path;
    RP_TRY(find_hash_file(j, &path));
    RP_TRY(path ? rp_config_read_file(&j->tree.config, path, path, &other) : NULL);
    if (!path && !stored)
        return rp_bad_input("%s: there is no " RP_HASH_FILE
                            "; `ridgepoint catalog hash` writes it, "
                            "and --hash-file names one elsewhere",
                            label(j));
    RP_TRY(rp_hashes_check(&j->tree, path ? &other : stored));
    RP_TRY(
        count_faults(j, "; if the changes are meant, run `ridgepoint catalog hash` on the folder"));
    rp_buf_printf(j->out, "%s: the hashes match\n", label(j));
    return NULL;
}

/* An older chip keeps its folder, and gets one delta that leads to the newest. */
static rp_error *put_panel_delta(rp_tree *tree, const char *name, const char *latest,
                                 const rp_chip *newest)
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    const char *folder = rp_arena_printf(tree->maker.arena, "%s/config_delta", name),
               *file = folder
                           ? rp_arena_printf(tree->maker.arena, "%s/%s_diff.yaml", folder, latest)
                           : NULL;
    bool is_older = !rp_equal(name, latest);
    rp_chip chip;
    rp_yaml *delta = NULL;
    RP_NEED(file);
    for (const rp_catalog_file *old = tree->catalog.files; old->path; old++)
        if (rp_name_in(folder, old->name) && rp_ends_with(old->name, "_diff.yaml") &&
            !(is_older && rp_equal(old->name, file)))
            RP_TRY(rp_config_put(&tree->config, old->name, NULL));
    if (!is_older)
        return NULL;
    RP_TRY(rp_tree_chip(tree, &tree->catalog, name, &chip));
    RP_TRY(rp_panel_delta_make(tree, chip.root, newest->root, &delta));
    RP_TRY(rp_yaml_write(delta, &text));
    return rp_config_put(&tree->config, file, &text);
}

static rp_error *promote_folder(rp_tree *tree, const char *latest)
{
    RP_AUTO(rp_vec_deinit) rp_strings chips = {0};
    rp_chip newest;
    RP_TRY(rp_tree_chip(tree, &tree->catalog, latest, &newest));
    RP_TRY(rp_tree_list(tree, &tree->catalog, &chips));
    const char *family = rp_tree_family(tree, &tree->catalog, latest);
    RP_EACH (chip, &chips) {
        const char *its = rp_tree_family(tree, &tree->catalog, *chip);
        RP_NEED(family && its);
        RP_TRY(rp_equal(family, its) ? put_panel_delta(tree, *chip, latest, &newest) : NULL);
    }
    return NULL;
}

static rp_error *promote(job *j)
{
    const char *name = j->request->operands[0];
    RP_TRY(j->tree.catalog.has_panel_files ? promote_folder(&j->tree, name)
                                           : rp_own_promote(&j->tree, name));
    RP_TRY(rp_template_put(&j->tree, name));
    RP_TRY(validate_changes(j));
    return commit_with_hashes(j);
}

static rp_error *guard_inputs(const job *j)
{
    const rp_catalog_request *r = j->request;
    const char *input = NULL;
    for (size_t i = 0; r->output && i < RP_COUNT(r->operands); i++)
        input =
            r->operands[i] && rp_path_is_within(r->output, r->operands[i]) ? r->operands[i] : input;
    for (const rp_catalog_file *file = j->tree.config.files; r->output && file->path; file++)
        input = rp_path_is_within(r->output, file->path) ? file->path : input;
    return input ? rp_bad_usage("-o %s would change the input %s; name another, or use `edit`",
                                r->output, input)
                 : NULL;
}

/* `*is_written` tells that the result is at the request's `output` already. */
static rp_error *act(job *j, bool *is_written)
{
    switch (j->request->action) {
    case RP_CATALOG_VALIDATE:
        return validate(j);
    case RP_CATALOG_EXPAND:
        return expand(j);
    case RP_CATALOG_APPLY:
        return apply(j, is_written);
    case RP_CATALOG_EDIT:
        return edit(j);
    case RP_CATALOG_PROMOTE:
        return promote(j);
    case RP_CATALOG_TEMPLATE:
        RP_TRY(rp_template_put(&j->tree, NULL));
        return commit(j, NULL);
    case RP_CATALOG_HASH:
        return j->swap.path ? commit_with_hashes(j) : rp_hashes_put(&j->tree, j->out);
    case RP_CATALOG_CHECK_HASHES:
        return check_hashes(j);
    case RP_CATALOG_DOCS:
        return rp_put_metric_docs(&j->tree, j->out);
    default:
        return compare(j);
    }
}

rp_error *rp_catalog_run(const rp_catalog_request *request, rp_buf *out, rp_warnings *warnings)
{
    RP_AUTO(job_deinit) job j = {.request = request, .out = out};
    bool is_written = false;
    if (request->action >= RP_CATALOG_EDIT && request->action <= RP_CATALOG_HASH &&
        request->folder && !request->output)
        RP_TRY(rp_swap_open(&j.swap, request->folder));
    RP_TRY(rp_tree_init(&j.tree, request->folder, warnings));
    RP_TRY(guard_inputs(&j));
    RP_TRY(act(&j, &is_written));
    RP_NEED(!out->failed);
    if (!request->output || is_written)
        return NULL;
    RP_TRY(rp_write_file(request->output, out));
    out->size = 0;
    return NULL;
}
