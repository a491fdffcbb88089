#include "base/pattern.h"

#include "base/text.h"

#include <stdlib.h>

enum { DEEPEST = 32, MOST_PARTS = 100000, MOST_CHOICES = 1000, MOST_ANCHORS = 16 };

/* With repeats written out. Loops around what may be empty cost as anchors do. */
typedef struct {
    size_t parts, choices, anchors;
} extent;

static void add(extent *sum, extent more, size_t times)
{
    sum->parts += more.parts * times;
    sum->choices += more.choices * times;
    sum->anchors += more.anchors * times;
}

/* Each of these takes the first character of something, and gives its last. */
static const char *pass_set(const char *at)
{
    at += at[1] == '^';
    for (at += at[1] == ']'; at[1] && *++at != ']';)
        if (*at == '[' && at[1] && strchr(":=.", at[1])) {
            const char *end = strstr(at + 2, (char[]){at[1], ']', '\0'});
            at = end ? end + 1 : at;
        }
    return at;
}

static const char *pass_repeat(const char *at, size_t *copies, size_t *choices)
{
    *copies = *at == '+' ? 2 : 1;
    *choices = 1;
    if (*at != '{')
        return at;
    char *end;
    size_t least = rp_min(strtoul(at + 1, &end, 10), MOST_PARTS), most = least;
    if (*end == ',')
        most = rp_max(rp_min(strtoul(end + 1, &end, 10), MOST_PARTS), least + 1);
    *copies = rp_max(most, 1);
    *choices = most - least;
    return *end == '}' ? end : at;
}

static const char *excess(const char *text)
{
    extent all = {0}, last = {0}, before[DEEPEST];
    size_t depth = 0, copies, choices;
    for (const char *at = text; *at; at++) {
        if (strchr("*+?{", *at)) {
            bool loops = *at != '?' && last.choices;
            at = pass_repeat(at, &copies, &choices);
            extent more = {0, choices, loops};
            add(&more, last, copies - 1);
            add(&all, more, 1);
            add(&last, more, 1);
        } else if (*at == ')' && depth) {
            extent outer = before[--depth];
            last = (extent){all.parts - outer.parts, all.choices - outer.choices,
                            all.anchors - outer.anchors};
        } else {
            bool is_escaped = *at == '\\' && at[1];
            at += is_escaped;
            if (is_escaped && rp_is_digit(*at))
                return "refers back to a group";
            if (!is_escaped && *at == '(' && depth == DEEPEST)
                return "has brackets nested too deeply";
            if (!is_escaped && *at == '(')
                before[depth++] = all;
            last = (extent){1, !is_escaped && strchr("|(^$", *at),
                            is_escaped && strchr("bB<>`'", *at)};
            at = !is_escaped && *at == '[' ? pass_set(at) : at;
            add(&all, last, 1);
        }
        if (all.parts > MOST_PARTS || all.choices > MOST_CHOICES || all.anchors > MOST_ANCHORS)
            return "is too large with its repeats written out";
    }
    return NULL;
}

rp_error *rp_pattern_compile(regex_t *pattern, const char *text)
{
    const char *why = excess(text);
    if (why)
        return rp_bad_usage("the regular expression \"%.*s\" %s; write a simpler one",
                            RP_SHOW(rp_str_of(text)), why);
    int status = regcomp(pattern, text, REG_EXTENDED | REG_NOSUB);
    RP_NEED(status != REG_ESPACE);
    return status
               ? rp_bad_usage(
                     "\"%s\" is not a regular expression; put a backslash before a bracket", text)
               : NULL;
}

rp_error *rp_pattern_try(regex_t *pattern, const char *text, bool *is_compiled)
{
    rp_error *error = rp_pattern_compile(pattern, text);
    *is_compiled = !error;
    if (error && error->kind == RP_ERROR_MEMORY)
        return error;
    rp_error_free(error);
    return NULL;
}
