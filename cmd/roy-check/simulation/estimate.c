// Probabilities by simulation.
#include "roy-check/simulation/simulation.h"

#include "core/json_write.h"
#include "core/text.h"
#include "model/runs.h"
#include "roy-check/simulation/judge.h"
#include "stats/sequential.h"
#include "stats/width.h"

enum { MOST_TEST_RUNS = 10000000 };

typedef enum { UNTIL_COUNT, UNTIL_NARROW, UNTIL_DECIDED } Stopping;

typedef struct {
  Panel panel;
  Stopping stopping;
  WidthRule width;
  SequentialTest test;
  Tally tally;
} Estimate;

static bool run_one(void *context, size_t thread, uint64_t index, double *value, Error *error) {
  Verdict verdict = VERDICT_UNDECIDED;
  const bool ok = panel_judge(&((Estimate *)context)->panel, thread, index, &verdict, error);
  *value = verdict;
  return ok;
}

static bool take(void *context, uint64_t index, double value) {
  (void)index;
  Estimate *const estimate = context;
  estimate->tally.yes += value == VERDICT_TRUE;
  estimate->tally.no += value == VERDICT_FALSE;
  estimate->tally.unknown += value == VERDICT_UNDECIDED;
  if (estimate->stopping == UNTIL_NARROW)
    return width_check(&estimate->width, estimate->tally) == RULE_RUNNING;
  return estimate->stopping == UNTIL_COUNT ||
         sequential_check(&estimate->test, estimate->tally) == RULE_RUNNING;
}

static bool start_test(Estimate *estimate, const Expr *expr, Error *error) {
  const Measure *const measure = expr->measure;
  const Scope scope = model_scope(estimate->panel.model, &estimate->panel.arena);
  double threshold;
  if (!term_compile_constant(&scope, measure->threshold, TYPE_REAL, &threshold, error))
    return false;
  if (!(threshold >= 0 && threshold <= 1))
    return EXPR_FAIL(expr, error, "the threshold of \"%.*s\" is not from 0 to 1", EXPR_ARGS(expr));
  const ClaimRelation relation = measure->comparison == EXPR_LESS      ? CLAIM_BELOW
                                 : measure->comparison == EXPR_AT_MOST ? CLAIM_AT_MOST
                                 : measure->comparison == EXPR_GREATER ? CLAIM_ABOVE
                                                                       : CLAIM_AT_LEAST;
  estimate->stopping = UNTIL_DECIDED;
  estimate->test = sequential_start(relation, threshold, estimate->panel.request->confidence);
  return true;
}

static Interval interval_of(const Estimate *estimate, RunsEnd end) {
  const double confidence = estimate->panel.request->confidence;
  if (estimate->stopping == UNTIL_DECIDED || end == RUNS_OUT_OF_TIME)
    return interval_anytime(estimate->tally, confidence);
  return estimate->stopping == UNTIL_COUNT ? interval_exact(estimate->tally, confidence)
                                           : width_interval(&estimate->width, estimate->tally);
}

static void explain(const Estimate *estimate, RunsEnd end, Buffer *note) {
  if (estimate->tally.unknown) {
    text_add_count(note, estimate->tally.unknown);
    buffer_add_text(note,
                    " runs were cut off undecided; bound the formula in time, or raise --steps");
  } else if (end == RUNS_OUT_OF_TIME) {
    buffer_add_text(note, "the time limit ended the simulation");
  } else if (end == RUNS_ALL && estimate->stopping == UNTIL_DECIDED) {
    buffer_add_text(note, "the probability is too near the threshold to tell");
  }
}

// There is no single figure when the runs that were cut off could move it by more than the width.
static void conclude(const Estimate *estimate, RunsEnd end, Answer *answer) {
  const Request *const request = estimate->panel.request;
  const Tally tally = estimate->tally;
  const Interval interval = tally_runs(tally) ? interval_of(estimate, end) : (Interval){0, 1};
  answer_bounds(answer, interval.lo, interval.hi);
  if (estimate->stopping == UNTIL_DECIDED && estimate->test.state == RULE_DONE)
    answer_truth(answer, estimate->test.holds);
  if (estimate->stopping != UNTIL_DECIDED && tally.yes + tally.no > 0 &&
      (double)tally.unknown <= request->width * (double)tally_runs(tally))
    answer_number(answer, (double)tally.yes / (double)(tally.yes + tally.no), interval.lo,
                  interval.hi);
  put_number(&answer->fields, "confidence", request->confidence);
  put_unsigned(&answer->fields, "runs", tally_runs(tally));
  put_unsigned(&answer->fields, "cut", tally.unknown);
  put_unsigned(&answer->fields, "seed", request->seed);
  explain(estimate, end, &answer->note);
}

static bool estimate_query(const Model *model, Query *query, const Request *request,
                           WidthPlan *plan, Error *error) {
  Estimate estimate = {0};
  Runs runs = {&estimate, run_one, take, request->runs_given ? request->runs : MOST_TEST_RUNS};
  bool ok = panel_init(&estimate.panel, model, query->expr->operands[0], request, error);
  if (query->expr->measure->threshold) {
    ok = ok && start_test(&estimate, query->expr, error);
  } else if (!request->runs_given) {
    if (plan->look_count == 0)
      width_plan(plan, request->width, request->confidence);
    estimate.stopping = UNTIL_NARROW;
    estimate.width = width_start(plan);
    runs.most = 100 * width_most_runs(plan);
  }
  runs.takes_all = estimate.stopping == UNTIL_COUNT;
  const RunsEnd end = ok ? runs_perform(&runs, request->budget, error) : RUNS_FAULT;
  if (end != RUNS_FAULT)
    conclude(&estimate, end, &query->answer);
  panel_free(&estimate.panel);
  return end != RUNS_FAULT;
}

bool estimate_solve(Model *model, Batch batch, const Request *request, Error *error) {
  WidthPlan plan = {0};
  for (size_t i = 0; i < batch.count; i++) {
    const Request share = request_share(request, 1 / (double)(batch.count - i));
    if (!estimate_query(model, batch.items[i], &share, &plan, error))
      return false;
  }
  return true;
}
