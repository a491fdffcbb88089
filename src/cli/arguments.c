/* Parses the command line as Python's argparse does for rocprof-compute: no abbreviations. */
#include "cli/flags.h"

#include <stdlib.h>

static const rp_command commands[] = {RP_ANALYZE, RP_INFO, RP_EXPLAIN, RP_QUERY};

const char *rp_command_name(rp_command command)
{
    return command == RP_INFO      ? "info"
           : command == RP_EXPLAIN ? "explain"
           : command == RP_QUERY   ? "query"
                                   : "analyze";
}

void rp_arguments_deinit(rp_arguments *arguments)
{
    for (size_t i = 0; i < RP_FLAGS; i++)
        free((void *)arguments->values[i].at);
    free((void *)arguments->operands.at);
    *arguments = (rp_arguments){0};
}

const char *rp_argument(const rp_arguments *arguments, rp_flag_id id, const char *fallback)
{
    const rp_strings *values = &arguments->values[id];
    return values->count ? *rp_vec_last(values) : fallback;
}

static rp_command command_named(const char *word)
{
    for (size_t i = 0; i < RP_COUNT(commands); i++)
        if (rp_equal(word, rp_command_name(commands[i])))
            return commands[i];
    return 0;
}

static rp_error *unknown_command(const char *word)
{
    rp_suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < RP_COUNT(commands); i++)
        rp_suggest(&suggestion, rp_command_name(commands[i]));
    if (suggestion.best)
        return rp_bad_usage("unknown command \"%s\"; did you mean %s?", word, suggestion.best);
    return rp_bad_usage("unknown command \"%s\"; this release has analyze, info, explain and query",
                        word);
}

static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1] && !rp_is_digit(word[1]);
}

static rp_error *unknown_flag(const char *word, rp_command command)
{
    const char *bare = word + strspn(word, "-");
    RP_AUTO(rp_free_at) char *typed = strndup(bare, strcspn(bare, "="));
    RP_NEED(typed);
    rp_suggestion suggestion = {.typed = typed};
    for (const rp_flag *flag = rp_flags; flag->name; flag++)
        if (!command || flag->commands & command)
            rp_suggest(&suggestion, flag->name);
    if (suggestion.best)
        return rp_bad_usage("unknown flag %s; did you mean --%s?", word, suggestion.best);
    return rp_bad_usage("unknown flag %s; `ridgepoint %s --help` lists the flags", word,
                        rp_command_name(command));
}

static rp_error *add_value(rp_arguments *arguments, const rp_flag *flag, const char *value)
{
    bool allowed = !strchr(flag->value, '|');
    for (const char *at = flag->value; !allowed && *at; at += *at == '|') {
        size_t size = strcspn(at, "|");
        allowed = rp_str_is((rp_str){at, size}, value);
        at += size;
    }
    if (!allowed) {
        RP_AUTO(rp_buf_deinit) rp_buf choices = {0};
        rp_buf_replace(&choices, flag->value, "|", ", ");
        return rp_bad_usage("--%s takes one of %s; not \"%s\"", flag->name, rp_buf_text(&choices),
                            value);
    }
    RP_NEED(rp_vec_push(&arguments->values[flag->id], value));
    return NULL;
}

typedef struct {
    const char *const *next, *const *end;
} words;

/* `attached` is the value in "--flag=value" or "-k0", or NULL. */
static rp_error *take_flag(rp_arguments *arguments, const rp_flag *flag, const char *attached,
                           words *w)
{
    arguments->given[flag->id] = flag->name;
    if (flag->arity == RP_TAKES_NONE)
        return attached ? rp_bad_usage("--%s takes no value", flag->name) : NULL;
    if (attached)
        return add_value(arguments, flag, attached);
    size_t taken = 0, most = flag->arity >= RP_TAKES_MANY ? SIZE_MAX : 1;
    for (; taken < most && w->next < w->end && !is_flag(*w->next); taken++) {
        if (!arguments->command && command_named(*w->next))
            break;
        RP_TRY(add_value(arguments, flag, *w->next++));
    }
    if (!taken && (flag->arity == RP_TAKES_ONE || flag->arity == RP_TAKES_MANY))
        return rp_bad_usage("--%s needs a value: %s", flag->name, flag->value);
    return NULL;
}

static rp_error *take_long(rp_arguments *arguments, const char *word, words *w)
{
    const char *equals = strchr(word, '=');
    rp_str name = {word + 2, strcspn(word + 2, "=")};
    for (const rp_flag *flag = rp_flags; flag->name; flag++)
        if (rp_str_is(name, flag->name))
            return take_flag(arguments, flag, equals ? equals + 1 : NULL, w);
    return unknown_flag(word, arguments->command);
}

static rp_error *take_letters(rp_arguments *arguments, const char *word, words *w)
{
    for (const rp_flag *flag = rp_flags; flag->name; flag++)
        if (rp_equal(word + 1, flag->name)) /* "-decimal" is not "-d ecimal". */
            return unknown_flag(word, arguments->command);
    for (const char *letter = word + 1; *letter; letter++) {
        const rp_flag *flag = rp_flags;
        while (flag->name && flag->letter != *letter)
            flag++;
        if (!flag->name)
            return unknown_flag(word, arguments->command);
        if (flag->arity != RP_TAKES_NONE)
            return take_flag(arguments, flag, letter[1] ? letter + 1 + (letter[1] == '=') : NULL,
                             w);
        RP_TRY(take_flag(arguments, flag, NULL, w));
    }
    return NULL;
}

static rp_error *check_command(const rp_arguments *arguments)
{
    for (const rp_flag *flag = rp_flags; arguments->command && flag->name; flag++)
        if (arguments->given[flag->id] == flag->name && !(flag->commands & arguments->command))
            return rp_bad_usage("--%s is not a flag of %s; `ridgepoint %s --help` lists its flags",
                                flag->name, rp_command_name(arguments->command),
                                rp_command_name(arguments->command));
    return NULL;
}

rp_error *rp_arguments_parse(rp_arguments *arguments, size_t count, const char *const *argv)
{
    bool flags_ended = false;
    for (words w = {argv, argv + count}; w.next < w.end;) {
        const char *word = *w.next++;
        if (!flags_ended && rp_equal(word, "--"))
            flags_ended = true;
        else if (!flags_ended && is_flag(word))
            RP_TRY(word[1] == '-' ? take_long(arguments, word, &w)
                                  : take_letters(arguments, word, &w));
        else if (arguments->command)
            RP_NEED(rp_vec_push(&arguments->operands, word));
        else if (rp_equal(word, "help"))
            arguments->given[RP_FLAG_HELP] = "help";
        else if (!(arguments->command = command_named(word)))
            return unknown_command(word);
    }
    return check_command(arguments);
}
