#include "roy-check/solver.h"

#include "roy-check/catalogue.h"

typedef struct {
  Query *query;
  Routes routes; // those that are left, best first
  Answer best;   // of those so far
  Route *taken;
  Buffer notes;
} Journey;

static bool same_window(Window a, Window b) {
  return a.from == b.from && a.to == b.to && a.from_open == b.from_open && a.to_open == b.to_open &&
         a.universal == b.universal;
}

// A floating window is watched only where its own query needs that.
static bool travel_together(const Journey *a, const Journey *b) {
  if (a->query->window.floating || b->query->window.floating)
    return a == b;
  return b->routes.count && route_equal(&a->routes.items[0], &b->routes.items[0]) &&
         (a->query->kind == QUERY_DEADLINE) == (b->query->kind == QUERY_DEADLINE) &&
         same_window(a->query->window, b->query->window);
}

static void add_note(Buffer *notes, Span note) {
  if (note.length == 0 || strstr(buffer_string(notes), note.text))
    return;
  buffer_add_text(notes, notes->length ? "; " : "");
  buffer_add(notes, note);
}

// A solution that has run once is not run again by another way round.
static void drop_routes(Journey *journey, bool solution_ran) {
  Routes *const routes = &journey->routes;
  const Solution *const tried = routes->items[0].solution;
  size_t kept = 0;
  for (size_t i = 1; i < routes->count; i++)
    if (!solution_ran || routes->items[i].solution != tried)
      routes->items[kept++] = routes->items[i];
  routes->count = kept;
}

// Bounds from an earlier route are kept unless a later one has more to say.
static void arrive(Journey *journey, bool solution_ran) {
  Answer *const answer = &journey->query->answer;
  const bool over = answer->value != ANSWER_UNDECIDED || answer->final;
  add_note(&journey->notes, span_of(buffer_string(&answer->note)));
  if (over || !journey->best.bounded ||
      (answer->bounded && answer->hi - answer->lo < journey->best.hi - journey->best.lo)) {
    const Answer earlier = journey->best;
    journey->best = *answer;
    *answer = earlier;
    *journey->taken = journey->routes.items[0];
  }
  answer_free(answer);
  drop_routes(journey, solution_ran);
  journey->routes.count = over ? 0 : journey->routes.count;
}

static Translated follow(const Route *route, size_t step, Model *model, Batch batch,
                         const Request *request, Error *error) {
  if (step == route->length)
    return route->solution->solve(model, batch, request, error) ? TRANSLATE_OK : TRANSLATE_FAULT;
  const Translation *const translation = route->steps[step];
  const unsigned features = translation_features(translation, model_features(model));
  Model target = {.semantics = translation->to,
                  .context = model->context,
                  .source = model,
                  .table = {.characteristics = features % CAN_ACT},
                  .every_initial = model->every_initial};
  Translated result = translation->translate(model, batch, request, &target, error);
  if (result == TRANSLATE_OK)
    result = follow(route, step + 1, &target, batch, request, error);
  model_release(&target);
  return result;
}

static bool send_batch(Model *model, Journey *journeys, size_t count, const Request *request,
                       Error *error) {
  const Route route = journeys[0].routes.items[0];
  Batch batch = {allocate(count, sizeof(Query *))};
  Journey **const going = allocate(count, sizeof *going);
  size_t waiting = 0;
  bool last = true;
  for (size_t i = 0; i < count; i++) {
    const Routes *const routes = &journeys[i].routes;
    waiting += routes->count > 0;
    if (!travel_together(&journeys[0], &journeys[i]))
      continue;
    last &= routes->items[routes->count - 1].solution == route.solution;
    journeys[i].query->answer = (Answer){.method = route.solution->method};
    going[batch.count] = &journeys[i];
    batch.items[batch.count++] = journeys[i].query;
  }
  // A batch gets its share of the time that is left, less a fifth for the routes after it.
  const Request share =
      request_share(request, (double)batch.count / (double)waiting * (last ? 1 : 0.8));
  const Translated result = follow(&route, 0, model, batch, &share, error);
  for (size_t i = 0; i < batch.count; i++) {
    if (result == TRANSLATE_DECLINED)
      buffer_add_text(&batch.items[i]->answer.note, error->message);
    arrive(going[i], result == TRANSLATE_OK);
  }
  free(going);
  free(batch.items);
  return result != TRANSLATE_FAULT;
}

static void explain_no_route(const Model *model, const Query *query, MethodChoice choice,
                             Buffer *out) {
  const char *const what = query->knows                     ? "a query with K"
                           : query->kind == QUERY_BRANCHING ? "nested CTL"
                           : query->kind == QUERY_DEADLINE  ? "a deadline"
                                                            : "this kind of query";
  buffer_printf(out, "no route%s answers %s on a model of the kind \"%s\"",
                choice == CHOOSE_AUTO ? "" : " of this --method", what, model->semantics);
}

bool solver_answer(Model *model, Queries *queries, const Request *request, MethodChoice choice,
                   Route *taken, Error *error) {
  Journey *const journeys = allocate(queries->count, sizeof *journeys);
  for (size_t i = 0; i < queries->count; i++) {
    journeys[i] = (Journey){.query = &queries->items[i], .taken = &taken[i]};
    Error refusal = {0};
    routes_find(model, &queries->items[i], request, choice, &journeys[i].routes, &refusal);
    add_note(&journeys[i].notes, span_of(refusal.message));
    if (journeys[i].routes.count == 0 && !refusal.message[0])
      explain_no_route(model, &queries->items[i], choice, &journeys[i].notes);
  }
  bool ok = true;
  for (size_t i = 0; i < queries->count; i++) {
    while (ok && journeys[i].routes.count)
      ok = send_batch(model, journeys + i, queries->count - i, request, error);
    buffer_free(&journeys[i].best.note);
    journeys[i].best.note = journeys[i].notes;
    queries->items[i].answer = journeys[i].best;
    free(journeys[i].routes.items);
  }
  free(journeys);
  return ok;
}
