#include "roy-check/simulation/judge.h"

#include "core/progress.h"

enum { STEPS_BETWEEN_GLANCES = 1 << 18 };

bool panel_init(Panel *panel, const Model *model, const Expr *path, const Request *request,
                Error *error) {
  *panel = (Panel){model, request, .judges = allocate(request->budget.jobs, sizeof(Judge *))};
  const Scope scope = model_scope(model, &panel->arena);
  panel->formula = formula_compile(&scope, path, (FormulaOptions){.signal = true}, error);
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
    free(judge);
  }
  free(panel->judges);
  arena_free(&panel->arena);
}

static Judge *judge_of(Panel *panel, size_t thread) {
  if (panel->judges[thread])
    return panel->judges[thread];
  Judge *const judge = panel->judges[thread] = allocate(1, sizeof *judge);
  run_init(&judge->run, panel->model);
  probe_init(&judge->probe, panel->model);
  judge->monitor = monitor_new(panel->formula);
  return judge;
}

static inline bool is_cut_off(const Request *request, const Run *run) {
  return run->steps >= request->steps || ((run->steps + 1) % STEPS_BETWEEN_GLANCES == 0 &&
                                          clock_seconds() > request->budget.deadline);
}

bool panel_judge(Panel *panel, size_t thread, uint64_t index, Verdict *verdict, Error *error) {
  Judge *const judge = judge_of(panel, thread);
  Run *const run = &judge->run;
  monitor_reset(judge->monitor);
  bool ok = run_start(run, run_stream(panel->request->seed, index), error);
  for (; ok; ok = run_step(run, error)) {
    *verdict = monitor_step(judge->monitor, run->time, probe_look(&judge->probe, &run->state));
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
