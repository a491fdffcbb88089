/* Reads sysinfo.csv: a header and one row. */
#include "import/workload/workload.h"

#include "base/number.h"
#include "io/csv.h"

#include <inttypes.h>

/* Fields that hold numbers, which a spreadsheet may have rewritten. */
static const char *const numeric_fields[] = {
    "version",       "cpu_memory",       "gpu_memory",         "gpu_chip_id",
    "gpu_l1",        "gpu_l2",           "cu_per_gpu",         "simd_per_cu",
    "se_per_gpu",    "wave_size",        "workgroup_max_size", "max_waves_per_cu",
    "max_sclk",      "max_mclk",         "cur_sclk",           "cur_mclk",
    "total_l2_chan", "lds_banks_per_cu", "sqc_per_gpu",        "pipes_per_gpu",
    "hbm_bw",        "num_xcd",          "num_hbm_channels"};

static const char *numeric_name(rp_str name)
{
    for (size_t i = 0; i < RP_COUNT(numeric_fields); i++)
        if (rp_str_like(name, numeric_fields[i]))
            return numeric_fields[i];
    return NULL;
}

static bool is_known(rp_str name)
{
    return numeric_name(name) || rp_str_like(name, "gpu_arch") || rp_str_like(name, "gpu_model");
}

/* Small letters and underscores, however the header was retyped. */
static rp_error *read_names(const rp_csv *csv, rp_arena *arena, rp_strings *names)
{
    RP_AUTO(rp_buf_deinit) rp_buf name = {0};
    RP_EACH (field, &csv->fields) {
        const char *known =
            rp_str_like(field->text, "gpu_arch") ? "gpu_arch" : numeric_name(field->text);
        name.size = 0;
        rp_buf_add_utf8(&name, known ? rp_str_of(known) : rp_str_trim(field->text));
        for (size_t i = 0; i < name.size; i++)
            name.at[i] = (char)(name.at[i] == ' ' ? '_' : rp_lower(name.at[i]));
        const char *copy = name.failed ? NULL : rp_arena_copy(arena, name.at, name.size);
        RP_NEED(copy && rp_vec_push(names, copy));
    }
    while (names->count && !**rp_vec_last(names))
        names->count--;
    return NULL;
}

/* False for a row of units or remarks under the header. */
static bool has_number(const rp_csv *csv, const rp_strings *names)
{
    double value;
    for (size_t i = 0; i < rp_min(names->count, csv->fields.count); i++)
        if (numeric_name(rp_str_of(names->at[i])) &&
            rp_csv_number(csv, csv->fields.at[i].text, &value) == RP_CELL_NUMBER)
            return true;
    return false;
}

static rp_error *read_value(const rp_csv *csv, const char *name, rp_str text, rp_buf *value)
{
    double number;
    text = rp_str_trim(text);
    rp_csv_cell cell =
        numeric_name(rp_str_of(name)) ? rp_csv_number(csv, text, &number) : RP_CELL_INVALID;
    /* Every clock and count here is whole, so "2.100" is likelier 2100 than 2.1. */
    if (cell == RP_CELL_AMBIGUOUS || (cell == RP_CELL_NUMBER && csv->separator != ',' &&
                                      text.size > 4 && text.at[text.size - 4] == '.'))
        return rp_csv_ambiguous(csv, name, text);
    value->size = 0;
    if (cell == RP_CELL_NUMBER)
        rp_buf_double(value, number);
    else if (cell == RP_CELL_INVALID)
        rp_buf_add_utf8(value, text);
    RP_NEED(!value->failed);
    return NULL;
}

rp_error *rp_sysinfo_read(rp_source *source, rp_facts *system)
{
    RP_AUTO(rp_csv_deinit) rp_csv csv;
    RP_AUTO(rp_vec_deinit) rp_strings names = {0};
    RP_AUTO(rp_buf_deinit) rp_buf value = {0};
    rp_csv_init(&csv, source);
    RP_TRY(rp_csv_find_header(&csv, is_known, 2));
    if (!csv.fields.count)
        return rp_bad_input("line 1: no header with gpu_arch and cu_per_gpu; the file is empty, or "
                            "from before Omniperf 2. Profile again, or copy the file from another "
                            "workload of the same machine");
    uint64_t header_line = csv.line;
    RP_TRY(read_names(&csv, &system->arena, &names));
    do
        RP_TRY(rp_csv_next(&csv));
    while (csv.fields.count && !has_number(&csv, &names));
    if (!csv.fields.count)
        return rp_bad_input("line %" PRIu64 ": no row of values follows the header; copy the file "
                            "from another workload of the same machine",
                            header_line);
    if (!rp_csv_has_width(&csv, names.count))
        return rp_bad_input("line %" PRIu64 ": a ragged row, with %zu fields where the header has "
                            "%zu; put quotes around any value that holds a '%c'",
                            csv.line, csv.fields.count, names.count, csv.separator);
    for (size_t i = 0; i < names.count; i++) {
        RP_TRY(read_value(&csv, names.at[i], csv.fields.at[i].text, &value));
        RP_NEED(!*names.at[i] ||
                rp_facts_set(system, rp_str_of(names.at[i]), rp_str_of(rp_buf_text(&value))));
    }
    return NULL;
}
