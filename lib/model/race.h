// Random steps for a model that has clock constraints but no `draw`. Each possible action draws a
// time from the window that its guard leaves, and keeps it for as long as that window stands. The
// earliest is taken. For a time net this is the net's own random semantics.
#ifndef ROY_MODEL_RACE_H
#define ROY_MODEL_RACE_H

#include "model/model.h"

// Delays from now.
typedef struct {
  double from, to;
  bool from_open, to_open;
} Delays;

// What the invariant allows. The gather is scratch.
RoyStatus delays_allowed(const Model *model, RoyWork *work, const RoyState *state, Gather *gather,
                         Delays *allowed);

typedef struct {
  RoyAction action;
  double rate;     // of the exponential that is drawn where the window has no end
  bool memoryless; // the exponential is drawn even if it has one, and may then come too late

  // The race's own.
  Delays window;
  double time;
  bool checked, late;
} Runner;

// Starts as {0}, and belongs to one run at a time.
typedef struct {
  ARRAY(Runner) runners, earlier;
  size_t cursor;  // in `earlier`, which is mostly in the same order
  Delays allowed; // by the invariant
  Gather gather;
  RoyState trial;
} Race;

void race_free(Race *race, const Context *context);
static inline void race_restart(Race *race) { race->runners.count = 0; }

// Draws among all of the model's actions, at the rate 1. The draw is taken to happen.
RoyStatus race_draw(Race *race, const Model *model, RoyWork *work, const RoyState *state,
                    RoyDraw *draw);

// The same in stages. ROY_BLOCKED from race_finish is a deadlock.
RoyStatus race_begin(Race *race, const Model *model, RoyWork *work, const RoyState *state);
RoyStatus race_enter(Race *race, const Model *model, RoyWork *work, const RoyState *state,
                     Runner runner);
RoyStatus race_finish(Race *race, const Model *model, RoyWork *work, const RoyState *state,
                      RoyDraw *draw);

// What did happen; the action need not be one of the runners'.
void race_advance(Race *race, RoyDraw taken);

// Lets time pass on some clocks, without the rounding errors that would carry one past a bound.
void clocks_advance(double *clocks, size_t count, double delay);

#endif
