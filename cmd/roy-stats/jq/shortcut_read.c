// Each reader returns the step that it added, or 0 for what it does not understand.
#include "shortcut.h"

#include "words.h"

#include "core/number.h"

#include <math.h>

// These bound the recursion, here and in running the steps.
enum { MAX_STEPS = 500, MAX_NESTING = 50 };

typedef struct {
  const char *at; // never at a space
  Shortcut *shortcut;
  size_t nesting;
} Reader;

typedef enum {
  LEVEL_PIPE,
  LEVEL_ALTERNATIVE,
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_COMPARISON,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_TERM
} Level;

// A sign comes before those that it starts with.
static const struct Operator {
  const char *sign;
  StepKind kind;
  Level level;
} OPERATORS[] = {{"|", STEP_PIPE, LEVEL_PIPE},
                 {"//", STEP_ALTERNATIVE, LEVEL_ALTERNATIVE},
                 {"or", STEP_OR, LEVEL_OR},
                 {"and", STEP_AND, LEVEL_AND},
                 {"==", STEP_EQUAL, LEVEL_COMPARISON},
                 {"!=", STEP_UNEQUAL, LEVEL_COMPARISON},
                 {"<=", STEP_AT_MOST, LEVEL_COMPARISON},
                 {">=", STEP_AT_LEAST, LEVEL_COMPARISON},
                 {"<", STEP_LESS, LEVEL_COMPARISON},
                 {">", STEP_GREATER, LEVEL_COMPARISON},
                 {"+", STEP_PLUS, LEVEL_SUM},
                 {"-", STEP_MINUS, LEVEL_SUM},
                 {"*", STEP_TIMES, LEVEL_PRODUCT},
                 {"/", STEP_DIVIDED, LEVEL_PRODUCT}};

static const struct {
  const char *name;
  Step step;
} WORDS[] = {{"null", {STEP_CONSTANT, .constant.type = JSON_NULL}},
             {"false", {STEP_CONSTANT, .constant.type = JSON_FALSE}},
             {"true", {STEP_CONSTANT, .constant.type = JSON_TRUE}},
             {"not", {STEP_NOT}},
             {"length", {STEP_LENGTH}},
             {"add", {STEP_SUM}},
             {"min", {STEP_MIN}},
             {"max", {STEP_MAX}},
             {"floor", {STEP_FUNCTION, .function = floor}},
             {"ceil", {STEP_FUNCTION, .function = ceil}},
             {"round", {STEP_FUNCTION, .function = round}},
             {"fabs", {STEP_FUNCTION, .function = fabs}},
             {"sqrt", {STEP_FUNCTION, .function = sqrt}},
             {"exp", {STEP_FUNCTION, .function = exp}},
             {"log", {STEP_FUNCTION, .function = log}},
             {"log10", {STEP_FUNCTION, .function = log10}}};

static size_t add(const Reader *reader, Step step) {
  if (reader->shortcut->steps.count == MAX_STEPS)
    return 0;
  PUSH(reader->shortcut->steps, step);
  return reader->shortcut->steps.count - 1;
}

static bool is_at(const Reader *reader, const char *token) {
  const size_t length = strlen(token);
  return strncmp(reader->at, token, length) == 0 &&
         !(in_word(token[0]) && in_word(reader->at[length]));
}

static bool take(Reader *reader, const char *token) {
  if (!is_at(reader, token))
    return false;
  reader->at = skip_spaces(reader->at + strlen(token));
  return true;
}

static const struct Operator *next_operator(const Reader *reader, Level level) {
  for (size_t i = 0; i < LENGTH(OPERATORS); i++)
    if (is_at(reader, OPERATORS[i].sign))
      return OPERATORS[i].level == level ? &OPERATORS[i] : NULL;
  return NULL;
}

static size_t read_level(Reader *reader, Level level);

static size_t read_number(Reader *reader) {
  const char *end = reader->at + strspn(reader->at, "0123456789.");
  if (*end == 'e' || *end == 'E') {
    end += 1 + (end[1] == '+' || end[1] == '-');
    end += strspn(end, "0123456789");
  }
  Step step = {STEP_CONSTANT, .constant.type = JSON_NUMBER};
  const bool parsed = number_parse((Span){reader->at, (size_t)(end - reader->at)}, &step.number);
  reader->at = skip_spaces(end);
  return parsed && isfinite(step.number) ? add(reader, step) : 0;
}

