#include "io/thrift.h"

void rp_put_varint(rp_buf *out, uint64_t value)
{
    for (; value > 127; value >>= 7)
        rp_buf_char(out, (char)(value | 128));
    rp_buf_char(out, (char)value);
}

void rp_put_zigzag(rp_buf *out, int64_t value)
{
    rp_put_varint(out, value < 0 ? ~(2 * (uint64_t)value) : 2 * (uint64_t)value);
}

static void put_field(rp_thrift *t, int id, int type)
{
    int *last = &t->last_ids[t->depth];
    if (!id)
        return;
    assert(id > *last && id - *last < 16);
    rp_buf_char(t->out, (char)((id - *last) << 4 | type));
    *last = id;
}

void rp_thrift_i32(rp_thrift *t, int id, size_t value)
{
    assert(value <= INT32_MAX);
    put_field(t, id, RP_THRIFT_I32);
    rp_put_varint(t->out, 2 * value);
}

void rp_thrift_i64(rp_thrift *t, int id, int64_t value)
{
    put_field(t, id, RP_THRIFT_I64);
    rp_put_zigzag(t->out, value);
}

void rp_thrift_bytes(rp_thrift *t, int id, rp_str bytes)
{
    put_field(t, id, RP_THRIFT_BINARY);
    rp_put_varint(t->out, bytes.size);
    rp_buf_add(t->out, bytes.at, bytes.size);
}

void rp_thrift_list(rp_thrift *t, int id, int item_type, size_t count)
{
    enum { LIST = 9, LONG = 15 };
    put_field(t, id, LIST);
    rp_buf_char(t->out, (char)((int)rp_min(count, LONG) << 4 | item_type));
    if (count >= LONG)
        rp_put_varint(t->out, count);
}

void rp_thrift_begin(rp_thrift *t, int id)
{
    put_field(t, id, RP_THRIFT_STRUCT);
    assert(t->depth + 1 < RP_COUNT(t->last_ids));
    t->last_ids[++t->depth] = 0;
}

void rp_thrift_end(rp_thrift *t)
{
    rp_buf_char(t->out, 0);
    t->depth--;
}
