/* The tools' arguments. One table gives their schemas and checks them. */
#include "mcp/tools.h"

#include "base/number.h"
#include "io/json_tree.h"
#include "io/json_writer.h"

#define EXACT 9007199254740991.0 /* The largest integer that any JSON reader holds. */

typedef struct {
    const char *name;
    enum { TEXT, TEXTS, WHOLE, NUMBER } kind;
    const char *about;
    double least, most; /* Of a text, `most` is its size. */
    const char *const *choices;
} parameter;

static const char *const units[] = {"per_kernel", "per_wave", "per_cycle", "per_second", NULL};
static const char *const methods[] = {"stochastic", "host-trap", NULL};

/* clang-format off */
static const parameter parameters[RP_ARGS] = {
    [RP_ARG_PATH] = {"path", TEXT, "A capture's file or folder", .most = 4096},
    [RP_ARG_RUN] = {"run", TEXT, "Of several thread traces, one's name or dispatch id", .most = 256},
    [RP_ARG_SAMPLING] = {"sampling_method", TEXT, "Which PC samples, where there are both", .most = 256, methods},
    [RP_ARG_BASE] = {"base", TEXT, "The path of the earlier run", .most = 4096},
    [RP_ARG_NEW] = {"new", TEXT, "The path of the later run", .most = 4096},
    [RP_ARG_SQL] = {"sql", TEXT, "One statement that only reads", .most = 65536},
    [RP_ARG_METRIC] = {"metric", TEXT, "A key (l2.hit_rate), an id (17.1.2), or a part of a name", .most = 256},
    [RP_ARG_ARCH] = {"arch", TEXT, "The chip, such as gfx942, where there is no path", .most = 256},
    [RP_ARG_BLOCKS] = {"blocks", TEXTS,
        "Panels, tables or metrics, by alias, id or key: sol, roof, memchart, lds, vl1d, l2, 17.2, l2.hit_rate", .most = 256},
    [RP_ARG_KERNEL] = {"kernel", TEXT, "Only this kernel: its index in kernels, its name, or a regular expression", .most = 4096},
    [RP_ARG_SHAPE] = {"shape", WHOLE, "Only this launch shape: its index in the table shapes of kernels", 0, .most = INT32_MAX},
    [RP_ARG_DISPATCH] = {"dispatch", TEXT, "Only this dispatch id, or a range such as 3-5", .most = 256},
    [RP_ARG_NORMAL_UNIT] = {"normal_unit", TEXT, "What counts are per; the first by default", .most = 256, units},
    [RP_ARG_THRESHOLD] = {"threshold_pct", NUMBER, "The least change that counts; by default 10 for a verdict, 0 for metrics", 0, .most = 1e9},
    [RP_ARG_FROM] = {"from_ns", WHOLE, "The start of a trace's window, from the trace's start", 0, .most = EXACT},
    [RP_ARG_TO] = {"to_ns", WHOLE, "Its end", 1, .most = EXACT},
    [RP_ARG_LANE] = {"lane", WHOLE, "The first lane; 0 by default", 0, .most = INT32_MAX},
    [RP_ARG_LANES] = {"lanes", WHOLE, "How many lanes; 8 by default", 1, .most = RP_MOST_LANES_IN_VIEW},
    [RP_ARG_SLICES] = {"slices", WHOLE, "Into how many the stretch is cut; 8 by default", 1, .most = 1000},
    [RP_ARG_SEARCH] = {"search", TEXT, "Only the rows with this in a text, in any case", .most = 256},
    [RP_ARG_TABLE] = {"table", TEXT, "Only the table with this id", .most = 256},
    [RP_ARG_OFFSET] = {"offset", WHOLE, "Rows to skip: an answer's next_offset", 0, .most = INT32_MAX},
    [RP_ARG_LIMIT] = {"limit", WHOLE, "The most rows of each table", 1, .most = 1000},
};
/* clang-format on */

static void put_parameter(rp_buf *out, const rp_tool *tool, rp_arg arg)
{
    static const char *const types[] = {"\"string\"", "\"array\",\"items\":{\"type\":\"string\"}",
                                        "\"integer\"", "\"number\""};
    const parameter *p = &parameters[arg];
    rp_buf_printf(out, "\"%s\":{\"type\":%s,\"description\":", p->name, types[p->kind]);
    rp_json_put_text(out, p->about);
    if (p->kind >= WHOLE)
        rp_buf_printf(out, ",\"minimum\":%.0f", p->least);
    if (p->kind >= WHOLE && p->most < 1e6)
        rp_buf_printf(out, ",\"maximum\":%.0f", p->most);
    if (arg == RP_ARG_LIMIT)
        rp_buf_printf(out, ",\"default\":%zu", tool->limit);
    for (size_t i = 0; p->choices && p->choices[i]; i++)
        rp_buf_printf(out, "%s\"%s\"", i ? "," : ",\"enum\":[", p->choices[i]);
    rp_buf_put(out, p->choices ? "]}" : "}");
}