// Printable ASCII without escapes.
static bool take_string(Reader *reader, Span *text) {
  const char *const start = reader->at + 1, *end = start;
  while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
    end++;
  *text = (Span){start, (size_t)(end - start)};
  reader->at = end;
  return take(reader, "\"");
}

static size_t read_subscript(Reader *reader, size_t container) {
  Step step = {STEP_MEMBER, {container}};
  if (*reader->at == '"')
    return take_string(reader, &step.constant.text) && take(reader, "]") ? add(reader, step) : 0;
  const bool from_end = take(reader, "-");
  const size_t index = isdigit((unsigned char)*reader->at) ? read_number(reader) : 0;
  step.kind = STEP_ELEMENT;
  step.number = reader->shortcut->steps.items[index].number * (from_end ? -1 : 1);
  return index && step.number == floor(step.number) && take(reader, "]") ? add(reader, step) : 0;
}

static size_t read_path(Reader *reader) {
  size_t path = add(reader, (Step){STEP_INPUT});
  if (!starts_path(reader->at)) {
    // Such a dot may also start a number, or a key that is set apart.
    reader->at = skip_spaces(reader->at + 1);
    if (in_word(*reader->at) || *reader->at == '.')
      return 0;
  }
  while (path && (starts_path(reader->at) || *reader->at == '[')) {
    if (take(reader, "[")) {
      path = read_subscript(reader, path);
      continue;
    }
    reader->at++;
    const Span key = take_word(&reader->at);
    path = add(reader, (Step){STEP_MEMBER, {path}, .constant.text = key});
  }
  reader->at = skip_spaces(reader->at);
  return path;
}

// After the "if". An "elif" starts a conditional that shares its "end".
static size_t read_conditional(Reader *reader) {
  const size_t condition = read_level(reader, LEVEL_PIPE);
  const size_t then = condition && take(reader, "then") ? read_level(reader, LEVEL_PIPE) : 0;
  if (!then)
    return 0;
  size_t otherwise = 0;
  if (take(reader, "elif")) {
    otherwise = read_conditional(reader);
  } else if (take(reader, "else")) {
    otherwise = read_level(reader, LEVEL_PIPE);
    otherwise = take(reader, "end") ? otherwise : 0;
  }
  return otherwise ? add(reader, (Step){STEP_IF, {condition, then, otherwise}}) : 0;
}

static size_t read_term(Reader *reader) {
  if (*reader->at == '.')
    return read_path(reader);
  if (isdigit((unsigned char)*reader->at))
    return read_number(reader);
  if (*reader->at == '"') {
    Step step = {STEP_CONSTANT, .constant.type = JSON_STRING};
    return take_string(reader, &step.constant.text) ? add(reader, step) : 0;
  }
  if (take(reader, "(")) {
    const size_t inner = read_level(reader, LEVEL_PIPE);
    return take(reader, ")") ? inner : 0;
  }
  if (take(reader, "-")) {
    // jq's versions differ on how much of a product the sign covers.
    const size_t term = read_level(reader, LEVEL_TERM);
    const bool clear = term && !next_operator(reader, LEVEL_PRODUCT);
    return clear ? add(reader, (Step){STEP_NEGATIVE, {term}}) : 0;
  }
  if (take(reader, "if"))
    return read_conditional(reader);
  for (size_t i = 0; i < LENGTH(WORDS); i++)
    if (take(reader, WORDS[i].name))
      return add(reader, WORDS[i].step);
  return 0;
}

// Pipes and alternatives give the same answers however they are grouped.
static size_t read_level(Reader *reader, Level level) {
  if (level == LEVEL_TERM) {
    const size_t term = ++reader->nesting <= MAX_NESTING ? read_term(reader) : 0;
    reader->nesting--;
    return term;
  }
  size_t left = read_level(reader, level + 1);
  for (const struct Operator *next; left && (next = next_operator(reader, level));) {
    take(reader, next->sign);
    const size_t right = read_level(reader, level + 1);
    left = right ? add(reader, (Step){next->kind, {left, right}}) : 0;
    if (level == LEVEL_COMPARISON)
      break;
  }
  return left;
}

Shortcut shortcut_of(const char *program) {
  Shortcut shortcut = {0};
  PUSH(shortcut.steps, (Step){STEP_NONE});
  Reader reader = {skip_spaces(program), &shortcut};
  const size_t root = read_level(&reader, LEVEL_PIPE);
  shortcut.root = *reader.at ? 0 : root;
  return shortcut;
}

void shortcut_free(Shortcut *shortcut) {
  free(shortcut->steps.items);
  buffer_free(&shortcut->text);
}
