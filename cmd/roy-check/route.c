#include "roy-check/route.h"

#include "roy-check/catalogue.h"

typedef struct {
  const Model *model;
  const Query *query;
  const Request *request;
  MethodChoice choice;
  Routes *routes;
  Error *refusal;
} Planner;

static bool serves(const Planner *planner, const Attachment *attachment, const char *semantics,
                   unsigned features) {
  return (attachment->kinds & planner->query->kind) &&
         attachment_fits(attachment, semantics, features) &&
         (!attachment->accepts ||
          attachment->accepts(planner->model, planner->query, planner->request)) &&
         (!attachment->admits ||
          attachment->admits(planner->model, planner->query, planner->refusal));
}

static bool is_chosen(const Planner *planner, Method method) {
  if (planner->choice == CHOOSE_AUTO || !planner->query->expr)
    return true;
  if (planner->choice == CHOOSE_STATISTICAL)
    return method == METHOD_STATISTICAL;
  return method == METHOD_EXACT || (method == METHOD_NUMERIC && planner->choice == CHOOSE_NUMERIC);
}

static size_t cost(const Route *route) {
  size_t total = 1000 * (size_t)route->solution->method + 10 * route->length;
  for (size_t i = 0; i < route->length; i++)
    total += !route->steps[i]->from.semantics;
  return total;
}

static void insert(Routes *routes, Route route) {
  PUSH(*routes, route);
  size_t at = routes->count - 1;
  for (; at > 0 && cost(&routes->items[at - 1]) > cost(&route); at--)
    routes->items[at] = routes->items[at - 1];
  routes->items[at] = route;
}

static bool passes_through(const Route *route, const char *semantics) {
  for (size_t i = 0; i < route->length; i++)
    if (strcmp(route->steps[i]->to, semantics) == 0)
      return true;
  return false;
}

static void walk(const Planner *planner, Route route, const char *semantics, unsigned features) {
  for (size_t i = 0; (route.solution = catalogue_solution(i)); i++)
    if (planner->query->knows == ((features & CAN_KNOW) != 0) &&
        is_chosen(planner, route.solution->method) &&
        serves(planner, &route.solution->on, semantics, features))
      insert(planner->routes, route);
  const Translation *step;
  for (size_t i = 0; route.length < ROUTE_MOST_STEPS && (step = catalogue_translation(i)); i++) {
    if (passes_through(&route, step->to) || !serves(planner, &step->from, semantics, features))
      continue;
    Route longer = route;
    longer.steps[longer.length++] = step;
    walk(planner, longer, step->to, translation_features(step, features));
  }
}

void routes_find(const Model *model, const Query *query, const Request *request,
                 MethodChoice choice, Routes *routes, Error *refusal) {
  const Planner planner = {model, query, request, choice, routes, refusal};
  walk(&planner, (Route){0}, model->semantics, model_features(model));
}

bool route_equal(const Route *a, const Route *b) {
  return a->solution == b->solution && a->length == b->length &&
         memcmp(a->steps, b->steps, a->length * sizeof a->steps[0]) == 0;
}
