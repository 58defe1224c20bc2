// A simulator that is a program: one line in and one line out for each episode, through the pool.
#include "reply.h"
#include "simulator.h"

#include "core/json_write.h"
#include "core/progress.h"
#include "proc/interrupt.h"
#include "proc/pool.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

typedef struct {
  Simulator interface;
  Program program;
  Pool *pool;
  Run *runs; // one for each slot to read replies into
  size_t slots;
  uint64_t next_id;
  double deadline;
  int timer; // readable at the deadline, or -1
} Protocol;

// A task's data. Its answer is the steps, then the states.
typedef struct {
  size_t offered;
  bool trace;
  Run *run; // where the answer goes
  bool replied;
  size_t length, cost;
  bool event;
} Ticket;

static bool accept_reply(void *context, size_t slot, Task *task, const Json *reply, Error *error) {
  const Protocol *const protocol = context;
  Ticket *const ticket = task->data;
  Run *const run = &protocol->runs[slot];
  if (!reply_read(reply, ticket->offered, ticket->trace, run, error))
    return false;
  ticket->length = run->steps.count;
  ticket->cost = run->cost;
  ticket->event = run->event;
  ticket->replied = true;
  task->answer.length = 0;
  buffer_add(&task->answer, (Span){(const char *)run->steps.items, ticket->length * sizeof(Step)});
  buffer_add(&task->answer, buffer_span(&run->states));
  return true;
}

static void submit(Protocol *protocol, Episode *episode, const Request *request) {
  Task *const task = pool_add(protocol->pool, &protocol->program, protocol->next_id++);
  *(Ticket *)task->data = (Ticket){.offered = episode->seeds.count,
                                   .trace = request->trace,
                                   .run = &episode->runs[request->side]};
  Buffer *const out = &task->request;
  put_object(out, NULL);
  put_unsigned(out, "id", task->id);
  seeds_put(out, &episode->seeds);
  if (request->trace)
    put_boolean(out, "trace", true);
  end_object(out);
  buffer_add_char(out, '\n');
}

static void collect(const Task *task) {
  const Ticket *const ticket = task->data;
  Run *const run = ticket->run;
  const size_t bytes = ticket->length * sizeof(Step);
  run_assign(run, (const void *)task->answer.text, ticket->length);
  run->cost = ticket->cost;
  run->event = ticket->event;
  run->answered = true;
  run->states.length = 0;
  if (ticket->trace)
    buffer_add(&run->states, (Span){task->answer.text + bytes, task->answer.length - bytes});
}

// A reply that was waiting behind a faulty or slow task may hold a failure.
static void salvage(Task *task) {
  const Ticket *const ticket = task->data;
  if (ticket->replied)
    collect(task);
}

static SimulationStatus await_task(Protocol *protocol, Task **task, Error *error) {
  if (protocol->timer < 0)
    *task = pool_next(protocol->pool, error);
  else
    while (!(*task = pool_take(protocol->pool))) {
      if (clock_seconds() >= protocol->deadline)
        return SIMULATION_STOPPED;
      if (!pool_wait(protocol->pool, protocol->timer, error))
        break;
    }
  if (*task)
    return SIMULATION_DONE;
  return interrupt_signal() ? SIMULATION_STOPPED : SIMULATION_FAILED;
}

static void describe_fault(const Outcome *outcome, Error *error) {
  Buffer text = {0};
  outcome_describe(outcome, &text);
  error_set(error, "simulator: %s", buffer_string(&text));
  buffer_free(&text);
}

static SimulationStatus collect_all(Protocol *protocol, const Request *request, Episode **culprit,
                                    Error *error) {
  for (size_t i = 0; i < request->count; i++) {
    Task *task;
    const SimulationStatus status = await_task(protocol, &task, error);
    if (status != SIMULATION_DONE)
      return status;
    if (task->outcome.kind != OUTCOME_OK) {
      *culprit = request->episodes[i];
      describe_fault(&task->outcome, error);
      return SIMULATION_FAILED;
    }
    collect(task);
  }
  return SIMULATION_DONE;
}

static void start_request(Simulator *simulator, const Request *request) {
  Protocol *const protocol = (Protocol *)simulator;
  for (size_t i = 0; i < request->count; i++)
    submit(protocol, request->episodes[i], request);
  pool_dispatch(protocol->pool);
}

static SimulationStatus finish_request(Simulator *simulator, const Request *request,
                                       Episode **culprit, Error *error) {
  Protocol *const protocol = (Protocol *)simulator;
  if (!protocol->pool)
    return SIMULATION_STOPPED;
  const SimulationStatus status = collect_all(protocol, request, culprit, error);
  if (status != SIMULATION_DONE) {
    pool_free(protocol->pool); // now, while the episodes are there to salvage replies into
    protocol->pool = NULL;
  }
  return status;
}

static void close_protocol(Simulator *simulator) {
  Protocol *const protocol = (Protocol *)simulator;
  pool_free(protocol->pool);
  program_free(&protocol->program);
  for (size_t i = 0; i < protocol->slots; i++)
    run_free(&protocol->runs[i]);
  free(protocol->runs);
  if (protocol->timer >= 0)
    close(protocol->timer);
  free(protocol);
}

static bool start_timer(Protocol *protocol, Error *error) {
  const double seconds = fmax(protocol->deadline - clock_seconds(), 1e-3);
  if (seconds > 1e9)
    return true;
  const struct itimerspec time = {.it_value = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}};
  protocol->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
  if (protocol->timer < 0 || timerfd_settime(protocol->timer, 0, &time, NULL) != 0)
    return FAIL(error, "cannot set a timer: %s", strerror(errno));
  return true;
}

Simulator *protocol_open(const char *const *words, SimulatorLimits limits, Error *error) {
  Protocol *const protocol = allocate(1, sizeof *protocol);
  *protocol = (Protocol){.interface = {start_request, finish_request, close_protocol},
                         .program = {.timeout = limits.timeout, .persistent = true},
                         .runs = allocate(limits.workers, sizeof(Run)),
                         .slots = limits.workers,
                         .deadline = limits.deadline,
                         .timer = -1};
  const PoolSettings settings = {.slots = limits.workers,
                                 .data_size = sizeof(Ticket),
                                 .context = protocol,
                                 .in_rounds = true,
                                 .at_most_once = true,
                                 .abandon = salvage,
                                 .accept = accept_reply};
  if (program_from_words(&protocol->program, words, error) && start_timer(protocol, error))
    protocol->pool = pool_new(&settings, error);
  if (protocol->pool)
    return &protocol->interface;
  close_protocol(&protocol->interface);
  return NULL;
}
