#include "descent.h"

enum {
  PILOT_LEAST_SAMPLES = 60, // at each level
  PILOT_MOST_SAMPLES = 4000,
  PILOT_PARTS = 150, // it takes this part of the budget at each level

  // Beyond these, chains get longer instead of more, which bounds the memory.
  MOST_CHAINS = 10000,
  MOST_STEPS_HELD = 1 << 20,
};

// Relative variances as they would be with independent samples; real ones are two or more times
// that.
static const double SURE_VARIANCE = 0.03, HOPELESS_VARIANCE = 0.15;

typedef struct {
  Descent *descent;
  const Descent *pilot; // NULL in the pilot itself
  Walkers *walkers;
  uint64_t allowance; // stop when the runner has spent this much
  Level level;
  Survey survey;
  double p; // of reaching the level
} Progress;

// Steps in proportion to this give the least variance in all.
static double need(double share, double length) { return sqrt((1.02 - share) / share * length); }

// The pilot's deepest level, where the descent after it ends.
static double goal(const Descent *pilot) { return pilot->rungs.items[pilot->rungs.count - 1].next; }

// The need of the levels below a height.
static double need_below(const Descent *pilot, double height, double length) {
  double total = 0;
  for (size_t i = 0; i < pilot->rungs.count; i++) {
    const Rung *const rung = &pilot->rungs.items[i];
    const double span = rung->height - rung->next;
    const double part = height >= rung->height ? 1
                        : height <= rung->next ? 0
                        : isfinite(span)       ? (height - rung->next) / span
                                               : 0.7;
    total += part * need(rung->share, rung->length);
  }
  return fmax(total, need(IDEAL_SHARE, length));
}

static double mean_length(const Progress *progress) {
  const Survey *const survey = &progress->survey;
  return survey->samples ? survey->steps / (double)survey->samples : progress->level.length;
}

static double chains_allowed(const Progress *progress) {
  return fmin(MOST_CHAINS, 16 + MOST_STEPS_HELD / mean_length(progress));
}

// How many samples to take before placing the next level.
static double samples_to_place(const Progress *progress) {
  const Runner *const runner = progress->walkers->runner;
  const double length = mean_length(progress);
  const double most = 2 * chains_allowed(progress);
  if (!progress->pilot) {
    const double samples = (double)runner->budget / length / PILOT_PARTS;
    return fmin(fmax(samples, PILOT_LEAST_SAMPLES), fmin(most, PILOT_MOST_SAMPLES));
  }
  const double part =
      need(IDEAL_SHARE, length) / need_below(progress->pilot, progress->level.height, length);
  return fmin(most, (double)runner_left(runner) * part / length / 2);
}

// How many more to take once it is placed, given the steps that were left when this level began.
static double runs_to_finish(const Progress *progress, double left_before) {
  const Survey *const survey = &progress->survey;
  if (!progress->pilot)
    return 0;
  if (survey->next <= goal(progress->pilot))
    return INFINITY;
  const double length = mean_length(progress);
  const double own = need((double)survey->reached / (double)survey->samples, length);
  const double steps =
      left_before * own / (own + need_below(progress->pilot, survey->next, length));
  return (steps - (left_before - (double)runner_left(progress->walkers->runner))) / length;
}

// Moves at most `most` chains. False when the work must stop.
static bool step_chains(Progress *progress, double most) {
  Walkers *const walkers = progress->walkers;
  if (progress->survey.at_top)
    crowd_resize(&walkers->chains, runner_batch_size(walkers->runner));
  walkers->chains.count = (size_t)fmin(most, (double)walkers->chains.count);
  const size_t moved = walkers_step(walkers, &progress->level);
  for (size_t i = 0; i < moved; i++)
    survey_add(&progress->survey, &walkers->chains.items[i], true, &walkers->random);
  return !walkers->runner->stop && walkers->runner->spent < progress->allowance;
}

// The survivors of the level above become the chains.
static void enter_level(Progress *progress) {
  Walkers *const walkers = progress->walkers;
  Survey *const survey = &progress->survey;
  const Crowd spare = walkers->chains;
  walkers->chains = survey->survivors;
  survey->survivors = spare;
  survey_begin(survey, &progress->level);
  for (size_t i = 0; i < walkers->chains.count; i++)
    survey_add(survey, &walkers->chains.items[i], false, &walkers->random);
  progress->level.length = mean_length(progress);
  moves_weigh(&progress->descent->moves, &progress->level);
}

// False when no run got below the level.
static bool sample_level(Progress *progress) {
  const Runner *const runner = progress->walkers->runner;
  Survey *const survey = &progress->survey;
  const double left_before = (double)runner_left(runner);
  bool going = step_chains(progress, INFINITY);
  while (going &&
         ((double)survey->samples < samples_to_place(progress) || !survey_can_place(survey)))
    going = step_chains(progress, INFINITY);
  if (!survey->reached)
    return false;
  survey_place(survey, (size_t)chains_allowed(progress), &progress->descent->moves);
  moves_weigh(&progress->descent->moves, &progress->level);
  const double wanted = (double)survey->samples + runs_to_finish(progress, left_before);
  while (going && wanted - (double)survey->samples >= 1)
    going = step_chains(progress, wanted - (double)survey->samples);
  return true;
}

static void add_rung(Progress *progress) {
  Descent *const descent = progress->descent;
  const Survey *const survey = &progress->survey;
  const double share = (double)survey->reached / (double)survey->samples;
  progress->p *= share;
  descent->complete = survey->next == -INFINITY;
  descent->event_dist = -INFINITY;
  double steps = 0;
  for (size_t i = 0; i < survey->survivors.count; i++) {
    const Episode *const episode = &survey->survivors.items[i].episode;
    steps += (double)episode->closest_steps / (double)survey->survivors.count;
    descent->event_dist = fmax(descent->event_dist, episode->closest);
  }
  PUSH(descent->rungs, (Rung){progress->level.height, survey->next, mean_length(progress), share,
                              families_passage(&survey->families, progress->p),
                              steps / (double)progress->walkers->runner->longest});
}

static void descend(Descent *descent, const Descent *pilot, Walkers *walkers, uint64_t allowance) {
  const Runner *const runner = walkers->runner;
  Progress progress = {descent, pilot, walkers, allowance, .p = 1};
  progress.level = (Level){descent->gauge, INFINITY, runner_mean_length(runner)};
  while (!descent->complete && !runner->stop && runner->spent < allowance) {
    enter_level(&progress);
    if (!sample_level(&progress))
      break;
    add_rung(&progress);
    progress.level.height = progress.survey.next;
  }
  survey_free(&progress.survey);
}

void descend_as_pilot(Descent *descent, Walkers *walkers) {
  descend(descent, NULL, walkers, walkers->runner->spent + walkers->runner->budget / 5);
}

void descent_trim(Descent *pilot, uint64_t steps) {
  double total = 0;
  size_t within_reach = 0;
  for (size_t i = 0; i < pilot->rungs.count; i++) {
    total += need(pilot->rungs.items[i].share, pilot->rungs.items[i].length);
    within_reach += total * total <= SURE_VARIANCE * (double)steps;
  }
  if (pilot->complete && total * total <= HOPELESS_VARIANCE * (double)steps)
    return;
  pilot->complete = false;
  pilot->rungs.count = within_reach;
}

void descend_after(Descent *descent, const Descent *pilot, Walkers *walkers) {
  descend(descent, pilot, walkers, UINT64_MAX);
}
