#include "io/json.h"

#include "base/number.h"

void rp_json_record_deinit(rp_json_record *record)
{
    for (size_t i = 0; i < RP_JSON_MOST_FIELDS; i++)
        rp_buf_deinit(&record->texts[i]);
}

/* Keys are too short for a call of memcmp to pay. */
static bool is_same(const char *name, rp_str key)
{
    size_t i = 0;
    while (i < key.size && name[i] == key.at[i])
        i++;
    return i == key.size;
}

static int find_field(const rp_json_record *record, int parent, rp_str key)
{
    for (int i = parent + 1; i < (int)record->count; i++) {
        const rp_json_field *field = &record->fields[i];
        if (field->key_size == key.size && field->parent == parent && is_same(field->key, key))
            return i;
    }
    return RP_JSON_TOP;
}

static void read_list(rp_json *json, rp_json_record *record, int field)
{
    if (!rp_json_enter(json, '['))
        return;
    for (size_t i = 0; rp_json_item(json); i++)
        if (record->fields[field].kind == RP_JSON_LIST)
            record->take_item(record->context, json);
        else if (i < 3)
            rp_parse_scaled(rp_json_scalar(json), 0, &record->numbers[field][i]);
        else
            rp_json_skip(json);
}

static void read_text(rp_json *json, rp_buf *text)
{
    rp_str value = rp_json_scalar(json);
    text->size = 0;
    rp_buf_add(text, value.at, value.size);
    if (text->failed && !json->error)
        json->error = rp_error_memory();
}

static bool read_object(rp_json *json, rp_json_record *record, int parent)
{
    if (!rp_json_enter(json, '{'))
        return false;
    for (rp_str key; rp_json_key(json, &key);) {
        int field = find_field(record, parent, key);
        if (field == RP_JSON_TOP) {
            rp_json_skip(json);
            continue;
        }
        rp_json_kind kind = record->fields[field].kind;
        if (kind == RP_JSON_OBJECT)
            read_object(json, record, field);
        else if (kind == RP_JSON_TEXT)
            read_text(json, &record->texts[field]);
        else if (kind == RP_JSON_TRIPLE || kind == RP_JSON_LIST)
            read_list(json, record, field);
        else
            rp_parse_scaled(rp_json_scalar(json), kind == RP_JSON_INTEGER ? 0 : 3,
                            record->numbers[field]);
    }
    return !json->error;
}

bool rp_json_read(rp_json *json, rp_json_record *record)
{
    assert(record->count <= RP_JSON_MOST_FIELDS);
    for (size_t i = 0; i < record->count; i++) {
        record->numbers[i][0] = record->numbers[i][1] = record->numbers[i][2] = INT64_MIN;
        record->texts[i].size = 0;
    }
    return read_object(json, record, RP_JSON_TOP);
}
