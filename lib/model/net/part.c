#include "model/net/part.h"

#include "model/net/table.h"

// ---- Clock constraints. An action is a transition's index.

static void list_interval(const Transition *transition, bool with_earliest, RoySink *sink) {
  const Timing timing = transition->timing;
  if (transition->clock == ROY_NONE)
    return;
  if (with_earliest && (timing.earliest > 0 || timing.earliest_open))
    sink->constraint(
        sink, (RoyConstraint){ROY_NONE, transition->clock, -timing.earliest, timing.earliest_open});
  if (!isinf(timing.latest))
    sink->constraint(
        sink, (RoyConstraint){transition->clock, ROY_NONE, timing.latest, timing.latest_open});
}

// A NULL state enables all.
static void list_enabled(const Net *net, const RoyState *state, bool with_earliest, RoySink *sink) {
  for (uint32_t i = 0; net->timed && i < net->transitions.count; i++)
    if (net->transitions.items[i].clock != ROY_NONE &&
        (!state || net_enables(net, i, state->values)))
      list_interval(&net->transitions.items[i], with_earliest, sink);
}

static RoyStatus invariant(RoyWork *work, const RoyState *state, RoySink *sink, bool *urgent) {
  (void)urgent;
  list_enabled(work->model, state, false, sink);
  return ROY_OK;
}

static RoyStatus guard(RoyWork *work, const RoyState *state, RoyAction action, RoySink *sink) {
  (void)state;
  list_interval(&((const Net *)work->model)->transitions.items[action], true, sink);
  return ROY_OK;
}

static void clock_bounds(const void *net, const RoyState *state, RoySink *sink) {
  list_enabled(net, state, true, sink);
}

static void disturb(const Model *model, const RoyState *before, RoyState *after) {
  const Net *const net = model->self;
  for (uint32_t i = 0; net->timed && i < net->transitions.count; i++)
    if (net->transitions.items[i].clock != ROY_NONE && !net_enables(net, i, before->values) &&
        net_enables(net, i, after->values))
      after->clocks[net->transitions.items[i].clock] = 0;
}

// ---- Joining

typedef struct {
  const Net *net;
  uint32_t transition;
  bool fused;
} Owner;

typedef struct {
  Context *context;
  Net whole;
  Owner *owners;          // by label
  ARRAY(uint32_t) clocks; // of the parts, to be used again
} Joiner;

static uint32_t place_of(Joiner *joiner, uint32_t variable) {
  const uint32_t index = net_place(&joiner->whole, joiner->context->variables.items[variable].name);
  joiner->whole.places.items[index].variable = variable;
  return index;
}

static bool take_nodes(Joiner *joiner, const Net *net, Error *error) {
  for (const Place *own = net->places.items; own < net->places.items + net->places.count; own++) {
    const uint32_t index = place_of(joiner, own->variable);
    Place *const place = &joiner->whole.places.items[index];
    if (own->tokens && place->tokens && own->tokens != place->tokens)
      return FAIL(error, "instances give the shared variable \"%s\" different initial values",
                  joiner->whole.place_names.items[index].text);
    place->tokens = own->tokens ? own->tokens : place->tokens;
  }
  for (uint32_t i = 0; i < net->transitions.count; i++) {
    joiner->owners[net->transitions.items[i].action] = (Owner){net, i};
    if (net->transitions.items[i].clock != ROY_NONE)
      PUSH(joiner->clocks, net->transitions.items[i].clock);
  }
  joiner->whole.grain = fmin(joiner->whole.grain, net->grain);
  joiner->whole.fractional |= net->fractional;
  return true;
}

static void intersect(Timing *timing, Timing other) {
  if (other.earliest >= timing->earliest)
    timing->earliest_open =
        other.earliest_open || (other.earliest == timing->earliest && timing->earliest_open);
  if (other.latest <= timing->latest)
    timing->latest_open =
        other.latest_open || (other.latest == timing->latest && timing->latest_open);
  timing->earliest = fmax(timing->earliest, other.earliest);
  timing->latest = fmin(timing->latest, other.latest);
}

