#include "proc/strays.h"

#include "core/memory.h"
#include "core/number.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Its owner is one of the children with serials from `first` to `last`.
typedef struct {
  pid_t pid;
  uint64_t first, last;
  bool is_marked;
} Stray;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(uint64_t) running;
static ARRAY(Stray) known;
static uint64_t last_serial;
static char mark_name[24]; // holds our pid, so that a job which runs roy-exec hands both marks down

// Orphans become children of the main thread, while a pool's children belong to its own threads.
static int adopted_list = -1;

// A shell may exec us with children already there, as for >(gzip). Those are not ours to kill.
static bool has_foreign_children;

static void read_from_start(int descriptor, Buffer *text) {
  enum { CHUNK = 4096 };
  text->length = 0;
  ssize_t count;
  while ((count = pread(descriptor, buffer_room(text, CHUNK), CHUNK, (off_t)text->length)) > 0)
    text->length += (size_t)count;
}

static void start_adopting(void) {
  char text[64];
  signal(SIGCHLD, SIG_DFL); // if ignored, children would leave no exit status
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  snprintf(mark_name, sizeof mark_name, "ROY_CHILD_%d=", getpid());
  snprintf(text, sizeof text, "/proc/self/task/%d/children", getpid());
  adopted_list = open(text, O_RDONLY | O_CLOEXEC);
  has_foreign_children = adopted_list >= 0 && pread(adopted_list, text, sizeof text, 0) > 0;
}

Mark strays_new_mark(void) {
  pthread_mutex_lock(&lock);
  if (last_serial == 0)
    start_adopting();
  Mark mark = {.serial = ++last_serial};
  PUSH(running, mark.serial);
  pthread_mutex_unlock(&lock);
  snprintf(mark.text, sizeof mark.text, "%s%" PRIu64, mark_name, mark.serial);
  return mark;
}

static void read_environment(pid_t pid, Buffer *environment) {
  enum { TRIES = 4, PAUSE_MICROSECONDS = 1000 };
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/environ", pid);
  // It reads as empty in the middle of an exec.
  for (int i = 0; i < TRIES && environment->length == 0; i++) {
    if (i > 0)
      usleep(PAUSE_MICROSECONDS);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
      return;
    read_from_start(descriptor, environment);
    close(descriptor);
  }
}

// Servers often overwrite their environment. Any child started so far may own such a one.
static Stray identify(pid_t pid) {
  Stray stray = {.pid = pid, .last = last_serial};
  Buffer environment = {0};
  read_environment(pid, &environment);
  for (Span rest = buffer_span(&environment); rest.length && !stray.is_marked;) {
    Span variable = span_cut(&rest, '\0');
    if (span_starts_with(variable, mark_name)) {
      span_cut(&variable, '=');
      stray.is_marked = unsigned_parse(variable, &stray.first);
    }
  }
  if (stray.is_marked)
    stray.last = stray.first;
  buffer_free(&environment);
  return stray;
}

static size_t find_or_add(pid_t pid) {
  for (size_t i = 0; i < known.count; i++)
    if (known.items[i].pid == pid)
      return i;
  const Stray stray = identify(pid);
  PUSH(known, stray);
  return known.count - 1;
}

static bool is_left_over(const Stray *stray) {
  for (size_t i = 0; i < running.count; i++)
    if (running.items[i] >= stray->first && running.items[i] <= stray->last)
      return false;
  return stray->is_marked || !has_foreign_children;
}

// True if a process went, whose own children have now been adopted in turn.
static bool sweep(Span pids) {
  bool any = false;
  int64_t number;
  while (integer_parse(span_cut(&pids, ' '), &number)) {
    const pid_t pid = (pid_t)number;
    const size_t index = find_or_add(pid);
    const bool killed = is_left_over(&known.items[index]) && kill(pid, SIGKILL) == 0;
    const pid_t reaped = waitpid(pid, NULL, killed ? 0 : WNOHANG);
    if (reaped != 0)
      known.items[index] = known.items[--known.count];
    any |= reaped > 0;
  }
  return any;
}

// Those in a child's own group are reaped elsewhere, and their pids will be used again.
static void forget_the_gone(void) {
  for (size_t i = known.count; i-- > 0;)
    if (kill(known.items[i].pid, 0) < 0)
      known.items[i] = known.items[--known.count];
}

void strays_end(const Mark *mark) {
  Buffer pids = {0};
  pthread_mutex_lock(&lock);
  for (size_t i = running.count; i-- > 0;)
    if (running.items[i] == mark->serial)
      running.items[i] = running.items[--running.count];
  forget_the_gone();
  do
    read_from_start(adopted_list, &pids);
  while (pids.length && sweep(buffer_span(&pids)));
  pthread_mutex_unlock(&lock);
  buffer_free(&pids);
}
