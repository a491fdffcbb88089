#include "workspace/request.h"

#include "base/number.h"

#include <errno.h>
#include <stdlib.h>

/* The table's short words for where an option applies. */
enum {
    A = RP_ANALYZE,
    AE = RP_ANALYZE | RP_EXPLAIN,
    WORK = AE | RP_QUERY | RP_EXPORT | RP_WHATIF, /* The commands that describe operators. */
    /* The commands that take one capture. */
    ASK = RP_ANALYZE | RP_INFO | RP_EXPLAIN | RP_QUERY | RP_WHATIF,
    T = RP_TRACE,
    TR = RP_TRACE | RP_REPORT,
    RUNS = RP_TRACE | RP_REPORT | RP_COMPARE,
    ALL = ASK | RUNS,
    P = RP_PROFILE,
    C = RP_CATALOG,
    X = RP_EXPORT | RP_ATT_SETUP,
    S = RP_SERVE | RP_MCP,
    ANY = ALL | RP_PROFILE | RP_DOCTOR | RP_CATALOG | S | X,
    VIEW = RP_PROJECT_VIEW | RP_EXPORT,
    CAPTURE_TOOLS = RP_TOOLS & ~RP_TOOL_COMPARE,
    TABLE_TOOLS = RP_TOOLS & ~(RP_TOOL_FINDINGS | RP_TOOL_QUERY),
    OPENING = RP_ROUTES | (CAPTURE_TOOLS & ~(RP_TOOL_METRICS | RP_TOOL_EXPLAIN | RP_TOOL_TIMELINE |
                                             RP_TOOL_WHATIF)),
    REPORTS = RP_ROUTES | RP_TOOL_SUMMARY | RP_TOOL_FINDINGS | RP_TOOL_KERNELS,
    WINDOW = REPORTS | RP_TOOL_TIMELINE | RP_TOOL_WHATIF | RP_TOOL_QUERY,
    W = RP_WHATIF,
    Q = RP_QUERY,
    FILTER =
        VIEW | Q | RP_TOOL_QUERY | RP_ROUTES | RP_TOOL_FINDINGS | RP_TOOL_METRICS | RP_TOOL_EXPLAIN,
    METRICS = VIEW | RP_EXPORTED_METRICS | RP_ROUTES | RP_TOOL_METRICS | RP_TOOL_EXPLAIN,
    ROOFLINE = RP_ROUTES | RP_TOOL_METRICS,
    CODE = RP_ROUTES | RP_TOOL_HOT_INSTRUCTIONS,
};

enum { ALL_TEMPLATES = 5 };

/*
 * A field's C type says how it takes a value. A bool is set by a switch, or by any choice but the
 * first. An enum gets the place of its choice from 1, which leaves 0 for the default.
 */
enum { AS_BOOL = 1, AS_ENUM, AS_INT, AS_SIZE, AS_INT64, AS_DOUBLE, AS_TEXT, AS_TEXTS };

/* clang-format off */
#define FIELD(member) .field_offset = offsetof(rp_inquiry, member),                                \
    .field_type = _Generic(((rp_inquiry *)0)->member, bool: AS_BOOL, unsigned: AS_ENUM,            \
                           int: AS_INT, size_t: AS_SIZE, int64_t: AS_INT64, double: AS_DOUBLE,     \
                           const char *: AS_TEXT, rp_strings: AS_TEXTS)
