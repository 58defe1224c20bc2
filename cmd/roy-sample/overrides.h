// The --set options, each of which replaces one variable's value specification.
#ifndef ROY_SAMPLE_OVERRIDES_H
#define ROY_SAMPLE_OVERRIDES_H

#include "core/document.h"
#include "core/memory.h"

typedef struct {
  Span name; // borrowed from the option
  Document document;
  bool used;
} Override;

typedef ARRAY(Override) Overrides;

bool overrides_add(Overrides *overrides, const char *assignment, Error *error);

// The last one given for the variable, or NULL. Marks them all as used.
const Document *overrides_take(Overrides *overrides, Span name);

void overrides_free(Overrides *overrides);

#endif
