/* docs/output.md describes the document. A row is one line, so that grep and diff work on it. */
#include "report/render/render.h"

#include "base/number.h"
#include "io/json_writer.h"
#include "report/render/pictures.h"

#include <math.h>

static void put_member(rp_buf *out, const char *before, const char *key, const char *text)
{
    rp_buf_put(out, before);
    rp_json_put_text(out, key);
    rp_buf_put(out, ": ");
    rp_json_put_text(out, text);
}

void rp_render_json_value(rp_value value, rp_buf *out)
{
    if (value.kind == RP_VALUE_TEXT) {
        rp_json_put_text(out, value.text);
    } else if (value.kind == RP_VALUE_FLAG) {
        rp_buf_put(out, value.integer ? "true" : "false");
    } else if (value.kind == RP_VALUE_INTEGER) {
        bool as_text = value.integer > INT64_C(1) << 53 || value.integer < -(INT64_C(1) << 53);
        rp_buf_repeat(out, "\"", as_text);
        rp_buf_int(out, value.integer);
        rp_buf_repeat(out, "\"", as_text);
    } else if (value.kind == RP_VALUE_NUMBER && isfinite(value.number)) {
        rp_buf_double(out, value.number);
    } else {
        rp_buf_put(out, "null");
    }
}

static void put_number(rp_buf *out, const char *key, double number)
{
    rp_buf_printf(out, ", \"%s\": ", key);
    rp_render_json_value((rp_value){RP_VALUE_NUMBER, .number = number}, out);
}

/* Starts an item of an array on a line of its own. */
static void put_item(rp_buf *out, size_t depth)
{
    rp_buf_put(out, out->size && out->at[out->size - 1] == '[' ? "\n" : ",\n");
    rp_buf_repeat(out, " ", depth);
}

static void put_table_hints(rp_buf *out, const rp_table *table)
{
    RP_AUTO(rp_buf_deinit) rp_buf picture = {0};
    if (table->plot || table->diagram)
        rp_draw_picture_svg(table, false, &picture);
    put_member(out, ", ", "note", table->note);
    put_member(out, ", ", "hidden", table->hidden_because);
    put_member(out, ", ", "picture", picture.size ? rp_buf_text(&picture) : NULL);
    rp_buf_printf(out, ", \"show_ids\": %s", table->show_ids ? "true" : "false");
    out->failed |= picture.failed;
}

static void put_flags(rp_buf *out, unsigned flags)
{
    /* In the order of their bits. */
    static const char *const names[] = {"data_only", "on_request", "if_any",    "nanoseconds",
                                        "measure",   "stand_in",   "same_unit", "change",
                                        "page_only", "wide"};
    const char *before = "";
    rp_buf_put(out, ", \"flags\": [");
    for (size_t bit = 0; bit < RP_COUNT(names); bit++)
        if (flags >> bit & 1) {
            rp_buf_printf(out, "%s\"%s\"", before, names[bit]);
            before = ", ";
        }
    rp_buf_char(out, ']');
}

static bool is_asked_for(const rp_page_style *style, const char *id)
{
    RP_EACH (wanted, &style->only)
        if (rp_equal(*wanted, id))
            return true;
    return !style->only.count;
}

static void put_table(rp_buf *out, const rp_table *table, const rp_page_style *style)
{
    put_member(out, "{", "id", table->id);
    put_member(out, ", ", "title", table->title);
    if (style->hints)
        put_table_hints(out, table);
    rp_buf_printf(out, ", \"total_rows\": %zu, \"columns\": [",
                  rp_max(table->total_rows, table->rows.count));
    const char *before = "{";
    RP_EACH (column, &table->columns)
        if (rp_column_is_wanted(column, style)) {
            put_member(out, before, "key", column->key);
            put_member(out, ", ", "title", column->title);
            if (style->hints)
                put_flags(out, column->flags);
            rp_buf_char(out, '}');
            before = ", {";
        }
    rp_buf_put(out, "], \"rows\": [");
    RP_EACH (row, &table->rows) {
        put_item(out, 4);
        put_member(out, "{", "id", row->id);
        for (size_t i = 0; i < table->columns.count; i++)
            if (rp_column_is_wanted(&table->columns.at[i], style)) {
                rp_buf_put(out, ", ");
                rp_json_put_text(out, table->columns.at[i].key);
                rp_buf_put(out, ": ");
                rp_render_json_value(row->cells[i], out);
            }
        if (style->hints && !isnan(row->percent))
            put_number(out, "_bar", row->percent);
        if (style->hints && row->doubtful)
            rp_buf_put(out, ", \"_doubtful\": true");
        rp_buf_char(out, '}');
    }
    rp_buf_put(out, "]}");
}

static void put_section(rp_buf *out, const rp_section *section, const rp_page_style *style)
{
    bool is_whole = is_asked_for(style, section->id), is_wanted = is_whole;
    RP_EACH (table, &section->tables)
        is_wanted |= is_asked_for(style, table->id);
    if (!is_wanted)
        return;
    put_item(out, 2);
    put_member(out, "{", "id", section->id);
    put_member(out, ", ", "title", section->title);
    rp_buf_put(out, ", \"tables\": [");
    RP_EACH (table, &section->tables)
        if (is_whole || is_asked_for(style, table->id)) {
            put_item(out, 3);
            put_table(out, table, style);
        }
    rp_buf_put(out, "]}");
}

