// Runs as trace rows. Threads take blocks of runs, and write each block when its turn has come.
#include "roy-sim/stage.h"

#include "core/json_write.h"
#include "core/number.h"
#include "core/output.h"
#include "core/threads.h"

#include <pthread.h>
#include <unistd.h>

enum { BLOCK_BYTES = 256 << 10, MOST_HELD_BYTES = 4 << 20 };

typedef struct {
  Stage stage;
  Buffer suffix; // of the traces' names, which tells the points of a sweep apart
  pthread_mutex_t lock;
  pthread_cond_t turned;
  uint64_t next, turn; // the first run not taken, and the first not written
  bool failed;
  Error *error;
} Traces;

typedef struct {
  Player player;
  uint64_t first, end;
  Buffer rows, name, opening;
  Error error;
} Block;

static bool take_block(Traces *traces, Block *block, uint64_t size) {
  pthread_mutex_lock(&traces->lock);
  const uint64_t left = traces->failed ? 0 : traces->stage.settings->runs - traces->next;
  block->first = traces->next;
  block->end = traces->next += size < left ? size : left;
  pthread_mutex_unlock(&traces->lock);
  return block->first < block->end;
}

static bool write_in_turn(Traces *traces, Block *block) {
  pthread_mutex_lock(&traces->lock);
  while (traces->turn != block->first && !traces->failed)
    pthread_cond_wait(&traces->turned, &traces->lock);
  const bool failed = traces->failed;
  pthread_mutex_unlock(&traces->lock);
  const Span rows = buffer_span(&block->rows);
  block->rows.length = 0;
  return !failed && write_all(STDOUT_FILENO, rows, "standard output", &block->error);
}

static void pass_turn(Traces *traces, const Block *block, bool ok) {
  pthread_mutex_lock(&traces->lock);
  if (!ok && !traces->failed)
    *traces->error = block->error;
  traces->failed |= !ok;
  traces->turn = block->end;
  pthread_cond_broadcast(&traces->turned);
  pthread_mutex_unlock(&traces->lock);
}

static bool play(Traces *traces, Block *block, uint64_t index) {
  const uint64_t seed = traces->stage.settings->seed;
  block->name.length = block->opening.length = 0;
  buffer_add_text(&block->name, "run");
  buffer_add_unsigned(&block->name, index + 1);
  buffer_add(&block->name, buffer_span(&traces->suffix));
  put_object(&block->opening, NULL);
  put_string(&block->opening, "trace", buffer_span(&block->name));
  bool ok = player_start(&block->player, run_stream(seed, index), &block->error);
  for (bool first = true; ok; first = false) {
    buffer_add(&block->rows, buffer_span(&block->opening));
    player_put_row(&block->player, &block->rows);
    if (first)
      put_unsigned(&block->rows, "seed", seed);
    buffer_add_text(&block->rows, "}\n");
    if (player_is_done(&block->player))
      break;
    ok = (block->rows.length < MOST_HELD_BYTES || write_in_turn(traces, block)) &&
         player_advance(&block->player, &block->error);
  }
  return ok;
}

// The rows before a fault are written, since they show how the run got there.
static void work(void *context, size_t thread) {
  (void)thread;
  Traces *const traces = context;
  Block block = {0};
  player_init(&block.player, &traces->stage);
  for (uint64_t size = 1; take_block(traces, &block, size);) {
    bool ok = true;
    for (uint64_t index = block.first; ok && index < block.end; index++)
      ok = play(traces, &block, index);
    size = block.rows.length < BLOCK_BYTES / 2 && block.player.run.steps < 1000 ? 2 * size
           : block.rows.length > 2 * (size_t)BLOCK_BYTES                        ? size / 2 + 1
                                                                                : size;
    pass_turn(traces, &block, write_in_turn(traces, &block) && ok);
  }
  player_free(&block.player);
  buffer_free(&block.rows);
  buffer_free(&block.name);
  buffer_free(&block.opening);
}

bool traces_write(const SimSettings *settings, const ModelSource *source, Sweep *sweep,
                  Error *error) {
  bool ok = true;
  for (uint64_t point = 0; ok && point < sweep->count; point++) {
    Traces traces = {
        .lock = PTHREAD_MUTEX_INITIALIZER, .turned = PTHREAD_COND_INITIALIZER, .error = error};
    Settings *const constants = sweep_point(sweep, point);
    for (size_t i = 0; i < constants->count; i++)
      if (sweep->axes.items[i].count > 1)
        buffer_printf(&traces.suffix, " %.*s=%.*s", SPAN_ARGS(constants->items[i].name),
                      SPAN_ARGS(constants->items[i].text));
    ok = stage_init(&traces.stage, settings, source, constants, error) &&
         threads_run(settings->runs > 1 ? settings->jobs : 1, work, &traces, error) &&
         !traces.failed;
    stage_free(&traces.stage);
    buffer_free(&traces.suffix);
  }
  return ok;
}
