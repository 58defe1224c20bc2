// Which parts of its input a jq program can read. Building libjq's values costs more than most
// programs do, so only these parts are built. Names are borrowed from the program's text.
#ifndef ROY_STATS_JQ_NEEDS_H
#define ROY_STATS_JQ_NEEDS_H

#include "core/memory.h"
#include "core/span.h"

// A tree of object keys. Node 0 is the input itself, so as a link 0 means none.
typedef struct {
  Span key;
  bool whole; // everything below is needed
  size_t child, sibling;
} Need;

typedef struct {
  ARRAY(Need) nodes;
} Needs;

// Whatever is not understood needs the whole input. Release with free(needs.nodes.items).
Needs needs_of(const char *program);

// Whether the program has this word, other than as part of a longer one.
bool program_mentions(const char *program, const char *word);

#endif
