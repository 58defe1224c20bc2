// The rule looks at a Clopper-Pearson interval of risk r = PLANNED_SHARE * (1 - confidence) after a
// few planned numbers of runs. They are far enough apart that only two matter for any one p.
//
// Take p <= 1/2 (the other half is its mirror image), and let m be the first look at which going on
// puts the interval above p. The rule misses p only if
//   - look m's interval misses it, which includes going on: at most r;
//   - it stops at look m-1, whose stopping intervals start below p, so by falling short: r/2;
//   - it stops still earlier, or because the other outcome is the rare one. The plan keeps each of
//     these below STRAY_SHARE * (1 - confidence).
// Ending after a fixed number of runs makes that the last look, and the argument stands.
//
// With unknown outcomes we cannot tell where that rule stopped, so its interval is the hull over
// the looks where it may have. When that is too wide, an endless series of spare looks takes over,
// which divide SPARE_SHARE of the risk among them. They also stop early when an outcome never comes
// up.
#include "stats/width.h"

#include "stats/distribution.h"

#include <math.h>

// 1.5 * PLANNED_SHARE + 2 * STRAY_SHARE + SPARE_SHARE = 1
static const double PLANNED_SHARE = 0.59, STRAY_SHARE = 0.0075, SPARE_SHARE = 0.1;
static const double PLANNED_GROWTH = 1.05, SPARE_GROWTH = 1.25;

static double with_share(const WidthPlan *plan, double share) {
  return 1 - share * (1 - plan->confidence);
}

static Interval planned_interval(const WidthPlan *plan, Tally tally) {
  return interval_exact(tally, with_share(plan, PLANNED_SHARE));
}

// The shares of looks 0, 1, 2, ... are a telescoping series that sums to 1.
static double spare_confidence(const WidthPlan *plan, size_t look) {
  const double offset = 16, place = offset + (double)look;
  return with_share(plan, SPARE_SHARE * offset / (place * (place + 1)));
}

static bool narrow_enough(const WidthPlan *plan, uint64_t rare, uint64_t runs) {
  const Tally tally = {.yes = rare, .no = runs - rare};
  return interval_width(planned_interval(plan, tally)) <= plan->width;
}

static uint64_t runs_for_no_event(const WidthPlan *plan, double confidence) {
  return 1 + (uint64_t)(log((1 - confidence) / 2) / log1p(-plan->width));
}

// An even number, for which the widest interval is that of an even split.
static uint64_t runs_for_any_p(const WidthPlan *plan) {
  uint64_t few = 0, enough = 1;
  while (!narrow_enough(plan, enough, 2 * enough)) {
    few = enough;
    enough *= 2;
  }
  while (enough - few > 1) {
    const uint64_t half = few + (enough - few) / 2;
    *(narrow_enough(plan, half, 2 * half) ? &enough : &few) = half;
  }
  return 2 * enough;
}

// `known` is narrow enough, and an even split is not.
static WidthLook look_at(const WidthPlan *plan, uint64_t runs, uint64_t known) {
  uint64_t too_many = runs / 2 + 1;
  while (too_many - known > 1) {
    const uint64_t rare = known + (too_many - known) / 2;
    *(narrow_enough(plan, rare, runs) ? &known : &too_many) = rare;
  }
  return (WidthLook){runs, known};
}

// A bound on the chance that one of the looks so far stops for lack of yeses.
static double chance_of_stopping(const WidthPlan *plan, double p) {
  double chance = 0;
  for (size_t i = 0; i < plan->look_count; i++)
    chance += binomial_cdf(plan->looks[i].rare, plan->looks[i].runs, p);
  return chance;
}

