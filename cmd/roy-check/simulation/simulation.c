#include "roy-check/simulation/simulation.h"

#include "model/run.h"
#include "roy-check/classify.h"

static bool can_run(const Model *model) {
  Error ignored;
  return run_is_possible(model, &ignored);
}

// A query that must hold in each of several initial states is not about one random start.
static bool has_one_start(const Model *model) {
  return !model->every_initial || model_initial_count(model) == 1;
}

static bool can_estimate(const Model *origin, const Query *query, const Request *request) {
  (void)query, (void)request;
  return can_run(origin) && has_one_start(origin);
}

static bool can_hunt(const Model *origin, const Query *query, const Request *request) {
  (void)request;
  return can_run(origin) && expr_is_flat(query->expr) &&
         (query->expr->kind == EXPR_FORALL || has_one_start(origin));
}

const Family simulation_family = {
    .solutions =
        (const Solution[]){
            {"simulation",
             {NULL, 0, CAN_EXPLORE | ROY_DECISIONS | ROY_GAME, QUERY_PROBABILITY, can_estimate},
             METHOD_STATISTICAL,
             estimate_solve},
            {"simulation",
             {NULL, 0, CAN_EXPLORE, QUERY_REACH | QUERY_LINEAR | QUERY_DEADLINE, can_hunt},
             METHOD_STATISTICAL,
             hunt_solve},
            {0}},
};
