#include "runner.h"

#include "core/output.h"
#include "core/progress.h"
#include "proc/interrupt.h"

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
  const uint64_t taken = runner->spent + runner->promised + runner->reserve;
  return runner->budget > taken ? runner->budget - taken : 0;
}

double runner_mean_length(const Runner *runner) {
  return runner->whole_episodes ? (double)runner->whole_steps / (double)runner->whole_episodes : 1;
}

size_t runner_batch_size(const Runner *runner) {
  if (runner->batch)
    return runner->batch;
  // A search learns only between batches, so they stay a small part of the work done.
  const double root = sqrt((double)runner->episodes);
  const double wanted = root * fmax(0.5, fmin(root / 100, 1));
  const double memory_bound = MAX_REQUEST_SEEDS / runner_mean_length(runner) / MAX_OPEN_REQUESTS;
  return (size_t)fmax(4, fmin(fmin(wanted, memory_bound), MAX_REQUEST_EPISODES));
}

// The first fault stands.
static void blame(Runner *runner, Stop stop, const Episode *culprit, const Error *error) {
  if (runner->stop >= STOP_FAULT)
    return;
  runner->stop = stop;
  runner->error = *error;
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

// Takes the first episodes that wait for one side, as many as the budget covers at worst.
static void gather_wave(Runner *runner, Side side, Wave *wave) {
  Queue *const waiting = &runner->waiting[side];
  const size_t usual = usual_offer(runner);
  const uint64_t room = least(runner_left(runner), MAX_REQUEST_SEEDS);
  wave->episodes.count = wave->offered = 0;
  for (size_t i = 0; i < least(waiting->count, MAX_REQUEST_EPISODES); i++) {
    Episode *const episode = waiting->items[i];
    size_t offer = seeds_to_offer(runner, episode, usual);
    if (wave->offered + offer > room) {
      // The last of the budget may still be enough for a run that ends early.
      const bool worth_trying = !episode->runs[side].answered && room >= episode->seeds.count;
      if (i || runner->promised || !room || !worth_trying)
        break;
      offer = room;
    }
    wave->offered += offer;
    seeds_fill(&episode->seeds, offer, &runner->random);
    episode->seeds.count = offer;
    episode->runs[side].answered = false;
    PUSH(wave->episodes, episode);
  }
  waiting->count -= wave->episodes.count;
  memmove((void *)waiting->items, (const void *)(waiting->items + wave->episodes.count),
          waiting->count * sizeof(Episode *));
}

// Gives the simulators all that they can take. The second comes first, since it finishes episodes.
static void launch_waves(Runner *runner) {
  while (!runner->stop && runner->launched - runner->landed < MAX_OPEN_REQUESTS) {
    const Side side = runner->waiting[SECOND].count ? SECOND : FIRST;
    if (!runner->waiting[side].count)
      return;
    if (interrupt_signal() || clock_seconds() >= runner->deadline) {
      runner->stop = STOP_EARLY;
      return;
    }
    Wave *const wave = &runner->waves[runner->launched % MAX_OPEN_REQUESTS];
    gather_wave(runner, side, wave);
    if (!wave->episodes.count)
      return;
    wave->request = (Request){wave->episodes.items, wave->episodes.count, side, runner->replaying};
    runner->promised += wave->offered;
    runner->launched++;
    runner->simulators[side]->start(runner->simulators[side], &wave->request);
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
  if (runner->best.size && !episode->is_check)
    best_offer(&runner->best, episode);
}

// Decides what an answered run means for its episode: more seeds, the other simulator, or the end.
static void advance(Runner *runner, Episode *episode) {
  const Run *const run = &episode->runs[episode->side];
  const size_t length = run->steps.count;
  runner->spent += run->cost;
  if (!length) {
    blame(runner, STOP_FAULT, episode,
          &(Error){.message = "the simulator's run is over before its first step"});
    return;
  }
  const bool ended = run->event || length < episode->seeds.count || length == runner->max_steps;
  if (!ended && length < step_limit(runner, episode)) {
    PUSH(runner->waiting[episode->side], episode);
    return;
  }
  if (!ended && !runner->max_steps && length == ENDLESS_STEPS) {
    Error error = {0};
    error_set(&error, "a run is not over after %d steps; give --max-steps", ENDLESS_STEPS);
    blame(runner, STOP_FAULT, NULL, &error);
    return;
  }
  if (episode->side == FIRST)
    episode->whole = ended;
  if (episode->side == FIRST && runner->simulators[SECOND] && (run->event || runner->replaying)) {
    episode->side = SECOND;
    PUSH(runner->waiting[SECOND], episode);
  } else {
    complete(runner, episode);
  }
}

static void land_wave(Runner *runner) {
  const Wave *const wave = &runner->waves[runner->landed++ % MAX_OPEN_REQUESTS];
  const Request *const request = &wave->request;
  Simulator *const simulator = runner->simulators[request->side];
  Episode *culprit = NULL;
  Error error;
  const SimulationStatus status = simulator->finish(simulator, request, &culprit, &error);
  runner->promised -= wave->offered;
  if (status == SIMULATION_FAILED && request->side == SECOND)
    error_prefix(&error, "--against: ");
  if (status == SIMULATION_FAILED)
    blame(runner, STOP_FAULT, culprit, &error);
  if (status == SIMULATION_STOPPED && runner->stop < STOP_EARLY)
    runner->stop = STOP_EARLY;
  for (size_t i = 0; i < request->count; i++)
    if (request->episodes[i]->runs[request->side].answered)
      advance(runner, request->episodes[i]);
}

// Once the work has stopped, what is under way still counts, and the rest is forgotten.
static bool keep_going(Runner *runner) {
  if (!runner->stop)
    return true;
  while (runner->landed < runner->launched)
    land_wave(runner);
  runner->waiting[FIRST].count = runner->waiting[SECOND].count = 0;
  return false;
}

void runner_submit(Runner *runner, Episode *episodes, size_t count) {
  for (Episode *episode = episodes; episode < episodes + count; episode++) {
    episode->side = FIRST;
    episode->done = episode->runs[FIRST].answered = episode->runs[SECOND].answered = false;
    PUSH(runner->waiting[FIRST], episode);
  }
  launch_waves(runner);
}

static bool await_all(Runner *runner, const Episode *episodes, size_t count) {
  for (size_t i = 0; i < count; i++)
    while (!episodes[i].done && !runner->stop) {
      if (runner->landed < runner->launched)
        land_wave(runner);
      else
        runner->stop = STOP_BUDGET;
      launch_waves(runner);
    }
  return keep_going(runner);
}

static void check_signature(Runner *runner, const Episode *again, uint64_t signature) {
  if (again->done && episode_signature(again) != signature)
    blame(runner, STOP_UNREPEATABLE, again,
          &(Error){.message = "the simulator does not repeat itself for the same seeds (it must "
                              "reset all of its state, and draw only from each step's seed)"});
}

static void run_checks(Runner *runner) {
  for (size_t i = 0; i < runner->checks.count; i++)
    runner->checks.items[i].is_check = true;
  runner_submit(runner, runner->checks.items, runner->checks.count);
  await_all(runner, runner->checks.items, runner->checks.count);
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

bool runner_await(Runner *runner, Episode *episodes, size_t count) {
  if (!await_all(runner, episodes, count))
    return false;
  if (count && !runner->replaying && runner->episodes >= runner->next_check)
    runner_check(runner, episodes, count);
  update_reserve(runner);
  if (progress_due())
    show_progress(runner);
  if (!runner->stop)
    watch_reader(runner);
  return keep_going(runner);
}

bool runner_run(Runner *runner, Episode *episodes, size_t count) {
  runner_submit(runner, episodes, count);
  return runner_await(runner, episodes, count);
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
  for (Side side = FIRST; side < SIDES; side++)
    free((void *)runner->waiting[side].items);
  for (size_t i = 0; i < MAX_OPEN_REQUESTS; i++)
    free((void *)runner->waves[i].episodes.items);
}
