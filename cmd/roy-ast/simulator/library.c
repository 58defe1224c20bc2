// A simulator that is a shared object: hands episodes to its workers, and watches over them.
#include "board.h"
#include "handover.h"
#include "reply.h"

#include "core/output.h"
#include "core/progress.h"
#include "core/threads.h"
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
  size_t turns;  // how often it has been woken
  unsigned task;
  double since; // when it was first seen at that task
} Worker;

// What a lane of the board is being used for.
typedef struct {
  const Request *request;
  size_t seeds, woken;
} Order;

typedef struct {
  Simulator interface;
  const char *name;
  SimulatorLimits limits;
  Board *board;
  ARRAY(Worker) workers;
  size_t processors;
  Handover handover;
  Order orders[MAX_OPEN_REQUESTS];
  size_t started, finished;
  double seconds_per_seed, finished_at; // of the last request
  bool halted;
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

static bool check_moving(const Library *library, Worker *worker, unsigned task, Error *error) {
  const double now = clock_seconds();
  if (task != worker->task || worker->since == 0)
    *worker = (Worker){worker->process, worker->turns, task, now};
  if (task != TASK_NONE && now - worker->since > library->limits.timeout)
    return FAIL(error, "timed out after %g s", library->limits.timeout);
  return true;
}

static bool check_workers(Library *library, Error *error) {
  for (size_t i = 0; i < library->workers.count; i++) {
    Worker *const worker = &library->workers.items[i];
    const BoardWorker *const seen = &library->board->workers[i];
    if (!check_alive(library, worker, error) ||
        !check_moving(library, worker, atomic_load(&seen->task), error)) {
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

static bool wait_briefly(Library *library, Lane *lane) {
  sem_t *const semaphore = &lane->finish;
  if (lane->roomy && handover_try(&library->handover, semaphore))
    return true;
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  until.tv_nsec += WATCH_NANOSECONDS;
  until.tv_sec += until.tv_nsec / 1000000000;
  until.tv_nsec %= 1000000000;
  return sem_clockwait(semaphore, CLOCK_MONOTONIC, &until) == 0;
}

static SimulationStatus await_workers(Library *library, Lane *lane, size_t count, Error *error) {
  for (size_t i = 0; i < library->workers.count; i++)
    library->workers.items[i].since = 0;
  while (count) {
    if (wait_briefly(library, lane))
      count--;
    else if (must_stop(library))
      return SIMULATION_STOPPED;
    else if (!check_workers(library, error))
      return SIMULATION_FAILED;
  }
  return SIMULATION_DONE;
}

// Returns the number of seeds.
static size_t post_episodes(Lane *lane, const Request *request) {
  uint32_t first = 0;
  for (size_t i = 0; i < request->count; i++) {
    const Seeds *const seeds = &request->episodes[i]->seeds;
    BoardEpisode *const posted = &lane->episodes[i];
    posted->first = first;
    posted->offered = (uint32_t)seeds->count;
    atomic_store_explicit(&posted->done, false, memory_order_relaxed);
    memcpy(lane->seeds + first, seeds->items, seeds->count * sizeof(uint32_t));
    first += (uint32_t)seeds->count;
  }
  lane->count = (uint32_t)request->count;
  lane->trace = request->trace;
  atomic_store(&lane->next, 0);
  return first;
}

static bool collect(const Board *board, const Lane *lane, const BoardEpisode *posted, Run *run,
                    Error *error) {
  const Step *const steps = lane->steps + posted->first;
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
  if (lane->trace)
    buffer_add(&run->states, (Span){board->states, board->states_length});
  return true;
}

// Takes every sound episode, so that none is lost to a fault in another.
static Episode *collect_all(const Library *library, const Lane *lane, const Request *request,
                            Error *error) {
  Episode *culprit = NULL;
  for (size_t i = request->count; i-- > 0;) {
    const BoardEpisode *const posted = &lane->episodes[i];
    Episode *const episode = request->episodes[i];
    if (atomic_load_explicit(&posted->done, memory_order_acquire) &&
        !collect(library->board, lane, posted, &episode->runs[request->side], error)) {
      error_prefix(error, "%s: ", library->name);
      culprit = episode;
    }
  }
  return culprit;
}

static Episode *find_culprit(const Library *library) {
  const unsigned task = library->guilty ? atomic_load(&library->guilty->task) : TASK_NONE;
  const size_t lane = (task - FIRST_EPISODE) / MAX_REQUEST_EPISODES;
  const size_t index = (task - FIRST_EPISODE) % MAX_REQUEST_EPISODES;
  const Request *const request = lane < MAX_OPEN_REQUESTS ? library->orders[lane].request : NULL;
  if (!request || index >= request->count)
    return NULL;
  Episode *const episode = request->episodes[index];
  const unsigned step = atomic_load(&library->guilty->step);
  if (step && step < episode->seeds.count)
    episode->seeds.count = step;
  return episode;
}

// While roy-ast works beside them, more workers than can keep up with it would only take its
// processor.
static size_t workers_to_wake(const Library *library, const Order *order) {
  const bool overlapping = library->finished && library->started > library->finished;
  const double slack = WAKE_SECONDS + (overlapping ? clock_seconds() - library->finished_at : 0);
  const double worthwhile = fmax(1, (double)order->seeds * library->seconds_per_seed / slack);
  return (size_t)fmin(worthwhile,
                      fmin((double)library->workers.count, (double)order->request->count));
}

static void start_request(Simulator *simulator, const Request *request) {
  Library *const library = (Library *)simulator;
  Board *const board = library->board;
  const uint32_t number = library->started % MAX_OPEN_REQUESTS;
  Lane *const lane = &board->lanes[number];
  Order *const order = &library->orders[number];
  *order = (Order){.request = request, .seeds = post_episodes(lane, request)};
  order->woken = workers_to_wake(library, order);
  library->started++;
  board->states_length = 0;
  lane->chunk = (uint32_t)(1 + request->count / (8 * order->woken));
  lane->roomy = order->woken < library->processors;
  for (size_t i = 0; i < order->woken; i++) {
    board->workers[i].lanes[library->workers.items[i].turns++ % MAX_OPEN_REQUESTS] = number;
    sem_post(&board->workers[i].start);
  }
}

static SimulationStatus finish_request(Simulator *simulator, const Request *request,
                                       Episode **culprit, Error *error) {
  Library *const library = (Library *)simulator;
  const size_t number = library->finished++ % MAX_OPEN_REQUESTS;
  Lane *const lane = &library->board->lanes[number];
  Order *const order = &library->orders[number];
  SimulationStatus status =
      library->halted ? SIMULATION_STOPPED : await_workers(library, lane, order->woken, error);
  library->finished_at = clock_seconds();
  library->seconds_per_seed =
      1e-9 * (double)atomic_exchange(&lane->nanoseconds, 0) / (double)order->seeds;
  *culprit = collect_all(library, lane, request, error);
  if (*culprit)
    status = SIMULATION_FAILED;
  else if (status == SIMULATION_FAILED)
    *culprit = find_culprit(library);
  order->request = NULL;
  library->halted = status != SIMULATION_DONE;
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
  sem_init(&library->board->workers[library->workers.count].start, 1, 0);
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
  for (size_t i = 0; i < MAX_OPEN_REQUESTS; i++)
    sem_init(&board->lanes[i].finish, 1, 0);
  signal(SIGCHLD, SIG_DFL); // if it came ignored, no crash would be seen
  Library *const library = allocate(1, sizeof *library);
  *library = (Library){.interface = {start_request, finish_request, close_library},
                       .name = words[0],
                       .limits = limits,
                       .board = board,
                       .processors = processors_available(),
                       .seconds_per_seed = 1};
  while (library->workers.count < limits.workers && library->workers.count < MAX_LIBRARY_WORKERS)
    if (!start_worker(library, words, error)) {
      close_library(&library->interface);
      return NULL;
    }
  return &library->interface;
}
