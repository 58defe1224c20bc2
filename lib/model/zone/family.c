#include "model/zone/family.h"

#include "model/zone/graph.h"

// ---- Whether there are deadlocks

typedef struct {
  Space space;
} Hunt;

static bool inspect(void *context, size_t thread, void *worker, const Visit *visit, Buffer *note,
                    Error *error) {
  (void)thread, (void)error;
  if (((const Hunt *)context)->space.flags(worker, visit->state) & STATE_DEADLOCK)
    buffer_add_char(note, 1);
  return true;
}

static bool record(void *context, const Visit *visit) {
  (void)context;
  return visit->note.length == 0;
}

// EXPLORE_STOPPED at a deadlock, and EXPLORE_COMPLETE if there is none.
static Exploration hunt(const Model *model, DeadlockMode mode, Budget budget, Error *error) {
  ZonePlan plan;
  Exploration end = EXPLORE_FAULT;
  if (zone_plan(&plan, model, (Batch){0}, error)) {
    zone_plan_set_deadlocks(&plan, mode);
    Hunt hunt = {zone_space(&plan, true)};
    Explorer explorer;
    if (explorer_init(&explorer, &hunt.space, budget, (Visitor){&hunt, NULL, inspect, record},
                      error))
      end = explorer_run(&explorer, SIZE_MAX, error);
    explorer_free(&explorer);
  }
  zone_plan_free(&plan);
  return end;
}

// Exact deadlocks can cost a graph that is exponentially larger. But the small graph holds every
// deadlock, if also false ones, so where it has none, nothing more is needed. For a mere count it
// also does once one deadlock is known to be real.
static bool choose_deadlocks(ZonePlan *plan, Batch batch, Budget budget, Error *error) {
  bool located = false, counted = false;
  for (size_t i = 0; i < batch.count; i++) {
    located |= query_needs_deadlocks(batch.items[i]);
    counted |= batch.items[i]->kind == QUERY_SPACE;
  }
  if (!located && !counted)
    return true;
  Exploration end = hunt(plan->model, DEADLOCKS_FLAGGED, budget, error);
  DeadlockMode mode = DEADLOCKS_EXACT;
  if (!located && end == EXPLORE_STOPPED) {
    end = hunt(plan->model, DEADLOCKS_EXACT, budget, error);
    mode = end == EXPLORE_STOPPED ? DEADLOCKS_FLAGGED : mode;
  }
  zone_plan_set_deadlocks(plan, end == EXPLORE_COMPLETE ? DEADLOCKS_ABSENT : mode);
  return end != EXPLORE_FAULT;
}

// ---- The translations

static void release(void *plan) {
  zone_plan_free(plan);
  free(plan);
}

static Translated translate(const Model *source, Batch batch, const Request *request, Model *target,
                            bool subsumes, Error *error) {
  ZonePlan *const plan = allocate(1, sizeof *plan);
  target->self = plan;
  target->table.release = release;
  if (!zone_plan(plan, source, batch, error))
    return TRANSLATE_DECLINED;
  if (!choose_deadlocks(plan, batch, request->budget, error))
    return TRANSLATE_FAULT;
  target->space = zone_space(plan, subsumes);
  return TRANSLATE_OK;
}

static Translated translate_covering(const Model *source, Batch batch, const Request *request,
                                     Model *target, Error *error) {
  return translate(source, batch, request, target, true, error);
}

static Translated translate_whole(const Model *source, Batch batch, const Request *request,
                                  Model *target, Error *error) {
  return translate(source, batch, request, target, false, error);
}

// A stochastic model's `next` needs random bits, so its steps can only come from `successors`.
static bool accepts(const Model *origin, const Query *query, const Request *request) {
  (void)query, (void)request;
  const unsigned features = model_features(origin);
  return !(features & ROY_STOCHASTIC) || features & CAN_BRANCH;
}

enum { NEEDS = ROY_TIMED | CAN_ACT | CAN_CONSTRAIN };

// Subsumption keeps what is reachable, but not which runs there are.
const Family zone_family = {
    .semantics = (const Semantics[]){{"zone-graph", ROY_SYMBOLIC | CAN_EXPLORE}, {0}},
    .translations =
        (const Translation[]){
            {"zones with subsumption",
             {NULL, NEEDS, 0, QUERY_SPACE | QUERY_REACH | QUERY_BOUND, accepts, zone_plan_accepts},
             "zone-graph",
             0,
             translate_covering},
            {"zones",
             {NULL, NEEDS, 0, QUERY_GRAPH | QUERY_LINEAR | QUERY_DEADLINE, accepts,
              zone_plan_accepts},
             "zone-graph",
             0,
             translate_whole},
            {0}},
};
