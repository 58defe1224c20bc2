#include "core/blocks.h"

#include "core/threads.h"

#include <stdatomic.h>

typedef struct {
  Lines *lines;
  const BlockWork *work;
  Error *error;

  pthread_mutex_t reading;
  uint64_t blocks_read;
  bool input_over;

  Turns turns;
  _Atomic ReadStatus status;
} Relay;

static ReadStatus await_block(Relay *relay, Buffer *block, Error *error) {
  const BlockWork *const work = relay->work;
  if (work->idle && !work->idle(work->context, error))
    return READ_FAILED;
  return lines_block(relay->lines, block, error);
}

static ReadStatus take_block(Relay *relay, Buffer *block, uint64_t *ticket, Error *error) {
  pthread_mutex_lock(&relay->reading);
  *ticket = relay->blocks_read++;
  ReadStatus status = relay->input_over ? READ_END : lines_block_ready(relay->lines, block, error);
  if (status == READ_WAITING) {
    // Earlier blocks may yet end the run, and their output must be flushed before the wait.
    turns_await(&relay->turns, *ticket);
    status = relay->status == READ_OK ? await_block(relay, block, error) : READ_END;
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
    turns_await(&relay->turns, ticket);
    if (relay->status == READ_OK) {
      if (status == READ_OK)
        status = work->apply(work->context, thread, &error);
      if (status == READ_FAILED)
        *relay->error = error;
      relay->status = status;
    }
    turns_pass(&relay->turns);
  }
  buffer_free(&block);
}

bool blocks_run(Lines *lines, const BlockWork *work, Error *error) {
  Relay relay = {.lines = lines,
                 .work = work,
                 .error = error,
                 .reading = PTHREAD_MUTEX_INITIALIZER,
                 .turns = TURNS_START,
                 .status = READ_OK};
  return threads_run(work->threads, relay_blocks, &relay, error) && relay.status != READ_FAILED;
}
