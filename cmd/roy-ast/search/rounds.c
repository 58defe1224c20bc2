#include "rounds.h"

void rounds_next_batch(const Runner *runner, uint64_t *iterations, Episodes *batch) {
  const size_t size = runner_batch_size(runner);
  episodes_resize(batch, size < *iterations ? size : *iterations);
  *iterations -= batch->count;
  for (size_t i = 0; i < batch->count; i++)
    episode_start(&batch->items[i], NULL, 0);
}

static void start_round(Rounds *rounds, size_t round, uint64_t *iterations) {
  Episodes *const batch = &rounds->batches[round];
  rounds_next_batch(rounds->runner, iterations, batch);
  if (rounds->propose)
    rounds->propose(rounds->context, round, batch);
  runner_submit(rounds->runner, batch->items, batch->count);
}

static void end_round(Rounds *rounds, size_t round) {
  const Episodes *const batch = &rounds->batches[round];
  runner_await(rounds->runner, batch->items, batch->count);
  for (size_t i = 0; rounds->learn && i < batch->count; i++)
    if (batch->items[i].done)
      rounds->learn(rounds->context, round, i, &batch->items[i]);
}

bool rounds_run(Rounds *rounds, uint64_t iterations) {
  const Runner *const runner = rounds->runner;
  for (size_t started = 0, ended = 0;; ended++) {
    const uint64_t ahead = rounds->patience ? runner->episodes / rounds->patience : ROUNDS;
    while (iterations && !runner->stop && started - ended <= ahead && started - ended < ROUNDS)
      start_round(rounds, started++ % ROUNDS, &iterations);
    if (ended == started)
      return !runner->stop;
    end_round(rounds, ended % ROUNDS);
  }
}

void rounds_free(Rounds *rounds) {
  for (size_t i = 0; i < ROUNDS; i++)
    episodes_free(&rounds->batches[i]);
}
