// Standard output, buffered. One thread at a time may use it. When its reader goes away, these
// fail with error->reader_gone set.
#ifndef ROY_CORE_OUTPUT_H
#define ROY_CORE_OUTPUT_H

#include "core/buffer.h"
#include "core/error.h"

// Append whole lines here, then call output_commit, which writes once enough has gathered.
Buffer *output_buffer(void);
bool output_commit(Error *error);
bool output_flush(Error *error);

// For work that is long silent: fails if the reader has gone. Costs a system call.
bool output_check_reader(Error *error);

// Flushes, then sleeps until the descriptor can be read or the reader goes away.
bool output_await_input(int descriptor, Error *error);

bool output_is_terminal(void);

// Writes all of the bytes to a descriptor; `name` is for the message.
bool write_all(int descriptor, Span bytes, const char *name, Error *error);

// Creates or replaces a file.
bool file_write(const char *path, Span bytes, Error *error);

#endif
