// Where one side of a game can force a visit to a set of states. These look at the graph alone, so
// their answers are exact. A decision process is a game in which one side owns every state.
#ifndef ROY_MARKOV_ATTRACTOR_H
#define ROY_MARKOV_ATTRACTOR_H

#include "problem.h"

typedef struct {
  const Process *process;
  const Predecessors *predecessors;
  const Role *role;    // fixed states never join the set
  Role side;           // the one that wants to get there
  const bool *usable;  // by choice: the others count as lost; NULL for all
  const bool *winning; // by choice: as good as a visit; NULL for none
  // By state. Gets the side's winning choices inside the result, and the other's outside it.
  uint32_t *choice;
} Attraction;

// Grows `set` to the states from which the side gets there with a positive probability.
void attract_possibly(const Attraction *attraction, bool *set);

// The same with probability 1. Winning choices then count only if they are made infinitely often.
void attract_surely(const Attraction *attraction, bool *set);

#endif
