// Witnesses and counterexamples by simulation.
#include "roy-check/simulation/simulation.h"

#include "core/json_write.h"
#include "core/text.h"
#include "model/rows.h"
#include "model/runs.h"
#include "roy-check/classify.h"
#include "roy-check/simulation/judge.h"

// After a first find, it looks at a few more runs for a shorter one.
enum { USUAL_RUNS = 300, FURTHER_RUNS = 30 };

typedef struct {
  Panel panel;
  Verdict sought;
  uint64_t runs, first_find, best;
  double best_steps; // infinite until there is a find
} Hunt;

static bool run_one(void *context, size_t thread, uint64_t index, double *steps, Error *error) {
  Hunt *const hunt = context;
  Verdict verdict = VERDICT_UNDECIDED;
  const bool ok = panel_judge(&hunt->panel, thread, index, &verdict, error);
  *steps = verdict == hunt->sought ? (double)hunt->panel.judges[thread]->run.steps : INFINITY;
  return ok;
}

static bool take(void *context, uint64_t index, double steps) {
  Hunt *const hunt = context;
  hunt->runs++;
  if (isinf(hunt->best_steps))
    hunt->first_find = index;
  if (steps < hunt->best_steps) {
    hunt->best_steps = steps;
    hunt->best = index;
  }
  return index < hunt->first_find + FURTHER_RUNS;
}

static bool replay(const Hunt *hunt, Buffer *out, Error *error) {
  Run run;
  run_init(&run, hunt->panel.model);
  RowWriter rows = rows_new(hunt->panel.model);
  put_array(out, NULL);
  bool ok = run_start(&run, run_stream(hunt->panel.request->seed, hunt->best), error);
  for (; ok; ok = run_step(&run, error)) {
    put_object(out, NULL);
    rows_put(&rows, (Row){run.steps, run.time, run.steps ? &run.last : NULL, &run.state}, out);
    end_object(out);
    if ((double)run.steps == hunt->best_steps)
      break;
  }
  end_array(out);
  rows_free(&rows);
  run_free(&run);
  return ok;
}

static bool conclude(const Hunt *hunt, Answer *answer, Error *error) {
  put_unsigned(&answer->fields, "runs", hunt->runs);
  put_unsigned(&answer->fields, "seed", hunt->panel.request->seed);
  if (isinf(hunt->best_steps)) {
    text_add_count(&answer->note, hunt->runs);
    buffer_printf(&answer->note, " random runs found no %s",
                  hunt->sought == VERDICT_TRUE ? "witness" : "counterexample");
    return true;
  }
  answer_truth(answer, hunt->sought == VERDICT_TRUE);
  return !hunt->panel.request->witnesses || replay(hunt, &answer->witness, error);
}

// One run shows the verdict, so it is judged without the E and A.
static const Expr *drop_quantifier(void *context, const Expr *expr, Error *error) {
  (void)context, (void)error;
  return expr_is_quantifier(expr) ? expr->operands[0] : expr;
}

static bool pursue(Model *model, Query *query, const Request *request, Error *error) {
  Arena arena = {0};
  const Expr *const path = expr_rewrite(&arena, query->expr, drop_quantifier, NULL, error);
  Hunt hunt = {.sought = query->expr->kind == EXPR_EXISTS ? VERDICT_TRUE : VERDICT_FALSE,
               .best_steps = INFINITY};
  const Runs runs = {&hunt, run_one, take, request->runs_given ? request->runs : USUAL_RUNS};
  bool ok = panel_init(&hunt.panel, model, path, request, error);
  hunt.panel.both_ends = query->kind == QUERY_DEADLINE;
  ok = ok && runs_perform(&runs, request->budget, error) != RUNS_FAULT &&
       conclude(&hunt, &query->answer, error);
  panel_free(&hunt.panel);
  arena_free(&arena);
  return ok;
}

bool hunt_solve(Model *model, Batch batch, const Request *request, Error *error) {
  bool ok = true;
  for (size_t i = 0; ok && i < batch.count; i++) {
    const Request share = request_share(request, 1 / (double)(batch.count - i));
    ok = pursue(model, batch.items[i], &share, error);
  }
  return ok;
}
