// A box as people read it: conditions on the inputs' own values, with round thresholds.
#ifndef ROY_STATS_WHY_RULE_H
#define ROY_STATS_WHY_RULE_H

#include "box.h"

typedef struct {
  const Feature *feature;
  bool on_levels;
  bool admits[MAX_BINS];
  double above, below; // infinite where there is no bound
  bool or_equal;       // to `below`
  bool only_equal;     // to `below`, which is the one value between the bounds
} Clause;

// Borrows the features.
typedef struct {
  Clause clauses[MAX_CONDITIONS];
  size_t count;
} Rule;

// Moves each threshold to the roundest number that fits the subset about as well as the best does.
Rule rule_of(const Box *box, const Subset *subset);

bool rule_admits(const Rule *rule, size_t row);

// In the language of roy-ltl's formulas.
void rule_write(const Rule *rule, Buffer *out);

#endif
