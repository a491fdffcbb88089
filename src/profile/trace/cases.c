/* The cases to record: one command, or those of a file. */
#include "profile/trace/trace.h"

#include "base/choice.h"
#include "base/number.h"
#include "io/yaml.h"

#include <math.h>
#include <stdlib.h>

static void case_deinit(rp_trace_case *c)
{
    free((void *)c->command.at);
    free((void *)c->reference.at);
    free((void *)c->settings.at);
}

void rp_trace_plan_deinit(rp_trace_plan *plan)
{
    RP_EACH (c, &plan->cases)
        case_deinit(c);
    free(plan->cases.at);
    rp_arena_deinit(&plan->arena);
}

static bool suits_a_name(char c, bool first)
{
    return rp_is_word(c) || (!first && (c == '.' || c == '-' || c == '+'));
}

rp_error *rp_trace_check_name(const char *name, const char *what)
{
    enum { LONGEST = 100 };
    size_t size = 0;
    while (suits_a_name(name[size], !size))
        size++;
    if (size && size <= LONGEST && !name[size])
        return NULL;
    return rp_bad_usage("%s \"%.100s\" goes into file names, so it takes up to %d letters, digits "
                        "and underscores, and after the first also . - and +",
                        what, name, LONGEST);
}

/* Quotes and backslashes group words as in a shell, but nothing is expanded. */
static rp_error *split_words(const char *text, rp_arena *arena, rp_strings *words)
{
    RP_AUTO(rp_buf_deinit) rp_buf word = {0};
    for (const char *at = text; *(at += strspn(at, " \t\n")); word.size = 0) {
        char quote = 0;
        for (; *at && (quote || !strchr(" \t\n", *at)); at++) {
            if (!quote && strchr("|<>;&", *at))
                return rp_bad_usage("no shell runs the command, so its \"%c\" would be a plain "
                                    "word; quote it, or write sh -c '..'",
                                    *at);
            if (quote ? *at == quote : *at == '"' || *at == '\'') {
                quote = (char)(quote ? 0 : *at);
                continue;
            }
            at += *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\", at[1])));
            rp_buf_char(&word, *at);
        }
        if (quote)
            return rp_bad_usage("the command has a %c that is never closed", quote);
        const char *copy = rp_arena_copy(arena, rp_buf_text(&word), word.size);
        RP_NEED(copy && !word.failed && rp_vec_push(words, copy));
    }
    return NULL;
}

static rp_error *add_case(rp_trace_plan *plan)
{
    RP_NEED(rp_vec_push(&plan->cases, (rp_trace_case){.tolerance = NAN, .timeout_s = NAN}));
    return NULL;
}

rp_error *rp_trace_add_command(rp_trace_plan *plan, const char *name, const rp_strings *words,
                               const char *reference)
{
    RP_TRY(add_case(plan));
    rp_trace_case *c = rp_vec_last(&plan->cases);
    const char *slash = strrchr(words->at[0], '/');
    c->name = name ? name : slash ? slash + 1 : words->at[0];
    RP_TRY(rp_trace_check_name(c->name, name ? "the name" : "without -n the program's name"));
    RP_EACH (word, words)
        RP_NEED(rp_vec_push(&c->command, *word));
    return rp_error_wrap(reference ? split_words(reference, &plan->arena, &c->reference) : NULL,
                         "--reference");
}

/* Makes an error about a command line one about the file. */
static rp_error *at_node(const rp_yaml *node, rp_error *error)
{
    if (!error || error->kind != RP_ERROR_USAGE)
        return error;
    rp_error *placed = rp_yaml_error(node, "%s", error->message);
    rp_error_free(error);
    return placed;
}

static rp_error *read_command(const rp_yaml *node, rp_arena *arena, rp_strings *words)
{
    if (node->kind == RP_YAML_TEXT)
        RP_TRY(at_node(node, split_words(node->text, arena, words)));
    RP_EACH_MEMBER (word, node) {
        if (word->kind != RP_YAML_TEXT || word->key)
            return rp_yaml_error(word,
                                 "%s is a line or a list of words; put a word with braces, such as "
                                 "\"{timings}\", in quotes",
                                 node->key);
        RP_NEED(rp_vec_push(words, word->text));
    }
    return words->count ? NULL : rp_yaml_error(node, "%s is empty; name a program", node->key);
}