static void put_across_passes(rp_buf *out, const rp_report *report)
{
    const char *before = "";
    RP_EACH (section, &report->sections)
        RP_EACH (table, &section->tables)
            RP_EACH (row, &table->rows)
                if (row->across_passes) {
                    rp_buf_put(out, before);
                    rp_json_put_text(out, row->id);
                    before = ", ";
                }
}

static void put_replay(rp_buf *out, const rp_report *report)
{
    const char *before = "{";
    RP_EACH (section, &report->sections)
        RP_EACH (table, &section->tables)
            RP_EACH (row, &table->rows)
                if (!isnan(row->replay_pct)) {
                    put_member(out, before, "id", row->id);
                    put_number(out, "spread_pct", row->replay_pct);
                    rp_buf_char(out, '}');
                    before = ", {";
                }
}

static void put_proof(const rp_proof *proof, rp_buf *out)
{
    bool has_range = proof->to_ns > proof->from_ns;
    put_member(out, ", \"proof\": {", "table", proof->table);
    put_number(out, "slice_id", proof->has_slice ? (double)proof->slice : NAN);
    put_number(out, "from_ns", has_range ? (double)proof->from_ns : NAN);
    put_number(out, "to_ns", has_range ? (double)proof->to_ns : NAN);
    put_number(out, "instruction_id", proof->has_instruction ? (double)proof->instruction : NAN);
    rp_buf_char(out, '}');
}

void rp_render_json_finding(const rp_finding *finding, rp_buf *out)
{
    put_member(out, "{", "rule", finding->rule);
    put_member(out, ", ", "title", finding->title);
    put_member(out, ", ", "case", finding->case_name);
    put_member(out, ", ", "subject", finding->target);
    put_member(out, ", ", "label", finding->label);
    put_number(out, "gain_ns", finding->gain_ns);
    put_number(out, "gain_pct", finding->gain_pct);
    put_number(out, "estimate_ns", finding->estimate_ns);
    put_number(out, "estimate_pct", finding->estimate_pct);
    put_number(out, "low_pct", finding->low_pct);
    put_number(out, "high_pct", finding->high_pct);
    put_number(out, "step_ns", finding->step_ns > 0 ? finding->step_ns : NAN);
    put_proof(&finding->proof, out);
    put_member(out, ", ", "cause", finding->cause);
    put_member(out, ", ", "advice", finding->advice);
    put_number(out, "launches", finding->launches > 0 ? finding->launches : NAN);
    put_number(out, "kernel_launches", finding->launches > 0 ? finding->kernel_launches : NAN);
    rp_buf_put(out, ", \"evidence\": [");
    for (size_t i = 0; i < finding->evidence_count; i++) {
        const rp_evidence *evidence = &finding->evidence[i];
        put_member(out, i ? ", {" : "{", "key", evidence->key);
        put_member(out, ", ", "name", evidence->name);
        put_number(out, "value", evidence->value);
        put_member(out, ", ", "unit", evidence->unit);
        put_member(out, ", ", "id", evidence->id);
        put_member(out, ", ", "explain", evidence->explain);
        rp_buf_char(out, '}');
    }
    rp_buf_put(out, "]}");
}

void rp_render_json(const rp_report *report, const rp_page_style *style, rp_buf *out)
{
    rp_buf_put(out, "{\"schema\": 1,\n \"inputs\": [");
    RP_EACH (input, &report->inputs) {
        put_item(out, 2);
        put_member(out, "{", "path", input->path);
        put_member(out, ", ", "format", input->format);
        put_member(out, ", ", "fingerprint", input->fingerprint);
        rp_buf_char(out, '}');
    }
    rp_buf_put(out, "],\n \"sections\": [");
    RP_EACH (section, &report->sections)
        put_section(out, section, style);
    if (style->hints)
        rp_buf_put(out, "],\n \"headlines\": [");
    for (size_t i = 0; style->hints && i < report->headlines.count; i++) {
        put_item(out, 2);
        rp_json_put_text(out, report->headlines.at[i]);
    }
    rp_buf_put(out, "],\n \"across_passes\": [");
    put_across_passes(out, report);
    rp_buf_put(out, "],\n \"replay\": [");
    put_replay(out, report);
    rp_buf_put(out, "],\n \"findings\": [");
    for (size_t i = 0; i < report->findings.count && is_asked_for(style, "findings"); i++) {
        put_item(out, 2);
        rp_render_json_finding(&report->findings.at[i], out);
    }
    rp_buf_put(out, "],\n \"warnings\": [");
    RP_EACH (warning, &report->warnings.list) {
        put_item(out, 2);
        put_member(out, "{", "code", warning->code);
        put_member(out, ", ", "message", warning->message);
        rp_buf_char(out, '}');
    }
    rp_buf_put(out, "]}\n");
}
