// What an observer can know. It remembers all that it has seen: the observed actions, and each
// change of the observed variables. It sees neither other steps nor time. A belief is the set of
// states that the model may be in, given that.
#ifndef ROY_MODEL_OBSERVATION_BELIEFS_H
#define ROY_MODEL_OBSERVATION_BELIEFS_H

#include "model/solving.h"

typedef struct {
  RoyAction action;
  double weight;
  uint32_t choice;
  StateId target;
} Passage;

// What one step shows.
typedef struct {
  uint32_t label; // ROY_NONE unless the action is observed
  uint32_t looks; // of the state that it leads to
} Sight;

// Starts as {0}, owns its arrays, and must not move.
typedef struct {
  const Model *origin;
  bool *sees_action;
  ARRAY(uint32_t) seen_variables;

  // The source's whole graph.
  Space space;
  Explorer explorer;
  ARRAY(Passage) passages;
  ARRAY(size_t) ends;    // of each state's passages
  ARRAY(uint32_t) looks; // of each state: equal when the observed variables are

  Names sets;              // of each belief: its states, in order
  Names updates;           // a belief and a sight
  ARRAY(uint32_t) updated; // the belief that each of those leads to
  size_t bytes;
} Beliefs;

// The belief before anything is seen.
#define NO_BELIEF UINT32_MAX

// Each text is a list of names, with commas between them. A * stands for any text.
bool beliefs_choose(Beliefs *beliefs, const Model *source, const Texts *observed, Error *error);

// Declines when the budget runs out.
Translated beliefs_build(Beliefs *beliefs, const Model *source, Budget budget, Error *error);

void beliefs_free(Beliefs *beliefs);

static inline size_t beliefs_first_passage(const Beliefs *beliefs, StateId state) {
  return state ? beliefs->ends.items[state - 1] : 0;
}

// The belief after a step from one of its states.
uint32_t beliefs_after(const Beliefs *beliefs, uint32_t belief, StateId from, const Passage *step);
uint32_t beliefs_at_start(const Beliefs *beliefs, StateId initial);

static inline size_t belief_size(const Beliefs *beliefs, uint32_t belief) {
  return beliefs->sets.items[belief].length / sizeof(StateId);
}

static inline StateId belief_member(const Beliefs *beliefs, uint32_t belief, size_t index) {
  StateId state;
  memcpy(&state, beliefs->sets.items[belief].text + index * sizeof state, sizeof state);
  return state;
}

#endif