static rp_error *read_settings(const rp_yaml *node, rp_arena *arena, rp_strings *settings)
{
    if (*node->text)
        return rp_yaml_error(node, "env is a map, as in {SCALE: 10}");
    RP_EACH_MEMBER (member, node) {
        if (!member->key || !*member->key || strchr(member->key, '=') ||
            member->kind != RP_YAML_TEXT)
            return rp_yaml_error(
                member,
                "env is a map of names to text, as in {SCALE: 10}; put text with braces in quotes");
        const char *setting = rp_arena_printf(arena, "%s=%s", member->key, member->text);
        RP_NEED(setting && rp_vec_push(settings, setting));
    }
    return NULL;
}

static rp_error *read_amount(const rp_yaml *node, double *value)
{
    return rp_parse_double(rp_str_of(node->text), value) && *value >= 0
               ? NULL
               : rp_yaml_error(node, "%s takes a number of 0 or more, not \"%.60s\"", node->key,
                               node->text);
}

static rp_error *read_field(const rp_yaml *field, rp_arena *arena, rp_trace_case *c)
{
    const char *key = field->key;
    if (rp_equal(key, "command") || rp_equal(key, "reference"))
        return read_command(field, arena, *key == 'c' ? &c->command : &c->reference);
    if (rp_equal(key, "env"))
        return read_settings(field, arena, &c->settings);
    if (rp_equal(key, "tolerance") || rp_equal(key, "timeout"))
        return read_amount(field, rp_equal(key, "timeout") ? &c->timeout_s : &c->tolerance);
    if (rp_equal(key, "name"))
        return at_node(field, rp_trace_check_name(c->name = field->text, "the name"));
    if (rp_equal(key, "timings"))
        return *(c->timings = field->text)
                   ? NULL
                   : rp_yaml_error(field,
                                   "timings is the path of the file that the command writes");
    return rp_yaml_error(
        field,
        "a case has name, command, env, timings, reference, tolerance and timeout; not \"%.60s\"",
        key);
}

static rp_error *read_case(rp_trace_plan *plan, const rp_yaml *node)
{
    RP_TRY(add_case(plan));
    rp_trace_case *c = rp_vec_last(&plan->cases);
    if (node->kind != RP_YAML_MAP || !rp_yaml_get(node, "command"))
        return rp_yaml_error(node,
                             "a case is a map with a command, as in {name: q1, command: ./app 1}");
    RP_NEED(c->name = rp_arena_printf(&plan->arena, "case%zu", plan->cases.count));
    RP_EACH_MEMBER (field, node) {
        if (rp_yaml_get(node, field->key) != field)
            return rp_yaml_error(field, "%.60s is given twice; a new case starts with \"- \"",
                                 field->key);
        RP_TRY(read_field(field, &plan->arena, c));
    }
    for (const rp_trace_case *other = plan->cases.at; other < c; other++)
        if (rp_equal_folded(other->name, c->name))
            return rp_yaml_error(node, "two cases are named %s; rename one", c->name);
    return NULL;
}

static rp_error *keep_chosen(rp_trace_plan *plan, const rp_strings *selectors)
{
    RP_AUTO(rp_vec_deinit) rp_strings names = {0};
    RP_AUTO(rp_free_at) bool *chosen = NULL;
    size_t kept = 0;
    RP_EACH (c, &plan->cases)
        RP_NEED(rp_vec_push(&names, c->name));
    RP_TRY(rp_choose(&names, selectors, &chosen));
    for (size_t i = 0; i < names.count; i++)
        if (chosen[i])
            plan->cases.at[kept++] = plan->cases.at[i];
        else
            case_deinit(&plan->cases.at[i]);
    plan->cases.count = kept;
    return NULL;
}

rp_error *rp_trace_add_cases(rp_trace_plan *plan, const char *path, rp_str text,
                             const rp_strings *selectors)
{
    const rp_yaml *root = NULL;
    RP_TRY(rp_yaml_parse(path, text, &plan->arena, &root));
    const rp_yaml *list = root && root->kind == RP_YAML_MAP ? rp_yaml_get(root, "cases") : root;
    if (!list || list->kind != RP_YAML_LIST || !list->first)
        return rp_bad_input("%s: lists no cases; write `cases:` and under it lines such as `- "
                            "{name: q1, command: ./app 1}`",
                            path);
    RP_EACH_MEMBER (member, root)
        if (member->key && member != list)
            return rp_yaml_error(
                member,
                "the file has only `cases`; \"%.60s\" belongs in a case or on the command line",
                member->key);
    RP_EACH_MEMBER (node, list)
        RP_TRY(read_case(plan, node));
    return rp_error_wrap(keep_chosen(plan, selectors), "%s", path);
}
