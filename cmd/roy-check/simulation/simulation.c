#include "roy-check/simulation/simulation.h"

#include "model/clock_cuts.h"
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
  return can_run(origin) && (expr_is_flat(query->expr) || query->window.floating) &&
         (query->expr->kind == EXPR_FORALL || has_one_start(origin));
}

// A state that is found needs no more than the rows. A run is judged between them too.
static bool can_follow_clocks(const Model *origin, const Query *query, Error *reason) {
  Constraints cuts = {0};
  const bool ok = query->kind == QUERY_REACH || !(model_features(origin) & CAN_CONSTRAIN) ||
                  clock_cuts(origin, query->expr, &cuts, reason);
  free(cuts.items);
  return ok;
}

const Family simulation_family = {
    .solutions =
        (const Solution[]){{"simulation",
                            {NULL, 0, CAN_EXPLORE | ROY_DECISIONS | ROY_GAME, QUERY_PROBABILITY,
                             can_estimate, can_follow_clocks},
                            METHOD_STATISTICAL,
                            estimate_solve},
                           {"simulation",
                            {NULL, 0, CAN_EXPLORE, QUERY_REACH | QUERY_LINEAR | QUERY_DEADLINE,
                             can_hunt, can_follow_clocks},
                            METHOD_STATISTICAL,
                            hunt_solve},
                           {0}},
};
