#include "rounds.h"

#include "core/threads.h"

#include <pthread.h>

Pieces rounds_split(const Process *process, uint32_t state_count, uint32_t branches) {
  const uint64_t total = process_state_branch(process, state_count);
  Pieces pieces = {.count = 1};
  while (pieces.count < ROUNDS_MOST_PIECES && total / pieces.count / 2 >= branches)
    pieces.count *= 2;
  uint32_t state = 0;
  for (uint32_t piece = 1; piece < pieces.count; piece++) {
    while (process_state_branch(process, state) < total * piece / pieces.count)
      state++;
    pieces.first[piece] = state;
  }
  pieces.first[pieces.count] = state_count;
  return pieces;
}

// Threads take pieces as they come free, so a round never waits for one that is not running.
typedef struct {
  const Rounds *rounds;
  const Pieces *pieces;
  pthread_mutex_t lock;
  pthread_cond_t next_round;
  uint32_t taken, finished;
  bool over;
} Team;

static void take_pieces(void *context, size_t index) {
  (void)index;
  Team *const team = context;
  const Rounds *const rounds = team->rounds;
  pthread_mutex_lock(&team->lock);
  while (!team->over) {
    if (team->taken == team->pieces->count) {
      pthread_cond_wait(&team->next_round, &team->lock);
      continue;
    }
    const uint32_t *const first = team->pieces->first + team->taken++;
    pthread_mutex_unlock(&team->lock);
    rounds->sweep(rounds->context, first[0], first[1]);
    pthread_mutex_lock(&team->lock);
    if (++team->finished < team->pieces->count)
      continue;
    team->over = !rounds->go_on(rounds->context);
    team->taken = team->finished = 0;
    pthread_cond_broadcast(&team->next_round);
  }
  pthread_mutex_unlock(&team->lock);
}

void rounds_run(const Rounds *rounds, const Pieces *pieces, size_t jobs) {
  Team team = {rounds, pieces, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, 0, false};
  const size_t threads = jobs < pieces->count ? jobs : pieces->count;
  Error unused;
  if (threads <= 1 || !threads_run(threads, take_pieces, &team, &unused))
    take_pieces(&team, 0);
}
