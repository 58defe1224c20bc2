#include "move.h"

// Shared evenly by all moves, for the parts of a run that only a seldom useful one can change.
static const double EVEN_WEIGHT = 0.15;
static const double FADING = 0.6;

// One seed, two, four; then faster, so that long runs get bold moves too.
static double seeds_redrawn(Move move, double length) {
  const double doublings = move - MOVE_REDRAW_ONE;
  return fmax(exp2(doublings), pow(length / 2, doublings / (MOVES - 1 - MOVE_REDRAW_ONE)));
}

// Whether the move differs from the milder ones, for runs of this length.
static bool applies(Move move, double length) {
  return move <= MOVE_REDRAW_ONE || 2 * seeds_redrawn(move, length) <= length + 1;
}

void moves_fade(MoveRecord *record) {
  for (Move move = 0; move < MOVES; move++) {
    record->tried[move] *= FADING;
    record->crossed[move] *= FADING;
  }
}

void moves_weigh(const MoveRecord *record, Level *level) {
  double total = 0;
  double usable = 0;
  for (Move move = 0; move < MOVES; move++) {
    const double rate = (record->crossed[move] + 0.5) / (record->tried[move] + 5);
    level->weights[move] = applies(move, level->length) ? rate * rate : 0;
    total += level->weights[move];
    usable += level->weights[move] > 0;
  }
  for (Move move = 0; move < MOVES; move++)
    if (level->weights[move] > 0)
      level->weights[move] =
          (1 - EVEN_WEIGHT) * level->weights[move] / total + EVEN_WEIGHT / usable;
}

static Move choose(const Level *level, Random *random) {
  double left = random_unit(random);
  for (Move move = MOVE_REDRAW_END; move < MOVES; move++) {
    left -= level->weights[move];
    if (left < 0)
      return move;
  }
  return MOVE_SPLIT;
}

// Redraws `width` seeds in every `period`, at a random phase.
static void redraw_comb(Seeds *seeds, size_t period, size_t width, Random *random) {
  const size_t phase = random_below(random, period);
  for (size_t tooth = 0; tooth < seeds->count + phase; tooth += period)
    for (size_t i = tooth; i < tooth + width; i++)
      if (i >= phase && i - phase < seeds->count)
        seeds->items[i - phase] = seed_draw(random);
}

static void shift(Seeds *seeds, size_t place, Random *random) {
  if (place >= seeds->count)
    return;
  if (random_bits(random) & 1)
    seeds_insert(seeds, place, seed_draw(random));
  else
    seeds_remove(seeds, place, 1);
}

static void truncate_at(Seeds *seeds, size_t place) {
  if (place < seeds->count)
    seeds->count = place;
}

Move move_propose(const Level *level, const Episode *now, Random *random, Episode *next) {
  const Move move = choose(level, random);
  const size_t length = (size_t)ceil(level->length);
  Seeds *const seeds = &next->seeds;
  episode_start(next, now->seeds.items, now->seeds.count);
  if (move == MOVE_SPLIT)
    truncate_at(seeds, gauge_seeds_to_reach(level->gauge, now, level->height));
  else if (move == MOVE_REDRAW_END)
    truncate_at(seeds, random_below(random, length));
  else if (move == MOVE_REDRAW_BLOCK)
    redraw_comb(seeds, length, 1 + random_below(random, 1 + length / 4), random);
  else if (move == MOVE_SHIFT)
    shift(seeds, random_below(random, length), random);
  else
    redraw_comb(seeds, (size_t)ceil(level->length / seeds_redrawn(move, level->length)), 1, random);
  return move;
}
