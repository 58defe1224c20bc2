#include "logic/lexer.h"

#include "core/memory.h"
#include "core/text.h"

#include <ctype.h>

static const char *const long_symbols[] = {
    "<=>", "<->", "->", "=>", "<=", ">=", "==", "!=", "&&", "||", "<<", ">>", ".."};

// The byte at an offset, or 0 past the end.
static int byte_at(Span text, size_t offset) {
  return offset < text.length ? (unsigned char)text.text[offset] : 0;
}

static Span after(Span text, size_t offset) {
  return (Span){text.text + offset, text.length - offset};
}

static bool is_one_of(int byte, const char *set) { return byte && strchr(set, byte); }

static size_t skip_while(Span text, size_t offset, const char *set) {
  while (is_one_of(byte_at(text, offset), set))
    offset++;
  return offset;
}

// Letters of every script count. Typographic quotes, dashes, spaces and mathematical signs
// (U+2000 to U+2FFF) do not, and nor does a no-break space.
static size_t letter_length(Span text) {
  const int first = byte_at(text, 0);
  if (first < 0x80)
    return isalnum(first) || first == '_';
  return first == 0xe2 || span_starts_with(text, "\xc2\xa0") ? 0 : utf8_length(text);
}

static size_t name_length(Span text) {
  size_t length = 0;
  for (;;) {
    const size_t dot = length && byte_at(text, length) == '.';
    const size_t letter = letter_length(after(text, length + dot));
    if (!letter)
      return length;
    length += dot + letter;
  }
}

static size_t number_length(Span text) {
  static const char digits[] = "0123456789";
  size_t length = skip_while(text, 0, digits);
  if (byte_at(text, length) == '.' && byte_at(text, length + 1) != '.')
    length = skip_while(text, length + 1, digits);
  if (!is_one_of(byte_at(text, length), "eE"))
    return length;
  const size_t exponent = length + 1 + is_one_of(byte_at(text, length + 1), "+-");
  return isdigit(byte_at(text, exponent)) ? skip_while(text, exponent, digits) : length;
}

// 0 when the quote is not closed on its line.
static size_t quoted_length(Span text, bool escapes) {
  for (size_t i = 1; i < text.length && text.text[i] != '\n'; i++) {
    if (text.text[i] == text.text[0])
      return i + 1;
    i += escapes && text.text[i] == '\\' && is_one_of(byte_at(text, i + 1), "\"\\");
  }
  return 0;
}

static Token scan(Span text, Dialect dialect) {
  const int first = byte_at(text, 0);
  if (text.length == 0)
    return (Token){TOKEN_END, text};
  if (isdigit(first) || (first == '.' && isdigit(byte_at(text, 1))))
    return (Token){TOKEN_NUMBER, {text.text, number_length(text)}};
  if (letter_length(text))
    return (Token){TOKEN_NAME, {text.text, name_length(text)}};
  if (first == '"' || first == '`') {
    const size_t length = quoted_length(text, first == '"' && dialect == DIALECT_TRACE);
    const TokenKind kind = first == '"' ? TOKEN_QUOTED : TOKEN_BACKQUOTED;
    return length ? (Token){kind, {text.text, length}} : (Token){TOKEN_BAD, {text.text, 1}};
  }
  for (size_t i = 0; i < LENGTH(long_symbols); i++)
    if (long_symbols[i][0] == first && span_starts_with(text, long_symbols[i]))
      return (Token){TOKEN_SYMBOL, {text.text, strlen(long_symbols[i])}};
  if (first < 0x80 && ispunct(first))
    return (Token){TOKEN_SYMBOL, {text.text, 1}};
  const size_t character = utf8_length(text);
  return (Token){TOKEN_BAD, {text.text, character ? character : 1}};
}

static bool starts_comment(const Lexer *lexer, Span text) {
  if (span_starts_with(text, "//"))
    return lexer->dialect == DIALECT_QUERY || lexer->dialect == DIALECT_PRISM;
  if (byte_at(text, 0) != '#' || lexer->dialect > DIALECT_QUERY)
    return false;
  const Span last = lexer->token.text;
  const bool follows_operator =
      lexer->token.kind == TOKEN_NAME && is_one_of(last.text[last.length - 1], "FGUOHSWR");
  return !follows_operator || byte_at(text, skip_while(text, 1, " ")) != '[';
}

