#include "core/threads.h"

#include "core/memory.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

size_t processors_available(void) {
  cpu_set_t allowed;
  const long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? CPU_COUNT(&allowed)
                         : sysconf(_SC_NPROCESSORS_ONLN);
  return count > 0 ? (size_t)count : 1;
}

typedef struct {
  void (*work)(void *context, size_t index);
  void *context;
  pthread_mutex_t gate;
  bool all_started;
} Team;

typedef struct {
  Team *team;
  size_t index;
  pthread_t thread;
} Member;

static void *member_main(void *argument) {
  const Member *const member = argument;
  Team *const team = member->team;
  pthread_mutex_lock(&team->gate);
  pthread_mutex_unlock(&team->gate);
  if (team->all_started)
    team->work(team->context, member->index);
  return NULL;
}

bool threads_run(size_t count, void (*work)(void *context, size_t index), void *context,
                 Error *error) {
  Team team = {work, context, PTHREAD_MUTEX_INITIALIZER, false};
  Member *const members = allocate(count, sizeof *members);
  pthread_mutex_lock(&team.gate);
  size_t started = 1;
  int fault = 0;
  while (started < count && !fault) {
    members[started] = (Member){.team = &team, .index = started};
    fault = pthread_create(&members[started].thread, NULL, member_main, &members[started]);
    started += !fault;
  }
  team.all_started = !fault;
  pthread_mutex_unlock(&team.gate);

  if (!fault)
    work(context, 0);
  for (size_t i = 1; i < started; i++)
    pthread_join(members[i].thread, NULL);
  free(members);
  return !fault || FAIL(error, "cannot start %zu threads: %s", count, strerror(fault));
}

void turns_await(Turns *turns, uint64_t ticket) {
  // A turn usually comes sooner than a sleeping thread could be woken.
  for (int attempt = 0; attempt < 100 && turns->current != ticket; attempt++)
    sched_yield();
  pthread_mutex_lock(&turns->lock);
  while (turns->current != ticket)
    pthread_cond_wait(&turns->passed, &turns->lock);
  pthread_mutex_unlock(&turns->lock);
}

void turns_pass(Turns *turns) {
  pthread_mutex_lock(&turns->lock);
  turns->current++;
  pthread_cond_broadcast(&turns->passed);
  pthread_mutex_unlock(&turns->lock);
}
