#include "expectation.h"

#include "arithmetic.h"
#include "core/json_write.h"
#include "model/run.h"
#include "model/runs.h"
#include "question.h"
#include "stats/mean.h"

// The mean is trusted to be about normal once so many runs differ from the first.
enum { LEAST_VARIED = 100, RUNS_BETWEEN_LOOKS = 1000, MOST_RUNS = 10000000 };

typedef struct {
  RoySink sink; // first, so that a branch finds the rest
  Run run;
  Probe probe; // its work gives the rewards
  uint32_t reward;
  double loop_rate; // what the actions of an absorbing state earn
} Earner;

typedef struct {
  const Model *model;
  const Request *request;
  Question question;
  const Term *goal;
  Earner **earners; // by thread
  Moments moments;
  double first;
  uint64_t varied;
  bool cut, infinite;
} Expectation;

static double earned(Earner *earner, const RoyAction *action) {
  if (earner->reward == ROY_NONE)
    return action == NULL;
  double value = 0;
  earner->probe.failed |=
      earner->run.model->table.reward(&earner->probe.work, &earner->run.state, earner->reward,
                                      action, &value) == ROY_FAULT;
  return value;
}

static void add_loop(RoySink *sink, const RoyState *next, RoyAction action, uint32_t choice,
                     double weight) {
  (void)next, (void)choice;
  Earner *const earner = (Earner *)sink;
  earner->loop_rate += weight * earned(earner, &action);
}

// From now until the horizon, which comes before the next step.
static double final_stretch(Earner *earner, double horizon) {
  Run *const run = &earner->run;
  earner->loop_rate = 0;
  if (run_is_over(run) && run->model->table.successors)
    run->model->table.successors(&run->work, &run->state, &earner->sink);
  const double rate = earned(earner, NULL) + earner->loop_rate;
  return rate > 0 ? rate * (horizon - run->time) : 0;
}

// Adds what the present state earns. True if the run need not go on.
static bool collect(const Expectation *expectation, Earner *earner, double *total) {
  const Run *const run = &earner->run;
  const Ask ask = expectation->question.ask;
  const double horizon = expectation->question.path.to;
  Valuation *const valuation = probe_look(&earner->probe, &run->state);
  if (ask == ASK_REWARD_UNTIL && term_holds(expectation->goal, valuation))
    return true;
  if (run_is_over(run) || run_next_time(run) > horizon) {
    *total += ask == ASK_INSTANT      ? earned(earner, NULL)
              : ask == ASK_CUMULATIVE ? final_stretch(earner, horizon)
                                      : INFINITY;
    return true;
  }
  if (ask != ASK_INSTANT)
    *total += earned(earner, NULL) * run->draw.delay + earned(earner, &run->draw.action);
  return false;
}

// A run that is cut off gives NaN.
static bool run_one(void *context, size_t thread, uint64_t index, double *total, Error *error) {
  const Expectation *const expectation = context;
  Earner *earner = expectation->earners[thread];
  if (!earner) {
    earner = expectation->earners[thread] = allocate(1, sizeof *earner);
    *earner = (Earner){{.branch = add_loop}, .reward = expectation->question.reward};
    run_init(&earner->run, expectation->model);
    probe_init(&earner->probe, expectation->model);
  }
  *total = 0;
  bool going = run_start(&earner->run, run_stream(expectation->request->seed, index), error);
  for (; going; going = run_step(&earner->run, error)) {
    const bool over = collect(expectation, earner, total);
    if (!probe_check(&earner->probe, error))
      return false;
    if (over || earner->run.steps >= expectation->request->steps) {
      *total = over ? *total : NAN;
      break;
    }
  }
  return going;
}

static Bounds interval_of(const Expectation *expectation) {
  const Interval interval =
      mean_approximate(&expectation->moments, expectation->request->confidence);
  return (Bounds){greater(interval.lo, 0), interval.hi};
}

