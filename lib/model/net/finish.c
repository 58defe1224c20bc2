// From the net as it was read to the net as it is run.
#include "model/net/net.h"

#include "core/number.h"

static int compare(uint64_t a, uint64_t b) { return (a > b) - (a < b); }
static bool is_test(const Arc *arc) { return arc->need > 0 || arc->below != NET_UNINHIBITED; }

static int by_ends(const void *left, const void *right) {
  const Arc *const a = left, *const b = right;
  return a->transition != b->transition ? compare(a->transition, b->transition)
                                        : compare(a->place, b->place);
}

static int tests_first(const void *left, const void *right) {
  const Arc *const a = left, *const b = right;
  return a->transition == b->transition && is_test(a) != is_test(b) ? is_test(b) - is_test(a)
                                                                    : by_ends(a, b);
}

static bool merge_arcs(Net *net, Error *error) {
  RESERVE(net->arcs, 1);
  Arc *const arcs = net->arcs.items;
  qsort(arcs, net->arcs.count, sizeof *arcs, by_ends);
  size_t count = 0;
  for (size_t i = 0; i < net->arcs.count; i++) {
    const Arc arc = arcs[i];
    if (count == 0 || by_ends(&arcs[count - 1], &arc) != 0)
      arcs[count++] = (Arc){arc.transition, arc.place, .below = NET_UNINHIBITED};
    Arc *const merged = &arcs[count - 1];
    merged->take += arc.take;
    merged->give += arc.give;
    merged->need = arc.need > merged->need ? arc.need : merged->need;
    merged->need = merged->take > merged->need ? merged->take : merged->need;
    merged->below = arc.below < merged->below ? arc.below : merged->below;
    if (merged->take > NET_MOST_TOKENS || merged->give > NET_MOST_TOKENS) {
      net_overflow(net, arc.place, error);
      return false;
    }
  }
  net->arcs.count = count;
  qsort(arcs, count, sizeof *arcs, tests_first);
  return true;
}

static void index_arcs(Net *net) {
  uint32_t at = 0;
  for (uint32_t i = 0; i < net->transitions.count; i++) {
    Transition *const transition = &net->transitions.items[i];
    transition->first_arc = transition->end_test = at;
    for (; at < net->arcs.count && net->arcs.items[at].transition == i; at++) {
      Arc *const arc = &net->arcs.items[at];
      arc->variable = net->places.items[arc->place].variable;
      transition->end_test += is_test(arc);
      net->places.items[arc->place].end_tester += is_test(arc);
    }
    transition->end_arc = at;
  }
  uint32_t total = 0;
  for (size_t i = 0; i < net->places.count; i++) {
    Place *const place = &net->places.items[i];
    place->first_tester = total;
    total += place->end_tester;
    place->end_tester = place->first_tester;
  }
  net->testers = allocate(total + 1, sizeof *net->testers);
  for (const Arc *arc = net->arcs.items; arc < net->arcs.items + net->arcs.count; arc++)
    if (is_test(arc))
      net->testers[net->places.items[arc->place].end_tester++] = (uint32_t)(arc - net->arcs.items);
}

static int by_low(const void *left, const void *right) {
  const Priority *const a = left, *const b = right;
  return a->low != b->low ? compare(a->low, b->low) : compare(a->high, b->high);
}

// A search upwards from each transition, which uses the growing closure as its queue.
static bool close_priorities(Net *net, Error *error) {
  const size_t direct_count = net->priorities.count, count = net->transitions.count;
  Priority *const direct = net->priorities.items;
  uint32_t *const starts = allocate(count + 1, sizeof *starts);
  uint32_t *const seen_by = allocate(count + 1, sizeof *seen_by);
  qsort(direct, direct_count, sizeof *direct, by_low);
  for (size_t i = 0; i < direct_count; i++)
    starts[direct[i].low + 1]++;
  for (size_t i = 0; i < count; i++)
    starts[i + 1] += starts[i];
  memset(&net->priorities, 0, sizeof net->priorities);
  bool ok = true;
  for (uint32_t low = 0; ok && low < count; low++) {
    size_t next = net->transitions.items[low].first_superior = (uint32_t)net->priorities.count;
    for (uint32_t from = low;; from = net->priorities.items[next++].high) {
      for (uint32_t i = starts[from]; i < starts[from + 1]; i++)
        if (seen_by[direct[i].high] != low + 1) {
          seen_by[direct[i].high] = low + 1;
          PUSH(net->priorities, (Priority){low, direct[i].high});
        }
      if (next == net->priorities.count)
        break;
    }
    net->transitions.items[low].end_superior = (uint32_t)next;
    if (seen_by[low] == low + 1)
      ok = FAIL(error, "the priorities go round in a circle through \"%.*s\"",
                SPAN_ARGS(net->transition_names.items[low]));
    else if (next > NET_MOST_PRIORITIES)
      ok = FAIL(error, "more than %d pairs of transitions have a priority", NET_MOST_PRIORITIES);
  }
  free(direct);
  free(starts);
  free(seen_by);
  return ok;
}

