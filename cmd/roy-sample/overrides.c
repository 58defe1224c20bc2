#include "roy-sample/overrides.h"

#include "core/json_write.h"

// A word needs no quotes. Text that starts like JSON must be JSON: 1,5 is no string.
static void add_as_json(Buffer *json, Span text) {
  const bool is_word = text.length == 0 || !strchr("{[\"+-.0123456789 ", text.text[0]);
  if (is_word)
    put_string(json, NULL, text);
  else
    buffer_add(json, text);
}

bool overrides_add(Overrides *overrides, const char *assignment, Error *error) {
  if (!strchr(assignment, '='))
    return FAIL(error, "--set \"%s\": expected NAME=SPEC", assignment);
  Span text = span_of(assignment);
  Override added = {.name = span_cut(&text, '=')};
  Buffer place = {0};
  Buffer json = {0};
  buffer_printf(&place, "--set %.*s", SPAN_ARGS(added.name));
  add_as_json(&json, text);
  const bool parsed =
      document_parse(&added.document, buffer_string(&place), buffer_span(&json), error);
  if (!parsed && !strchr("{[\"", text.text[0]))
    error_append(error, "; a string that starts like a number needs double quotes");
  PUSH(*overrides, added);
  buffer_free(&place);
  buffer_free(&json);
  return parsed;
}

const Document *overrides_take(Overrides *overrides, Span name) {
  const Document *last = NULL;
  for (size_t i = 0; i < overrides->count; i++)
    if (span_equal(overrides->items[i].name, name)) {
      overrides->items[i].used = true;
      last = &overrides->items[i].document;
    }
  return last;
}

void overrides_free(Overrides *overrides) {
  for (size_t i = 0; i < overrides->count; i++)
    document_free(&overrides->items[i].document);
  free(overrides->items);
}
