#include "families.h"

#include "stats/distribution.h"

#include <math.h>

static const double LEAST_FAMILIES = 5;

void families_add(Families *families, uint64_t root) {
  const size_t family = root % MOST_FAMILIES;
  while (families->count <= family)
    PUSH(*families, 0);
  families->items[family]++;
}

Passage families_passage(const Families *families, double p) {
  double sum = 0;
  double squares = 0;
  for (size_t i = 0; i < families->count; i++) {
    const double size = (double)families->items[i];
    sum += size;
    squares += size * size;
  }
  return (Passage){p, sqrt(squares) / sum, sum * sum / squares};
}

bool passage_trusted(Passage passage) { return passage.families >= LEAST_FAMILIES; }

// A descent that misses the rare large families comes out both too low and too sure of itself, the
// more so the fewer it has. The margin is empirical: it restores the confidence on simulators with
// known answers, among them one whose dist hides half of its state.
static double margin(Passage passage) { return 1.1 + 1 / sqrt(passage.families); }

Interval passage_interval(Passage passage, double confidence) {
  const double quantile = student_quantile((1 + confidence) / 2, passage.families - 1);
  const double reach = margin(passage) * quantile * passage.relative_error;
  return (Interval){passage.p * exp(-reach), fmin(1, passage.p * exp(reach))};
}
