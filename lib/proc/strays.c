#include "proc/strays.h"

#include "core/buffer.h"
#include "core/number.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Orphans become children of the main thread, while a pool's children belong to its own threads.
static int adopted_list = -1;
static pid_t own_pid;
static pthread_mutex_t sweeping = PTHREAD_MUTEX_INITIALIZER;

static void start_adopting(void) {
  char path[64];
  own_pid = getpid();
  signal(SIGCHLD, SIG_DFL); // if ignored, children would leave no exit status
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  snprintf(path, sizeof path, "/proc/self/task/%d/children", own_pid);
  adopted_list = open(path, O_RDONLY | O_CLOEXEC);
}

Mark strays_new_mark(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static atomic_ulong serial;
  pthread_once(&once, start_adopting);
  // The name holds our pid, so that a job which runs roy-exec hands both marks down.
  Mark mark;
  snprintf(mark.text, sizeof mark.text, "ROY_CHILD_%d=%lu", own_pid, serial++);
  return mark;
}

static void read_from_start(int descriptor, Buffer *text) {
  enum { CHUNK = 4096 };
  text->length = 0;
  ssize_t count;
  while ((count = pread(descriptor, buffer_room(text, CHUNK), CHUNK, (off_t)text->length)) > 0)
    text->length += (size_t)count;
}

static bool carries(pid_t pid, const Mark *mark) {
  enum { TRIES = 4, PAUSE_MICROSECONDS = 1000 };
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/environ", pid);
  Buffer environment = {0};
  // The environment reads as empty in the middle of an exec.
  for (int i = 0; i < TRIES && environment.length == 0; i++) {
    if (i > 0)
      usleep(PAUSE_MICROSECONDS);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
      break;
    read_from_start(descriptor, &environment);
    close(descriptor);
  }
  const Span text = buffer_span(&environment);
  const bool found = memmem(text.text, text.length, mark->text, strlen(mark->text) + 1) != NULL;
  buffer_free(&environment);
  return found;
}

// True if a process went, whose own children have now been adopted in turn.
static bool sweep(Span pids, const Mark *mark) {
  bool any = false;
  int64_t number;
  while (integer_parse(span_cut(&pids, ' '), &number)) {
    const pid_t pid = (pid_t)number;
    const bool killed = carries(pid, mark) && kill(pid, SIGKILL) == 0;
    any |= waitpid(pid, NULL, killed ? 0 : WNOHANG) > 0;
  }
  return any;
}

void strays_end(const Mark *mark) {
  Buffer pids = {0};
  pthread_mutex_lock(&sweeping);
  do
    read_from_start(adopted_list, &pids);
  while (pids.length && sweep(buffer_span(&pids), mark));
  pthread_mutex_unlock(&sweeping);
  buffer_free(&pids);
}
