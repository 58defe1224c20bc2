// JSON files that people write: experiments, tasks, areas, networks. A fault is reported with the
// file, the line and the JSON path. A key given twice is a fault. The document owns its values.
#ifndef ROY_CORE_DOCUMENT_H
#define ROY_CORE_DOCUMENT_H

#include "core/buffer.h"
#include "core/json.h"

typedef struct {
  const Json *root;
  char *name;
  Buffer source;
  JsonParser *parser;
} Document;

// Call document_free whether or not these succeed.
bool document_read(Document *document, const char *path, Error *error);
bool document_parse(Document *document, const char *name, Span text, Error *error);
void document_free(Document *document);

// Puts "FILE:LINE: .input.x: " before the message.
void document_locate(const Document *document, const Json *value, Error *error);
#define DOCUMENT_FAIL(document, value, error, ...)                                                 \
  (error_set((error), __VA_ARGS__), document_locate((document), (value), (error)), false)

bool document_expect(const Document *document, const Json *value, JsonType type, Error *error);

// A member that must be there, with this type.
const Json *document_need(const Document *document, const Json *object, const char *key,
                          JsonType type, Error *error);

// Requires an object whose keys are all in the NULL-terminated list.
bool document_check_keys(const Document *document, const Json *object, const char *const *known,
                         Error *error);

// For formats that allow other keys: refuses only one that is close to a known key that is absent.
bool document_check_spelling(const Document *document, const Json *object, const char *const *known,
                             Error *error);

bool document_finite(const Document *document, const Json *value, double *number, Error *error);
bool document_integer(const Document *document, const Json *value, int64_t *integer, Error *error);

#endif
