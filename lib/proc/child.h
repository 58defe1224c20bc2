// One child process, in a process group of its own, with pipes to its three standard streams.
#ifndef ROY_PROC_CHILD_H
#define ROY_PROC_CHILD_H

#include "core/buffer.h"
#include "proc/program.h"
#include "proc/strays.h"

#include <sys/types.h>

typedef struct {
  // Set by the caller, who owns them.
  Buffer *out_text, *err_text; // what the child writes is appended
  Span input;                  // what is still to be written to it
  bool last_input;             // close its input after that
  int stop;                    // readable to call a wait off, or -1

  pid_t pid;        // 0 unless running
  int in, out, err; // -1 once closed
  int exit_watch;   // -1 once it has exited
  bool in_narrowed; // see child_watch_input
  Mark mark;
} Child;

// `variables` adds to the environment: each NAME=VALUE ends in a NUL. Returns 0 or an errno.
int child_start(Child *child, const Program *program, Span variables);

// Whether that errno would meet every run of the program. If so, it fills the error.
bool child_start_is_hopeless(const Program *program, int code, Error *error);

// Waits until something happens or clock_seconds() reaches the deadline, and moves what data it
// can. False when it is called off or interrupted.
bool child_pump(Child *child, double deadline);

// Sleeps until it exits or the deadline comes, heeding nothing else.
void child_doze(const Child *child, double deadline);

static inline bool child_has_exited(const Child *child) { return child->exit_watch < 0; }

// Writes what the pipe takes of `input`, without waiting.
void child_feed(Child *child);
void child_close_input(Child *child);

// Takes in what the child has written so far, without waiting.
void child_drain(Child *child);

// Whether the child has read all that it was given.
bool child_read_everything(const Child *child);

// While on, child_pump also wakes when the child has read everything.
void child_watch_input(Child *child, bool on);

// Waits for the child to leave by itself. What it writes meanwhile is discarded, but its standard
// error goes to `hear_errors` unless that is NULL.
void child_await_exit(Child *child, double deadline, void (*hear_errors)(Span text));

// Sends SIGTERM to its group and gives it a moment to tidy up.
void child_terminate(Child *child);

// Kills the child and all that it started, drains and closes the pipes, and returns its status.
int child_end(Child *child);

#endif
