// A system of timed automata, as TChecker describes one. The reader builds it from {0}; it owns all
// that it points to.
#ifndef ROY_MODEL_AUTOMATA_AUTOMATA_H
#define ROY_MODEL_AUTOMATA_AUTOMATA_H

#include "model/model.h"

// Items from `first` up to `end` in one of the system's arrays.
typedef struct {
  uint32_t first, end;
} Stretch;

// clock - minus <= bound, or < if strict; the bound is negated if `negated`. NULL stands for 0.
typedef struct {
  const Term *clock, *minus, *bound;
  bool negated, strict;
} ClockTest;

typedef struct {
  const Expr *source;
  const Term *condition; // on the variables; NULL if there is none
  Stretch tests;
} Guard;

typedef enum { ORDER_ASSIGN, ORDER_RESET, ORDER_CLEAR, ORDER_IF, ORDER_WHILE } OrderKind;

// A statement. Those inside it follow it: up to `middle` if its condition holds, else up to `end`.
typedef struct {
  OrderKind kind;
  const Term *target, *value; // the value is the condition of an if or a while
  int64_t low, high;          // what the target may hold
  uint32_t middle, end;
} Order;

// The system's integers, local ones too, and its clocks. Each is an array, perhaps of one.
typedef struct {
  Type type; // TYPE_REAL for clocks
  uint32_t slot, length;
  int64_t low, high, initial;
} Declared;

typedef struct {
  uint32_t process, ordinal;
  bool initial, urgent, committed;
  Guard invariant;
  Stretch labels; // in `labellings`
  Stretch edges;
  Stretch bounds;
  Span text; // for pictures
} Location;

static inline bool location_halts_time(const Location *location) {
  return location->urgent || location->committed;
}

typedef struct {
  uint32_t source, target, event;
  uint32_t order; // of declaration
  uint32_t line;
  bool synchronous;
  uint32_t action; // if it is not
  Guard guard;
  Stretch orders;
  Stretch locals; // variables, which are 0 between steps
  Span text;      // for pictures
} AutomatonEdge;

typedef struct {
  uint32_t variable; // holds the location's ordinal
  uint32_t line;
  Names location_names;
  ARRAY(uint32_t) locations, initial;
} Process;

typedef struct {
  uint32_t process, event;
  bool weak;
} Party;

typedef struct {
  Stretch parties;
  uint32_t action;
} Rendezvous;

typedef struct {
  Arena arena;
  const char *file;
  Names process_names, event_names, label_names, declared_names;
  ARRAY(Process) processes;
  ARRAY(Declared) declared;
  ARRAY(Location) locations;
  ARRAY(AutomatonEdge) edges; // by source, once finished
  ARRAY(Party) parties;
  ARRAY(Rendezvous) rendezvous;
  ARRAY(ClockTest) tests;
  ARRAY(Order) orders;
  ARRAY(uint32_t) labellings; // labels' numbers and, once finished, their variables

  // What `clock_bounds` lists: each location's stretch, and then the differences of clocks.
  ARRAY(RoyConstraint) bounds;
  ARRAY(ClockReset) largest_resets;

  uint64_t initial_count;
  bool timed, has_conditional_invariants;
} Automata;

static inline const Location *automata_location(const Automata *automata, size_t process,
                                                const int64_t *values) {
  const Process *const owner = &automata->processes.items[process];
  return &automata->locations.items[owner->locations.items[values[owner->variable]]];
}

// Declares the locations, labels and actions, once the whole file is read.
bool automata_finish(Automata *automata, Context *context, Error *error);

// The term for an EXPR_NAME or an EXPR_INDEX that names this.
const Term *automata_term_of(const Declared *declared, Arena *arena, const Expr *expr);

// The term for a declared name, indexed or not; NULL if it is not declared.
const Term *automata_declared_term(const Automata *automata, Arena *arena, const Expr *expr);

void automata_free(Automata *automata);

#endif
