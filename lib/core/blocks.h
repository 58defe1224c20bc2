// Parses one input on several threads, and applies what they parsed in input order.
#ifndef ROY_CORE_BLOCKS_H
#define ROY_CORE_BLOCKS_H

#include "core/lines.h"

typedef struct {
  void *context;
  size_t threads;

  // Runs concurrently, on a block of whole lines. Keep what it finds, a fault too, for `apply`.
  void (*parse)(void *context, size_t thread, Span block);

  // Runs after `parse` on the same thread, one block at a time, while the block's text is still
  // there. It may write output. READ_OK goes on, READ_END stops early, READ_FAILED fails.
  ReadStatus (*apply)(void *context, size_t thread, Error *error);

  // Optional. Runs like `apply`, when all is applied and the input has nothing more yet.
  bool (*idle)(void *context, Error *error);
} BlockWork;

// Everything read is applied before it waits for more input.
bool blocks_run(Lines *lines, const BlockWork *work, Error *error);

#endif
