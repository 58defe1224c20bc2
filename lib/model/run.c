#include "model/run.h"

#include "model/state.h"

static bool races(const Model *model) {
  const unsigned needed = ROY_TIMED | CAN_ACT | CAN_CONSTRAIN;
  return (model_features(model) & (needed | CAN_DRAW)) == needed;
}

bool run_is_possible(const Model *model, Error *error) {
  const RoySemantics *const table = &model->table;
  if (races(model))
    return true;
  if (table->draw ? table->next != NULL
                  : !(table->characteristics & ROY_TIMED) &&
                        (model_features(model) & (CAN_ACT | CAN_BRANCH)))
    return true;
  return FAIL(error, "a model of the kind \"%s\" has no random step, so it cannot be simulated",
              model->semantics);
}

static uint64_t draw_bits(void *source) { return random_bits(source); }

// Keeps one branch as they go by. Weights sum to 1 in each choice, so choices are equally likely.
static void consider_branch(RoySink *sink, const RoyState *next, RoyAction action, uint32_t choice,
                            double weight) {
  Run *const run = (Run *)sink;
  (void)choice;
  run->total += weight;
  if (random_unit(&run->random) * run->total >= weight)
    return;
  run->chosen = weight;
  run->draw.action = action;
  state_copy(run->model->context, &run->coming, next);
}

void run_init(Run *run, const Model *model) {
  *run = (Run){.sink = {.branch = consider_branch},
               .model = model,
               .races = races(model),
               .work = work_new(model),
               .state = state_new(model->context),
               .coming = state_new(model->context),
               .gather = gather_new()};
  run->work.random = draw_bits;
  run->work.source = &run->random;
  run->work.alone = model->table.draw != NULL;
}

void run_free(Run *run) {
  work_free(run->model, &run->work);
  state_free(run->model->context, &run->state);
  state_free(run->model->context, &run->coming);
  gather_free(&run->gather);
  race_free(&run->race, run->model->context);
}

static RoyStatus draw_branch(Run *run) {
  run->total = 0;
  if (run->model->table.successors(&run->work, &run->state, &run->sink) == ROY_FAULT)
    return ROY_FAULT;
  if (!(run->total > 0))
    return ROY_BLOCKED;
  const bool rates = run->model->table.characteristics & ROY_RATES;
  run->draw.delay = rates ? random_exponential(&run->random) / run->total : 1;
  run->work.likelihood *= run->chosen / run->total;
  return ROY_OK;
}

static RoyStatus draw_action(Run *run) {
  const Model *const model = run->model;
  if (model->table.actions(&run->work, &run->state, gather_clear(&run->gather)) == ROY_FAULT)
    return ROY_FAULT;
  RoyAction *const actions = run->gather.actions.items;
  for (size_t count = run->gather.actions.count; count > 0; count--) {
    const size_t pick = count > 1 ? random_below(&run->random, count) : 0;
    run->draw = (RoyDraw){actions[pick], 1};
    state_copy(model->context, &run->coming, &run->state);
    const RoyStatus status = model->table.next(&run->work, &run->coming, actions[pick]);
    if (status != ROY_BLOCKED) {
      run->work.likelihood /= (double)count;
      return status;
    }
    actions[pick] = actions[count - 1];
  }
  return ROY_BLOCKED;
}

static inline bool draw(Run *run, Error *error) {
  const RoySemantics *const table = &run->model->table;
  const RoyStatus status =
      table->draw         ? table->draw(&run->work, &run->state, &run->draw)
      : run->races        ? race_draw(&run->race, run->model, &run->work, &run->state, &run->draw)
      : table->successors ? draw_branch(run)
                          : draw_action(run);
  run->state.deadlock = status == ROY_BLOCKED;
  if (status == ROY_OK)
    return true;
  run->draw.delay = INFINITY;
  return work_check(&run->work, status, error);
}

bool run_start(Run *run, Random random, Error *error) {
  const Model *const model = run->model;
  const uint64_t count = model_initial_count(model);
  run->random = random;
  run->time = run->lost = 0;
  run->steps = 0;
  race_restart(&run->race);
  for (int attempt = 0; count && attempt < 1000; attempt++) {
    run->work.likelihood = 1 / (double)count;
    state_clear(model->context, &run->state);
    const uint64_t index = count > 1 ? random_below(&run->random, count) : 0;
    const RoyStatus status = model->table.initial(&run->work, index, &run->state);
    if (status != ROY_BLOCKED)
      return work_check(&run->work, status, error) && draw(run, error);
  }
  return FAIL(error, "the model has no initial state");
}

static inline bool pass_time(Run *run, double delay, Error *error) {
  const Model *const model = run->model;
  run->time = moment_after(run->time, delay, &run->lost);
  if (model->table.delay)
    return work_check(&run->work, model->table.delay(&run->work, &run->state, delay), error);
  if (run->races)
    clocks_advance(run->state.clocks, model->context->clocks.count, delay);
  else
    for (size_t i = 0; i < model->context->clocks.count; i++)
      run->state.clocks[i] += delay;
  return true;
}

bool run_wait(Run *run, double time, Error *error) {
  const double delay = time - run->time;
  run->draw.delay -= delay;
  const bool ok = pass_time(run, delay, error);
  run->time = time;
  return ok;
}

bool run_move(Run *run, Error *error) {
  const RoySemantics *const table = &run->model->table;
  if (!pass_time(run, run->draw.delay, error))
    return false;
  run->steps++;
  run->last = run->draw.action;
  if (!table->draw && !run->races) {
    const RoyState left = run->state;
    run->state = run->coming;
    run->coming = left;
    return true;
  }
  const RoyStatus status = table->next(&run->work, &run->state, run->last);
  if (status == ROY_OK)
    return true;
  return work_check(&run->work, status, error) &&
         FAIL(error, "the model drew an action that it then could not take");
}

bool run_draw(Run *run, Error *error) {
  run->work.likelihood = 1;
  return draw(run, error);
}

bool run_step(Run *run, Error *error) { return run_move(run, error) && run_draw(run, error); }