static void advance(Lexer *lexer) {
  lexer->taken_end = lexer->token.text.text + lexer->token.text.length;
  Span rest = {lexer->taken_end, (size_t)(lexer->end - lexer->taken_end)};
  uint32_t line = lexer->token.line;
  for (;;) {
    if (is_one_of(byte_at(rest, 0), " \t\r\n\f\v")) {
      line += rest.text[0] == '\n';
      rest = after(rest, 1);
    } else if (span_starts_with(rest, "\xc2\xa0")) {
      rest = after(rest, 2);
    } else if (starts_comment(lexer, rest)) {
      while (rest.length && rest.text[0] != '\n' && rest.text[0] != '\r')
        rest = after(rest, 1);
    } else {
      break;
    }
  }
  lexer->token = scan(rest, lexer->dialect);
  lexer->token.line = line;
}

Lexer lexer_start(Span text, Dialect dialect, const char *file, uint32_t first_line) {
  const char *const start = text.text ? text.text : "";
  Lexer lexer = {.token = {TOKEN_END, {start, 0}, first_line},
                 .dialect = dialect,
                 .file = file,
                 .end = start + text.length};
  advance(&lexer);
  return lexer;
}

Token lexer_take(Lexer *lexer) {
  const Token token = lexer->token;
  if (token.kind != TOKEN_END)
    advance(lexer);
  return token;
}

Token lexer_peek(const Lexer *lexer) {
  Lexer ahead = *lexer;
  lexer_take(&ahead);
  return ahead.token;
}

Span token_content(Token token) {
  if (token.kind == TOKEN_QUOTED || token.kind == TOKEN_BACKQUOTED)
    return (Span){token.text.text + 1, token.text.length - 2};
  return token.text;
}

bool lexer_accept(Lexer *lexer, const char *spelling) {
  if (!lexer_at(lexer, spelling))
    return false;
  lexer_take(lexer);
  return true;
}

bool lexer_expect(Lexer *lexer, const char *spelling, Error *error) {
  if (lexer_accept(lexer, spelling))
    return true;
  Buffer wanted = {0};
  buffer_printf(&wanted, "\"%s\"", spelling);
  lexer_unexpected(lexer, buffer_string(&wanted), error);
  buffer_free(&wanted);
  return false;
}

bool lexer_expect_kind(Lexer *lexer, TokenKind kind, const char *wanted, Span *content,
                       Error *error) {
  if (lexer->token.kind != kind) {
    lexer_unexpected(lexer, wanted, error);
    return false;
  }
  *content = token_content(lexer_take(lexer));
  return true;
}

// What people who know another notation write.
static const char *hint_for(const Lexer *lexer) {
  static const struct {
    const char *written, *hint;
  } hints[] = {{"and", "write &&"},  {"or", "write ||"},       {"implies", "write ->"},
               {"until", "write U"}, {"since", "write S"},     {"'", "strings take double quotes"},
               {"≤", "write <="},    {"≥", "write >="},        {"≠", "write !="},
               {"→", "write ->"},    {"−", "write a plain -"}, {"“", "write plain double quotes"}};
  for (size_t i = 0; i < LENGTH(hints) && lexer->dialect <= DIALECT_QUERY; i++)
    if (span_is_caseless(lexer->token.text, hints[i].written))
      return hints[i].hint;
  return NULL;
}

void lexer_unexpected(const Lexer *lexer, const char *wanted, Error *error) {
  const Token token = lexer->token;
  const int shown = token.text.length < 100 ? (int)token.text.length : 100;
  if (token.kind == TOKEN_END)
    error_set(error, "expected %s, found the end", wanted);
  else if (token.kind == TOKEN_BAD && is_one_of(token.text.text[0], "\"`"))
    error_set(error, "the quote %c is not closed", token.text.text[0]);
  else if (token.kind == TOKEN_QUOTED || token.kind == TOKEN_BACKQUOTED)
    error_set(error, "expected %s, found %.*s", wanted, shown, token.text.text);
  else
    error_set(error, "expected %s, found \"%.*s\"", wanted, shown, token.text.text);
  const char *const hint = hint_for(lexer);
  if (hint)
    error_append(error, "; %s", hint);
  lexer_locate(lexer, error);
}

void lexer_locate(const Lexer *lexer, Error *error) {
  if (lexer->file)
    error_locate(error, lexer->file, lexer->token.line);
}
