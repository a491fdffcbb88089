#include "analysis/labels.h"

#include "analysis/operators/label_rules.h"
#include "base/demangle.h"
#include "base/regex.h"

#include <stdlib.h>

enum { LONGEST_LABEL = 120, DEEPEST = 5 };

/* The brackets of "operator<<" and "->" open and close nothing. */
static size_t operator_size(const char *name, const char *at)
{
    if (at[0] == '-' && at[1] == '>')
        return 2;
    return at - name >= 8 && !memcmp(at - 8, "operator", 8) ? rp_min(strspn(at, "<>="), 2) : 0;
}

void rp_shorten_templates(rp_buf *out, const char *name, int depth)
{
    int level = 0;
    for (const char *at = name; *at;) {
        size_t size = operator_size(name, at);
        bool opens = !size && *at == '<', closes = !size && *at == '>' && level;
        level += opens;
        if (level < depth)
            rp_buf_add(out, at, rp_max(size, 1));
        else if (level == depth && opens && depth > 1)
            rp_buf_put(out, "<...>");
        level -= closes;
        at += rp_max(size, 1);
    }
}

static const char *without_signature(rp_buf *name)
{
    size_t open = name->size;
    for (int depth = 0; open && name->at[name->size - 1] == ')';) {
        char c = name->at[--open];
        depth += (c == ')') - (c == '(');
        if (!depth)
            break;
    }
    name->size = open ? open : name->size;
    const char *text = rp_buf_text(name);
    return rp_starts_with(text, "void ") ? text + strlen("void ") : text;
}

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

/* Gives up template arguments from the inside out, and then the middle. */
static void make_label(rp_buf *label, const char *plain, int depth)
{
    label->size = 0;
    rp_shorten_templates(label, plain, depth ? depth : INT32_MAX);
    for (depth = depth ? depth : DEEPEST; label->size > LONGEST_LABEL && depth > 1;) {
        label->size = 0;
        rp_shorten_templates(label, plain, --depth);
    }
    if (label->size <= LONGEST_LABEL || label->failed)
        return;
    size_t head = LONGEST_LABEL * 2 / 3, tail = label->size - LONGEST_LABEL / 4;
    while (!starts_character(label->at[head]))
        head--;
    while (tail < label->size && !starts_character(label->at[tail]))
        tail++;
    memset(label->at + head, '.', 3);
    memmove(label->at + head + 3, label->at + tail, label->size - tail);
    label->size = head + 3 + label->size - tail;
}

typedef struct {
    rp_regex *pattern;
    const char *label;
} rule;

typedef RP_VEC(rule) rules;

static void rules_deinit(rules *all)
{
    RP_EACH (r, all)
        rp_regex_close(&r->pattern);
    free(all->at);
}

static rp_error *compile_rules(const rp_strings *renames, rules *all)
{
    RP_NEED(rp_vec_reserve(all, renames->count));
    RP_EACH (text, renames) {
        const char *equals = strrchr(*text, '=');
        if (!equals || equals == *text || !equals[1])
            return rp_bad_usage(RP_OPTION(rename) " takes PATTERN=LABEL, not \"%s\"", *text);
        RP_AUTO(rp_free_at) char *pattern = strndup(*text, (size_t)(equals - *text));
        RP_NEED(pattern);
        RP_TRY(rp_error_wrap(rp_regex_new(pattern, &all->at[all->count].pattern), "--rename"));
        all->at[all->count++].label = equals + 1;
    }
    return NULL;
}

static rp_error *find_label(const rules *all, const char *name, const char *plain,
                            const char **label)
{
    bool found = false;
    for (size_t i = 0; !found && i < all->count; i++) {
        RP_TRY(rp_regex_search(all->at[i].pattern, plain, &found));
        RP_TRY(rp_regex_search(all->at[i].pattern, name, &found));
        *label = found ? all->at[i].label : NULL;
    }
    return NULL;
}

/* `whole_names`, unless NULL, has for each kernel a longer name for the catalog to read, or NULL.
 * `catalog` starts zeroed and may serve several calls, as parsing it costs more than the labels.
 */
