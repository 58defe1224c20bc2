// The commonest programs, answered from the parsed line in a tenth of libjq's time:
//   a path of plain keys            .aux.time
//   one put into bins               .aux.time / 10 | floor
//   comparisons with constants      .aux.time > 5 and .sample.surface == "ice"
// Any other program, and any result on which jq's finer rules would matter, is left to libjq.
#ifndef ROY_STATS_JQ_SHORTCUT_H
#define ROY_STATS_JQ_SHORTCUT_H

#include "roy-stats/shapes.h"

typedef struct {
  size_t first_key, key_count;
  bool if_less, if_equal, if_greater;
  bool is_string;
  Span string;
  double number;
  bool after_or;
} Comparison;

typedef enum { FORM_OTHER, FORM_PATH, FORM_BINS, FORM_COMPARISONS } ShortcutForm;

// Borrows the program.
typedef struct {
  ShortcutForm form;
  ARRAY(Comparison) comparisons; // the other forms have one, for its path
  double factor, divisor;
  Buffer text;
  ARRAY(Span) keys;
} Shortcut;

Shortcut shortcut_of(const char *program);
void shortcut_free(Shortcut *shortcut);

// False when the answer is libjq's to give.
bool shortcut_run(Shortcut *shortcut, const Parsed *result, Json *value);

#endif
