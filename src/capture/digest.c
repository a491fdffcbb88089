/* A row is its head, its four texts padded to whole doubles, and its numbers. */
#include "capture/digest.h"

typedef struct {
    uint64_t kind, text_size, count;
} head;

void rp_digest_add(rp_buf *digest, rp_digest_row row)
{
    static const char zeros[sizeof(double)];
    const char *texts[] = {row.key, row.title, row.unit, row.id};
    size_t size = 0;
    for (size_t i = 0; i < RP_COUNT(texts); i++)
        size += strlen(texts[i] = texts[i] ? texts[i] : "") + 1;
    size_t padding = -size % sizeof(double);
    rp_buf_add(digest, (const char *)&(head){row.kind, size + padding, row.count}, sizeof(head));
    for (size_t i = 0; i < RP_COUNT(texts); i++)
        rp_buf_add(digest, texts[i], strlen(texts[i]) + 1);
    rp_buf_add(digest, zeros, padding);
    if (row.count)
        rp_buf_add(digest, (const char *)row.numbers, row.count * sizeof(double));
}

bool rp_digest_next(rp_str *rest, rp_digest_row *row)
{
    const char **texts[] = {&row->key, &row->title, &row->unit, &row->id};
    head h;
    if (rest->size < sizeof h)
        return false;
    memcpy(&h, rest->at, sizeof h);
    size_t left = rest->size - sizeof h;
    if (h.kind > RP_ROW_END || h.text_size > left || h.text_size % sizeof(double) ||
        h.count > (left - h.text_size) / sizeof(double))
        return false;
    const char *at = rest->at + sizeof h, *numbers = at + h.text_size;
    for (size_t i = 0; i < RP_COUNT(texts); i++) {
        const char *end = memchr(*texts[i] = at, 0, (size_t)(numbers - at));
        if (!end)
            return false;
        at = end + 1;
    }
    row->kind = (rp_row_kind)h.kind;
    row->numbers = (const double *)(const void *)numbers;
    row->count = h.count;
    *rest =
        (rp_str){numbers + h.count * sizeof(double), left - h.text_size - h.count * sizeof(double)};
    return true;
}
