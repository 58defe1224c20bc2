#include "proc/pool.h"

#include "core/output.h"
#include "proc/interrupt.h"
#include "proc/slot.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

enum { WAITING_PER_SLOT = 3 * MOST_BATCH_TASKS, MOST_SPARE_TICKET_BYTES = 8 << 10 };

typedef struct {
  pthread_t thread;
  Queue *queue;
  size_t number;
} SlotThread;

struct Pool {
  Queue queue;
  SlotThread *threads;
  size_t thread_count;

  // The rest is for the caller's thread alone.
  Ticket *oldest, *newest;
  Ticket *first_staged, *last_staged; // added, but not yet shown to the slots
  size_t staged;
  Ticket *recently_staged[PREFETCH_TASKS];
  Ticket *unweighed; // the caller may still be filling it
  Ticket *lent, *spare;
  uint64_t added, taken;
  size_t added_bytes;
  size_t released_bytes; // the slots hear of it when no more can be taken
};

static void *run_slot(void *argument) {
  const SlotThread *const thread = argument;
  slot_work(thread->queue, thread->number);
  return NULL;
}

static void allow_descriptors(size_t slots) {
  enum { PER_SLOT = 16, OTHERS = 64 };
  const rlim_t needed = slots * PER_SLOT + OTHERS;
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) < 0 || limit.rlim_cur >= needed)
    return;
  limit.rlim_cur = needed < limit.rlim_max ? needed : limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

static bool start_threads(Pool *pool, size_t slots, Error *error) {
  pool->threads = allocate(slots, sizeof *pool->threads);
  for (; pool->thread_count < slots; pool->thread_count++) {
    SlotThread *const thread = &pool->threads[pool->thread_count];
    *thread = (SlotThread){.queue = &pool->queue, .number = pool->thread_count};
    const int code = pthread_create(&thread->thread, NULL, run_slot, thread);
    if (code)
      return FAIL(error, "cannot start %zu workers: %s", slots, strerror(code));
  }
  return true;
}

Pool *pool_new(const PoolSettings *settings, Error *error) {
  Pool *const pool = allocate(1, sizeof *pool);
  allow_descriptors(settings->slots);
  if (queue_init(&pool->queue, settings, error) && start_threads(pool, settings->slots, error))
    return pool;
  pool_free(pool);
  return NULL;
}

static void tickets_free(Ticket *ticket) {
  while (ticket) {
    Ticket *const next = ticket->next_in_order;
    buffer_free(&ticket->task.request);
    buffer_free(&ticket->task.answer);
    outcome_free(&ticket->task.outcome);
    free(ticket);
    ticket = next;
  }
}

void pool_stop(Pool *pool) {
  queue_stop(&pool->queue);
  for (; pool->thread_count; pool->thread_count--)
    pthread_join(pool->threads[pool->thread_count - 1].thread, NULL);
}

void pool_free(Pool *pool) {
  if (!pool)
    return;
  pool_stop(pool);
  if (pool->queue.settings.abandon)
    for (Ticket *ticket = pool->oldest; ticket; ticket = ticket->next_in_order)
      pool->queue.settings.abandon(&ticket->task);
  tickets_free(pool->oldest);
  tickets_free(pool->lent);
  tickets_free(pool->spare);
  queue_destroy(&pool->queue);
  free(pool->threads);
  free(pool);
}

static void weigh_last_added(Pool *pool) {
  if (!pool->unweighed)
    return;
  pool->unweighed->bytes_added = ticket_bytes(pool->unweighed);
  pool->added_bytes += pool->unweighed->bytes_added;
  pool->unweighed = NULL;
}

void pool_dispatch(Pool *pool) {
  weigh_last_added(pool);
  if (pool->staged)
    queue_append(&pool->queue, pool->first_staged, pool->last_staged, pool->staged);
  pool->staged = 0;
}

static void prefetch_spares(const Pool *pool) {
  const Ticket *const next = pool->spare;
  if (!next || !next->next_in_order)
    return;
  prefetch(next->task.request.text, next->task.request.length);
  prefetch(next->task.answer.text, next->task.answer.length);
  prefetch(next->next_in_order, sizeof *next + pool->queue.settings.data_size);
}

static Ticket *blank_ticket(Pool *pool) {
  const size_t data_size = pool->queue.settings.data_size;
  Ticket *const ticket = pool->spare;
  if (!ticket)
    return allocate(1, sizeof *ticket + data_size);
  pool->spare = ticket->next_in_order;
  prefetch_spares(pool);
  ticket->task.request.length = ticket->task.answer.length = 0;
  outcome_reset(&ticket->task.outcome);
  ticket->next_in_order = ticket->next_waiting = ticket->ahead = NULL;
  ticket->bytes_finished = 0;
  ticket->alone = false;
  memset(ticket->data, 0, data_size);
  return ticket;
}

