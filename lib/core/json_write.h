// Writing JSON into a buffer. Each function adds the comma that is due, then the key unless it is
// NULL, then the value. Keys given as C strings are the program's own and are not escaped; for a
// user's key call put_key, then give the value a NULL key.
#ifndef ROY_CORE_JSON_WRITE_H
#define ROY_CORE_JSON_WRITE_H

#include "core/buffer.h"
#include "core/json_value.h"

void put_key(Buffer *out, Span key);

void put_object(Buffer *out, const char *key);
void put_array(Buffer *out, const char *key);
static inline void end_object(Buffer *out) { buffer_add_char(out, '}'); }
static inline void end_array(Buffer *out) { buffer_add_char(out, ']'); }

void put_null(Buffer *out, const char *key);
void put_boolean(Buffer *out, const char *key, bool value);
void put_integer(Buffer *out, const char *key, int64_t value);
void put_unsigned(Buffer *out, const char *key, uint64_t value);

// Infinities and NaN become the strings "inf", "-inf" and "nan".
void put_number(Buffer *out, const char *key, double value);

// Bytes that are not UTF-8 become U+FFFD.
void put_string(Buffer *out, const char *key, Span text);
void put_text(Buffer *out, const char *key, const char *text);

// A parsed value, on one line, its numbers as they were written. NULL becomes null.
void put_json(Buffer *out, const char *key, const Json *value);

// A parsed object's member, under its own key.
static inline void put_member(Buffer *out, const Json *member) {
  put_key(out, member->key);
  put_json(out, NULL, member);
}

// Text that is already one line of JSON.
void put_raw(Buffer *out, const char *key, Span json);

#endif
