#include "runner.h"

#include "core/output.h"
#include "core/progress.h"

#include <inttypes.h>
#include <math.h>

enum {
  FIRST_OFFER = 64,       // seeds, before anything is known of the simulator
  ENDLESS_STEPS = 100000, // without --max-steps, a longer run is taken never to end
  FIRST_CHECKS = 2,
};

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

void runner_start(Runner *runner) {
  runner->random = random_stream(runner->seed, STREAM_FRESH_SEEDS, 0);
}

uint64_t runner_left(const Runner *runner) {
  const uint64_t taken = runner->spent + runner->reserve;
  return runner->budget > taken ? runner->budget - taken : 0;
}

double runner_mean_length(const Runner *runner) {
  return runner->whole_episodes ? (double)runner->whole_steps / (double)runner->whole_episodes : 1;
}

size_t runner_batch_size(const Runner *runner) {
  if (runner->batch)
    return runner->batch;
  // A search learns only between batches, so they stay a small part of the work done.
  const double memory_bound = MAX_REQUEST_SEEDS / runner_mean_length(runner);
  return (size_t)fmax(4, fmin(fmin(sqrt((double)runner->episodes) / 2, memory_bound), 1024));
}

static void blame(Runner *runner, Stop stop, const Episode *culprit) {
  runner->stop = stop;
  if (culprit)
    seeds_assign(&runner->culprit, culprit->seeds.items, culprit->seeds.count);
}

// The most steps that the episode's next run may take.
static size_t step_limit(const Runner *runner, const Episode *episode) {
  const size_t horizon = runner->max_steps ? runner->max_steps : ENDLESS_STEPS;
  const bool limited = episode->limit && (episode->side == FIRST || runner->replaying);
  return limited ? least(episode->limit, horizon) : horizon;
}

// The protocol shows the end of a run only by seeds left over, so it needs more than any run has
// used. Where a few runs are far longer than most, it is cheaper to run those twice.
static size_t usual_offer(const Runner *runner) {
  if (!runner->whole_episodes)
    return runner->max_steps ? runner->max_steps : FIRST_OFFER;
  return least(runner->longest + 1 + runner->longest / 16,
               most(FIRST_OFFER, (uint64_t)(8 * runner_mean_length(runner))));
}

static size_t seeds_to_offer(const Runner *runner, const Episode *episode, size_t usual) {
  const size_t known = episode->seeds.count;
  const bool ran_out = episode->runs[episode->side].answered;
  return least(ran_out ? 4 * known : most(usual, known + 1), step_limit(runner, episode));
}

// Takes the pending episodes of one side, as many as the budget covers at worst.
static void gather_wave(Runner *runner, Side side) {
  const size_t usual = usual_offer(runner);
  uint64_t room = least(runner_left(runner), MAX_REQUEST_SEEDS);
  runner->wave.count = 0;
  for (size_t i = 0; i < runner->pending.count && runner->wave.count < MAX_BATCH; i++) {
    Episode *const episode = runner->pending.items[i];
    if (episode->side != side)
      continue;
    size_t offer = seeds_to_offer(runner, episode, usual);
    if (offer > room) {
      // The last of the budget may still be enough for a run that ends early.
      const bool worth_trying = !episode->runs[side].answered && room >= episode->seeds.count;
      if (runner->wave.count || !room || !worth_trying)
        return;
      offer = room;
    }
    room -= offer;
    seeds_fill(&episode->seeds, offer, &runner->random);
    episode->seeds.count = offer;
    episode->runs[side].answered = false;
    PUSH(runner->wave, episode);
  }
}

static void complete(Runner *runner, Episode *episode) {
  const bool compared = episode->side == SECOND;
  const size_t used =
      most(episode_length(episode), compared ? episode->runs[SECOND].steps.count : 0);
  episode->seeds.count = used;
  episode->event = episode->runs[FIRST].event && !(compared && episode->runs[SECOND].event);
  episode->done = true;
  episode_summarize(episode);
  runner->episodes++;
  if (!episode->whole)
    return;
  runner->whole_episodes++;
  runner->whole_steps += used;
  runner->longest = most(runner->longest, used);
  if (runner->best.size)
    best_offer(&runner->best, episode);
}

// Decides what an answered run means for its episode: more seeds, the other simulator, or the end.
static void advance(Runner *runner, Episode *episode) {
  const Run *const run = &episode->runs[episode->side];
  const size_t length = run->steps.count;
  runner->spent += run->cost;
  if (!length) {
    error_set(&runner->error, "the simulator's run is over before its first step");
    blame(runner, STOP_FAULT, episode);
    return;
  }
  const bool ended = run->event || length < episode->seeds.count || length == runner->max_steps;
  if (!ended && length < step_limit(runner, episode))
    return;
  if (!ended && !runner->max_steps && length == ENDLESS_STEPS) {
    error_set(&runner->error, "a run is not over after %d steps; give --max-steps", ENDLESS_STEPS);
    blame(runner, STOP_FAULT, NULL);
    return;
  }
  if (episode->side == FIRST)
    episode->whole = ended;
  if (episode->side == FIRST && runner->simulators[SECOND] && (run->event || runner->replaying))
    episode->side = SECOND;
  else
    complete(runner, episode);
}

