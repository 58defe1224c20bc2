// One exploration, shared by a batch of queries. Conditions are evaluated in parallel as states are
// expanded, and what they show is recorded in order. It owns all that it points to but the model.
#ifndef ROY_CHECK_SEARCH_SURVEY_H
#define ROY_CHECK_SEARCH_SURVEY_H

#include "model/probe.h"
#include "model/solving.h"
#include "roy-check/search/ctl.h"

typedef enum { GOAL_SPACE, GOAL_REACH, GOAL_BOUND, GOAL_CTL } GoalKind;

typedef struct {
  GoalKind kind;
  Query *query;
  const Term *term;
  bool positive;        // EF rather than AG; sup rather than inf
  size_t root;          // of its CTL formula
  StateId found;        // the first state that decides it, or that has the best value so far
  _Atomic(double) best; // negated for inf
  atomic_bool done;
} Goal;

typedef struct {
  Probe probe;
  int64_t most_value;
  double most_total;
} Surveyor;

typedef struct {
  Model *model;
  const Request *request;
  Arena arena;
  Explorer explorer;
  Surveyor *surveyors; // one for each thread
  Goal *goals;
  size_t goal_count;
  Ctl ctl;
  bool looks; // at variables

  char gap[64]; // keeps what `record` writes out of the other threads' cache lines
  size_t open;  // goals
  bool deadlock;
  const Term *faulty; // in the last state recorded
} Survey;

// Call survey_free whether or not it succeeds. The survey must not move.
bool survey_init(Survey *survey, Model *model, Batch batch, const Request *request, Error *error);
void survey_free(Survey *survey);

// As explorer_run; it stops when no goal is open.
Exploration survey_run(Survey *survey, size_t until, Error *error);

void survey_close_goal(Survey *survey, Goal *goal);

// Fills the fields of a space record, after a complete exploration.
bool census_take(const Survey *survey, Answer *answer, Error *error);

// Looks for paths that can be repeated for ever with growing variables, and answers the goals that
// this decides. Names the growing variables in `names`, which stays empty if there are none.
bool growth_examine(Survey *survey, Buffer *names, Error *error);

#endif