#define COMMAS .type = RP_TYPE_COMMAS
#define WHOLE(from, to) .type = RP_TYPE_WHOLE, .least = (from), .most = (to)
#define BITS .type = RP_TYPE_BITS
#define AMOUNT .type = RP_TYPE_AMOUNT
#define PERCENT .type = RP_TYPE_PERCENT
#define OPTION(name, short_flag, long_flag, takes, ...)                                            \
    {.id = RP_OPT_##name, .key = #name, .letter = (short_flag), .flag = (long_flag),               \
     .arity = RP_TAKES_##takes, __VA_ARGS__},
#define ALSO OPTION
/* clang-format on */

const rp_option rp_option_table[] = {
#include "workspace/option_table.h"
    {0}};

/* The library takes each option that has a field, those of `whatif` alone, and these. */
static bool is_for_library(const rp_option *option)
{
    static const rp_option_id others[] = {
        RP_OPT_arch,   RP_OPT_config_dir, RP_OPT_decimal,   RP_OPT_ranks,     RP_OPT_report_diff,
        RP_OPT_select, RP_OPT_strict,     RP_OPT_threshold, RP_OPT_time_unit, RP_OPT_timed_kernel};
    for (size_t i = 0; i < RP_COUNT(others); i++)
        if (option->id == others[i])
            return true;
    return option->field_type || rp_option_changes_run(option);
}

bool rp_option_changes_run(const rp_option *option)
{
    return option->commands & RP_WHATIF && !(option->commands & RP_ANALYZE) &&
           !(option->commands & RP_QUERY);
}

bool rp_option_is_for(const rp_option *option, rp_command command)
{
    return command == RP_LIBRARY ? is_for_library(option) : option->commands & command;
}

bool rp_option_is_for_opening(const rp_option *option)
{
    return option->field_type &&
           option->field_offset - offsetof(rp_inquiry, nodes) < sizeof(rp_choices);
}

const char *rp_option_name(const rp_option *option, rp_command command)
{
    const char *name = command < RP_LIBRARY   ? option->flag
                       : command == RP_ROUTES ? option->parameter
                       : command & RP_TOOLS   ? option->argument
                                              : NULL;
    return name ? name : option->key;
}

const rp_option *rp_option_named(rp_command command, const char *name)
{
    RP_EACH_OPTION (option)
        if (rp_option_is_for(option, command) && rp_equal(rp_option_name(option, command), name))
            return option;
    return NULL;
}

void rp_arguments_deinit(rp_arguments *arguments)
{
    for (size_t i = 0; i < RP_OPTION_IDS; i++)
        free((void *)arguments->values[i].at);
    free((void *)arguments->operands.at);
    free((void *)arguments->source_folders.at);
    free(arguments->uses.at);
    rp_arena_deinit(&arguments->arena);
    *arguments = (rp_arguments){0};
}

/* The place of `text` among choices that have a "|" between them, from 1; or 0. */
static unsigned place_of_choice(const char *choices, const char *text)
{
    for (unsigned place = 1; *choices; place++) {
        size_t size = strcspn(choices, "|");
        if (rp_str_is((rp_str){choices, size}, text))
            return place;
        choices += size + (choices[size] == '|');
    }
    return 0;
}

/* NULL if any value of its type will do. */
static const char *choices_of(const rp_option *option)
{
    return option->arity == RP_TAKES_NONE                ? "false|true"
           : option->value && strchr(option->value, '|') ? option->value
                                                         : NULL;
}

static bool parse_bits(const char *text, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, rp_starts_with(text, "0x") ? 16 : 10);
    return !*end && !errno && *value > 0;
}

static bool parse_amount(const char *text, bool is_percent, double *value)
{
    rp_str digits = {text, strlen(text) - (is_percent && rp_ends_with(text, "%"))};
    return rp_parse_double(digits, value) && *value >= 0 && *value <= 1e9;
}

/* Says in `wanted` what the option takes, unless `text` is that. */
static void check_value(const rp_option *option, const char *text, rp_buf *wanted)
{
    const char *choices = choices_of(option);
    int64_t whole;
    if (choices && !place_of_choice(choices, text)) {
        rp_buf_put(wanted, "one of ");
        rp_buf_replace(wanted, choices, "|", ", ");
        rp_buf_char(wanted, ';');
    } else if (option->type == RP_TYPE_WHOLE &&
               !(rp_parse_i64(rp_str_of(text), &whole) && whole >= option->least &&
                 whole <= option->most)) {
        rp_buf_printf(wanted, "a whole number from %lld to %lld,", (long long)option->least,
                      (long long)option->most);
    } else if (option->type == RP_TYPE_BITS && !parse_bits(text, &whole)) {
        rp_buf_put(wanted, "a number over 0, such as 255 or 0xff;");
    } else if (option->type >= RP_TYPE_AMOUNT &&
               !parse_amount(text, option->type == RP_TYPE_PERCENT, &(double){0})) {
        rp_buf_put(wanted, "a number of 0 or more,");
    }
}