static rp_error *add_labels(rp_label_rules *catalog, rp_intern *labels, const rp_intern *kernels,
                            const char *const *whole_names, const rp_options *options, bool brief)
{
    RP_AUTO(rp_buf_deinit) rp_buf whole = {0};
    RP_AUTO(rules_deinit) rules all = {0};
    RP_AUTO(rp_buf_deinit) rp_buf plain = {0};
    RP_AUTO(rp_buf_deinit) rp_buf label = {0};
    RP_AUTO(rp_vec_deinit) rp_u32s uses = {0}; /* By label: how many kernels wanted it. */
    RP_TRY(compile_rules(&options->renames, &all));
    if (kernels->keys.count && !catalog->rules.files.count)
        RP_TRY(rp_label_rules_init(catalog, options->catalog));
    RP_EACH (name, &kernels->keys) {
        const char *longer = whole_names ? whole_names[name - kernels->keys.at] : NULL;
        plain.size = whole.size = 0;
        rp_demangle(&plain, name->at);
        rp_demangle(&whole, longer ? longer : "");
        const char *chosen = NULL;
        RP_TRY(rp_error_wrap(find_label(&all, name->at, rp_buf_text(&plain), &chosen), "--rename"));
        if (!chosen && !options->name_depth)
            RP_TRY(rp_label_of(catalog, rp_buf_text(longer ? &whole : &plain), &chosen));
        const char *text = brief ? without_signature(&plain) : rp_buf_text(&plain);
        make_label(&label, chosen ? chosen : text, chosen ? 0 : options->name_depth);
        size_t size = label.size;
        uint32_t first = rp_intern_find_text(labels, rp_buf_text(&label));
        RP_NEED(rp_vec_push(&uses, 1));
        while (first != RP_NONE && rp_intern_find_text(labels, rp_buf_text(&label)) != RP_NONE) {
            label.size = size;
            rp_buf_printf(&label, " #%u", ++uses.at[first]);
            RP_NEED(!label.failed);
        }
        RP_NEED(!plain.failed && !whole.failed && !label.failed &&
                rp_intern_add_text(labels, rp_buf_text(&label)) != RP_NONE);
    }
    return NULL;
}

rp_error *rp_labels_init(rp_intern *labels, const rp_intern *kernels, const rp_options *options,
                         bool brief)
{
    RP_AUTO(rp_label_rules_deinit) rp_label_rules catalog = {0};
    return add_labels(&catalog, labels, kernels, NULL, options, brief);
}

rp_error *rp_both_labels_init(rp_intern *labels, rp_intern *brief_labels, const rp_intern *kernels,
                              const rp_options *options)
{
    RP_AUTO(rp_label_rules_deinit) rp_label_rules catalog = {0};
    RP_TRY(add_labels(&catalog, labels, kernels, NULL, options, false));
    return add_labels(&catalog, brief_labels, kernels, NULL, options, true);
}

static rp_error *add_family_labels(rp_label_rules *catalog, rp_intern *labels,
                                   const rp_capture *capture, const rp_options *options)
{
    size_t count = rp_intern_count(&capture->families);
    RP_AUTO(rp_free_at) const char **whole_names = rp_array_new(count, sizeof(const char *));
    RP_AUTO(rp_free_at) uint32_t *first_kernel = rp_indexes_new(count);
    RP_NEED(whole_names && first_kernel);
    for (size_t i = 0; i < rp_intern_count(&capture->shapes); i++) {
        const rp_shape *shape = rp_intern_key(&capture->shapes, i);
        const char *name = rp_intern_text(&capture->kernels, shape->kernel);
        uint32_t *first = &first_kernel[shape->family];
        if (*first == RP_NONE && !rp_equal(name, rp_intern_text(&capture->families, shape->family)))
            whole_names[shape->family] = name;
        *first = *first == RP_NONE ? shape->kernel : *first;
        if (*first != shape->kernel)
            whole_names[shape->family] = NULL;
    }
    return add_labels(catalog, labels, &capture->families, whole_names, options, true);
}

rp_error *rp_family_labels_init(rp_intern *labels, const rp_capture *capture,
                                const rp_options *options)
{
    RP_AUTO(rp_label_rules_deinit) rp_label_rules catalog = {0};
    return add_family_labels(&catalog, labels, capture, options);
}

/* A timeline's tables label families. The rankings label names, briefly or with their parameters.
 */
static rp_error *find_labelled(const void *options, const rp_capture *capture, const char *text,
                               uint32_t *family)
{
    enum { OF_FAMILY, BRIEF, WHOLE, WAYS };
    RP_AUTO(rp_label_rules_deinit) rp_label_rules catalog = {0};
    *family = RP_NONE;
    for (int way = OF_FAMILY; way < WAYS && *family == RP_NONE; way++) {
        RP_AUTO(rp_intern_deinit) rp_intern labels = {0};
        RP_TRY(way == OF_FAMILY ? add_family_labels(&catalog, &labels, capture, options)
                                : add_labels(&catalog, &labels, rp_kernel_names(capture), NULL,
                                             options, way == BRIEF));
        *family = rp_intern_find_text(&labels, text);
    }
    return NULL;
}

rp_filter rp_filter_with_labels(const rp_options *options)
{
    rp_filter filter = options->filter;
    filter.labels = (rp_label_finder){find_labelled, options};
    return filter;
}

void rp_list_full_name(rp_report *report, const char *label, const char *recorded)
{
    RP_AUTO(rp_buf_deinit) rp_buf name = {0};
    rp_demangle(&name, recorded);
    rp_report_add_name(report, label, rp_buf_text(&name));
    report->failed |= name.failed;
}
