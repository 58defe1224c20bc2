// Rules under which a pred's rarer outcome concentrates. Half of the results propose them, one
// after another; the other half must confirm each, and give its figures.
#ifndef ROY_STATS_WHY_REGIONS_H
#define ROY_STATS_WHY_REGIONS_H

#include "rule.h"

enum { MAX_REGIONS = 5 };

typedef struct {
  Rule rule;
  Tally tally; // of the confirming results inside it
} Region;

typedef struct {
  Region found[MAX_REGIONS];
  size_t count;
  Outcome rarer;
  Tally confirming; // all of that half
} Regions;

// Each row has a lot, a well-mixed number that decides its half.
Regions regions_find(const Features *features, const uint8_t *outcomes, const uint64_t *lots);

#endif
