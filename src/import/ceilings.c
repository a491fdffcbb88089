#include "import/ceilings.h"

#include "base/number.h"
#include "import/workload/workload.h"
#include "io/csv.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct {
    char text[48]; /* Empty for a column that is no ceiling. */
} column;

typedef RP_VEC(column) columns;

bool rp_is_ceilings_file(const rp_file *file)
{
    return !file->is_folder && rp_str_is(rp_csv_stem(file->name), "roofline");
}

/* Takes the first of `words` that the name ends in off it. "" if there is none. */
static const char *take_ending(rp_str *name, const char *const *words)
{
    for (; **words; words++) {
        size_t size = strlen(*words);
        if (name->size > size &&
            rp_str_like((rp_str){name->at + name->size - size, size}, *words)) {
            name->size -= size;
            break;
        }
    }
    return *words;
}

/* rocprof-compute 3.3 writes hbmBwHigh and MFMAFI8OpsLow. */
static column column_named(rp_str heading)
{
    column c = {""};
    char letters[32];
    rp_str name = {letters, 0};
    if (rp_str_like(heading, "device"))
        return (column){"device"};
    for (size_t i = 0; i < heading.size && name.size < sizeof letters; i++)
        if (rp_is_alpha(heading.at[i]) || rp_is_digit(heading.at[i]))
            letters[name.size++] = rp_upper(heading.at[i]);
    const char *bound = take_ending(&name, (const char *const[]){"Low", "High", ""});
    const char *kind = take_ending(&name, (const char *const[]){"Bw", "Flops", "Ops", ""});
    name = rp_str_is(name, "MFMAFI8") ? rp_str_of("MFMAI8") : name;
    if (*kind)
        snprintf(c.text, sizeof c.text, "%.*s%s%s", (int)name.size, name.at, kind, bound);
    return c;
}

static bool is_known(rp_str heading)
{
    return *column_named(heading).text;
}

/* False for a row of units or remarks under the header. */
static bool has_number(const rp_csv *csv)
{
    double value;
    RP_EACH (field, &csv->fields) {
        rp_csv_cell cell = rp_csv_number(csv, field->text, &value);
        if (cell == RP_CELL_NUMBER || cell == RP_CELL_AMBIGUOUS)
            return true;
    }
    return false;
}

/* Upstream writes 0 for what the chip cannot do. */
static rp_error *read_rate(const rp_csv *csv, const char *name, rp_str text, rp_facts *ceilings)
{
    RP_AUTO(rp_buf_deinit) rp_buf digits = {0};
    double value = NAN;
    rp_csv_cell cell = rp_csv_number(csv, text, &value);
    if (cell == RP_CELL_AMBIGUOUS)
        return rp_csv_ambiguous(csv, name, text);
    bool is_device = rp_equal(name, "device");
    if (is_device && !(rp_is_whole(value) && value >= 0))
        return NULL;
    if (cell == RP_CELL_INVALID || (!rp_ends_with(name, "Low") && value < 0) || isinf(value))
        return rp_bad_input("line %" PRIu64 ", %s: \"%.*s\" is not a rate", csv->line, name,
                            RP_SHOW(text));
    if (!is_device && !(value > 0))
        return NULL;
    rp_buf_double(&digits, value);
    RP_NEED(!digits.failed &&
            rp_facts_set(ceilings, rp_str_of(name), (rp_str){digits.at, digits.size}));
    return NULL;
}

static rp_error *read_first_row(rp_csv *csv, rp_facts *ceilings)
{
    RP_AUTO(rp_vec_deinit) columns all = {0};
    RP_TRY(rp_csv_find_header(csv, is_known, 2));
    if (!csv->fields.count)
        return rp_bad_input("line 1: no header with ceilings such as HBMBw and FP32Flops");
    uint64_t header_line = csv->line;
    RP_EACH (field, &csv->fields)
        RP_NEED(rp_vec_push(&all, column_named(field->text)));
    while (all.count && !csv->fields.at[all.count - 1].text.size)
        all.count--;
    do
        RP_TRY(rp_csv_next(csv));
    while (csv->fields.count && !has_number(csv));
    if (csv->fields.count && !rp_csv_has_width(csv, all.count))
        return rp_bad_input("line %" PRIu64 ": a ragged row, with %zu fields where the header has "
                            "%zu",
                            csv->line, csv->fields.count, all.count);
    for (size_t i = 0; csv->fields.count && i < all.count; i++)
        if (*all.at[i].text)
            RP_TRY(read_rate(csv, all.at[i].text, csv->fields.at[i].text, ceilings));
    return ceilings->list.count > (rp_facts_get(ceilings, "device") != NULL)
               ? NULL
               : rp_bad_input("line %" PRIu64 ": no row of rates follows the header", header_line);
}

rp_error *rp_ceilings_read(const char *path, rp_facts *ceilings)
{
    RP_AUTO(rp_csv_deinit) rp_csv csv;
    RP_TRY(rp_csv_open(&csv, path));
    rp_error *error = read_first_row(&csv, ceilings);
    if (error)
        rp_facts_deinit(ceilings);
    return rp_error_wrap(error, "%s", path);
}
