#include "proc/slot.h"

#include "core/progress.h"
#include "proc/batch.h"

// Interleaved experiments each keep a worker up. Past this many, the least recently used goes.
enum { MOST_WORKERS = 16 };

// Replies are handed over at the end of their batch, unless it takes longer than this.
static const double HOLD_SECONDS = 0.02;

typedef struct {
  Queue *queue;
  size_t number;
  Worker *workers[MOST_WORKERS]; // most recently used first
  size_t worker_count;
  Batch batch;
  Claim claims[2];
  Claim *current, *next;
  bool next_is_promised; // its first task is needed to seal a batch, so cannot be excused
} Slot;

static size_t find_worker(const Slot *slot, const Program *program) {
  size_t index = 0;
  while (index < slot->worker_count && slot->workers[index]->program != program)
    index++;
  return index;
}

static size_t appetite(const void *claimant, const Program *program) {
  const Slot *const slot = claimant;
  const size_t index = find_worker(slot, program);
  return index < slot->worker_count ? slot->workers[index]->batch_size : 1;
}

static Worker *worker_for(Slot *slot, const Program *program) {
  size_t index = find_worker(slot, program);
  if (index == slot->worker_count) {
    // A worker holds its port even while idle, so each needs a ROY_SLOT that one-shot jobs and
    // other workers never get.
    size_t number = slot->number + slot->worker_count * slot->queue->settings.slots;
    if (index == MOST_WORKERS) {
      number = slot->workers[--index]->number;
      worker_free(slot->workers[index]);
    } else {
      slot->worker_count++;
    }
    slot->workers[index] = worker_new(program, number, slot->queue->stop);
  }
  Worker *const worker = slot->workers[index];
  for (; index > 0; index--)
    slot->workers[index] = slot->workers[index - 1];
  return slot->workers[0] = worker;
}

static bool prepare(const Slot *slot, Error *error) {
  const PoolSettings *const settings = &slot->queue->settings;
  for (size_t i = 0; i < slot->current->count; i++) {
    Task *const task = slot->current->tasks[i];
    outcome_reset(&task->outcome);
    if (settings->prepare && !settings->prepare(settings->context, slot->number, task, error))
      return false;
  }
  return true;
}

static bool conclude(const Slot *slot, Task *const *tasks, size_t count, Error *error) {
  const PoolSettings *const settings = &slot->queue->settings;
  Task *finished[MOST_BATCH_TASKS];
  size_t finished_count = 0;
  bool succeeded = true;
  for (size_t i = 0; i < count && succeeded; i++) {
    bool again = false;
    succeeded = !settings->conclude ||
                settings->conclude(settings->context, slot->number, tasks[i], &again, error);
    if (again)
      queue_return(slot->queue, &tasks[i], 1);
    else if (succeeded)
      finished[finished_count++] = tasks[i];
  }
  queue_finish(slot->queue, finished, finished_count);
  return succeeded;
}

// Takes the excused tasks out of the claim. False if none are left.
static bool finish_excused(const Slot *slot, Claim *claim) {
  const PoolSettings *const settings = &slot->queue->settings;
  if (!settings->excuse)
    return true;
  Task *excused[MOST_BATCH_TASKS];
  size_t kept = slot->next_is_promised, excused_count = 0;
  for (size_t i = kept; i < claim->count; i++) {
    if (settings->excuse(settings->context, slot->number, claim->tasks[i]))
      excused[excused_count++] = claim->tasks[i];
    else
      claim->tasks[kept++] = claim->tasks[i];
  }
  claim->count = kept;
  queue_finish(slot->queue, excused, excused_count);
  return kept > 0;
}

static BatchState seal(Slot *slot, Error *error) {
  slot->next_is_promised = queue_claim(slot->queue, slot->next, false, appetite, slot) &&
                           finish_excused(slot, slot->next) &&
                           slot->next->tasks[0]->program == slot->batch.worker->program;
  return slot->next_is_promised ? batch_seal(&slot->batch, slot->next->tasks[0])
                                : batch_settle(&slot->batch, error);
}

// Replies without ids can be confirmed only by a further request, so one is kept in hand.
static void hold_back_last(Slot *slot) {
  if (slot->current->count < 2 || slot->queue->settings.at_most_once ||
      worker_for(slot, slot->current->tasks[0]->program)->always_echoes)
    return;
  slot->next->tasks[0] = slot->current->tasks[--slot->current->count];
  slot->next->count = 1;
  slot->next->alone = false;
  slot->next_is_promised = true;
}

static bool run_batch(Slot *slot, Error *error) {
  Task *const *const tasks = slot->current->tasks;
  const size_t count = slot->current->count;
  Batch *const batch = &slot->batch;
  size_t concluded = 0;
  BatchState state = batch_begin(batch, worker_for(slot, tasks[0]->program), tasks, count, error);
  for (;;) {
    if (state >= BATCH_OVER || clock_seconds() > batch->started_at + HOLD_SECONDS) {
      if (!conclude(slot, tasks + concluded, batch->confirmed - concluded, error))
        return false;
      concluded = batch->confirmed;
    }
    if (state >= BATCH_OVER)
      break;
    if (state == BATCH_ANSWERED)
      state = seal(slot, error);
    else if (slot->queue->idle_slots && batch_is_worth_recalling(batch))
      state = batch_recall(batch);
    else
      state = batch_advance(batch, error);
  }
  queue_return(slot->queue, tasks + concluded, count - concluded);
  return state == BATCH_OVER;
}

static bool run_claim(Slot *slot, Error *error) {
  const PoolSettings *const settings = &slot->queue->settings;
  if (!finish_excused(slot, slot->current))
    return true;
  slot->next_is_promised = false;
  Task *const first = slot->current->tasks[0];
  hold_back_last(slot);
  if (!prepare(slot, error))
    return false;
  if (first->program->persistent)
    return run_batch(slot, error);
  const size_t place = slot->number + slot->worker_count * settings->slots;
  const RunSettings run = {.input = buffer_span(&first->request), .stop = &slot->queue->stop};
  return settings->run_once(settings->context, slot->number, place, first, run, error) &&
         conclude(slot, &first, 1, error);
}

static bool take_next_claim(Slot *slot) {
  Claim *const spent = slot->current;
  slot->current = slot->next;
  slot->next = spent;
  spent->count = 0;
  return slot->current->count || queue_claim(slot->queue, slot->current, true, appetite, slot);
}

void slot_work(Queue *queue, size_t number) {
  Slot slot = {.queue = queue, .number = number};
  slot.batch = (Batch){.settings = &queue->settings, .slot = number};
  slot.current = &slot.claims[0];
  slot.next = &slot.claims[1];
  Error error = {0};
  while (take_next_claim(&slot))
    if (!run_claim(&slot, &error)) {
      queue_fail(queue, &error);
      break;
    }
  for (size_t i = 0; i < slot.worker_count; i++)
    child_close_input(&slot.workers[i]->child);
  for (size_t i = 0; i < slot.worker_count; i++)
    worker_free(slot.workers[i]);
  batch_free(&slot.batch);
}
