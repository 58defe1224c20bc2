// Starting a child.
#include "proc/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 };

typedef ARRAY(const char *) Environment;

// Adds the variable unless one of the first `rivals` has its name.
static void add_variable(Environment *environment, size_t rivals, const char *variable) {
  const size_t name_length = strcspn(variable, "=") + 1;
  for (size_t i = 0; i < rivals; i++)
    if (environment->items[i][0] == variable[0] &&
        strncmp(environment->items[i], variable, name_length) == 0)
      return;
  PUSH(*environment, variable);
}

static Environment merge_environment(const Child *child, const Program *program, Span variables) {
  enum { USUAL_VARIABLES = 120 };
  Environment environment = {0};
  RESERVE(environment, USUAL_VARIABLES);
  PUSH(environment, child->mark.text);
  while (variables.length)
    PUSH(environment, span_cut(&variables, '\0').text);
  size_t rivals = environment.count;
  for (size_t i = 0; i < program->variables.count; i++)
    add_variable(&environment, rivals, program->variables.items[i]);
  rivals = environment.count;
  for (char **variable = environ; *variable; variable++)
    add_variable(&environment, rivals, *variable);
  PUSH(environment, NULL);
  return environment;
}

typedef struct {
  const Program *program;
  char *const *environment;
  const int *streams;
  volatile int failure; // the child's errno, written into the memory that it shares with us
} Launch;

// Runs in the child of vfork, so it makes system calls and nothing else.
static _Noreturn void become(Launch *launch) {
  const Program *const program = launch->program;
  bool ready = setpgid(0, 0) == 0 && (!program->folder || chdir(program->folder) == 0);
  for (int i = 0; i < STREAMS && ready; i++)
    ready = dup2(launch->streams[i], i) == i;
  prctl(PR_SET_PDEATHSIG, SIGKILL); // not even kill -9 leaves it running
  signal(SIGPIPE, SIG_DFL);
  signal(SIGXFSZ, SIG_DFL);
  if (ready)
    execve(program->path, program->words.items, launch->environment);
  launch->failure = errno;
  _exit(EXIT_FAILURE);
}

// posix_spawn cannot ask for the parent's death signal, and it makes over a hundred system calls.
static __attribute__((noinline)) pid_t fork_into(Launch *launch) {
  const pid_t pid = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
  if (pid == 0)
    become(launch); // NOLINT(clang-analyzer-unix.Vfork)
  return pid;
}

static int spawn(Child *child, const Program *program, Span variables, const int streams[STREAMS]) {
  const Environment environment = merge_environment(child, program, variables);
  Launch launch = {program, (char *const *)environment.items, streams};
  child->pid = fork_into(&launch);
  const int code = child->pid < 0 ? errno : launch.failure;
  if (launch.failure)
    waitpid(child->pid, NULL, 0);
  free(environment.items);
  return code;
}

static int open_pipes(Child *child, int theirs[STREAMS]) {
  int *const ours[STREAMS] = {&child->in, &child->out, &child->err};
  for (int i = 0; i < STREAMS; i++) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
      return errno;
    theirs[i] = ends[i != STDIN_FILENO];
    *ours[i] = ends[i == STDIN_FILENO];
    fcntl(*ours[i], F_SETFL, O_NONBLOCK);
  }
  return 0;
}

int child_start(Child *child, const Program *program, Span variables) {
  int theirs[STREAMS] = {-1, -1, -1};
  child->pid = 0;
  child->in = child->out = child->err = child->exit_watch = -1;
  child->in_narrowed = false;
  child->mark = strays_new_mark();
  int code = open_pipes(child, theirs);
  if (code == 0) {
    child_feed(child); // so that the child need not sleep on its first read
    code = spawn(child, program, variables, theirs);
  }
  for (int i = 0; i < STREAMS; i++)
    if (theirs[i] >= 0)
      close(theirs[i]);
  if (code)
    child->pid = 0;
  else if ((child->exit_watch = (int)syscall(SYS_pidfd_open, child->pid, 0)) < 0)
    code = errno;
  if (code)
    child_end(child);
  return code;
}

bool child_start_is_hopeless(const Program *program, int code, Error *error) {
  if (code == E2BIG || code == EAGAIN || code == ENOMEM || code == ETXTBSY)
    return false;
  error_set(error, "cannot start \"%s\": %s", program->words.items[0], strerror(code));
  if (code == ENOENT)
    error_append(error, "; if it is a script, check its #! line, also for a CRLF ending");
  if (code == ENOEXEC)
    error_append(error, "; a script needs a first line such as #!/bin/sh");
  return true;
}
