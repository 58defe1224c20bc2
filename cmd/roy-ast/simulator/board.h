// The memory that roy-ast shares with the processes that run a --lib simulator. Processes, not
// threads, so that a library may keep its state in globals, and may crash or hang without taking
// the best paths with it.
#ifndef ROY_AST_BOARD_H
#define ROY_AST_BOARD_H

#include "simulator.h"

#include <semaphore.h>
#include <stdatomic.h>

enum { MAX_LIBRARY_WORKERS = 1024, BOARD_STATE_BYTES = 64 << 20 };

typedef struct {
  uint32_t first, offered; // its place in `seeds` and `steps`
  uint32_t taken;
  bool event;
  atomic_bool done;
} BoardEpisode;

// What a worker is busy with, so that a crash or a hang can be traced to its seeds.
typedef struct {
  _Alignas(64) atomic_uint episode; // counted from 1; 0 between episodes
  atomic_uint step;                 // counted from 1; 0 before the first
} BoardWorker;

typedef struct {
  // Each post of `start` has one worker take episodes until none are left, then post `finish`.
  // Each worker also posts `finish` once it has loaded the library.
  sem_t start, finish;
  uint32_t count, chunk;
  bool trace; // then there is one episode
  size_t states_length;
  Error error; // from a worker that gave up
  _Alignas(64) atomic_uint next;
  atomic_ullong nanoseconds; // that the workers were busy for

  BoardWorker workers[MAX_LIBRARY_WORKERS];
  BoardEpisode episodes[MAX_BATCH];
  uint32_t seeds[MAX_REQUEST_SEEDS];
  Step steps[MAX_REQUEST_SEEDS];
  char states[BOARD_STATE_BYTES];
} Board;

// The life of a worker, in a process forked for it.
_Noreturn void board_serve(Board *board, size_t worker, const char *const *words);

#endif
