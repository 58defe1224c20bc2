// Controller synthesis, as a turn-based game with three positions for each state. The environment
// takes one of its actions or passes; the controller then takes one of its own or waits; after a
// wait, the environment must move. Nobody may pass or wait unless the other can move.
#include "numeric.h"

#include "evaluate.h"
#include "question.h"
#include "solve.h"
#include "strategy.h"

enum { ENVIRONMENT_MAY, CONTROLLER, ENVIRONMENT_MUST, POSITIONS };

typedef struct {
  Matrix matrix;
  Scope scope;
  bool *controllable; // by action of the context
  Process game;
  const Request *request;
  Error *error;
} Control;

static bool mark_controllable(Control *control) {
  const Names *const actions = &control->matrix.model->context->actions;
  const Texts *const lists = &control->request->controllable;
  for (size_t i = 0; i < lists->count; i++)
    for (Span rest = span_of(lists->items[i]); rest.length;) {
      const Span name = span_trim(span_cut(&rest, ','));
      const size_t action = names_find(actions, name);
      if (action == NAME_ABSENT) {
        error_set(control->error, "--controllable: the model has no transition \"%.*s\"",
                  SPAN_ARGS(name));
        names_suggest(actions, name, control->error);
        return false;
      }
      control->controllable[action] = true;
    }
  return true;
}

static bool is_controllable(const Control *control, uint32_t choice) {
  const uint32_t label = control->matrix.label.items[choice];
  return label != ROY_NONE && control->controllable[label];
}

static void add_move(Process *game, uint32_t state, uint32_t position) {
  process_add_branch(game, state * POSITIONS + position, 1);
  process_end_choice(game);
}

static void add_position(Control *control, uint32_t state, uint32_t position) {
  const Process *const graph = &control->matrix.process;
  bool moves = false, other_moves = false;
  for (uint32_t c = graph->first_choice[state]; c < graph->first_choice[state + 1]; c++) {
    const bool own = is_controllable(control, c) == (position == CONTROLLER);
    if (own)
      add_move(&control->game, graph->target[c], ENVIRONMENT_MAY);
    moves |= own;
    other_moves |= !own;
  }
  if (position != ENVIRONMENT_MUST && other_moves)
    add_move(&control->game, state, position + 1);
  else if (!moves)
    add_move(&control->game, state, position); // never reached
  process_end_state(&control->game);
}

static bool build_game(Control *control) {
  const Process *const graph = &control->matrix.process;
  const size_t positions = (size_t)graph->state_count * POSITIONS;
  const size_t moves = 2 * (size_t)graph->choice_count + positions;
  if (moves >= UINT32_MAX)
    return FAIL(control->error, "the game has more than 2^32 moves");
  control->game = process_with_room(positions, moves, moves);
  for (uint32_t state = 0; state < graph->state_count; state++)
    for (uint32_t position = 0; position < POSITIONS; position++)
      add_position(control, state, position);
  return true;
}

// The graph's choice for the controller's move, or NOWHERE for waiting.
static uint32_t chosen_action(const Control *control, uint32_t state, uint32_t move) {
  const Process *const graph = &control->matrix.process;
  uint32_t skip = move - control->game.first_choice[state * POSITIONS + CONTROLLER];
  for (uint32_t c = graph->first_choice[state]; c < graph->first_choice[state + 1]; c++)
    if (is_controllable(control, c) && skip-- == 0)
      return c;
  return NOWHERE;
}

static bool write_controller(const Control *control, const Query *query, const Problem *problem) {
  Schedule schedule = {0};
  for (uint32_t state = 0; state < control->matrix.process.state_count; state++) {
    const uint32_t start = state * POSITIONS, turn = start + CONTROLLER;
    const uint32_t last_move = control->game.first_choice[start + 1] - 1;
    if (problem->role[start] != ROLE_FIXED && problem->value[start].lo == 1 &&
        control->game.target[last_move] == turn)
      PUSH(schedule.changes,
           (ChoiceChange){state, chosen_action(control, state, problem->choice[turn])});
  }
  const bool written =
      strategy_write(&control->matrix, query, &schedule, control->request, control->error);
  free(schedule.changes.items);
  return written;
}

static bool play(const Control *control, Query *query, const PathShape *path, const bool *hold,
                 const bool *goal) {
  const uint32_t count = control->game.state_count;
  Problem problem = {.process = &control->game,
                     .top = 1,
                     .staying_is_top = path->negated,
                     .role = allocate(count, sizeof(Role)),
                     .value = allocate(count, sizeof(Bounds)),
                     .choice = allocate(count, sizeof(uint32_t))};
  for (uint32_t position = 0; position < count; position++) {
    const uint32_t state = position / POSITIONS;
    problem.role[position] = goal[state] || (hold && !hold[state]) ? ROLE_FIXED
                             : position % POSITIONS == CONTROLLER  ? ROLE_MAXIMISE
                                                                   : ROLE_MINIMISE;
    problem.value[position] = bounds_exactly(goal[state] != path->negated);
  }
  Effort effort = numeric_effort(&control->matrix, control->request);
  effort.deadline = INFINITY; // graph analysis settles it all
  problem_solve(&problem, &effort);
  bool wins = true;
  for (size_t state = 0; state < control->matrix.explorer.initial_count; state++)
    wins &= problem.value[state * POSITIONS].lo == 1;
  answer_truth(&query->answer, wins);
  const bool written =
      !control->request->strategy_path || write_controller(control, query, &problem);
  free(problem.role);
  free(problem.value);
  free(problem.choice);
  return written;
}

static bool read_objective(const Control *control, const Expr *expr, PathShape *path) {
  bool simple = false;
  if ((expr->kind == EXPR_EXISTS || expr->kind == EXPR_FORALL) &&
      !question_read_path(&control->scope, expr->operands[0], path, &simple, control->error))
    return false;
  return (simple && !path->is_next && !path->waits && isinf(path->to) && !path->goal->temporal &&
          !(path->hold && path->hold->temporal)) ||
         EXPR_FAIL(expr, control->error,
                   "with --controllable, ask AF goal, AG safe or A(safe U goal), not %.*s",
                   EXPR_ARGS(expr));
}

static bool answer_query(const Control *control, Query *query) {
  Evaluation evaluation = {&control->matrix, &control->scope, .error = control->error};
  PathShape path;
  Truths hold = {0}, goal = {0};
  const bool answered = read_objective(control, query->expr, &path) &&
                        evaluate_truths(&evaluation, path.hold, false, &hold) &&
                        evaluate_truths(&evaluation, path.goal, path.goal_negated, &goal) &&
                        play(control, query, &path, hold.sure, goal.sure);
  truths_free(&hold);
  truths_free(&goal);
  return answered;
}

bool control_solve(Model *model, Batch batch, const Request *request, Error *error) {
  Arena arena = {0};
  Control control = {.matrix = {model},
                     .scope = model_scope(model, &arena),
                     .controllable = allocate(model->context->actions.count, sizeof(bool)),
                     .request = request,
                     .error = error};
  bool answered = mark_controllable(&control), complete = false;
  for (size_t i = 0; answered && i < batch.count; i++)
    answered = read_objective(&control, batch.items[i]->expr, &(PathShape){0});
  answered = answered && numeric_explore(&control.matrix, batch, request, &complete, error) &&
             (!complete || build_game(&control));
  for (size_t i = 0; answered && complete && i < batch.count; i++)
    answered = answer_query(&control, batch.items[i]);
  process_free(&control.game);
  matrix_free(&control.matrix);
  free(control.controllable);
  arena_free(&arena);
  return answered;
}
