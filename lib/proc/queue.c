#include "proc/queue.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { LEAST_BYTES = 64 << 20, BYTES_PER_SLOT = 2 << 20, MOST_BATCH_BYTES = 256 << 10 };

bool queue_init(Queue *queue, const PoolSettings *settings, Error *error) {
  const size_t bytes = settings->slots * BYTES_PER_SLOT;
  queue->settings = *settings;
  queue->most_bytes = bytes > LEAST_BYTES ? bytes : LEAST_BYTES;
  pthread_mutex_init(&queue->lock, NULL);
  pthread_cond_init(&queue->changed, NULL);
  queue->stop = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  queue->news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (queue->stop < 0 || queue->news < 0)
    return FAIL(error, "cannot set up the workers: %s", strerror(errno));
  return true;
}

void queue_destroy(Queue *queue) {
  if (queue->stop >= 0)
    close(queue->stop);
  if (queue->news >= 0)
    close(queue->news);
  pthread_cond_destroy(&queue->changed);
  pthread_mutex_destroy(&queue->lock);
}

size_t ticket_bytes(const Ticket *ticket) {
  const Task *const task = &ticket->task;
  return sizeof *ticket + task->request.capacity + task->answer.capacity +
         task->outcome.out.capacity + task->outcome.err.capacity;
}

static void unlock_and_wake(Queue *queue) {
  pthread_mutex_unlock(&queue->lock);
  pthread_cond_broadcast(&queue->changed);
}

void queue_append(Queue *queue, Ticket *first, Ticket *last, size_t count) {
  pthread_mutex_lock(&queue->lock);
  *(queue->first ? &queue->last->next_waiting : &queue->first) = first;
  queue->last = last;
  queue->waiting += count;
  unlock_and_wake(queue);
}

void queue_note_taken(Queue *queue, uint64_t taken, size_t bytes_released) {
  queue->finished_bytes -= bytes_released;
  queue->taken = taken;
  if (!queue->throttled)
    return;
  pthread_mutex_lock(&queue->lock);
  queue->throttled = false;
  unlock_and_wake(queue);
}

void queue_stop(Queue *queue) {
  pthread_mutex_lock(&queue->lock);
  queue->stopping = true;
  unlock_and_wake(queue);
  eventfd_write(queue->stop, 1);
}

// When results fill the memory allowed, only the task that they are waiting for may start.
static bool has_work(Queue *queue) {
  if (!queue->first)
    return false;
  if (queue->finished_bytes < queue->most_bytes)
    return true;
  queue->throttled = true;
  return queue->finished_bytes < queue->most_bytes || queue->first->sequence == queue->taken;
}

static void fill_claim(Queue *queue, Claim *claim, size_t wanted) {
  const Program *const program = queue->first->task.program;
  const size_t slots = queue->settings.slots, count_before = claim->count;
  const size_t fair_share = (queue->waiting + queue->running + slots - 1) / slots;
  if (claim->count && (claim->tasks[0]->program != program || claim->alone || queue->first->alone))
    return;
  claim->alone = queue->first->alone;
  const size_t most = claim->alone ? 1 : wanted < fair_share ? wanted : fair_share;
  size_t bytes = 0;
  Ticket *before = NULL;
  for (Ticket **link = &queue->first; *link && claim->count < most && bytes < MOST_BATCH_BYTES;) {
    Ticket *const ticket = *link;
    if (ticket->ahead)
      prefetch(ticket->ahead, sizeof *ticket + queue->settings.data_size);
    if (ticket->task.program != program || ticket->alone != claim->alone) {
      before = ticket;
      link = &ticket->next_waiting;
      continue;
    }
    claim->tasks[claim->count++] = &ticket->task;
    bytes += ticket->task.request.length;
    *link = ticket->next_waiting;
    if (queue->last == ticket)
      queue->last = before;
  }
  queue->waiting -= claim->count - count_before;
  queue->running += claim->count - count_before;
}

bool queue_claim(Queue *queue, Claim *claim, bool wait, Appetite *appetite, const void *claimant) {
  pthread_mutex_lock(&queue->lock);
  while (wait && !queue->stopping && !has_work(queue)) {
    queue->idle_slots++;
    pthread_cond_wait(&queue->changed, &queue->lock);
    queue->idle_slots--;
  }
  if (!queue->stopping && (wait || has_work(queue)))
    fill_claim(queue, claim, appetite(claimant, queue->first->task.program));
  pthread_mutex_unlock(&queue->lock);
  return claim->count > 0;
}

void queue_finish(Queue *queue, Task *const *tasks, size_t count) {
  if (count == 0)
    return;
  size_t bytes = 0;
  for (size_t i = 0; i < count; i++) {
    Ticket *const ticket = (Ticket *)tasks[i];
    ticket->bytes_finished = ticket_bytes(ticket);
    bytes += ticket->bytes_finished;
  }
  pthread_mutex_lock(&queue->lock);
  queue->running -= count;
  queue->finished_bytes += bytes;
  pthread_mutex_unlock(&queue->lock);
  for (size_t i = 0; i < count; i++)
    atomic_store_explicit(&((Ticket *)tasks[i])->finished, true, memory_order_release);
  eventfd_write(queue->news, 1);
}

void queue_return(Queue *queue, Task *const *tasks, size_t count) {
  if (count == 0)
    return;
  pthread_mutex_lock(&queue->lock);
  Ticket **link = &queue->first;
  for (size_t i = 0; i < count; i++) {
    Ticket *const ticket = (Ticket *)tasks[i];
    while (*link && (*link)->sequence < ticket->sequence)
      link = &(*link)->next_waiting;
    if (!*link)
      queue->last = ticket;
    ticket->alone = true;
    ticket->next_waiting = *link;
    *link = ticket;
  }
  queue->waiting += count;
  queue->running -= count;
  unlock_and_wake(queue);
}

void queue_fail(Queue *queue, const Error *error) {
  pthread_mutex_lock(&queue->lock);
  if (!queue->failed)
    queue->failure = *error;
  queue->failed = true;
  pthread_mutex_unlock(&queue->lock);
  queue_stop(queue);
  eventfd_write(queue->news, 1);
}
