#include "archive.h"

#include <math.h>

enum {
  EXACT_TIMES = 32, // later steps share bins, eight to each doubling
  TIME_BINS = EXACT_TIMES + 8 * 16,
  DIST_BINS = 32,
  LEAST_CONTESTANTS = 8,
  MOST_LATENESS = 16,
};

static const double FINISHING_SHARE = 0.125;

typedef struct {
  Seeds seeds;
  double logprob, dist;
  double gap;
  double fatigue; // grows as it is chosen to no avail
  uint32_t chosen;
} Cell;

typedef struct {
  double logprob;
  uint32_t cell; // counted from 1
} Bin;

struct Archive {
  const Terrain *terrain;
  double nearest, per_dist; // the scale that the bins were laid out for
  double price;
  double contestants; // at least
  ARRAY(Cell) cells;
  Bin bins[TIME_BINS][DIST_BINS];
  Seeds nothing;
};

Archive *archive_new(const Terrain *terrain) {
  Archive *const archive = allocate(1, sizeof *archive);
  archive->terrain = terrain;
  return archive;
}

void archive_free(Archive *archive) {
  for (size_t i = 0; i < archive->cells.count; i++)
    free(archive->cells.items[i].seeds.items);
  free(archive->cells.items);
  free(archive);
}

static size_t time_bin(size_t steps) {
  if (steps < EXACT_TIMES)
    return steps;
  const unsigned doublings = 58 - (unsigned)__builtin_clzll(steps);
  return EXACT_TIMES + 8 * doublings + ((steps >> (doublings + 2)) & 7);
}

// Bins are narrower near the event, where small differences decide.
static inline Bin *find_bin(Archive *archive, size_t steps, double dist) {
  const double gap = (dist - archive->nearest) * archive->per_dist;
  const size_t column = gap <= 0  ? 0
                        : gap < 1 ? 1 + (size_t)(sqrtf((float)gap) * (DIST_BINS - 3))
                                  : DIST_BINS - 1;
  return &archive->bins[time_bin(steps)][column];
}

static void lay_out(Archive *archive) {
  memset(archive->bins, 0, sizeof archive->bins);
  size_t kept = 0;
  for (size_t i = 0; i < archive->cells.count; i++) {
    Cell cell = archive->cells.items[i];
    cell.gap = terrain_gap(archive->terrain, cell.dist);
    Bin *const bin = find_bin(archive, cell.seeds.count, cell.dist);
    if (bin->cell && bin->logprob >= cell.logprob) {
      free(cell.seeds.items);
      continue;
    }
    if (bin->cell)
      free(archive->cells.items[bin->cell - 1].seeds.items);
    *bin = (Bin){cell.logprob, bin->cell ? bin->cell : (uint32_t)++kept};
    archive->cells.items[bin->cell - 1] = cell;
  }
  archive->cells.count = kept;
}

void archive_prepare(Archive *archive) {
  const Terrain *const terrain = archive->terrain;
  const double range = terrain->farthest - terrain->nearest;
  archive->price = terrain_price(terrain);
  // Long runs fill the archive with late cells, among which the few good ones would seldom be met.
  const double lateness = (double)terrain->longest / EXACT_TIMES;
  archive->contestants = LEAST_CONTESTANTS * fmin(fmax(lateness, 1), MOST_LATENESS);
  if (!(range > 0) || (terrain->nearest == archive->nearest && 1 / range == archive->per_dist))
    return;
  archive->nearest = terrain->nearest;
  archive->per_dist = 1 / range;
  lay_out(archive);
}

// Where no step has a positive logprob, a prefix below the best failure cannot lead to a better.
static double hopeless_below(const Terrain *terrain) {
  const bool bounded = terrain->record_fails && terrain->likeliest_step <= 0;
  return bounded ? terrain->record_logprob - terrain->likeliest_step : -INFINITY;
}

// Promise is likelihood less the likely cost of the rest of the way, which is only roughly known,
// and matters most until a failure has been found. Both that cost and the greed vary from try to
// try.
static Cell *hold_contest(Archive *archive, Random *random) {
  const Terrain *const terrain = archive->terrain;
  const double boldness = terrain->record_fails ? 0.9 : 5;
  const double weight = boldness * exp2(1.5 * (random_unit(random) - 0.5));
  const double hopeless = hopeless_below(terrain);
  Cell *winner = NULL;
  double best = -INFINITY;
  const size_t contestants = (size_t)(archive->contestants * exp2(2.5 * random_unit(random)));
  const double per_logprob = 1 / archive->price;
  const uint64_t bits = random_bits(random);
  uint32_t place = (uint32_t)(bits >> 32); // a fraction of the cells, which goes round in strides
  for (size_t i = 0; i < contestants; i++, place += (uint32_t)bits) {
    Cell *const cell = &archive->cells.items[place * archive->cells.count >> 32];
    const double promise = cell->logprob * per_logprob - weight * cell->gap - cell->fatigue;
    if (promise > best && cell->logprob >= hopeless) {
      winner = cell;
      best = promise;
    }
  }
  return winner;
}

const Seeds *archive_choose(Archive *archive, Random *random) {
  Cell *const cell = archive->cells.count ? hold_contest(archive, random) : NULL;
  if (!cell)
    return &archive->nothing;
  cell->fatigue = 0.04 * log(1 + ++cell->chosen);
  return &cell->seeds;
}

void archive_propose(Archive *archive, Random *random, Episode *episode) {
  const Seeds *const prefix = archive_choose(archive, random);
  episode_start(episode, prefix->items, prefix->count);
  // Replaying the prefix is the price of a try; going on for about as long again doubles it at
  // most.
  if (random_unit(random) >
      terrain_chance_to_finish(archive->terrain, prefix->count, FINISHING_SHARE))
    episode->limit = prefix->count + 1 + random_below(random, 2 + prefix->count);
}

static void store(Archive *archive, Bin *bin, const Episode *episode, size_t steps,
                  double logprob) {
  if (!bin->cell) {
    PUSH(archive->cells, (Cell){0});
    bin->cell = (uint32_t)archive->cells.count;
  }
  Cell *const cell = &archive->cells.items[bin->cell - 1];
  const double dist = episode->runs[FIRST].steps.items[steps - 1].dist;
  seeds_assign(&cell->seeds, episode->seeds.items, steps);
  *cell = (Cell){cell->seeds, logprob, dist, terrain_gap(archive->terrain, dist), 0, 0};
  bin->logprob = logprob;
}

void archive_absorb(Archive *archive, const Episode *episode, size_t known) {
  const Step *const steps = episode->runs[FIRST].steps.items;
  const size_t open = episode_length(episode) - episode->whole; // nothing follows a run's last step
  const double hopeless = hopeless_below(archive->terrain);
  double logprob = 0;
  for (size_t i = 0; i < open; i++) {
    logprob += steps[i].logprob;
    if (i < known)
      continue;
    if (logprob < hopeless)
      return;
    Bin *const bin = find_bin(archive, i + 1, steps[i].dist);
    if (!bin->cell || logprob > bin->logprob)
      store(archive, bin, episode, i + 1, logprob);
  }
}
