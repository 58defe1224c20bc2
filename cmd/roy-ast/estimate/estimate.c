#include "estimate.h"

#include "descent.h"

// Runs that come closest this late would have done better with more time.
static const double LATE = 0.75;

// A poor gauge shows itself by losing the way, which gives too low a probability. Pilots are
// rough, so it takes this factor to tell.
static const double LOST = 30;

static Estimate from_plain(Tally plain, double confidence) {
  const double runs = (double)tally_runs(plain);
  Estimate estimate = {.interval = {0, 1}, .plain = plain, .resolved = plain.yes > 0};
  if (runs > 0)
    estimate.interval = interval_exact(plain, confidence);
  if (estimate.resolved) {
    estimate.p = (double)plain.yes / runs;
    estimate.relative_error = sqrt((1 - estimate.p) / (double)plain.yes);
  }
  return estimate;
}

static void sample_plainly(Walkers *walkers) {
  const Level top = {.height = INFINITY};
  while (!walkers->runner->stop) {
    crowd_resize(&walkers->chains, runner_batch_size(walkers->runner));
    walkers_step(walkers, &top);
  }
}

// The event lies inside every level, so the deepest level that is known well bounds it. That and
// the plain samples each risk half of what the confidence allows.
static Estimate bound_by_levels(const Descent *descent, Tally plain, double confidence) {
  Estimate estimate = {.interval = {0, from_plain(plain, confidence).interval.hi}, .plain = plain};
  const Rung *const rungs = descent->rungs.items;
  size_t known = 0;
  while (known < descent->rungs.count && passage_trusted(rungs[known].passage))
    known++;
  const double bound = known ? passage_interval(rungs[known - 1].passage, confidence).hi : 1;
  if (bound < estimate.interval.hi) {
    estimate.interval.hi = bound;
    estimate.levels = known;
  }
  return estimate;
}

// The descent must have a rung.
static Passage deepest(const Descent *descent) {
  return descent->rungs.items[descent->rungs.count - 1].passage;
}

static Estimate conclude(const Descent *descent, Tally plain, double confidence) {
  if (descent->rungs.count <= descent->complete)
    return from_plain(plain, confidence);
  const Passage last = deepest(descent);
  if (!descent->complete || !passage_trusted(last))
    return bound_by_levels(descent, plain, confidence);
  return (Estimate){.resolved = true,
                    .p = last.p,
                    .relative_error = last.relative_error,
                    .interval = passage_interval(last, confidence),
                    .levels = descent->rungs.count,
                    .plain = plain};
}

static bool runs_out_of_time(const Descent *pilot) {
  double lateness = 0;
  for (size_t i = 0; i < pilot->rungs.count; i++)
    lateness += pilot->rungs.items[i].lateness / (double)pilot->rungs.count;
  return lateness >= LATE;
}

// Where time runs short, scouts again with a gauge that knows it, and keeps the better pilot.
static void try_timed_gauge(Descent *pilot, Walkers *walkers) {
  const bool has_origin = pilot->complete && isfinite(pilot->event_dist);
  Descent timed = {.gauge = {walkers->runner->longest, has_origin ? pilot->event_dist : 0}};
  descend_as_pilot(&timed, walkers);
  if (timed.complete && (!pilot->complete || deepest(&timed).p * LOST > deepest(pilot).p)) {
    free(pilot->rungs.items);
    *pilot = timed;
  } else {
    free(timed.rungs.items);
  }
}

Estimate estimate_event(Runner *runner, double confidence) {
  Walkers walkers = {.runner = runner, .random = random_stream(runner->seed, STREAM_METHOD, 0)};
  Descent pilot = {0};
  descend_as_pilot(&pilot, &walkers);
  if (pilot.rungs.count > 1 && runs_out_of_time(&pilot))
    try_timed_gauge(&pilot, &walkers);
  Descent descent = {.gauge = pilot.gauge, .moves = pilot.moves};
  descent_trim(&pilot, runner_left(runner));
  if (pilot.rungs.count > 1)
    descend_after(&descent, &pilot, &walkers);
  sample_plainly(&walkers);
  const Estimate estimate = conclude(&descent, walkers.plain, confidence);
  walkers_free(&walkers);
  free(pilot.rungs.items);
  free(descent.rungs.items);
  return estimate;
}
