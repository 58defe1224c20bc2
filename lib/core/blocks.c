#include "core/blocks.h"

#include "core/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
  Lines *lines;
  const BlockWork *work;
  Error *error;

  pthread_mutex_t reading;
  uint64_t blocks_read;
  bool input_over;

  pthread_mutex_t turn;
  pthread_cond_t turn_passed;
  _Atomic uint64_t blocks_applied;
  _Atomic ReadStatus status;
} Relay;

static void await_turn(Relay *relay, uint64_t ticket) {
  // A turn usually comes sooner than a sleeping thread could be woken.
  for (int attempt = 0; attempt < 100 && relay->blocks_applied != ticket; attempt++)
    sched_yield();
  pthread_mutex_lock(&relay->turn);
  while (relay->blocks_applied != ticket)
    pthread_cond_wait(&relay->turn_passed, &relay->turn);
  pthread_mutex_unlock(&relay->turn);
}

static void pass_turn(Relay *relay) {
  pthread_mutex_lock(&relay->turn);
  relay->blocks_applied++;
  pthread_cond_broadcast(&relay->turn_passed);
  pthread_mutex_unlock(&relay->turn);
}

static ReadStatus take_block(Relay *relay, Buffer *block, uint64_t *ticket, Error *error) {
  pthread_mutex_lock(&relay->reading);
  *ticket = relay->blocks_read++;
  ReadStatus status = relay->input_over ? READ_END : lines_block_ready(relay->lines, block, error);
  if (status == READ_WAITING) {
    // Earlier blocks may yet end the run, and their output must be flushed before the wait.
    await_turn(relay, *ticket);
    status = relay->status == READ_OK ? lines_block(relay->lines, block, error) : READ_END;
  }
  relay->input_over = status != READ_OK;
  pthread_mutex_unlock(&relay->reading);
  return status;
}

static void relay_blocks(void *context, size_t thread) {
  Relay *const relay = context;
  const BlockWork *const work = relay->work;
  Buffer block = {0};
  Error error = {0};
  while (relay->status == READ_OK) {
    uint64_t ticket;
    ReadStatus status = take_block(relay, &block, &ticket, &error);
    if (status == READ_OK)
      work->parse(work->context, thread, buffer_span(&block));
    await_turn(relay, ticket);
    if (relay->status == READ_OK) {
      if (status == READ_OK)
        status = work->apply(work->context, thread, &error);
      if (status == READ_FAILED)
        *relay->error = error;
      relay->status = status;
    }
    pass_turn(relay);
  }
  buffer_free(&block);
}

bool blocks_run(Lines *lines, const BlockWork *work, Error *error) {
  Relay relay = {.lines = lines,
                 .work = work,
                 .error = error,
                 .reading = PTHREAD_MUTEX_INITIALIZER,
                 .turn = PTHREAD_MUTEX_INITIALIZER,
                 .turn_passed = PTHREAD_COND_INITIALIZER,
                 .status = READ_OK};
  return threads_run(work->threads, relay_blocks, &relay, error) && relay.status != READ_FAILED;
}
