#include "roy-check/simulation/judge.h"

#include "core/progress.h"
#include "model/clock_cuts.h"
#include "model/state.h"
#include "roy-check/markov/question.h"

#include <stdio.h>

enum { STEPS_BETWEEN_GLANCES = 1 << 18 };

// The monitor reads a time from its text.
static const Expr *step_literal(Arena *arena, double step, Error *error) {
  char digits[400];
  snprintf(digits, sizeof digits, "%.0f", step);
  const Expr literal = {EXPR_REAL, .number = step, .source = arena_keep(arena, span_of(digits))};
  return expr_make(arena, &literal, error);
}

// A chain in discrete time has no moments between its steps, which the monitor would see.
static const Expr *whole_steps(void *context, const Expr *expr, Error *error) {
  const Scope *const scope = context;
  if (expr->bound.kind != BOUND_TIME && expr->bound.kind != BOUND_ABSOLUTE)
    return expr;
  PathShape window;
  if (!question_read_window(scope, expr, &window, error))
    return NULL;
  if (window.from > window.to) {
    const bool holds = expr->kind == EXPR_ALWAYS || expr->kind == EXPR_HISTORICALLY;
    return expr_make(scope->arena, &(Expr){EXPR_BOOLEAN, .number = holds, .source = expr->source},
                     error);
  }
  Expr shape = *expr;
  shape.bound = (Bound){expr->bound.kind, step_literal(scope->arena, window.from, error),
                        isinf(window.to) ? NULL : step_literal(scope->arena, window.to, error)};
  return expr_make(scope->arena, &shape, error);
}

static bool is_discrete_chain(const Model *model) {
  return (model->table.characteristics & (ROY_STOCHASTIC | ROY_RATES | ROY_TIMED)) ==
         ROY_STOCHASTIC;
}

bool panel_init(Panel *panel, const Model *model, const Expr *path, const Request *request,
                Error *error) {
  *panel = (Panel){model, request, .judges = allocate(request->budget.jobs, sizeof(Judge *))};
  Scope scope = model_scope(model, &panel->arena);
  if (is_discrete_chain(model))
    path = expr_rewrite(&panel->arena, path, whole_steps, &scope, error);
  if (!path)
    return false;
  panel->formula = formula_compile(&scope, path, (FormulaOptions){.signal = true}, error);
  Error ignored;
  if (model_features(model) & CAN_CONSTRAIN)
    clock_cuts(model, path, &panel->cuts, &ignored);
  return panel->formula;
}

void panel_free(Panel *panel) {
  for (size_t i = 0; i < panel->request->budget.jobs; i++) {
    Judge *const judge = panel->judges[i];
    if (!judge)
      continue;
    run_free(&judge->run);
    probe_free(&judge->probe);
    monitor_free(judge->monitor);
    state_free(panel->model->context, &judge->later);
    gather_free(&judge->gather);
    free(judge);
  }
  free(panel->judges);
  free(panel->cuts.items);
  arena_free(&panel->arena);
}

static Judge *judge_of(Panel *panel, size_t thread) {
  if (panel->judges[thread])
    return panel->judges[thread];
  Judge *const judge = panel->judges[thread] = allocate(1, sizeof *judge);
  run_init(&judge->run, panel->model);
  probe_init(&judge->probe, panel->model);
  judge->monitor = monitor_new(panel->formula);
  judge->later = state_new(panel->model->context);
  judge->gather = gather_new();
  return judge;
}

static inline bool is_cut_off(const Request *request, const Run *run) {
  return run->steps >= request->steps || ((run->steps + 1) % STEPS_BETWEEN_GLANCES == 0 &&
                                          clock_seconds() > request->budget.deadline);
}

// The least delay above `passed` at which a clock reaches a cut.
static double next_cut(const Panel *panel, const double *clocks, double passed) {
  double least = INFINITY;
  for (size_t i = 0; i < panel->cuts.count; i++) {
    const RoyConstraint cut = panel->cuts.items[i];
    const double delay = cut.minus == ROY_NONE   ? cut.bound - clocks[cut.clock]
                         : cut.clock == ROY_NONE ? -cut.bound - clocks[cut.minus]
                                                 : INFINITY;
    least = delay > passed && delay < least ? delay : least;
  }
  return least;
}

static Verdict show_later(const Panel *panel, Judge *judge, double delay) {
  const Context *const context = panel->model->context;
  state_copy(context, &judge->later, &judge->run.state);
  clocks_advance(judge->later.clocks, context->clocks.count, delay);
  return monitor_step(judge->monitor,
                      fmin(run_time_after(&judge->run, delay), run_next_time(&judge->run)),
                      probe_look(&judge->probe, &judge->later));
}

// Clocks move between steps, so the monitor also sees the moment of each cut and one just after.
static Verdict show_cuts(const Panel *panel, Judge *judge) {
  static const double MOMENT = 1e-8;
  Run *const run = &judge->run;
  Delays stay = {0, run->draw.delay};
  if (run_is_over(run))
    delays_allowed(panel->model, &run->work, &run->state, &judge->gather, &stay);
  Verdict verdict = VERDICT_UNDECIDED;
  for (double delay = -MOMENT / 2; verdict == VERDICT_UNDECIDED; delay += MOMENT) {
    delay = next_cut(panel, run->state.clocks, delay);
    if (isinf(delay) || delay > stay.to + MOMENT / 10 || (stay.to_open && delay > stay.to - MOMENT))
      break;
    if (delay > 0)
      verdict = show_later(panel, judge, fmin(delay, stay.to));
    if (verdict == VERDICT_UNDECIDED && delay + MOMENT < stay.to)
      verdict = show_later(panel, judge, delay + MOMENT);
  }
  return verdict;
}

static bool shows_leaving(const Panel *panel, const Run *run) {
  return panel->both_ends && run->draw.delay > 0 && !run_is_over(run) &&
         !is_discrete_chain(panel->model);
}

bool panel_judge(Panel *panel, size_t thread, uint64_t index, Verdict *verdict, Error *error) {
  Judge *const judge = judge_of(panel, thread);
  Run *const run = &judge->run;
  monitor_reset(judge->monitor);
  bool ok = run_start(run, run_stream(panel->request->seed, index), error);
  for (; ok; ok = run_step(run, error)) {
    *verdict = monitor_step(judge->monitor, run->time, probe_look(&judge->probe, &run->state));
    if (panel->cuts.count && *verdict == VERDICT_UNDECIDED)
      *verdict = show_cuts(panel, judge);
    if (*verdict == VERDICT_UNDECIDED && shows_leaving(panel, run))
      *verdict = show_later(panel, judge, run->draw.delay);
    if (!probe_check(&judge->probe, error))
      return false;
    if (*verdict != VERDICT_UNDECIDED)
      break;
    if (run_is_over(run)) {
      *verdict = monitor_finish(judge->monitor, ENDING_FOREVER);
      break;
    }
    if (is_cut_off(panel->request, run)) {
      *verdict = monitor_hold(judge->monitor, run_next_time(run));
      if (*verdict == VERDICT_UNDECIDED)
        *verdict = monitor_finish(judge->monitor, ENDING_CUT);
      break;
    }
  }
  return ok;
}
