#include "roy-check/search/search.h"

#include "core/text.h"
#include "roy-check/search/survey.h"
#include "roy-check/search/witness.h"

#include <math.h>

// The exploration pauses at growing sizes, to see what is decided. In a space known to be infinite
// it gives up early, unless the user has said how much memory to spend.
enum { FIRST_PAUSE = 1024, PAUSE_FACTOR = 4, MOST_WHEN_INFINITE = 4000000 };

static bool add_path_to(Survey *survey, StateId id, Answer *answer, Error *error) {
  if (!survey->request->witnesses || id == NO_STATE)
    return true;
  Path path = {0};
  const bool ok = explorer_path(&survey->explorer, id, &path, error) &&
                  witness_write(survey->model, &path, WITNESS_NO_LOOP, answer, error);
  path_free(&path);
  return ok;
}

static bool add_trail(Survey *survey, const Trail *trail, Answer *answer, Error *error) {
  const Space *const space = &survey->model->space;
  void *const worker = space->worker_new(space->self);
  Path path = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < trail->states.count; i++)
    ok = explorer_extend_path(&survey->explorer, worker, trail->states.items[i], &path, error);
  ok = ok && witness_write(survey->model, &path, trail->loop, answer, error);
  space->worker_free(worker);
  path_free(&path);
  return ok;
}

static bool settle_ctl(Survey *survey, Error *error) {
  bool ok = true;
  for (Goal *goal = survey->goals; ok && goal < survey->goals + survey->goal_count; goal++) {
    if (goal->kind != GOAL_CTL || goal->done)
      continue;
    Answer *const answer = &goal->query->answer;
    Trail trail = {.loop = WITNESS_NO_LOOP};
    answer->value =
        ctl_decide(&survey->ctl, goal->root, &survey->explorer, survey->model->every_initial,
                   survey->request->witnesses ? &trail : NULL);
    if (answer->value != ANSWER_UNDECIDED)
      survey_close_goal(survey, goal);
    ok = trail.states.count == 0 || add_trail(survey, &trail, answer, error);
    free(trail.states.items);
  }
  return ok;
}

static bool conclude_bound(Survey *survey, const Goal *goal, bool complete, Error *error) {
  Answer *const answer = &goal->query->answer;
  const double best = goal->positive ? goal->best : 0 - goal->best;
  if (complete) {
    answer_number(answer, best, best, best);
    return add_path_to(survey, goal->found, answer, error);
  }
  answer_bounds(answer, goal->positive ? best : -INFINITY, goal->positive ? INFINITY : best);
  return true;
}

static bool conclude(Survey *survey, const Goal *goal, bool complete, Error *error) {
  Answer *const answer = &goal->query->answer;
  if (answer->value != ANSWER_UNDECIDED || goal->kind == GOAL_CTL)
    return true;
  if (goal->kind == GOAL_SPACE)
    return !complete || census_take(survey, answer, error);
  if (goal->kind == GOAL_BOUND)
    return conclude_bound(survey, goal, complete, error);
  if (goal->done || complete)
    answer_truth(answer, goal->done == goal->positive);
  return add_path_to(survey, goal->found, answer, error);
}

static void explain(const Survey *survey, Exploration end, Buffer *growing, Buffer *note) {
  if (growing->length)
    buffer_printf(note, "the model is unbounded in %s, and ", buffer_string(growing));
  if (end != EXPLORE_PAUSED) {
    explorer_explain(&survey->explorer, end, note);
    return;
  }
  buffer_add_text(note, "its first ");
  text_add_count(note, survey->explorer.recorded);
  buffer_add_text(note, " states do not decide this");
}

static Exploration explore(Survey *survey, Buffer *growing, Error *error) {
  for (size_t until = FIRST_PAUSE;; until *= PAUSE_FACTOR) {
    const Exploration end = survey_run(survey, until, error);
    if (end == EXPLORE_FAULT || !settle_ctl(survey, error))
      return EXPLORE_FAULT;
    if (survey->open && end != EXPLORE_COMPLETE && survey->model->space.pumps &&
        !growth_examine(survey, growing, error))
      return EXPLORE_FAULT;
    if (end != EXPLORE_PAUSED || !survey->open ||
        (growing->length && until >= MOST_WHEN_INFINITE && !survey->request->memory_given))
      return end;
  }
}

static bool solve(Model *model, Batch batch, const Request *request, Error *error) {
  Survey survey;
  Buffer growing = {0};
  const Exploration end = survey_init(&survey, model, batch, request, error)
                              ? explore(&survey, &growing, error)
                              : EXPLORE_FAULT;
  bool ok = end != EXPLORE_FAULT;
  for (size_t i = 0; ok && i < batch.count; i++) {
    ok = conclude(&survey, &survey.goals[i], end == EXPLORE_COMPLETE, error);
    if (batch.items[i]->answer.value == ANSWER_UNDECIDED)
      explain(&survey, end, &growing, &batch.items[i]->answer.note);
  }
  buffer_free(&growing);
  survey_free(&survey);
  return ok;
}

enum {
  SEARCHED =
      QUERY_SPACE | QUERY_REACH | QUERY_BOUND | QUERY_LINEAR | QUERY_DEADLINE | QUERY_BRANCHING
};

const Family search_family = {
    .solutions =
        (const Solution[]){
            {"search", {NULL, CAN_EXPLORE, 0, SEARCHED}, METHOD_EXACT, solve},
            {"drawing", {NULL, CAN_EXPLORE, 0, QUERY_GRAPH}, METHOD_EXACT, drawing_solve},
            {0}},
};
