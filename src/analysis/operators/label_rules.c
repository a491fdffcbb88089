#include "analysis/operators/label_rules.h"

enum { LONGEST_NAME = 2048 }; /* What a name tells, it tells early. */

void rp_label_rules_deinit(rp_label_rules *r)
{
    RP_EACH (pattern, &r->patterns)
        rp_regex_close(pattern);
    rp_map_deinit(&r->patterns);
    rp_operator_rules_deinit(&r->rules);
    rp_operator_rules_deinit(&r->names);
    rp_buf_deinit(&r->lower);
    rp_buf_deinit(&r->label);
    rp_buf_deinit(&r->part);
}

/* `*regex` is NULL for a rule with no `match`. */
static rp_error *pattern_of(rp_label_rules *r, const rp_yaml *rule, rp_regex **regex)
{
    const rp_yaml *match = rp_yaml_get(rule, "match");
    *regex = NULL;
    if (!match)
        return NULL;
    rp_regex **known = rp_map_add(&r->patterns, rp_str_of(match->text), NULL);
    RP_NEED(known);
    RP_TRY(*known ? NULL : rp_yaml_locate(match, rp_regex_new_with_groups(match->text, known)));
    *regex = *known;
    return NULL;
}

static rp_error *check_rule(rp_label_rules *r, const rp_yaml *rule)
{
    static const char *const keys[] = {"words", "and",  "unless", "details", "match",
                                       "label", "tidy", "name",   NULL};
    enum { LISTS = 4 };
    rp_regex *regex;
    RP_TRY(rp_yaml_check_keys(rule, "this entry", keys));
    for (size_t i = 0; keys[i]; i++)
        RP_TRY(i < LISTS ? rp_yaml_expect(rp_yaml_get(rule, keys[i]), RP_YAML_LIST,
                                          "a list, as in [a, b]")
                         : rp_yaml_expect(rp_yaml_get(rule, keys[i]), RP_YAML_TEXT, "a text"));
    if (!rp_yaml_get(rule, "words") || !rp_yaml_get(rule, "label"))
        return rp_yaml_error(rule, "this entry needs `words` and `label`");
    return pattern_of(r, rule, &regex);
}

static rp_error *check_rules(rp_label_rules *r)
{
    RP_EACH_RULE(rule, &r->rules, "labels")
    RP_TRY(check_rule(r, rule));
    RP_EACH_RULE(rule, &r->rules, "details")
    RP_TRY(check_rule(r, rule));
    return NULL;
}

rp_error *rp_label_rules_init(rp_label_rules *r, const rp_catalog_file *files)
{
    RP_TRY(rp_operator_rules_init(&r->rules, files, RP_RULES_OF_LABELS));
    return files ? check_rules(r) : NULL;
}

rp_error *rp_check_label_rules(const rp_catalog_file *files)
{
    RP_AUTO(rp_label_rules_deinit) rp_label_rules rules = {0};
    RP_TRY(rp_label_rules_init(&rules, files));
    return check_rules(&rules);
}

static size_t ending_size(const rp_label_rules *r, rp_str text)
{
    RP_EACH_RULE(ending, &r->rules, "endings")
    {
        size_t size = strlen(ending->text);
        if (size && size < text.size && !memcmp(text.at + text.size - size, ending->text, size))
            return size;
    }
    return 0;
}

/* "GeluBackwardCUDAKernelImpl" becomes "gelu_backward". */
static void add_tidy(const rp_label_rules *r, rp_str text, rp_buf *out)
{
    for (size_t size; (size = ending_size(r, text));)
        text.size -= size;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.at[i];
        if (i && c != rp_lower(c) && text.at[i - 1] != rp_upper(text.at[i - 1]))
            rp_buf_char(out, '_');
        rp_buf_char(out, rp_lower(c));
    }
}

