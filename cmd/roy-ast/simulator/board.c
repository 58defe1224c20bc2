#include "board.h"

#include "core/progress.h"
#include "handover.h"
#include "roy/simulator.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
  void (*initialize)(void);
  RoyStep (*update)(uint32_t seed);
  bool (*is_terminal)(void);
  bool (*configure)(int argc, char **argv);
  const char *(*state)(void);
} Functions;

// POSIX's way from dlsym to a function pointer.
static bool find(void *library, const char *name, void *function) {
  void *const symbol = dlsym(library, name);
  memcpy(function, (const void *)&symbol, sizeof symbol);
  return symbol != NULL;
}

static bool require(void *library, const char *name, void *function, Error *error) {
  return find(library, name, function) ||
         FAIL(error, "it has no function %s; see roy-simulator(7)", name);
}

static bool configure(const Functions *functions, const char *const *words, Error *error) {
  int count = 0;
  while (words[count])
    count++;
  if (!functions->configure)
    return count == 1 || FAIL(error, "it has no roy_configure to take the words after \"--\"");
  char **const copies = allocate((size_t)count + 1, sizeof(char *)); // the library's to keep
  for (int i = 0; i < count; i++)
    copies[i] = span_copy(span_of(words[i]));
  return functions->configure(count, copies) || FAIL(error, "roy_configure refused its arguments");
}

static bool load(const char *const *words, Functions *functions, Error *error) {
  // Without a slash, dlopen would search the system's libraries.
  Buffer path = {0};
  buffer_printf(&path, "%s%s", strchr(words[0], '/') ? "" : "./", words[0]);
  void *const library = dlopen(buffer_string(&path), RTLD_NOW);
  buffer_free(&path);
  if (!library)
    return FAIL(error, "cannot load it: %s", dlerror());
  find(library, "roy_configure", (void *)&functions->configure);
  find(library, "roy_state", (void *)&functions->state);
  return require(library, "roy_initialize", (void *)&functions->initialize, error) &&
         require(library, "roy_update", (void *)&functions->update, error) &&
         require(library, "roy_is_terminal", (void *)&functions->is_terminal, error) &&
         configure(functions, words, error);
}

static _Noreturn void give_up(Board *board, const Error *error) {
  board->error = *error;
  fflush(stdout);
  _exit(EXIT_FAILURE);
}

static void record_state(Board *board, const Functions *functions) {
  const char *const given = functions->state ? functions->state() : NULL;
  const char *const state = given ? given : "";
  const size_t size = strlen(state) + 1;
  if (size > BOARD_STATE_BYTES - board->states_length)
    give_up(board, &(Error){.message = "the states of one run exceed 64 MiB"});
  memcpy(board->states + board->states_length, state, size);
  board->states_length += size;
}

static void run_episode(Board *board, Lane *lane, BoardWorker *self, const Functions *functions,
                        uint32_t index) {
  BoardEpisode *const episode = &lane->episodes[index];
  const uint32_t *const seeds = lane->seeds + episode->first;
  Step *const steps = lane->steps + episode->first;
  const uint32_t offered = episode->offered;
  const bool trace = lane->trace;
  const uint32_t task =
      FIRST_EPISODE + (uint32_t)(lane - board->lanes) * MAX_REQUEST_EPISODES + index;
  atomic_store_explicit(&self->step, 0, memory_order_relaxed);
  atomic_store_explicit(&self->task, task, memory_order_relaxed);
  functions->initialize();
  uint32_t taken = 0;
  bool event = false;
  for (; taken < offered && !event && !functions->is_terminal(); taken++) {
    atomic_store_explicit(&self->step, taken + 1, memory_order_relaxed);
    const RoyStep step = functions->update(seeds[taken]);
    steps[taken] = (Step){step.logprob, isnan(step.dist) ? NAN : step.dist};
    event = step.event;
    if (trace)
      record_state(board, functions);
  }
  episode->taken = taken;
  episode->event = event;
  atomic_store_explicit(&episode->done, true, memory_order_release);
}

static void run_share(Board *board, Lane *lane, BoardWorker *self, const Functions *functions) {
  const double began = clock_seconds();
  const uint32_t count = lane->count;
  const uint32_t chunk = lane->chunk;
  for (uint32_t first; (first = atomic_fetch_add(&lane->next, chunk)) < count;)
    for (uint32_t i = first; i < first + chunk && i < count; i++)
      run_episode(board, lane, self, functions, i);
  atomic_store_explicit(&self->task, TASK_NONE, memory_order_relaxed);
  atomic_fetch_add(&lane->nanoseconds, (unsigned long long)(1e9 * (clock_seconds() - began)));
}

void board_serve(Board *board, size_t worker, const char *const *words) {
  Functions functions;
  Error error;
  if (!load(words, &functions, &error))
    give_up(board, &error);
  BoardWorker *const self = &board->workers[worker];
  atomic_store(&self->task, TASK_NONE);
  Handover handover = {0};
  bool roomy = false;
  for (size_t turn = 0;; turn++) {
    if (!roomy || !handover_try(&handover, &self->start))
      while (sem_wait(&self->start) != 0)
        continue;
    Lane *const lane = &board->lanes[self->lanes[turn % MAX_OPEN_REQUESTS]];
    run_share(board, lane, self, &functions);
    roomy = lane->roomy;
    fflush(stdout);
    sem_post(&lane->finish);
  }
}
