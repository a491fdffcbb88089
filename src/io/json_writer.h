/*
 * Writes JSON into a buffer, as ASCII. It is for long documents, which would be costly as a tree,
 * and for those with fractions: Jansson 2.14 writes 0.1 with 17 digits, or else rounds all of them.
 * Any other document is built with json_document.h.
 */
#ifndef RP_JSON_WRITER_H
#define RP_JSON_WRITER_H

#include "base/text.h"
#include "base/vec.h"

/* Writes a quoted string, or null if `text` is NULL. */
void rp_json_put_text(rp_buf *out, const char *text);

/* Writes a document. Members up to `flat_depth` deep get a line each, and deeper ones share it. */
typedef struct {
    rp_buf *out;
    size_t flat_depth, depth;
    bool follows;
} rp_json_writer;

/* `key` is NULL for the document itself and in an array. NULL, NaN and infinity are null. */
void rp_json_begin(rp_json_writer *writer, const char *key, char bracket);
void rp_json_finish(rp_json_writer *writer, char bracket);
void rp_json_write_text(rp_json_writer *writer, const char *key, const char *text);
void rp_json_write_number(rp_json_writer *writer, const char *key, double value);

#endif