/* If the rule fits, this adds its label to `out`, with each $N replaced by that group. */
static rp_error *apply(rp_label_rules *r, const rp_yaml *rule, const char *name, rp_buf *out,
                       bool *fits)
{
    rp_regex *regex;
    *fits = false;
    if (!rp_rule_fits(rule, r->lower.at))
        return NULL;
    RP_TRY(pattern_of(r, rule, &regex));
    *fits = !regex;
    RP_TRY(rp_yaml_locate(rule, rp_regex_search(regex, name, fits)));
    for (const char *at = rp_yaml_text(rule, "label"); *fits && *at; at++) {
        if (!regex || *at != '$' || !rp_is_digit(at[1])) {
            rp_buf_char(out, *at);
            continue;
        }
        rp_str group = rp_regex_group(regex, name, (size_t)(*++at - '0'));
        if (rp_yaml_text_is(rule, "tidy", "yes"))
            add_tidy(r, group, out);
        else
            rp_buf_add_utf8(out, group);
    }
    return NULL;
}

/* Leaves in `part` what the first fitting rule of that name gives. */
static rp_error *find_detail(rp_label_rules *r, const char *detail, const char *name)
{
    bool fits = false;
    r->part.size = 0;
    RP_EACH_RULE(rule, &r->rules, "details")
    if (!fits && rp_yaml_text_is(rule, "name", detail))
        RP_TRY(apply(r, rule, name, &r->part, &fits));
    if (fits || !rp_equal(detail, "precision"))
        return NULL;
    if (!r->names.files.count)
        RP_TRY(rp_operator_rules_init(&r->names, r->rules.catalog.files, RP_RULES_OF_NAMES));
    const char *precision = rp_precision_in_name(&r->names, r->lower.at);
    rp_buf_put(&r->part, precision ? precision : "");
    return NULL;
}

static rp_error *add_details(rp_label_rules *r, const rp_yaml *rule, const char *name)
{
    size_t bare = r->label.size;
    RP_EACH_MEMBER (detail, rp_yaml_get(rule, "details")) {
        RP_TRY(find_detail(r, detail->text, name));
        if (r->part.size)
            rp_buf_printf(&r->label, "%s%s", r->label.size > bare ? ", " : " (",
                          rp_buf_text(&r->part));
    }
    rp_buf_put(&r->label, r->label.size > bare ? ")" : "");
    return NULL;
}

/* The rules know GCC's spelling of a name, and NVIDIA's tools have their own. */
static void respell(const char *name, rp_buf *out)
{
    static const char *const spellings[][2] = {{"(bool)0", "false"},
                                               {"(bool)1", "true"},
                                               {"<(int)", "<"},
                                               {" (int)", " "},
                                               {"<(unsigned int)", "<"},
                                               {" (unsigned int)", " "},
                                               {"<unnamed>", "(anonymous namespace)"},
                                               {"[lambda(", "{lambda("}};
    while (*name && out->size < LONGEST_NAME && !out->failed) {
        size_t plain = rp_min(strcspn(name, "(< ["), LONGEST_NAME), i = 0;
        while (!plain && i < RP_COUNT(spellings) && !rp_starts_with(name, spellings[i][0]))
            i++;
        if (plain || i == RP_COUNT(spellings)) {
            rp_buf_add(out, name, rp_max(plain, 1));
            name += rp_max(plain, 1);
        } else {
            rp_buf_put(out, spellings[i][1]);
            name += strlen(spellings[i][0]);
        }
    }
}

rp_error *rp_label_of(rp_label_rules *r, const char *name, const char **label)
{
    RP_AUTO(rp_buf_deinit) rp_buf spelled = {0};
    respell(name, &spelled);
    const char *start = rp_buf_text(&spelled);
    bool fits = false;
    *label = NULL;
    r->lower.size = r->label.size = 0;
    rp_buf_put(&r->lower, start);
    rp_buf_char(&r->lower, '\0');
    RP_NEED(!spelled.failed && !r->lower.failed);
    for (char *at = r->lower.at; *at; at++)
        *at = rp_lower(*at);
    RP_EACH_RULE(rule, &r->rules, "labels")
    {
        RP_TRY(apply(r, rule, start, &r->label, &fits));
        if (!fits)
            continue;
        RP_TRY(add_details(r, rule, start));
        *label = r->label.size ? rp_buf_text(&r->label) : NULL;
        RP_NEED(!r->label.failed && !r->part.failed);
        return NULL;
    }
    return NULL;
}
