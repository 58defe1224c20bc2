// A simulator that is a shared object: hands episodes to its workers, and watches over them.
#include "board.h"
#include "reply.h"

#include "core/output.h"
#include "core/progress.h"
#include "proc/interrupt.h"
#include "proc/outcome.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// Waking another worker costs about this much, so it needs at least as much to do.
static const double WAKE_SECONDS = 30e-6;
enum { WATCH_NANOSECONDS = 20000000 };

typedef struct {
  pid_t process; // 0 once it has been waited for
  unsigned episode;
  double since; // when it was first seen at that episode
} Worker;

typedef struct {
  Simulator interface;
  const char *name;
  SimulatorLimits limits;
  Board *board;
  ARRAY(Worker) workers;
  bool loaded;
  double seconds_per_seed, errand_seconds; // in the last request
  const BoardWorker *guilty;
} Library;

static bool check_alive(const Library *library, Worker *worker, Error *error) {
  int status;
  if (waitpid(worker->process, &status, WNOHANG) <= 0)
    return true;
  kill(-worker->process, SIGKILL);
  worker->process = 0;
  const Error *const own = &library->board->error;
  if (own->message[0])
    return FAIL(error, "%.*s", (int)sizeof own->message - 1, own->message);
  Outcome outcome = {0};
  outcome_set_status(&outcome, status);
  error_set(error, "%s", buffer_string(&outcome.message));
  outcome_free(&outcome);
  return false;
}

static bool check_moving(const Library *library, Worker *worker, unsigned episode, Error *error) {
  const double now = clock_seconds();
  if (episode != worker->episode || worker->since == 0)
    *worker = (Worker){worker->process, episode, now};
  if ((episode || !library->loaded) && now - worker->since > library->limits.timeout)
    return FAIL(error, "timed out after %g s", library->limits.timeout);
  return true;
}

static bool check_workers(Library *library, Error *error) {
  for (size_t i = 0; i < library->workers.count; i++) {
    Worker *const worker = &library->workers.items[i];
    const BoardWorker *const seen = &library->board->workers[i];
    if (!check_alive(library, worker, error) ||
        !check_moving(library, worker, atomic_load(&seen->episode), error)) {
      library->guilty = seen;
      error_prefix(error, "%s: ", library->name);
      return false;
    }
  }
  return output_check_reader(error);
}

static bool must_stop(const Library *library) {
  return interrupt_signal() || clock_seconds() >= library->limits.deadline;
}

static bool wait_briefly(sem_t *semaphore) {
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  until.tv_nsec += WATCH_NANOSECONDS;
  until.tv_sec += until.tv_nsec / 1000000000;
  until.tv_nsec %= 1000000000;
  return sem_clockwait(semaphore, CLOCK_MONOTONIC, &until) == 0;
}

static SimulationStatus await_workers(Library *library, size_t count, Error *error) {
  for (size_t i = 0; i < library->workers.count; i++)
    library->workers.items[i].since = 0;
  while (count) {
    if (wait_briefly(&library->board->finish))
      count--;
    else if (must_stop(library))
      return SIMULATION_STOPPED;
    else if (!check_workers(library, error))
      return SIMULATION_FAILED;
  }
  return SIMULATION_DONE;
}

// Returns the number of seeds.
static size_t post_episodes(Board *board, const Request *request) {
  uint32_t first = 0;
  for (size_t i = 0; i < request->count; i++) {
    const Seeds *const seeds = &request->episodes[i]->seeds;
    BoardEpisode *const posted = &board->episodes[i];
    posted->first = first;
    posted->offered = (uint32_t)seeds->count;
    atomic_store_explicit(&posted->done, false, memory_order_relaxed);
    memcpy(board->seeds + first, seeds->items, seeds->count * sizeof(uint32_t));
    first += (uint32_t)seeds->count;
  }
  board->count = (uint32_t)request->count;
  board->trace = request->trace;
  board->states_length = 0;
  atomic_store(&board->next, 0);
  return first;
}

static bool collect(const Board *board, const BoardEpisode *posted, Run *run, Error *error) {
  const Step *const steps = board->steps + posted->first;
  const size_t taken = posted->taken;
  RESERVE(run->steps, taken);
  for (size_t i = 0; i < taken; i++) {
    if (!step_check(steps[i], i + 1, error))
      return false;
    run->steps.items[i] = steps[i];
  }
  run->steps.count = run->cost = taken;
  run->event = posted->event;
  run->answered = true;
  run->states.length = 0;
  if (board->trace)
    buffer_add(&run->states, (Span){board->states, board->states_length});
  return true;
}

