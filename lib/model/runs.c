#include "model/runs.h"

#include "core/output.h"
#include "core/progress.h"
#include "core/threads.h"

#include <inttypes.h>

// Rounds grow with the runs so far, so that few are wasted past the one at which `take` stops.
enum { LEAST_EACH = 4, MOST_IN_ROUND = 1 << 18, SHARE_OF_PAST = 8, HANDFULS_EACH = 64 };

typedef struct {
  uint64_t unfinished; // the first run that this thread took but did not finish
  bool failed;
  Error error;
} Hand;

typedef struct {
  const Runs *runs;
  Budget budget;
  uint64_t first, count, handful;
  double *values;
  Hand *hands;
  _Atomic(uint64_t) next;
} Round;

static void work(void *context, size_t thread) {
  Round *const round = context;
  Hand *const hand = &round->hands[thread];
  hand->unfinished = round->count;
  for (uint64_t at; (at = atomic_fetch_add(&round->next, round->handful)) < round->count;) {
    const uint64_t end = at + round->handful < round->count ? at + round->handful : round->count;
    const bool late = clock_seconds() > round->budget.deadline;
    while (!late && at < end &&
           round->runs->run(round->runs->context, thread, round->first + at, &round->values[at],
                            &hand->error))
      at++;
    if (at < end) {
      hand->unfinished = at;
      hand->failed = !late;
      return;
    }
  }
}

static RunsEnd take_round(const Round *round, Error *error) {
  const Hand *first = round->hands;
  for (size_t i = 1; i < round->budget.jobs; i++)
    first = round->hands[i].unfinished < first->unfinished ? &round->hands[i] : first;
  for (uint64_t i = 0; i < first->unfinished; i++)
    if (!round->runs->take(round->runs->context, round->first + i, round->values[i]))
      return RUNS_STOPPED;
  if (first->failed) {
    *error = first->error;
    return RUNS_FAULT;
  }
  if (progress_due())
    progress_show("%" PRIu64 " runs", round->first + round->count);
  if (!output_check_reader(error))
    return RUNS_FAULT;
  return first->unfinished < round->count ? RUNS_OUT_OF_TIME : RUNS_ALL;
}

RunsEnd runs_perform(const Runs *runs, Budget budget, Error *error) {
  Round round = {runs, budget, .hands = allocate(budget.jobs, sizeof(Hand))};
  RunsEnd end = RUNS_ALL;
  for (; end == RUNS_ALL && round.first < runs->most; round.first += round.count) {
    const uint64_t grown = (runs->takes_all ? 3 * round.first : round.first / SHARE_OF_PAST) +
                           LEAST_EACH * budget.jobs;
    const uint64_t size = grown < MOST_IN_ROUND ? grown : MOST_IN_ROUND;
    round.count = size < runs->most - round.first ? size : runs->most - round.first;
    round.handful = round.count / (HANDFULS_EACH * budget.jobs) + 1;
    round.values = reallocate(round.values, round.count, sizeof(double));
    round.next = 0;
    end = threads_run(budget.jobs, work, &round, error) ? take_round(&round, error) : RUNS_FAULT;
  }
  free(round.values);
  free(round.hands);
  return end;
}
