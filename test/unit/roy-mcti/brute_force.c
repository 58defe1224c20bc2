// Random tasks against the plain method: step the set of reachable nodes, tick by tick.
#include "check.h"
#include "core/output.h"
#include "core/random.h"
#include "roy-mcti/witness.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MOST_NODES = 40, MOST_EDGES = 2 * MOST_NODES + 3, HORIZON = 2500 };

typedef struct {
  Task task;
  Schedule schedule;
  bool takes[MOST_EDGES][HORIZON];
} Subject;

static void add_target(Buffer *text, Random *random, uint64_t node, int *names) {
  const int name =
      *names && random_below(random, 8) == 0 ? (int)random_below(random, *names) : (*names)++;
  buffer_printf(text, "{\"node\":\"%d\",\"transition\":\"t%d\"}", (int)node, name);
}

// Mostly chains, so that loops are long and the sets of dates sparse.
static void write_random_task(Buffer *text, Random *random) {
  const uint64_t nodes = 1 + random_below(random, random_below(random, 2) ? 8 : MOST_NODES);
  const uint64_t branching = 2 + random_below(random, 12);
  int names = 0;
  buffer_add_text(text, "{\"start\":\"0\",\"graph\":[");
  for (uint64_t node = 0; node < nodes; node++) {
    const bool jumps = node + 1 == nodes || random_below(random, 7) == 0;
    buffer_printf(text, "%s{\"source\":\"%d\",\"targets\":[", node ? "," : "", (int)node);
    add_target(text, random, jumps ? random_below(random, node + 1) : node + 1, &names);
    // Extra branches from the start enter loops in several places.
    for (uint64_t extra = node ? random_below(random, branching) == 0 : random_below(random, 5);
         extra; extra--) {
      buffer_add_char(text, ',');
      add_target(text, random, random_below(random, nodes), &names);
    }
    buffer_add_text(text, "]}");
  }
  buffer_add_text(text, "]}");
}

// The nodes after one tick, by any transition or only by the one with this number.
static uint64_t step(const Task *task, uint64_t nodes, size_t only) {
  uint64_t next = 0;
  for (size_t i = 0; i < task->edges.count; i++) {
    const Edge *const edge = &task->edges.items[i];
    if ((nodes >> edge->from & 1) && (only == NAME_ABSENT || only == edge->transition))
      next |= 1ULL << edge->to;
  }
  return next;
}

static void make_subject(Subject *subject, Random *random) {
  memset(subject, 0, sizeof *subject);
  Buffer text = {0};
  write_random_task(&text, random);
  const int file = memfd_create("task", 0);
  char path[32];
  snprintf(path, sizeof path, "/dev/fd/%d", file);
  Error error;
  CHECKF(file_write(path, buffer_span(&text), &error) && task_read(&subject->task, path, &error) &&
             schedule_solve(&subject->schedule, &subject->task, &error),
         "%s", error.message);
  close(file);
  buffer_free(&text);

  const Task *const task = &subject->task;
  uint64_t nodes = 1;
  for (int date = 0; date < HORIZON; date++) {
    for (size_t i = 0; i < task->edges.count; i++)
      subject->takes[task->edges.items[i].transition][date] |=
          nodes >> task->edges.items[i].from & 1;
    nodes = step(task, nodes, NAME_ABSENT);
  }
}

static void free_subject(Subject *subject) {
  schedule_free(&subject->schedule);
  task_free(&subject->task);
}

static bool covers(Progression a, Progression b) {
  return a.period && b.period % a.period == 0 && b.offset >= a.offset &&
         (b.offset - a.offset) % a.period == 0;
}

static void check_dates(Subject *subject, uint32_t transition) {
  const Delayed set = schedule_of_transition(&subject->schedule, transition);
  Progressions list = {0};
  dates_list(set.dates, &list);
  bool listed[HORIZON] = {0};
  for (size_t i = 0; i < list.count; i++) {
    const Progression one = list.items[i];
    for (Date date = one.offset + set.delay; date < HORIZON;
         date += one.period ? one.period : HORIZON)
      listed[date] = true;
    for (size_t j = 0; j < list.count; j++)
      CHECK(i == j || !covers(one, list.items[j]));
  }
  CHECK(memcmp(listed, subject->takes[transition], sizeof listed) == 0);
  free(list.items);
}

typedef struct {
  uint64_t nodes;
  Date ticks;
  size_t last;
} Replay;

static void replay(const Task *task, const Json *steps, Replay *run) {
  JSON_EACH(item, steps) {
    int64_t repeats = 0;
    if (json_integer(json_get(item, "repeat"), &repeats)) {
      while (repeats--)
        replay(task, json_get(item, "loop"), run);
      continue;
    }
    run->last = names_find(&task->transitions, item->text);
    run->nodes = step(task, run->nodes, run->last);
    run->ticks++;
  }
}

static void check_witness(const Subject *subject, uint32_t transition, Date date) {
  Buffer text = {0};
  witness_put(&text, NULL, &subject->schedule, transition, date);
  JsonParser *const parser = json_parser_new();
  Error error;
  const Json *const steps = json_parse(parser, buffer_span(&text), &error);
  Replay run = {.nodes = 1};
  if (steps)
    replay(&subject->task, steps, &run);
  CHECKF(run.nodes && run.ticks == date + 1 && run.last == transition, "%s", buffer_string(&text));
  CHECK(!steps || date < WITNESS_COMPRESSED_FROM || steps->size < date / 2);
  json_parser_free(parser);
  buffer_free(&text);
}

static void check_pair(Subject *a, Subject *b, Random *random) {
  const uint32_t x = (uint32_t)random_below(random, a->task.transitions.count);
  const uint32_t y = (uint32_t)random_below(random, b->task.transitions.count);
  Date expected = 0;
  while (expected < HORIZON && !(a->takes[x][expected] && b->takes[y][expected]))
    expected++;
  const Date date =
      dates_meet(schedule_of_transition(&a->schedule, x), schedule_of_transition(&b->schedule, y));
  CHECKF(date == expected || (expected == HORIZON && date > HORIZON), "%d, not %d", (int)date,
         (int)expected);
  if (date != NEVER)
    check_witness(a, x, date);
  const Date late =
      WITNESS_COMPRESSED_FROM + (Date)random_below(random, HORIZON - WITNESS_COMPRESSED_FROM);
  if (b->takes[y][late])
    check_witness(b, y, late);
}

static void dates_overlaps_and_witnesses_match(void) {
  static Subject subjects[2];
  Random random = random_stream(5, 0, 0);
  make_subject(&subjects[1], &random);
  for (int round = 0; round < 4000 && !checks_failed; round++) {
    Subject *const fresh = &subjects[round % 2];
    Subject *const earlier = &subjects[1 - round % 2];
    make_subject(fresh, &random);
    for (uint32_t transition = 0; transition < fresh->task.transitions.count; transition++)
      check_dates(fresh, transition);
    for (int pair = 0; pair < 10; pair++)
      check_pair(fresh, earlier, &random);
    free_subject(earlier);
  }
  free_subject(&subjects[1]);
}

int main(void) {
  RUN(dates_overlaps_and_witnesses_match);
  return checks_done();
}
