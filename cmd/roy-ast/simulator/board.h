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

// One open request.
typedef struct {
  sem_t finish;
  _Alignas(64) uint32_t count;
  uint32_t chunk;
  bool trace;
  bool roomy; // roy-ast and the workers that it woke have a processor each
  atomic_uint next;
  atomic_ullong nanoseconds; // that the workers were busy for

  _Alignas(64) BoardEpisode episodes[MAX_REQUEST_EPISODES];
  uint32_t seeds[MAX_REQUEST_SEEDS];
  Step steps[MAX_REQUEST_SEEDS];
} Lane;

// What a worker may be busy with, but for an episode: that is FIRST_EPISODE plus its place among
// those of all lanes.
enum { TASK_LOADING, TASK_NONE, FIRST_EPISODE };

typedef struct {
  // Each post has the worker take episodes from its next lane until none are left, then post that
  // lane's `finish`.
  sem_t start;
  uint32_t lanes[MAX_OPEN_REQUESTS]; // a ring

  // So that a crash or a hang can be traced to its seeds.
  _Alignas(64) atomic_uint task;
  atomic_uint step; // counted from 1; 0 before the first
} BoardWorker;

typedef struct {
  Error error; // from a worker that gave up
  BoardWorker workers[MAX_LIBRARY_WORKERS];
  Lane lanes[MAX_OPEN_REQUESTS];
  size_t states_length;
  char states[BOARD_STATE_BYTES];
} Board;

// The life of a worker, in a process forked for it.
_Noreturn void board_serve(Board *board, size_t worker, const char *const *words);

#endif
