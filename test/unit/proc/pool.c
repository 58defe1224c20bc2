// The pool against a worker that misbehaves on request. This program is that worker too.
#include "proc/pool.h"
#include "check.h"
#include "core/random.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

typedef enum {
  GOOD,
  CRASH,
  DIE,
  GARBAGE,
  TWICE,
  LATE_TWICE,
  WRONG_ID,
  LEAVE,
  SKIP,
  HANG,
  DEEDS
} Deed;

static void reply(uint64_t id, uint64_t value, bool echo) {
  if (echo)
    printf("{\"id\":%" PRIu64 ",\"square\":%" PRIu64 "}\n", id, value * value);
  else
    printf("{\"square\":%" PRIu64 "}\n", value * value);
  fflush(stdout);
}

static int serve(bool echo) {
  static char line[1 << 18];
  while (fgets(line, sizeof line, stdin)) {
    if (line[0] != '[' || !strchr(line, '\n'))
      abort();
    char *rest;
    const uint64_t id = strtoull(line + 1, &rest, 10);
    const Deed deed = (Deed)strtol(rest + 1, NULL, 10);
    if (deed == CRASH)
      _exit(7);
    if (deed == DIE)
      raise(SIGKILL);
    if (deed == HANG)
      pause();
    if (deed == SKIP)
      continue;
    if (deed == GARBAGE)
      puts("oops");
    reply(id + (deed == WRONG_ID), id, echo || deed == WRONG_ID);
    if (deed == LATE_TWICE)
      usleep(3000);
    if (deed == TWICE || deed == LATE_TWICE)
      reply(id, id, echo);
    if (deed == LEAVE)
      _exit(0);
  }
  _exit(0);
}

static bool keep_square(void *context, size_t slot, Task *task, const Json *json, Error *error) {
  (void)context, (void)slot;
  return json_unsigned(json_get(json, "square"), task->data) || FAIL(error, "no square");
}

static const OutcomeKind expected[DEEDS] = {[GOOD] = OUTCOME_OK,
                                            [CRASH] = OUTCOME_EXIT,
                                            [DIE] = OUTCOME_SIGNAL,
                                            [GARBAGE] = OUTCOME_BAD_OUTPUT,
                                            [TWICE] = OUTCOME_BAD_OUTPUT,
                                            [LATE_TWICE] = OUTCOME_BAD_OUTPUT,
                                            [WRONG_ID] = OUTCOME_BAD_OUTPUT,
                                            [LEAVE] = OUTCOME_OK,
                                            [SKIP] = OUTCOME_BAD_OUTPUT,
                                            [HANG] = OUTCOME_TIMEOUT};
static const char *self;

typedef struct {
  const Deed *deeds;
  size_t count, slots;
  bool echo;
  int padding;
  double timeout;
} Trial;

static void run_trial(Trial trial) {
  Error error = {0};
  Program program = {.persistent = true, .timeout = trial.timeout};
  const char *const words[] = {self, trial.echo ? "echo" : "plain", NULL};
  REQUIRE(program_from_words(&program, words, &error));
  const PoolSettings settings = {
      .slots = trial.slots, .data_size = sizeof(uint64_t), .accept = keep_square};
  Pool *const pool = pool_new(&settings, &error);
  REQUIRE(pool);
  for (size_t id = 0; id < trial.count; id++)
    buffer_printf(&pool_add(pool, &program, id)->request, "[%zu,%d%*s]\n", id, trial.deeds[id],
                  trial.padding, "");
  for (size_t id = 0; id < trial.count; id++) {
    Task *const task = pool_next(pool, &error);
    CHECKF(task, "%s", error.message);
    if (!task)
      break;
    CHECK(task->id == id);
    CHECKF(task->outcome.kind == expected[trial.deeds[id]], "task %zu, deed %d, echo %d: %d %s", id,
           trial.deeds[id], trial.echo, task->outcome.kind, buffer_string(&task->outcome.message));
    if (task->outcome.kind == OUTCOME_OK)
      CHECKF(*(uint64_t *)task->data == id * id, "task %zu got another's reply", id);
  }
  pool_free(pool);
  program_free(&program);
}

static void only_the_guilty_are_charged(void) {
  enum { TRIALS = 24, MOST_TASKS = 600 };
  for (uint64_t seed = 0; seed < TRIALS; seed++) {
    Random random = random_stream(seed, 0, 0);
    Deed deeds[MOST_TASKS] = {GOOD};
    const size_t count = 1 + random_below(&random, MOST_TASKS);
    for (int i = 0; i < 5; i++)
      deeds[random_below(&random, count)] = (Deed)random_below(&random, SKIP);
    if (seed % 3 == 0)
      deeds[count - 1] = (Deed)random_below(&random, SKIP);
    run_trial((Trial){deeds, count, 1 + random_below(&random, 3), seed & 1});
  }
}

// Without ids, the count of lines comes out right here although the replies are shifted.
static void a_surplus_line_does_not_cover_for_a_crash(void) {
  for (size_t count = 2; count < 16; count++) {
    Deed deeds[16] = {GOOD};
    deeds[count - 2] = TWICE;
    deeds[count - 1] = CRASH;
    run_trial((Trial){deeds, count, 1});
  }
}

static void a_skipped_reply_needs_no_timeout(void) {
  const Deed deeds[200] = {[0] = SKIP, [150] = SKIP, [199] = SKIP};
  run_trial((Trial){deeds, LENGTH(deeds), 2, .echo = true});
  run_trial((Trial){deeds, LENGTH(deeds), 2, .echo = false});
}

static void a_hang_is_charged_to_its_task(void) {
  const Deed deeds[200] = {[150] = HANG};
  run_trial((Trial){deeds, LENGTH(deeds), 2, .echo = true, .timeout = 2});
}

static void requests_may_be_larger_than_a_pipe(void) {
  const Deed deeds[40] = {[30] = CRASH};
  run_trial((Trial){deeds, LENGTH(deeds), 2, .padding = 200000});
}

int main(int argc, char **argv) {
  if (argc > 1)
    return serve(strcmp(argv[1], "echo") == 0);
  self = argv[0];
  signal(SIGPIPE, SIG_IGN);
  RUN(only_the_guilty_are_charged);
  RUN(a_surplus_line_does_not_cover_for_a_crash);
  RUN(a_skipped_reply_needs_no_timeout);
  RUN(a_hang_is_charged_to_its_task);
  RUN(requests_may_be_larger_than_a_pipe);
  return checks_done();
}