static void run_wave(Runner *runner, Side side) {
  Simulator *const simulator = runner->simulators[side];
  const Request request = {runner->wave.items, runner->wave.count, side, runner->replaying,
                           &runner->meanwhile};
  Episode *culprit = NULL;
  Error error;
  const SimulationStatus status = simulator->run(simulator, &request, &culprit, &error);
  for (size_t i = 0; i < request.count; i++)
    if (request.episodes[i]->runs[side].answered && !runner->stop)
      advance(runner, request.episodes[i]);
  if (status == SIMULATION_STOPPED && !runner->stop)
    runner->stop = STOP_EARLY;
  if (status != SIMULATION_FAILED)
    return;
  runner->error = error;
  if (side == SECOND)
    error_prefix(&runner->error, "--against: ");
  blame(runner, STOP_FAULT, culprit);
}

// Drops the episodes that are done, and tells which side to run next: finishing comes first.
static Side tidy_pending(Queue *pending) {
  Side side = FIRST;
  size_t kept = 0;
  for (size_t i = 0; i < pending->count; i++) {
    Episode *const episode = pending->items[i];
    if (episode->done)
      continue;
    pending->items[kept++] = episode;
    if (episode->side == SECOND)
      side = SECOND;
  }
  pending->count = kept;
  return side;
}

static bool run_all(Runner *runner, Episode *episodes, size_t count) {
  runner->pending.count = 0;
  for (Episode *episode = episodes; episode < episodes + count; episode++) {
    episode->side = FIRST;
    episode->done = episode->runs[FIRST].answered = episode->runs[SECOND].answered = false;
    PUSH(runner->pending, episode);
  }
  for (Side side = FIRST; runner->pending.count && !runner->stop;
       side = tidy_pending(&runner->pending)) {
    gather_wave(runner, side);
    if (runner->wave.count)
      run_wave(runner, side);
    else
      runner->stop = STOP_BUDGET;
  }
  return !runner->stop;
}

static void check_signature(Runner *runner, const Episode *again, uint64_t signature) {
  if (!again->done || episode_signature(again) == signature || runner->stop >= STOP_FAULT)
    return;
  error_set(&runner->error, "the simulator does not repeat itself for the same seeds (it must "
                            "reset all of its state, and draw only from each step's seed)");
  blame(runner, STOP_UNREPEATABLE, again);
}

// Runs `checks`, which count against the budget but not as new paths.
static void run_checks(Runner *runner) {
  const size_t size = runner->best.size;
  runner->best.size = 0;
  run_all(runner, runner->checks.items, runner->checks.count);
  runner->best.size = size;
}

// Each follows another run than it did before, which shows state that is not reset.
bool runner_check(Runner *runner, const Episode *episodes, size_t count) {
  episodes_resize(&runner->checks, runner->next_check ? 1 : least(count, FIRST_CHECKS));
  runner->next_check = runner->episodes + 50 + runner->episodes / 8;
  for (size_t i = 0; i < runner->checks.count; i++) {
    episode_start(&runner->checks.items[i], episodes[i].seeds.items, episodes[i].seeds.count);
    runner->checks.items[i].limit = episodes[i].whole && !runner->replaying ? 0 : episodes[i].limit;
  }
  run_checks(runner);
  for (size_t i = 0; i < runner->checks.count; i++)
    check_signature(runner, &runner->checks.items[i], episode_signature(&episodes[i]));
  return !runner->stop;
}

// Enough to replay the best paths, but no more than a twentieth of the budget.
static void update_reserve(Runner *runner) {
  const uint64_t sides = runner->simulators[SECOND] ? 2 : 1;
  const uint64_t replays = runner->best.paths.count * (uint64_t)ceil(runner_mean_length(runner));
  const uint64_t wanted = runner->best.size ? sides * (replays + runner->longest + 1) : 0;
  runner->reserve = least(wanted, runner->budget / 20);
}

static void show_progress(Runner *runner) {
  if (!runner->best.paths.count) {
    progress_show("%" PRIu64 " steps", runner->spent);
    return;
  }
  const Path *const path = runner->best.paths.items[0];
  progress_show("%" PRIu64 " steps, %s %.6g", runner->spent,
                path->event ? "best failure" : "no failure yet, best reward", path->reward);
}

static void watch_reader(Runner *runner) {
  const double now = clock_seconds();
  if (now < runner->next_watch)
    return;
  runner->next_watch = now + 0.1;
  if (!output_check_reader(&runner->error))
    runner->stop = STOP_FAULT;
}

bool runner_run(Runner *runner, Episode *episodes, size_t count) {
  if (!run_all(runner, episodes, count))
    return false;
  if (count && !runner->replaying && runner->episodes >= runner->next_check)
    runner_check(runner, episodes, count);
  update_reserve(runner);
  if (progress_due())
    show_progress(runner);
  if (!runner->stop)
    watch_reader(runner);
  return !runner->stop;
}

void runner_finish(Runner *runner) {
  best_settle(&runner->best);
  if (runner->stop > STOP_BUDGET)
    return;
  const Ranking *const paths = &runner->best.paths;
  episodes_resize(&runner->checks, paths->count);
  for (size_t i = 0; i < paths->count; i++)
    episode_start(&runner->checks.items[i], paths->items[i]->seeds.items,
                  paths->items[i]->seeds.count);
  runner->stop = STOP_NONE;
  runner->reserve = 0;
  run_checks(runner);
  for (size_t i = 0; i < paths->count; i++)
    check_signature(runner, &runner->checks.items[i], paths->items[i]->signature);
}

void runner_free(Runner *runner) {
  best_free(&runner->best);
  free(runner->culprit.items);
  episodes_free(&runner->checks);
  free((void *)runner->pending.items);
  free((void *)runner->wave.items);
}
