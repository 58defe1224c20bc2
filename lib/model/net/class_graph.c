#include "model/net/class_graph.h"

static Timing opener_timing(Window window) {
  if (window.from == 0 && !window.from_open)
    return TIMING_ANY;
  if (!window.universal)
    return (Timing){window.from, INFINITY, window.from_open, true};
  return (Timing){0, window.from, false, !window.from_open};
}

static Timing closer_timing(Window window) {
  if (isinf(window.to))
    return TIMING_ANY;
  if (window.universal)
    return (Timing){window.to, INFINITY, !window.to_open, true};
  return (Timing){window.to_open ? 0 : window.to, window.to, false, window.to_open};
}

static Timing timing_at(const Net *net, const Query *query, size_t index) {
  if (index < net->transitions.count)
    return net->transitions.items[index].timing;
  if (query->kind != QUERY_DEADLINE || index > net->transitions.count + 1)
    return TIMING_ANY;
  return index == net->transitions.count ? opener_timing(query->window)
                                         : closer_timing(query->window);
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

// Finds the longest unit in which all bounds are whole: `divisor / power` of the net's own.
static bool find_unit(const Net *net, const Query *query, double *power, int64_t *divisor,
                      Error *error) {
  double most = 0;
  *power = 1;
  *divisor = 0;
  for (size_t i = 0; i < net->transitions.count + 2; i++) {
    const Timing timing = timing_at(net, query, i);
    *power = dbm_scale_for(dbm_scale_for(*power, timing.earliest), timing.latest);
    most = fmax(most, isinf(timing.latest) ? timing.earliest : timing.latest);
  }
  if (*power == 0)
    return FAIL(error, "the class graph needs times with at most six decimals");
  for (size_t i = 0; most * *power < 0x1p53 && i < net->transitions.count + 2; i++) {
    const Timing timing = timing_at(net, query, i);
    *divisor = common_divisor(*divisor, llround(timing.earliest * *power));
    *divisor = common_divisor(*divisor, isinf(timing.latest) ? 0 : llround(timing.latest * *power));
  }
  *divisor += *divisor == 0;
  return most * *power / (double)*divisor <= DBM_MOST_CONSTANT ||
         FAIL(error, "the class graph needs times of at most %d times their common unit",
              DBM_MOST_CONSTANT);
}

static void set_timers(Classes *classes, const Query *query) {
  int32_t most = 0;
  bool any_strict = false;
  for (size_t i = 0; i <= classes->starter; i++) {
    const Timing timing = timing_at(classes->markings.net, query, i);
    const bool ends = !isinf(timing.latest);
    const int32_t earliest = (int32_t)lround(timing.earliest * classes->power / classes->divisor);
    const int32_t latest =
        ends ? (int32_t)lround(timing.latest * classes->power / classes->divisor) : earliest;
    classes->timers[i] = (Timer){ends ? dbm_bound(latest, timing.latest_open) : DBM_NONE,
                                 dbm_bound(-earliest, timing.earliest_open)};
    most = latest > most ? latest : most;
    any_strict |= timing.earliest_open || (ends && timing.latest_open);
  }
  classes->packing = dbm_packing(most, any_strict);
}

Translated class_graph_translate(const Model *source, Batch batch, const Request *request,
                                 Model *target, Error *error) {
  (void)request;
  const Net *const net = source->self;
  const Query *const query = batch.items[0];
  double power;
  int64_t divisor;
  if (net->priorities.count) {
    error_set(error, "deadlines are not supported on nets with priorities");
    return TRANSLATE_FAULT;
  }
  if (!find_unit(net, query, &power, &divisor, error))
    return TRANSLATE_DECLINED;
  Classes *const classes =
      allocate(1, sizeof *classes + (net->transitions.count + 3) * sizeof(Timer));
  markings_init(&classes->markings, source, target);
  classes->markings.timed = true;
  classes->power = power;
  classes->divisor = (double)divisor;
  classes->watches = query->kind == QUERY_DEADLINE;
  classes->floating = query->window.floating;
  classes->outlasts = query->knows;
  classes->opener = (uint32_t)net->transitions.count;
  classes->closer = classes->opener + 1;
  classes->starter = classes->opener + 2;
  set_timers(classes, query);
  class_space(&target->space);
  target->space.key_width = classes->markings.layout.words;
  target->space.key_name = "markings";
  target->space.realise = class_realise;
  return TRANSLATE_OK;
}