// Takes every sound episode, so that none is lost to a fault in another.
static Episode *collect_all(const Library *library, const Request *request, Error *error) {
  Episode *culprit = NULL;
  for (size_t i = request->count; i-- > 0;) {
    const BoardEpisode *const posted = &library->board->episodes[i];
    Episode *const episode = request->episodes[i];
    if (atomic_load_explicit(&posted->done, memory_order_acquire) &&
        !collect(library->board, posted, &episode->runs[request->side], error)) {
      error_prefix(error, "%s: ", library->name);
      culprit = episode;
    }
  }
  return culprit;
}

static Episode *find_culprit(const Library *library, const Request *request) {
  const unsigned number = library->guilty ? atomic_load(&library->guilty->episode) : 0;
  if (!number || number > request->count)
    return NULL;
  Episode *const episode = request->episodes[number - 1];
  const unsigned step = atomic_load(&library->guilty->step);
  if (step && step < episode->seeds.count)
    episode->seeds.count = step;
  return episode;
}

// More workers than it takes to finish with the errand would only take its processor.
static size_t workers_to_wake(const Library *library, const Request *request, double seeds) {
  const double slack = WAKE_SECONDS + (request->meanwhile->work ? library->errand_seconds : 0);
  const double worthwhile = fmax(1, seeds * library->seconds_per_seed / slack);
  return (size_t)fmin(worthwhile, fmin((double)library->workers.count, (double)request->count));
}

static SimulationStatus dispatch(Library *library, const Request *request, Error *error) {
  Board *const board = library->board;
  const double seeds = (double)post_episodes(board, request);
  const size_t woken = workers_to_wake(library, request, seeds);
  board->chunk = (uint32_t)(1 + request->count / (8 * woken));
  for (size_t i = 0; i < woken; i++)
    sem_post(&board->start);
  const double began = clock_seconds();
  errand_run(request->meanwhile);
  library->errand_seconds = clock_seconds() - began;
  const SimulationStatus status = await_workers(library, woken, error);
  library->seconds_per_seed = 1e-9 * (double)atomic_exchange(&board->nanoseconds, 0) / seeds;
  return status;
}

static SimulationStatus run_request(Simulator *simulator, const Request *request, Episode **culprit,
                                    Error *error) {
  Library *const library = (Library *)simulator;
  if (must_stop(library))
    return SIMULATION_STOPPED;
  if (!library->loaded) {
    const SimulationStatus loading = await_workers(library, library->workers.count, error);
    if (loading != SIMULATION_DONE)
      return loading;
    library->loaded = true;
  }
  const SimulationStatus status = dispatch(library, request, error);
  *culprit = collect_all(library, request, error);
  if (*culprit)
    return SIMULATION_FAILED;
  *culprit = find_culprit(library, request);
  return status;
}

static void close_library(Simulator *simulator) {
  Library *const library = (Library *)simulator;
  for (size_t i = 0; i < library->workers.count; i++) {
    const pid_t process = library->workers.items[i].process;
    if (process && kill(-process, SIGKILL) == 0)
      waitpid(process, NULL, 0);
  }
  munmap(library->board, sizeof(Board));
  free(library->workers.items);
  free(library);
}

// A worker dies with roy-ast, and what it prints must not mix with the records.
static void detach_worker(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(EXIT_FAILURE);
  setpgid(0, 0);
  signal(SIGTTOU, SIG_IGN);
  signal(SIGTERM, SIG_DFL);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

static bool start_worker(Library *library, const char *const *words, Error *error) {
  const pid_t parent = getpid();
  const pid_t process = fork();
  if (process < 0)
    return FAIL(error, "cannot start a worker: %s", strerror(errno));
  if (process == 0) {
    detach_worker(parent);
    board_serve(library->board, library->workers.count, words);
  }
  setpgid(process, process);
  PUSH(library->workers, (Worker){.process = process});
  return true;
}

Simulator *library_open(const char *const *words, SimulatorLimits limits, Error *error) {
  Board *const board = mmap(NULL, sizeof(Board), PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (board == MAP_FAILED) {
    error_set(error, "cannot share memory with the workers: %s", strerror(errno));
    return NULL;
  }
  sem_init(&board->start, 1, 0);
  sem_init(&board->finish, 1, 0);
  signal(SIGCHLD, SIG_DFL); // if it came ignored, no crash would be seen
  Library *const library = allocate(1, sizeof *library);
  *library = (Library){.interface = {run_request, close_library},
                       .name = words[0],
                       .limits = limits,
                       .board = board,
                       .seconds_per_seed = 1};
  while (library->workers.count < limits.workers && library->workers.count < MAX_LIBRARY_WORKERS)
    if (!start_worker(library, words, error)) {
      close_library(&library->interface);
      return NULL;
    }
  return &library->interface;
}
