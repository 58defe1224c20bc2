// Deterministic automata for a formula of linear time, built as they are followed. A letter is the
// set of literals that hold. A state is a set of claims: the states of the formula's tableau, a
// Buechi automaton, in which a run may be.
//
// From the start, only the claims are followed (the subset construction). From a single claim, the
// automaton also watches for breakpoints (Miyano and Hayashi): steps by which every claim has been
// reached through an acceptance. Endless breakpoints prove the claim. An automaton owns its arrays.
#ifndef ROY_MARKOV_AUTOMATON_H
#define ROY_MARKOV_AUTOMATON_H

#include "core/memory.h"
#include "core/names.h"
#include "linear.h"

// The states in which the formula is decided.
enum { AUTOMATON_FAILED, AUTOMATON_HOLDS, AUTOMATON_DECIDED };

typedef struct {
  uint32_t next;
  bool breakpoint;
} AutomatonStep;

typedef struct {
  const Linear *formula;
  uint32_t start;
  Names claims, states, steps_known;
  ARRAY(AutomatonStep) steps; // by number in steps_known
  ARRAY(uint32_t) members;    // of the state being made
  uint64_t work;
} Automaton;

Automaton automaton_new(const Linear *formula);
void automaton_free(Automaton *automaton);

// False if the automaton has grown too large.
bool automaton_step(Automaton *automaton, uint32_t state, uint64_t letter, AutomatonStep *step);

// A state's claims, each as the state from which it is watched.
size_t automaton_claim_count(const Automaton *automaton, uint32_t state);
uint32_t automaton_watch(Automaton *automaton, uint32_t state, size_t claim);

#endif
