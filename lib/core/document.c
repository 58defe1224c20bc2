#include "core/document.h"

#include "core/json_write.h"
#include "core/lines.h"
#include "core/memory.h"
#include "core/names.h"
#include "core/number.h"

#include <ctype.h>
#include <math.h>

static uint64_t line_at(const Document *document, size_t offset) {
  uint64_t line = 1;
  for (size_t i = 0; i < offset && i < document->source.length; i++)
    line += document->source.text[i] == '\n';
  return line;
}

static bool is_identifier(Span key) {
  for (size_t i = 0; i < key.length; i++)
    if (!isalnum((unsigned char)key.text[i]) && key.text[i] != '_')
      return false;
  return key.length && !isdigit((unsigned char)key.text[0]);
}

// In jq's spelling.
static void add_path(Buffer *path, const Json *from, const Json *value) {
  while (from < value) {
    const Json *child = from + 1;
    size_t index = 0;
    for (; child + child->size <= value; child += child->size)
      index++;
    if (from->type == JSON_OBJECT && is_identifier(child->key)) {
      buffer_printf(path, ".%.*s", SPAN_ARGS(child->key));
    } else {
      buffer_add_text(path, path->length ? "[" : ".[");
      if (from->type == JSON_OBJECT)
        put_string(path, NULL, child->key);
      else
        buffer_add_unsigned(path, index);
      buffer_add_char(path, ']');
    }
    from = child;
  }
}

void document_locate(const Document *document, const Json *value, Error *error) {
  Buffer path = {0};
  add_path(&path, document->root, value);
  if (path.length)
    error_prefix(error, "%.300s: ", buffer_string(&path));
  error_locate(error, document->name, line_at(document, value->offset));
  buffer_free(&path);
}

static const Json *repeated_member(const Json *object) {
  enum { FEW = 8 };
  Names seen = {0};
  const Json *repeated = NULL;
  JSON_EACH(member, object) {
    const size_t before = seen.count;
    if (object->count <= FEW ? json_find(object, member->key) != member
                             : names_add(&seen, member->key) != before) {
      repeated = member;
      break;
    }
  }
  names_free(&seen);
  return repeated;
}

static bool parse_source(Document *document, Error *error) {
  document->parser = json_parser_new();
  const Json *const root = json_parse(document->parser, buffer_span(&document->source), error);
  if (!root) {
    error_locate(error, document->name, line_at(document, json_error_offset(document->parser)));
    return false;
  }
  document->root = root;
  for (const Json *value = root; value < root + root->size; value++) {
    const Json *const repeated = value->type == JSON_OBJECT ? repeated_member(value) : NULL;
    if (repeated)
      return DOCUMENT_FAIL(document, repeated, error, "this key is given twice");
  }
  return true;
}

bool document_read(Document *document, const char *path, Error *error) {
  *document = (Document){.name = span_copy(span_of(strcmp(path, "-") ? path : "<stdin>"))};
  return file_read(path, &document->source, error) && parse_source(document, error);
}

bool document_parse(Document *document, const char *name, Span text, Error *error) {
  *document = (Document){.name = span_copy(span_of(name))};
  buffer_add(&document->source, text);
  return parse_source(document, error);
}

void document_free(Document *document) {
  free(document->name);
  buffer_free(&document->source);
  json_parser_free(document->parser);
  *document = (Document){0};
}

bool document_expect(const Document *document, const Json *value, JsonType type, Error *error) {
  return value->type == type ||
         DOCUMENT_FAIL(document, value, error, "expected %s, found %s",
                       json_type_name(&(Json){.type = type}), json_type_name(value));
}

const Json *document_need(const Document *document, const Json *object, const char *key,
                          JsonType type, Error *error) {
  if (!document_expect(document, object, JSON_OBJECT, error))
    return NULL;
  const Json *const member = json_get(object, key);
  if (member)
    return document_expect(document, member, type, error) ? member : NULL;
  error_set(error, "\"%s\" is missing", key);
  document_locate(document, object, error);
  return NULL;
}

static bool check_key(const Document *document, const Json *member, const char *const *known,
                      Error *error) {
  for (const char *const *key = known; *key; key++)
    if (span_is(member->key, *key))
      return true;
  error_set(error, "unknown key");
  error_offer(error, member->key, known);
  document_locate(document, member, error);
  return false;
}

bool document_check_keys(const Document *document, const Json *object, const char *const *known,
                         Error *error) {
  if (!document_expect(document, object, JSON_OBJECT, error))
    return false;
  JSON_EACH(member, object)
    if (!check_key(document, member, known, error))
      return false;
  return true;
}

bool document_check_spelling(const Document *document, const Json *object, const char *const *known,
                             Error *error) {
  if (!document_expect(document, object, JSON_OBJECT, error))
    return false;
  for (const char *const *key = known; *key; key++) {
    if (json_get(object, *key))
      continue;
    JSON_EACH(member, object) {
      Suggestion suggestion = {.wrong = member->key};
      suggestion_consider(&suggestion, span_of(*key));
      if (suggestion.best.text && !check_key(document, member, known, error))
        return false;
    }
  }
  return true;
}

bool document_finite(const Document *document, const Json *value, double *number, Error *error) {
  return document_expect(document, value, JSON_NUMBER, error) &&
         ((json_number(value, number) && isfinite(*number)) ||
          DOCUMENT_FAIL(document, value, error, "%.*s is not finite", SPAN_ARGS(value->text)));
}

bool document_integer(const Document *document, const Json *value, int64_t *integer, Error *error) {
  double number;
  if (json_integer(value, integer))
    return true;
  return document_finite(document, value, &number, error) &&
         DOCUMENT_FAIL(document, value, error, "%.*s is %s", SPAN_ARGS(value->text),
                       fabs(number) >= 0x1p63 ? "too large to hold exactly" : "not an integer");
}