void width_plan(WidthPlan *plan, double width, double confidence) {
  *plan = (WidthPlan){.width = width, .confidence = confidence};
  const double stray = STRAY_SHARE * (1 - confidence);
  const uint64_t most = runs_for_any_p(plan);
  // An earlier first look would push the second, which most small p need, a long way out.
  WidthLook look = {4 * runs_for_no_event(plan, with_share(plan, PLANNED_SHARE)), 0};
  while (look.runs < most && plan->look_count + 1 < MAX_WIDTH_LOOKS) {
    look = look_at(plan, look.runs, look.rare);
    if (chance_of_stopping(plan, 0.5) + binomial_cdf(look.rare, look.runs, 0.5) > stray)
      break;
    const Tally going_on = {.yes = look.rare + 1, .no = look.runs - look.rare - 1};
    if (chance_of_stopping(plan, planned_interval(plan, going_on).lo) <= stray)
      plan->looks[plan->look_count++] = look;
    look.runs = (uint64_t)ceil((double)look.runs * PLANNED_GROWTH);
  }
  plan->looks[plan->look_count++] = (WidthLook){most, most / 2};
}

static void schedule(WidthRule *rule) {
  const uint64_t planned = rule->settled ? UINT64_MAX : rule->plan->looks[rule->planned].runs;
  const uint64_t next = planned < rule->next_spare ? planned : rule->next_spare;
  rule->next_look = rule->state == RULE_RUNNING ? next : UINT64_MAX;
}

WidthRule width_start(const WidthPlan *plan) {
  WidthRule rule = {.plan = plan,
                    .hull = {1, 0},
                    .next_spare = runs_for_no_event(plan, spare_confidence(plan, 0))};
  schedule(&rule);
  return rule;
}

static Interval hull_of(Interval a, Interval b) {
  return (Interval){fmin(a.lo, b.lo), fmax(a.hi, b.hi)};
}

static void offer(WidthRule *rule, Interval interval) {
  if (rule->state != RULE_DONE && interval_width(interval) <= rule->plan->width) {
    rule->state = RULE_DONE;
    rule->reached = interval;
  }
}

static void take_planned_look(WidthRule *rule, Tally tally) {
  const WidthLook look = rule->plan->looks[rule->planned++];
  const uint64_t rarer = tally.yes < tally.no ? tally.yes : tally.no;
  if (rarer > look.rare)
    return;
  rule->hull = hull_of(rule->hull, planned_interval(rule->plan, tally));
  rule->settled = rarer + tally.unknown <= look.rare || rule->planned == rule->plan->look_count;
  if (rule->settled)
    offer(rule, rule->hull);
}

static void take_spare_look(WidthRule *rule, Tally tally) {
  const double confidence = spare_confidence(rule->plan, rule->spare);
  offer(rule, interval_exact(tally, confidence));
  const Tally unknowns = {.yes = tally.unknown, .no = tally.yes + tally.no};
  if (rule->state == RULE_RUNNING && interval_exact(unknowns, confidence).lo > rule->plan->width)
    rule->state = RULE_OUT_OF_REACH;
  if (rule->state != RULE_RUNNING)
    return;
  rule->spare++;
  rule->next_spare = (uint64_t)ceil((double)rule->next_spare * SPARE_GROWTH);
}

RuleState width_look(WidthRule *rule, Tally tally) {
  if (!rule->settled && tally_runs(tally) == rule->plan->looks[rule->planned].runs)
    take_planned_look(rule, tally);
  if (tally_runs(tally) == rule->next_spare)
    take_spare_look(rule, tally);
  schedule(rule);
  return rule->state;
}

Interval width_interval(const WidthRule *rule, Tally tally) {
  if (rule->state == RULE_DONE)
    return rule->reached;
  const Interval spare = interval_exact(tally, spare_confidence(rule->plan, rule->spare));
  // Giving up was a choice made on the data, which only the spare look allows for.
  if (rule->state == RULE_OUT_OF_REACH)
    return spare;
  const Interval planned = hull_of(rule->hull, planned_interval(rule->plan, tally));
  return interval_width(planned) <= interval_width(spare) ? planned : spare;
}