static void stage(Pool *pool, Ticket *ticket) {
  Ticket **const recent = &pool->recently_staged[pool->staged % PREFETCH_TASKS];
  if (pool->staged >= PREFETCH_TASKS)
    (*recent)->ahead = ticket;
  *(pool->staged++ ? &pool->last_staged->next_waiting : &pool->first_staged) = ticket;
  pool->last_staged = *recent = ticket;
}

Task *pool_add(Pool *pool, const Program *program, uint64_t id) {
  weigh_last_added(pool);
  if (pool->staged >= MOST_BATCH_TASKS)
    pool_dispatch(pool);
  Ticket *const ticket = blank_ticket(pool);
  ticket->task.program = program;
  ticket->task.id = id;
  ticket->task.data = ticket->data;
  ticket->sequence = pool->added++;
  atomic_store_explicit(&ticket->finished, program == NULL, memory_order_relaxed);
  *(pool->oldest ? &pool->newest->next_in_order : &pool->oldest) = ticket;
  pool->newest = pool->unweighed = ticket;
  if (program)
    stage(pool, ticket);
  return &ticket->task;
}

size_t pool_pending(const Pool *pool) { return (size_t)(pool->added - pool->taken); }

bool pool_wants_more(Pool *pool) {
  const Queue *const queue = &pool->queue;
  weigh_last_added(pool);
  return pool_pending(pool) < queue->settings.slots ||
         (pool->staged + queue->waiting < queue->settings.slots * WAITING_PER_SLOT &&
          pool->added_bytes < queue->most_bytes);
}

static void take_back_lent(Pool *pool) {
  Ticket *const ticket = pool->lent;
  pool->lent = NULL;
  if (!ticket || ticket_bytes(ticket) > MOST_SPARE_TICKET_BYTES) {
    tickets_free(ticket);
    return;
  }
  ticket->next_in_order = pool->spare;
  pool->spare = ticket;
}

static void prefetch_answers(const Pool *pool, const Ticket *soon) {
  if (!soon || !atomic_load_explicit(&soon->finished, memory_order_acquire))
    return;
  prefetch(soon->task.answer.text, soon->task.answer.length);
  if (soon->ahead)
    prefetch(soon->ahead, sizeof *soon + pool->queue.settings.data_size);
}

Task *pool_take(Pool *pool) {
  weigh_last_added(pool);
  take_back_lent(pool);
  Ticket *const ticket = pool->oldest;
  if (!ticket || !atomic_load_explicit(&ticket->finished, memory_order_acquire)) {
    queue_note_taken(&pool->queue, pool->taken, pool->released_bytes);
    pool->released_bytes = 0;
    return NULL;
  }
  prefetch_answers(pool, ticket->ahead);
  pool->oldest = ticket->next_in_order;
  ticket->next_in_order = NULL;
  pool->lent = ticket;
  pool->taken++;
  pool->added_bytes -= ticket->bytes_added;
  pool->released_bytes += ticket->bytes_finished;
  return &ticket->task;
}

static bool check_health(const Pool *pool, Error *error) {
  if (interrupt_signal())
    return FAIL(error, "interrupted");
  if (!pool->queue.failed)
    return true;
  *error = pool->queue.failure;
  return false;
}

bool pool_wait(Pool *pool, int descriptor, Error *error) {
  enum { NEWS, OUTPUT, WAKE_MILLISECONDS = 250 };
  pool_dispatch(pool);
  if (!check_health(pool, error))
    return false;
  if (pool->oldest && pool->oldest->finished)
    return true;
  struct pollfd watched[] = {[NEWS] = {.fd = pool->queue.news, .events = POLLIN},
                             [OUTPUT] = {.fd = STDOUT_FILENO},
                             {.fd = interrupt_descriptor(), .events = POLLIN},
                             {.fd = descriptor, .events = POLLIN}};
  poll(watched, LENGTH(watched), WAKE_MILLISECONDS);
  eventfd_t count;
  if (watched[NEWS].revents)
    eventfd_read(pool->queue.news, &count);
  return (!watched[OUTPUT].revents || output_check_reader(error)) && check_health(pool, error);
}

Task *pool_next(Pool *pool, Error *error) {
  pool_dispatch(pool);
  Task *task;
  while (!(task = pool_take(pool)))
    if (!pool_wait(pool, -1, error))
      return NULL;
  return task;
}

bool task_matches_id(const Task *task, const Json *id, Error *error) {
  uint64_t number;
  if (task->id == TASK_NO_ID || (json_unsigned(id, &number) && number == task->id))
    return true;
  return FAIL(error, "replied with id %s%.*s%s to the request with id %" PRIu64,
              id->type == JSON_STRING ? "\"" : "", SPAN_ARGS(id->text),
              id->type == JSON_STRING ? "\"" : "", task->id);
}
