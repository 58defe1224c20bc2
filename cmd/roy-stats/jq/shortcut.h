// The commonest programs, answered from the parsed line in a tenth of libjq's time: a path of plain
// keys, or comparisons of such paths with numbers and strings, joined by `and` and `or`. Any other
// program, and any result on which jq's finer rules would matter, is left to libjq.
#ifndef ROY_STATS_JQ_SHORTCUT_H
#define ROY_STATS_JQ_SHORTCUT_H

#include "roy-stats/shapes.h"

typedef struct {
  size_t first_key, key_count;
  bool if_less, if_equal, if_greater; // all false for a lone path
  bool is_string;
  Span string;
  double number;
  bool after_or;
} Comparison;

// Borrows the program. It has no comparisons when the program is not of this form.
typedef struct {
  ARRAY(Comparison) comparisons;
  ARRAY(Span) keys;
} Shortcut;

Shortcut shortcut_of(const char *program);
void shortcut_free(Shortcut *shortcut);

// False when the answer is libjq's to give.
bool shortcut_run(const Shortcut *shortcut, const Parsed *result, Json *value);

#endif