static rp_error *add_source_folder(rp_arguments *a, rp_option_id id, const char *text)
{
    rp_file folder;
    if (id == RP_OPT_path_map && (!strchr(text, '=') || rp_ends_with(text, "=")))
        return rp_bad_usage(RP_OPTION(path_map) " takes the folder in the capture and the one "
                                                "here, as in /build/src=./src, not \"%s\"",
                            text);
    if (id == RP_OPT_source_dir) {
        RP_TRY(rp_error_wrap(rp_file_stat(text, &folder), RP_OPTION(source_dir)));
        if (!folder.is_folder)
            return rp_bad_usage(RP_OPTION(source_dir) " takes a folder, and %s is a file", text);
    }
    RP_NEED(rp_vec_push(&a->source_folders, id == RP_OPT_path_map ? strchr(text, '=') + 1 : text));
    return NULL;
}

rp_error *rp_arguments_add(rp_arguments *a, const rp_option *option, const char *text)
{
    RP_AUTO(rp_buf_deinit) rp_buf wanted = {0};
    const char *name = rp_option_name(option, a->command);
    if (text)
        check_value(option, text, &wanted);
    RP_NEED(!wanted.failed);
    if (wanted.size)
        return rp_bad_usage("%s%s takes %s not \"%s\"", a->command < RP_LIBRARY ? "--" : "", name,
                            rp_buf_text(&wanted), text);
    while (text) {
        size_t size = strcspn(text, option->type == RP_TYPE_COMMAS ? "," : "");
        const char *item = rp_arena_copy(&a->arena, text, size);
        RP_NEED(item);
        if (option->id == RP_OPT_path_map || option->id == RP_OPT_source_dir)
            RP_TRY(add_source_folder(a, option->id, item));
        RP_NEED(rp_vec_push(&a->values[option->id], item));
        text = text[size] ? text + size + 1 : NULL;
    }
    a->given[option->id] = name;
    return NULL;
}

const char *rp_argument(const rp_arguments *a, rp_option_id id, const char *otherwise)
{
    if (a->values[id].count)
        return *rp_vec_last(&a->values[id]);
    const rp_option *row = NULL; /* That of the command, or else the first. */
    RP_EACH_OPTION (option)
        if (option->id == id && (!row || rp_option_is_for(option, a->command)))
            row = option;
    return row && row->fallback ? row->fallback : otherwise;
}

/* These two read a value that has passed its check. */
static int64_t whole_in(const char *text)
{
    int64_t value = 0;
    return rp_parse_i64(rp_str_of(text), &value) || parse_bits(text, &value) ? value : 0;
}

static double amount_in(const char *text)
{
    double value = 0;
    return parse_amount(text, true, &value) ? value : 0;
}

int64_t rp_argument_whole(const rp_arguments *a, rp_option_id id)
{
    return whole_in(rp_argument(a, id, "0"));
}

double rp_argument_amount(const rp_arguments *a, rp_option_id id)
{
    return amount_in(rp_argument(a, id, "0"));
}

rp_viewport rp_arguments_viewport(const rp_arguments *a)
{
    return (rp_viewport){.from_ns = rp_argument_whole(a, RP_OPT_from_ns),
                         .to_ns = rp_argument_whole(a, RP_OPT_to_ns),
                         .pixels = (size_t)rp_argument_whole(a, RP_OPT_slices),
                         .first_lane = (size_t)rp_argument_whole(a, RP_OPT_lane),
                         .lane_count = (size_t)rp_argument_whole(a, RP_OPT_lanes)};
}

static void set_field(const rp_option *option, rp_strings values, rp_inquiry *inquiry)
{
    void *field = (char *)inquiry + option->field_offset;
    const char *text = values.count ? *rp_vec_last(&values) : "true";
    switch (option->field_type) {
    case AS_BOOL:
        *(bool *)field = place_of_choice(choices_of(option), text) > 1;
        break;
    case AS_ENUM:
        *(unsigned *)field = place_of_choice(choices_of(option), text);
        break;
    case AS_INT:
        *(int *)field = (int)whole_in(text);
        break;
    case AS_SIZE:
    case AS_INT64:
        *(int64_t *)field = whole_in(text);
        break;
    case AS_DOUBLE:
        *(double *)field = amount_in(text);
        break;
    case AS_TEXT:
        *(const char **)field = text;
        break;
    default:
        *(rp_strings *)field = values;
    }
}

