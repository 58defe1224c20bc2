#include "stats/width.h"
#include "check.h"
#include "core/random.h"
#include "walk.h"

typedef struct {
  double missed, stopped, mean_runs, widest;
  uint64_t most_runs;
} Record;

static void end_runs(Record *record, Walk *walk, uint64_t yes, Interval interval) {
  const double mass = walk->mass[yes];
  record->missed += interval.lo > walk->p || interval.hi < walk->p ? mass : 0;
  record->stopped += mass;
  record->mean_runs += mass * (double)walk->runs;
  record->widest = fmax(record->widest, interval_width(interval));
  record->most_runs = mass > 0 ? walk->runs : record->most_runs;
  walk->mass[yes] = 0;
}

// With no unknown outcome, all the runs that go on leave the rule in the same state.
static Record exact_record(const WidthPlan *plan, double p, uint64_t give_up) {
  Record record = {0};
  Walk walk = walk_start(p, give_up);
  WidthRule rule = width_start(plan);
  for (bool goes_on = true; goes_on && walk.runs < give_up;) {
    walk_step(&walk);
    if (walk.runs < rule.next_look && walk.runs < give_up)
      continue;
    const WidthRule before = rule;
    goes_on = false;
    for (uint64_t yes = walk.first; yes <= walk.last; yes++) {
      const Tally tally = {yes, walk.runs - yes};
      WidthRule after = before;
      if (width_check(&after, tally) != RULE_RUNNING || walk.runs == give_up) {
        end_runs(&record, &walk, yes, width_interval(&after, tally));
      } else {
        rule = after;
        goes_on = true;
      }
    }
  }
  free(walk.mass);
  return record;
}

static void two_points_at_95_percent_take_few_runs(void) {
  static WidthPlan plan;
  width_plan(&plan, 0.02, 0.95);
  CHECK(width_most_runs(&plan) <= 12000);
  const double grid[] = {0, 1e-4, 0.002, 0.005, 0.01, 0.02, 0.045, 0.1, 0.27, 0.5, 0.99, 1};
  for (size_t i = 0; i < LENGTH(grid); i++) {
    const Record record = exact_record(&plan, grid[i], 20000);
    CHECK_NEAR(record.stopped, 1, 1e-6);
    CHECKF(record.missed <= 0.05, "p %g is missed with chance %g", grid[i], record.missed);
    CHECK(record.widest <= 0.02 && record.most_runs <= 12000);
    CHECK(grid[i] > 0.01 || record.mean_runs <= 2000);
  }
}

static void confidence_holds_for_every_p(void) {
  static WidthPlan plan;
  const double settings[][2] = {{0.1, 0.95}, {0.07, 0.6}, {0.2, 0.999}, {0.6, 0.9}};
  for (size_t i = 0; i < LENGTH(settings); i++) {
    width_plan(&plan, settings[i][0], settings[i][1]);
    for (int step = 0; step <= 100; step++) {
      const double p = step / 100.0 * (step / 100.0);
      const Record record = exact_record(&plan, p, 1000);
      CHECKF(record.missed <= 1 - plan.confidence, "width %g, p %g: missed with chance %g",
             plan.width, p, record.missed);
      CHECK(record.widest <= plan.width && record.most_runs <= width_most_runs(&plan));
    }
  }
}

static void confidence_holds_when_the_caller_gives_up(void) {
  static WidthPlan plan;
  width_plan(&plan, 0.1, 0.95);
  for (uint64_t give_up = 10; give_up < 480; give_up += 93)
    for (int step = 1; step < 20; step++)
      CHECK(exact_record(&plan, step / 40.0, give_up).missed <= 0.05);
}

static Tally simulate(WidthRule *rule, Random *random, double yes, double unknown) {
  Tally tally = {0};
  do {
    const double draw = random_unit(random);
    ++*(draw < yes ? &tally.yes : draw < yes + unknown ? &tally.unknown : &tally.no);
  } while (width_check(rule, tally) == RULE_RUNNING && tally_runs(tally) < 100000);
  return tally;
}

static void intervals_hold_whichever_way_unknown_runs_went(void) {
  static WidthPlan plan;
  width_plan(&plan, 0.1, 0.8);
  Random random = random_stream(2, 0, 0);
  const double cases[][2] = {{0.02, 0.002}, {0.2, 0.002}, {0.3, 0.02}, {0, 0.04}};
  for (size_t i = 0; i < LENGTH(cases); i++) {
    int missed[2] = {0};
    for (int trial = 0; trial < 400; trial++) {
      WidthRule rule = width_start(&plan);
      const Tally tally = simulate(&rule, &random, cases[i][0], cases[i][1]);
      const Interval interval = width_interval(&rule, tally);
      CHECK(rule.state == RULE_DONE && interval_width(interval) <= 0.1);
      for (int way = 0; way < 2; way++) {
        const double p = cases[i][0] + way * cases[i][1];
        missed[way] += interval.lo > p || interval.hi < p;
      }
    }
    CHECK(missed[0] <= 80 && missed[1] <= 80);
  }
}

static void too_many_unknown_runs_end_the_rule(void) {
  static WidthPlan plan;
  width_plan(&plan, 0.02, 0.95);
  Random random = random_stream(3, 0, 0);
  WidthRule rule = width_start(&plan);
  CHECK(tally_runs(simulate(&rule, &random, 0.3, 0.05)) < 5000);
  CHECK(rule.state == RULE_OUT_OF_REACH);
}

int main(void) {
  RUN(two_points_at_95_percent_take_few_runs);
  RUN(confidence_holds_for_every_p);
  RUN(confidence_holds_when_the_caller_gives_up);
  RUN(intervals_hold_whichever_way_unknown_runs_went);
  RUN(too_many_unknown_runs_end_the_rule);
  return checks_done();
}
