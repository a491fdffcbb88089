/* Parses the command line as Python's argparse does for rocprof-compute: no abbreviations. */
#include "cli/flags.h"

#include "base/number.h"

#include <stdlib.h>

/* In the order of their bits. */
static const char *const commands[] = {"analyze", "info",    "explain",   "query",  "trace",
                                       "report",  "compare", "profile",   "doctor", "catalog",
                                       "serve",   "export",  "att-setup", "mcp"};

const char *rp_command_name(rp_command command)
{
    return commands[command ? __builtin_ctz(command) : 0];
}

void rp_arguments_deinit(rp_arguments *arguments)
{
    for (size_t i = 0; i < RP_FLAGS; i++)
        free((void *)arguments->values[i].at);
    free((void *)arguments->operands.at);
    free(arguments->uses.at);
    *arguments = (rp_arguments){0};
}

const char *rp_argument(const rp_arguments *arguments, rp_flag_id id, const char *fallback)
{
    const rp_strings *values = &arguments->values[id];
    return values->count ? *rp_vec_last(values) : fallback;
}

rp_error *rp_argument_whole(const rp_arguments *a, rp_flag_id id, int64_t least, int64_t most,
                            int64_t *value)
{
    RP_EACH (text, &a->values[id])
        if (!rp_parse_i64(rp_str_of(*text), value) || *value < least || *value > most)
            return rp_bad_usage("--%s takes a whole number from %d to %d, not \"%s\"", a->given[id],
                                (int)least, (int)most, *text);
    return NULL;
}

rp_error *rp_argument_amount(const rp_arguments *a, rp_flag_id id, double *value)
{
    RP_EACH (text, &a->values[id]) {
        rp_str digits = rp_str_of(*text);
        digits.size -=
            (id == RP_FLAG_THRESHOLD || id == RP_FLAG_REPORT_DIFF) && rp_ends_with(*text, "%");
        if (!rp_parse_double(digits, value) || *value < 0 || *value > 1e9)
            return rp_bad_usage("--%s takes a number of 0 or more, not \"%s\"", a->given[id],
                                *text);
    }
    return NULL;
}

static rp_command command_named(const char *word)
{
    for (size_t i = 0; i < RP_COUNT(commands); i++)
        if (rp_equal(word, commands[i]))
            return (rp_command)(1U << i);
    return rp_equal(word, "tui") ? RP_ANALYZE : 0; /* It is `analyze --tui`. */
}

static rp_error *unknown_command(const char *word)
{
    rp_suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < RP_COUNT(commands); i++)
        rp_suggest(&suggestion, commands[i]);
    rp_suggest(&suggestion, "tui");
    if (suggestion.best)
        return rp_bad_usage("unknown command \"%s\"; did you mean %s?", word, suggestion.best);
    return rp_bad_usage("unknown command \"%s\"; `ridgepoint --help` lists those of this release",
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
        if (!command || rp_flag_is_for(flag, command))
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
    rp_vec_last(&arguments->uses)->count++;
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
    RP_NEED(rp_vec_push(&arguments->uses,
                        (rp_flag_use){flag->id, arguments->values[flag->id].count, 0}));
    if (flag->arity == RP_TAKES_NONE)
        return attached ? rp_bad_usage("--%s takes no value", flag->name) : NULL;
    if (attached)
        return add_value(arguments, flag, attached);
    if (flag->arity == RP_TAKES_NEXT && w->next < w->end)
        return add_value(arguments, flag, *w->next++);
    size_t taken = 0, most = flag->arity >= RP_TAKES_MANY ? SIZE_MAX : 1;
    for (; taken < most && w->next < w->end && !is_flag(*w->next); taken++) {
        if (!arguments->command && command_named(*w->next) && flag->id != RP_FLAG_CONFIG_DIR)
            break;
        RP_TRY(add_value(arguments, flag, *w->next++));
    }
    if (!taken && flag->arity != RP_TAKES_MAYBE && flag->arity != RP_TAKES_ANY)
        return rp_bad_usage("--%s needs a value: %s", flag->name, flag->value);
    return NULL;
}

rp_error *rp_arguments_add(rp_arguments *arguments, const rp_flag *flag, const rp_strings *values)
{
    words none = {0};
    RP_TRY(take_flag(arguments, flag, values->count ? *values->at : NULL, &none));
    for (size_t i = 1; i < values->count; i++)
        RP_TRY(add_value(arguments, flag, values->at[i]));
    return NULL;
}

/* By its letter, or else its name. Where commands give one different meanings, this command's. */
static const rp_flag *find_flag(rp_command command, char letter, rp_str name)
{
    const rp_flag *found = NULL;
    for (const rp_flag *flag = rp_flags; flag->name; flag++)
        if ((letter ? flag->letter == letter : rp_str_is(name, flag->name)) &&
            (!found || rp_flag_is_for(flag, command)))
            found = flag;
    return found;
}

static rp_error *take_long(rp_arguments *arguments, const char *word, words *w)
{
    const char *equals = strchr(word, '=');
    const rp_flag *flag =
        find_flag(arguments->command, 0, (rp_str){word + 2, strcspn(word + 2, "=")});
    return flag ? take_flag(arguments, flag, equals ? equals + 1 : NULL, w)
                : unknown_flag(word, arguments->command);
}

static rp_error *take_letters(rp_arguments *arguments, const char *word, words *w)
{
    for (const rp_flag *flag = rp_flags; flag->name; flag++)
        if (rp_equal(word + 1, flag->name)) /* "-decimal" is not "-d ecimal". */
            return unknown_flag(word, arguments->command);
    for (const char *letter = word + 1; *letter; letter++) {
        const rp_flag *flag = find_flag(arguments->command, *letter, (rp_str){0});
        if (!flag)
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
        if (arguments->given[flag->id] == flag->name &&
            !rp_flag_is_for(find_flag(arguments->command, 0, rp_str_of(flag->name)),
                            arguments->command))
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
            RP_NEED(rp_vec_push(&arguments->uses,
                                (rp_flag_use){RP_FLAGS, arguments->operands.count, 1}) &&
                    rp_vec_push(&arguments->operands, word));
        else if (rp_equal(word, "help"))
            arguments->given[RP_FLAG_HELP] = "help";
        else if (!(arguments->command = command_named(word)))
            return unknown_command(word);
        else if (rp_equal(word, "tui"))
            arguments->given[RP_FLAG_TUI] = "tui";
        flags_ended |= arguments->command & (RP_TRACE | RP_PROFILE) &&
                       arguments->operands.count; /* The rest are its own. */
    }
    return check_command(arguments);
}
