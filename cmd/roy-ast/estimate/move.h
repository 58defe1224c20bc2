// Markov moves on seed lists. A list is taken to go on for ever with fresh seeds, and each move is
// reversible for independent uniform seeds. So, accepted whenever the new run still reaches a
// level, it keeps the distribution of runs that reach it. To stay reversible, no move looks at the
// length of the run that it changes.
#ifndef ROY_AST_MOVE_H
#define ROY_AST_MOVE_H

#include "gauge.h"

typedef enum {
  MOVE_SPLIT, // keeps the way to the level and redraws the rest; always accepted
  MOVE_REDRAW_END,
  MOVE_REDRAW_BLOCK,
  MOVE_SHIFT,      // inserts or deletes a seed
  MOVE_REDRAW_ONE, // each after this redraws more seeds, spread over the run
  MOVES = MOVE_REDRAW_ONE + 8
} Move;

// The runs that reach a level are those whose height is at most its own.
typedef struct {
  Gauge gauge;
  double height;
  double length;         // their mean number of steps
  double weights[MOVES]; // how often to try each move among them
} Level;

// How often each move was tried at recent levels, and how often it took a chain across the next
// level, in either direction. Starts as {0}.
typedef struct {
  double tried[MOVES], crossed[MOVES];
} MoveRecord;

// Lets what was seen so far count for less.
void moves_fade(MoveRecord *record);

// Sets the level's weights.
void moves_weigh(const MoveRecord *record, Level *level);

// Makes `next` a request for a neighbour of `now`, which has reached the level.
Move move_propose(const Level *level, const Episode *now, Random *random, Episode *next);

#endif
