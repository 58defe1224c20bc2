// The samples taken at one level: they first place the next level, and then count the share of
// runs that reach it.
#ifndef ROY_AST_SURVEY_H
#define ROY_AST_SURVEY_H

#include "families.h"
#include "walkers.h"

// The share that a level should let through.
#define IDEAL_SHARE 0.15

typedef struct {
  Move move;
  double from, to; // heights
} Trial;

// Starts as {0}, and is reused from level to level.
typedef struct {
  bool at_top, placed;
  double next; // the height to reach; until it is placed, anything below this level
  uint64_t samples, reached;
  uint64_t finds; // moves that ended somewhere new below this level
  double steps;   // of all samples

  Crowd survivors; // a uniform sample of those that reached it, in random order
  size_t capacity;
  Families families;   // of all that reached it
  ARRAY(Trial) trials; // until it is placed
} Survey;

void survey_begin(Survey *survey, const Level *level);

// Counts the walker's state as a sample; `moved` is false for the start of a chain.
void survey_add(Survey *survey, const Walker *walker, bool moved, Random *random);

// Whether enough runs have got below this level to place the next.
bool survey_can_place(const Survey *survey);

// Places the next level, perhaps at the event, and adds what the moves did to the record.
void survey_place(Survey *survey, size_t capacity, MoveRecord *record);

void survey_free(Survey *survey);

#endif
