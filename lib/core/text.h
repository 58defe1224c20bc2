// Text for people to read.
#ifndef ROY_CORE_TEXT_H
#define ROY_CORE_TEXT_H

#include "core/buffer.h"
#include "core/json_value.h"

// The length of the UTF-8 character that starts the text, or 0 if there is none.
size_t utf8_length(Span text);

// Whether the text starts with a C0 or C1 control character, or DEL.
bool utf8_is_control(Span text);

// Users' text, with control characters and stray bytes spelt out, so that it cannot drive a
// terminal.
void text_add(Buffer *out, Span text);

// A string's text, or any other value as JSON; nothing for NULL.
void text_add_json(Buffer *out, const Json *value);

// 19,600
void text_add_count(Buffer *out, uint64_t count);

// Columns that text_add would fill, for lining up tables.
size_t text_width(Span text);

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_GREEN, STYLE_YELLOW } Style;

// Adds nothing unless standard output is a terminal and NO_COLOR is unset.
void text_style(Buffer *out, Style style);

#endif