static bool add_transition(Joiner *joiner, Fusion fusion, Error *error) {
  Net *const whole = &joiner->whole;
  const Span name = joiner->context->actions.items[fusion.label];
  const uint32_t index = net_transition(whole, name);
  Transition *const joined = &whole->transitions.items[index];
  for (size_t i = 0; i < fusion.count; i++) {
    const Owner owner = joiner->owners[fusion.members[i]];
    if (!owner.net)
      return FAIL(error, "\"%s\" is synchronised inside its own network already",
                  joiner->context->actions.items[fusion.members[i]].text);
    const Transition *const member = &owner.net->transitions.items[owner.transition];
    intersect(&joined->timing, member->timing);
    for (uint32_t j = member->first_arc; j < member->end_arc; j++) {
      Arc arc = owner.net->arcs.items[j];
      arc.transition = index;
      arc.place = place_of(joiner, arc.variable);
      PUSH(whole->arcs, arc);
    }
  }
  const bool timed = !timing_is_any(joined->timing);
  whole->timed |= timed;
  joined->action = fusion.label;
  joined->clock = !timed                 ? ROY_NONE
                  : joiner->clocks.count ? joiner->clocks.items[--joiner->clocks.count]
                                         : context_clock(joiner->context, span_of(""));
  return !timing_is_empty(joined->timing) ||
         FAIL(error, "the intervals of the transitions in \"%s\" have no time in common",
              name.text);
}

static bool take_rest(Joiner *joiner, const Net *net, Error *error) {
  for (size_t i = 0; i < net->transitions.count; i++) {
    const uint32_t *const label = &net->transitions.items[i].action;
    if (!joiner->owners[*label].fused && !add_transition(joiner, (Fusion){*label, label, 1}, error))
      return false;
  }
  const Span *const names = joiner->context->actions.items;
  for (size_t i = 0; i < net->priorities.count; i++) {
    const uint32_t low = net->transitions.items[net->priorities.items[i].low].action;
    const uint32_t high = net->transitions.items[net->priorities.items[i].high].action;
    if (joiner->owners[low].fused || joiner->owners[high].fused)
      return FAIL(error, "\"%s\" has a priority, so it cannot be synchronised",
                  names[joiner->owners[low].fused ? low : high].text);
    const Priority priority = {net_transition(&joiner->whole, names[low]),
                               net_transition(&joiner->whole, names[high])};
    PUSH(joiner->whole.priorities, priority);
  }
  return true;
}

// A net that stands alone has its places in the order of their variables.
static void order_places(Joiner *joiner, const Net *own, const Model *const *others, size_t count) {
  bool *const is_place = allocate(joiner->context->variables.count + 1, sizeof *is_place);
  for (size_t i = 0; i <= count; i++) {
    const Net *const net = i ? others[i - 1]->self : own;
    for (size_t j = 0; j < net->places.count; j++)
      is_place[net->places.items[j].variable] = true;
  }
  for (uint32_t variable = 0; variable < joiner->context->variables.count; variable++)
    if (is_place[variable])
      place_of(joiner, variable);
  free(is_place);
}

static bool join(Joiner *joiner, const Net *own, const Model *const *others, size_t other_count,
                 const Fusion *fusions, size_t fusion_count, Error *error) {
  order_places(joiner, own, others, other_count);
  bool ok = true;
  for (size_t i = 0; ok && i <= other_count; i++)
    ok = take_nodes(joiner, i ? others[i - 1]->self : own, error);
  for (size_t i = 0; i < fusion_count; i++)
    for (size_t j = 0; j < fusions[i].count; j++)
      joiner->owners[fusions[i].members[j]].fused = true;
  for (size_t i = 0; ok && i <= other_count; i++)
    ok = take_rest(joiner, i ? others[i - 1]->self : own, error);
  for (size_t i = 0; ok && i < fusion_count; i++)
    ok = add_transition(joiner, fusions[i], error);
  return ok && net_link(&joiner->whole, error);
}

bool net_fuse(Model *model, const Model *const *others, size_t other_count, const Fusion *fusions,
              size_t fusion_count, Error *error) {
  Net *const net = model->self;
  Joiner joiner = {model->context,
                   {.agenda = net->agenda, .grain = net->grain, .fractional = net->fractional},
                   allocate(model->context->actions.count + 1, sizeof(Owner))};
  const bool ok = join(&joiner, net, others, other_count, fusions, fusion_count, error);
  free(joiner.owners);
  free(joiner.clocks.items);
  net_free(net);
  *net = joiner.whole;
  net_install(model);
  model->table.invariant = invariant;
  model->table.guard = guard;
  model->table.clock_bounds = clock_bounds;
  model->disturb = disturb;
  model->enabled = NULL;
  return ok;
}
