// Pieces of the text view that several kinds of record share.
#ifndef ROY_STATS_PHRASES_H
#define ROY_STATS_PHRASES_H

#include "core/json.h"
#include "core/text.h"

// A record's field; NaN or 0 when it is absent.
double field_number(const Json *record, const char *path);
uint64_t field_count(const Json *record, const char *path);
bool field_is(const Json *record, const char *path, const char *text);

void add_field(Buffer *out, const Json *record, const char *path);
void add_styled(Buffer *out, Style style, const char *text);

// Adds spaces until the text since `start` fills this many columns.
void pad_from(Buffer *out, size_t start, size_t columns);

// "19,600 of 20,000"
void add_share(Buffer *out, uint64_t part, uint64_t whole);

// "0.271  [0.243, 0.300]": the field, then lo and hi rounded outwards, all to the precision that
// the interval's width calls for.
void add_interval(Buffer *out, const Json *record, const char *path);

#endif
