// The table of a network, with every function. Its model is a Network, which the table releases.
#ifndef ROY_MODEL_NETWORK_SEMANTICS_H
#define ROY_MODEL_NETWORK_SEMANTICS_H

#include "model/network/moves.h"
#include "model/race.h"

typedef struct {
  Moves moves;
  RoyState next;

  // For simulation.
  Race race;
  const RoyState *racing; // with its clocks, while the race tries actions out on a copy without
  size_t *kept_picks;
  RoyDraw *pending; // of each self-timed part; the delay is NaN when it must draw again
} NetworkScratch;

extern const RoySemantics network_semantics;

static inline Moves *moves_of(RoyWork *work) { return &((NetworkScratch *)work->scratch)->moves; }

RoyStatus network_successors(RoyWork *work, const RoyState *state, RoySink *sink);
RoyStatus network_next(RoyWork *work, RoyState *state, RoyAction action);

void network_restart(NetworkScratch *scratch);
RoyStatus network_draw(RoyWork *work, RoyState *state, RoyDraw *draw);
RoyStatus network_delay(RoyWork *work, RoyState *state, double time);

// Takes the step that a self-timed part has drawn.
RoyStatus network_take_pending(RoyWork *work, RoyState *state, size_t part);

#endif
