// JSON's unquoted tokens. They are checked but not converted, which keeps every digit and is
// several times quicker.
#ifndef ROY_CORE_JSON_TOKEN_H
#define ROY_CORE_JSON_TOKEN_H

#include "core/json_value.h"

// Eight bytes at a time, so it reads into the padding that follows the source.
static inline const char *token_skip_digits(const char *at, const char *end) {
  for (; at < end; at += 8) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    word ^= 0x3030303030303030U;
    const uint64_t others = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
    if (others) {
      at += __builtin_ctzll(others) / 8;
      break;
    }
  }
  return at < end ? at : end;
}

static inline bool token_is_number(Span token) {
  const char *const end = token.text + token.length;
  const char *digits = token.text + (token.text[0] == '-');
  const char *at = token_skip_digits(digits, end);
  if (at == digits || (*digits == '0' && at != digits + 1))
    return false;
  if (at < end && *at == '.') {
    digits = at + 1;
    at = token_skip_digits(digits, end);
    if (at == digits)
      return false;
  }
  if (at < end && (*at == 'e' || *at == 'E')) {
    digits = at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-'));
    return digits < end && token_skip_digits(digits, end) == end;
  }
  return at == end;
}

static inline bool token_is_nonfinite(Span token) {
  return span_is(token, "NaN") || span_is(token, "Infinity") || span_is(token, "-Infinity");
}

static inline bool token_classify(Span token, JsonType *type) {
  switch (token.text[0]) {
  case 't':
    *type = JSON_TRUE;
    return span_is(token, "true");
  case 'f':
    *type = JSON_FALSE;
    return span_is(token, "false");
  case 'n':
    *type = JSON_NULL;
    return span_is(token, "null");
  default:
    *type = JSON_NUMBER;
    return token_is_number(token) || token_is_nonfinite(token);
  }
}

#endif