void rp_put_input_schema(rp_buf *out, const rp_tool *tool)
{
    rp_buf_put(out, "{\"type\":\"object\",\"properties\":{");
    for (rp_arg arg = 0; arg < RP_ARGS; arg++)
        if (tool->args >> arg & 1) {
            put_parameter(out, tool, arg);
            rp_buf_repeat(out, ",", tool->args >> arg > 1);
        }
    rp_buf_put(out, "},\"required\":[");
    for (rp_arg arg = 0; arg < RP_ARGS; arg++)
        if (tool->required >> arg & 1)
            rp_buf_printf(out, "\"%s\"%s", parameters[arg].name,
                          tool->required >> arg > 1 ? "," : "");
    rp_buf_put(out, "],\"additionalProperties\":false}");
}

static rp_error *check_text(const parameter *p, const rp_yaml *node)
{
    RP_AUTO(rp_buf_deinit) rp_buf choices = {0};
    if (!*node->text || strlen(node->text) > (size_t)p->most)
        return rp_bad_usage("%s takes %s of 1 to %.0f bytes", p->name,
                            p->kind == TEXTS ? "a list of strings" : "a string", p->most);
    for (size_t i = 0; p->choices && p->choices[i]; i++) {
        if (rp_equal(node->text, p->choices[i]))
            return NULL;
        rp_buf_join(&choices, ", ", p->choices[i]);
    }
    return p->choices ? rp_bad_usage("%s takes one of %s", p->name, rp_buf_text(&choices)) : NULL;
}

/* Models send 0 for "0", "5" for 5 and one item for a list, and what they mean is plain. */
static rp_error *read_argument(rp_tool_call *call, rp_arg arg, const rp_yaml *node)
{
    const parameter *p = &parameters[arg];
    double *number = &call->numbers[arg];
    call->texts[arg] = node->text;
    if (p->kind == TEXT)
        return check_text(p, node);
    if (p->kind == TEXTS) {
        bool is_list = node->kind == RP_YAML_LIST;
        for (const rp_yaml *item = is_list ? node->first : node; item;
             item = is_list ? item->next : NULL) {
            RP_TRY(check_text(p, item));
            RP_NEED(rp_vec_push(&call->blocks, item->text));
        }
        return NULL;
    }
    if (rp_parse_double(rp_str_of(node->text), number) && *number >= p->least &&
        *number <= p->most && (p->kind == NUMBER || rp_is_whole(*number)))
        return NULL;
    return rp_bad_usage("%s takes a %snumber from %.0f to %.0f", p->name,
                        p->kind == WHOLE ? "whole " : "", p->least, p->most);
}

static rp_error *find_argument(const rp_tool *tool, const char *name, rp_arg *found)
{
    RP_AUTO(rp_buf_deinit) rp_buf names = {0};
    for (rp_arg arg = 0; arg < RP_ARGS; arg++) {
        *found = arg;
        if (!(tool->args >> arg & 1))
            continue;
        if (rp_equal(parameters[arg].name, name))
            return NULL;
        rp_buf_join(&names, ", ", parameters[arg].name);
    }
    return rp_bad_usage("%s has no argument \"%.60s\"; it takes %s", tool->name, name,
                        rp_buf_text(&names));
}

rp_error *rp_tool_read_arguments(rp_tool_call *call, const rp_yaml *arguments)
{
    RP_EACH_MEMBER (member, arguments) {
        rp_arg arg = 0;
        RP_TRY(find_argument(call->tool, member->key, &arg));
        RP_TRY(member->lead == 'n' /* null */ ? NULL : read_argument(call, arg, member));
    }
    for (rp_arg arg = 0; arg < RP_ARGS; arg++)
        if (call->tool->required >> arg & 1 && !call->texts[arg])
            return rp_bad_usage("%s needs the argument %s. %s", call->tool->name,
                                parameters[arg].name, parameters[arg].about);
    return NULL;
}

void rp_put_tool_error(rp_buf *out, const rp_error *error)
{
    enum { LONGEST = 4000 };
    static const char *const words[][2] = {
        {"-k ", "-k is the argument kernel"},
        {"-d ", "-d is the argument dispatch"},
        {"-b ", "-b is the argument blocks"},
        {"--shape", "--shape is the argument shape"},
        {"--run", "--run is the argument run"},
        {"--sampling-method", "--sampling-method is the argument sampling_method"},
        {"--time-range", "--time-range is from_ns and to_ns"},
        {"--list-stats", "--list-stats is the tool kernels"},
        {"--list-metrics", "the tool open lists the panels, and metrics those of one"},
        {"`ridgepoint query`", "`ridgepoint query` is the tool query"},
        {"--specs-correction", "--specs-correction is a flag to start the server with"},
        {": cannot open", "open with no path lists the captures"}};
    const char *message = error->message, *before = ". Here ";
    rp_buf_add_utf8(out, (rp_str){message, strnlen(message, LONGEST)});
    for (size_t i = 0; i < RP_COUNT(words); i++)
        if (strstr(message, words[i][0])) {
            rp_buf_printf(out, "%s%s", before, words[i][1]);
            before = "; ";
        }
}