static bool take(void *context, uint64_t index, double total) {
  Expectation *const expectation = context;
  expectation->cut = isnan(total);
  expectation->infinite = isinf(total);
  if (!isfinite(total))
    return false;
  expectation->first = index ? expectation->first : total;
  expectation->varied += total != expectation->first;
  moments_add(&expectation->moments, total);
  return expectation->request->runs_given || (index + 1) % RUNS_BETWEEN_LOOKS != 0 ||
         expectation->varied < LEAST_VARIED ||
         !bounds_within(interval_of(expectation), expectation->request->width);
}

static void conclude(const Expectation *expectation, Answer *answer) {
  const Measure *const measure = expectation->question.measure;
  put_number(&answer->fields, "confidence", expectation->request->confidence);
  put_unsigned(&answer->fields, "runs",
               expectation->moments.count + expectation->cut + expectation->infinite);
  put_unsigned(&answer->fields, "seed", expectation->request->seed);
  if (!expectation->infinite && (expectation->cut || expectation->varied < LEAST_VARIED)) {
    buffer_add_text(&answer->note,
                    expectation->cut
                        ? "a run was cut off, and might earn any amount more; raise --steps"
                        : "too few runs differ from the others to bound the mean");
    return;
  }
  const Bounds bounds = expectation->infinite ? bounds_exactly(INFINITY) : interval_of(expectation);
  answer_bounds(answer, bounds.lo, bounds.hi);
  if (!measure->threshold) {
    answer->value = ANSWER_NUMBER;
    answer->number = expectation->infinite ? INFINITY : (double)expectation->moments.mean;
    return;
  }
  const Bounds truth = arithmetic_compare(measure->comparison, bounds,
                                          bounds_exactly(expectation->question.threshold));
  if (truth.lo == truth.hi)
    answer_truth(answer, truth.lo == 1);
  else
    buffer_add_text(&answer->note, "the mean is too near the threshold to tell; lower --width");
}

static bool estimate(const Model *model, const Scope *scope, Query *query, const Request *request,
                     Error *error) {
  Expectation expectation = {model, request};
  if (!question_read(scope, query->expr, &expectation.question, error))
    return false;
  const Expr *const goal = expectation.question.path.goal;
  if (goal && !(expectation.goal = term_compile_as(scope, goal, TYPE_BOOLEAN, error)))
    return false;
  expectation.earners = allocate(request->budget.jobs, sizeof(Earner *));
  const Runs runs = {&expectation, run_one, take, request->runs_given ? request->runs : MOST_RUNS,
                     request->runs_given};
  const bool ran = runs_perform(&runs, request->budget, error) != RUNS_FAULT;
  if (ran)
    conclude(&expectation, &query->answer);
  for (size_t i = 0; i < request->budget.jobs; i++)
    if (expectation.earners[i]) {
      run_free(&expectation.earners[i]->run);
      probe_free(&expectation.earners[i]->probe);
      free(expectation.earners[i]);
    }
  free(expectation.earners);
  return ran;
}

bool expectation_solve(Model *model, Batch batch, const Request *request, Error *error) {
  Arena arena = {0};
  const Scope scope = model_scope(model, &arena);
  bool solved = true;
  for (size_t i = 0; solved && i < batch.count; i++) {
    const Request share = request_share(request, 1 / (double)(batch.count - i));
    solved = estimate(model, &scope, batch.items[i], &share, error);
  }
  arena_free(&arena);
  return solved;
}

bool expectation_accepts(const Model *origin, const Query *query, const Request *request) {
  (void)request;
  Error unused;
  if (query->expr->kind != EXPR_REWARD || !run_is_possible(origin, &unused) ||
      (origin->every_initial && model_initial_count(origin) > 1))
    return false;
  const Expr *const inner = query->expr->operands[0];
  if (inner->kind == EXPR_EVENTUALLY)
    return inner->bound.kind == BOUND_NONE && !inner->operands[0]->temporal;
  return inner->kind == EXPR_INSTANT || (inner->kind == EXPR_CUMULATIVE && inner->bound.high);
}