static rp_error *read_time_range(const char *text, rp_options *options)
{
    enum { NANOSECONDS = 9 };
    const char *colon = strchr(text, ':');
    options->from_ns = 0;
    options->to_ns = INT64_MAX;
    if (colon &&
        (colon == text ||
         rp_parse_scaled((rp_str){text, (size_t)(colon - text)}, NANOSECONDS, &options->from_ns)) &&
        (!colon[1] || rp_parse_scaled(rp_str_of(colon + 1), NANOSECONDS, &options->to_ns)) &&
        options->from_ns >= 0 && options->from_ns < options->to_ns)
        return NULL;
    return rp_bad_usage(
        RP_OPTION(time_range) " takes rising seconds, as in 1.5:2 or 1.5:, not \"%s\"", text);
}

/* Some fields mean by 0 or by an empty list something else than a user does. */
static void translate(const rp_arguments *a, rp_inquiry *inquiry)
{
    static const char *const every_operator = "all";
    rp_options *options = &inquiry->options;
    for (size_t kind = 0; kind < RP_OPERATOR_KINDS; kind++)
        if (a->given[kind == RP_TORCH ? RP_OPT_torch_operator : RP_OPT_triton_operator] &&
            !options->filter.operators[kind].count)
            options->filter.operators[kind] = (rp_strings){(const char **)&every_operator, 1, 1};
    if (a->given[RP_OPT_pc_sampling_rows] && !options->code_rows)
        options->code_rows = SIZE_MAX;
    if (a->given[RP_OPT_from_ns] && !options->to_ns)
        options->to_ns = INT64_MAX;
    if (options->name_depth == ALL_TEMPLATES)
        options->name_depth = 0;
    if (rp_equal_folded(inquiry->nodes.sampling_method, "host_trap"))
        inquiry->nodes.sampling_method = "host-trap";
    if (a->source_folders.count)
        inquiry->nodes.source_folders = a->source_folders;
    options->fixes = a->values[RP_OPT_fix];
    options->work_scales = a->values[RP_OPT_scale];
    options->host_scales = a->values[RP_OPT_scale_host];
    inquiry->nodes.chosen |= a->given[RP_OPT_nodes] || inquiry->across_devices;
}

rp_inquiry rp_default_inquiry(void)
{
    rp_inquiry inquiry = {0};
    RP_EACH_OPTION (option)
        if (option->field_type && option->fallback)
            set_field(option, (rp_strings){(const char **)&option->fallback, 1, 1}, &inquiry);
    translate(&(rp_arguments){0}, &inquiry);
    return inquiry;
}

rp_error *rp_arguments_apply(const rp_arguments *a, rp_inquiry *inquiry)
{
    rp_options *options = &inquiry->options;
    RP_EACH_OPTION (option)
        if (option->field_type && a->given[option->id])
            set_field(option, a->values[option->id], inquiry);
    if (a->given[RP_OPT_time_range])
        RP_TRY(read_time_range(rp_argument(a, RP_OPT_time_range, ""), options));
    translate(a, inquiry);
    RP_EACH (block, &options->blocks)
        if (rp_equal(*block, RP_ALL_BLOCKS))
            options->blocks.count = 0;
    if (options->to_ns && options->to_ns <= options->from_ns)
        return rp_bad_usage(RP_OPTION(to_ns) " must be after " RP_OPTION(from_ns));
    return NULL;
}

bool rp_arguments_change_report(const rp_arguments *a)
{
    RP_EACH_OPTION (option)
        if (a->given[option->id] && option->field_type && !rp_option_is_for_opening(option))
            return true;
    return false;
}

static const rp_option *option_with_key(rp_str key)
{
    RP_EACH_OPTION (option)
        if (rp_str_is(key, option->key))
            return option;
    return NULL;
}

rp_error *rp_error_spell(rp_error *error, void (*spell)(rp_buf *out, const rp_option *option))
{
    RP_AUTO(rp_buf_deinit) rp_buf text = {0};
    if (!error || error->marked == error->message)
        return error;
    for (const char *at = error->marked; *at;) {
        size_t size = rp_marked_option_size(at);
        const rp_option *option = size ? option_with_key((rp_str){at + 1, size - 2}) : NULL;
        if (option)
            spell(&text, option);
        else
            rp_buf_char(&text, *at);
        at += option ? size : 1;
    }
    rp_error *spelled = rp_error_new(error->kind, "%s", rp_buf_text(&text));
    rp_error_free(text.failed ? spelled : error);
    return text.failed ? error : spelled;
}
