#include "model/explore/crew.h"

#include "core/output.h"
#include "core/progress.h"
#include "core/threads.h"
#include "model/explore/chunk.h"

#include <pthread.h>

enum {
  CHUNKS_EACH = 4,
  CHUNK_BYTES = 160 << 10, // stays in a core's cache from expanding to recording
  MOST_CHUNK_STATES = 2048,
  CHUNKS_SHARE = 16, // of the budget, as a divisor
  WORTH_SHARING = 64 // states; a narrower frontier is left to one thread
};

typedef struct {
  Explorer *explorer;
  size_t threads, until;
  Error *error;
  Chunk *ring;
  size_t ring_size;
  double next_glance;

  pthread_mutex_t lock; // guards the rest, and each chunk's `ready`
  pthread_cond_t changed;
  uint64_t issued, finished; // chunks
  size_t next, found;        // states
  size_t chunk_states, waiting;
  size_t affordable; // chunks in flight
  bool recording, over, cramped;
  Exploration end;
} Crew;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t available(const Crew *crew) { return least(crew->found, crew->until) - crew->next; }

static bool can_take(const Crew *crew) {
  const size_t in_flight = crew->issued - crew->finished;
  return in_flight < crew->affordable && available(crew) >= (in_flight ? WORTH_SHARING : 1);
}

// The clock, the reader of the output, and the progress line.
static Exploration glance(Crew *crew) {
  const Explorer *const explorer = crew->explorer;
  const double now = clock_seconds();
  if (now > explorer->budget.deadline)
    return EXPLORE_OUT_OF_TIME;
  if (now < crew->next_glance)
    return EXPLORE_PAUSED;
  crew->next_glance = now + 0.1;
  if (progress_due())
    progress_show("%zu states, %zu to expand, %zu MB", explorer->store.count,
                  explorer->store.count - explorer->recorded, store_bytes(&explorer->store) >> 20);
  return output_check_reader(crew->error) ? EXPLORE_PAUSED : EXPLORE_FAULT;
}

static Exploration record(Crew *crew, Chunk *chunk) {
  const Explorer *const explorer = crew->explorer;
  const Exploration end = frontier_chunk_record(chunk, crew->explorer);
  if (end != EXPLORE_PAUSED)
    return end;
  if (chunk->trouble == EXPAND_FAULT) {
    *crew->error = chunk->error;
    return EXPLORE_FAULT;
  }
  return explorer->recorded == explorer->store.count ? EXPLORE_COMPLETE : glance(crew);
}

// Chunks are outside the budget, so together they keep to a small share of it.
static void restrain(Crew *crew, Chunk *chunk) {
  const size_t bytes = frontier_chunk_bytes(chunk);
  const size_t fitting =
      bytes > 4 * CHUNK_BYTES ? crew->explorer->budget.memory / CHUNKS_SHARE / bytes : SIZE_MAX;
  crew->affordable = least(fitting ? fitting : 1, crew->ring_size);
  if (crew->affordable == crew->ring_size)
    return;
  successors_free(&chunk->successors);
  chunk->successors = (Successors){0};
}

static void record_next(Crew *crew, Chunk *chunk) {
  crew->recording = true;
  pthread_mutex_unlock(&crew->lock);
  const Exploration end = record(crew, chunk);
  pthread_mutex_lock(&crew->lock);
  crew->recording = chunk->ready = false;
  crew->finished++;
  crew->found = crew->explorer->store.count;
  const size_t fitting = CHUNK_BYTES * chunk->count / (frontier_chunk_bytes(chunk) + 1);
  crew->chunk_states = least(least(fitting + 1, 2 * crew->chunk_states), MOST_CHUNK_STATES);
  restrain(crew, chunk);
  crew->end = end;
  crew->cramped = end == EXPLORE_PAUSED && chunk->trouble == EXPAND_CRAMPED;
  crew->over = end != EXPLORE_PAUSED || crew->cramped || crew->explorer->recorded >= crew->until;
  if (crew->waiting && (crew->over || available(crew) >= 2 * WORTH_SHARING))
    pthread_cond_broadcast(&crew->changed);
}

static void expand_next(Crew *crew, size_t thread, void *worker) {
  Chunk *const chunk = &crew->ring[crew->issued++ % crew->ring_size];
  const size_t share = available(crew) / crew->threads;
  chunk->first = crew->next;
  chunk->count = least(share < WORTH_SHARING ? least(available(crew), WORTH_SHARING) : share,
                       crew->chunk_states);
  crew->next += chunk->count;
  pthread_mutex_unlock(&crew->lock);
  frontier_chunk_expand(chunk, crew->explorer, thread, worker);
  pthread_mutex_lock(&crew->lock);
  chunk->ready = true;
}

static void work(void *context, size_t thread) {
  Crew *const crew = context;
  const Space *const space = crew->explorer->space;
  void *const worker = space->worker_new(space->self);
  pthread_mutex_lock(&crew->lock);
  while (!crew->over) {
    Chunk *const oldest = &crew->ring[crew->finished % crew->ring_size];
    if (oldest->ready && !crew->recording) {
      record_next(crew, oldest);
    } else if (can_take(crew)) {
      expand_next(crew, thread, worker);
    } else {
      crew->waiting++;
      pthread_cond_wait(&crew->changed, &crew->lock);
      crew->waiting--;
    }
  }
  pthread_mutex_unlock(&crew->lock);
  space->worker_free(worker);
}

Exploration crew_run(Explorer *explorer, size_t threads, size_t until, bool *cramped,
                     Error *error) {
  Crew crew = {.explorer = explorer,
               .threads = threads,
               .until = until,
               .error = error,
               .ring_size = threads * CHUNKS_EACH,
               .next_glance = clock_seconds() + 0.1,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .changed = PTHREAD_COND_INITIALIZER,
               .next = explorer->recorded,
               .found = explorer->store.count,
               .chunk_states = 1,
               .affordable = threads * CHUNKS_EACH};
  crew.ring = allocate(crew.ring_size, sizeof(Chunk));
  const bool ran = threads_run(threads, work, &crew, error);
  for (size_t i = 0; i < crew.ring_size; i++)
    chunk_release(&crew.ring[i]);
  free(crew.ring);
  *cramped = crew.cramped;
  return ran ? crew.end : EXPLORE_FAULT;
}
