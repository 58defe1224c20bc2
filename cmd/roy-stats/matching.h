// For --compare: which group is the later state of which.
#ifndef ROY_STATS_MATCHING_H
#define ROY_STATS_MATCHING_H

#include "writer.h"

typedef struct {
  Subject sides[2];
} Match;

typedef struct {
  ARRAY(Match) found;
  size_t unmatched; // groups of either side that have no counterpart
} Matches;

// Fails unless there is a match. Free matches->found.items either way.
bool matches_find(const Study *study, Matches *matches, Error *error);

#endif