static bool declare_places(Net *net, Context *context, Error *error) {
  for (size_t i = 0; i < net->places.count; i++)
    net->places.items[i].variable =
        context_variable(context, net->place_names.items[i], 0, NET_MOST_TOKENS);
  for (size_t i = 0; i < net->places.count; i++) {
    Place *const place = &net->places.items[i];
    const Setting *setting = context_setting(context, net->place_names.items[i]);
    if (place->alias) {
      context_alias(context, span_of(place->alias), (Symbol){SYMBOL_VARIABLE, place->variable});
      setting = setting ? setting : context_setting(context, span_of(place->alias));
    }
    if (setting && !net_parse_count(setting->text, &place->tokens, error)) {
      error_prefix(error, "constant %.*s: ", SPAN_ARGS(setting->name));
      return false;
    }
  }
  return true;
}

static bool set_bound(Context *context, Span transition, const char *suffix, double *bound,
                      Error *error) {
  Buffer name = {0};
  buffer_add(&name, transition);
  buffer_add_text(&name, suffix);
  const Setting *const setting = context_setting(context, buffer_span(&name));
  buffer_free(&name);
  if (setting && span_is(setting->text, "w"))
    *bound = INFINITY;
  else if (setting && !(number_parse(setting->text, bound) && *bound >= 0))
    return FAIL(error, "constant %.*s: \"%.*s\" is not a time", SPAN_ARGS(setting->name),
                SPAN_ARGS(setting->text));
  return true;
}

static bool set_timing(Context *context, Span name, Timing *timing, Error *error) {
  const bool was_endless = isinf(timing->latest);
  if (!set_bound(context, name, ".min", &timing->earliest, error) ||
      !set_bound(context, name, ".max", &timing->latest, error))
    return false;
  timing->latest_open = isinf(timing->latest) || (timing->latest_open && !was_endless);
  if (!timing_is_empty(*timing))
    return true;
  Buffer interval = {0};
  timing_describe(*timing, &interval);
  error_set(error, "transition \"%.*s\" has the empty interval %s", SPAN_ARGS(name),
            buffer_string(&interval));
  buffer_free(&interval);
  return false;
}

static bool declare_transitions(Net *net, Context *context, Error *error) {
  double shortest = 1;
  for (size_t i = 0; i < net->transitions.count; i++) {
    Transition *const transition = &net->transitions.items[i];
    const Span name = net->transition_names.items[i];
    if (!set_timing(context, name, &transition->timing, error))
      return false;
    const bool timed = !timing_is_any(transition->timing);
    const double width = transition->timing.latest - transition->timing.earliest;
    transition->action = context_action(context, name);
    transition->clock = timed ? context_clock(context, span_of("")) : ROY_NONE;
    net->timed |= timed;
    net->fractional |= transition->timing.earliest != floor(transition->timing.earliest);
    shortest = width > 0 && width < shortest ? width : shortest;
  }
  net->agenda = context_storage(context);
  net->grain = ldexp(1, ilogb(shortest) - 30);
  return true;
}

bool net_finish(Net *net, Context *context, Error *error) {
  if (net->places.count + net->transitions.count == 0)
    return FAIL(error, "the net has no places and no transitions");
  if (net->places.count + net->transitions.count + net->arcs.count > NET_MOST_NODES)
    return FAIL(error, "the net has more than %d places, transitions and arcs", NET_MOST_NODES);
  return declare_places(net, context, error) && declare_transitions(net, context, error) &&
         net_link(net, error);
}

bool net_link(Net *net, Error *error) {
  if (!merge_arcs(net, error))
    return false;
  index_arcs(net);
  if (net->timed && net->priorities.count)
    return FAIL(error, "priorities are not supported on timed nets");
  return net->priorities.count == 0 || close_priorities(net, error);
}
