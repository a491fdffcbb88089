/* Writes a table as a Parquet file: flat columns that may be null, compressed with zstd. */
#ifndef RP_PARQUET_H
#define RP_PARQUET_H

#include "io/sink.h"
#include "io/sqlite_views.h"

/*
 * A column declared INTEGER becomes INT64, REAL becomes DOUBLE, and TEXT a string. One with no type
 * becomes two: its numbers under its name, and the rest under NAME_text. A cell's text must stay
 * where it is during the call. Memory is that of 262,144 cells. `sink` is not committed.
 */
rp_error *rp_parquet_write(const rp_view *view, const void *data, rp_sink *sink);

#endif
