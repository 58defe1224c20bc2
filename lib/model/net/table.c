#include "model/net/table.h"

#include "core/random.h"
#include "model/moments.h"
#include "model/net/part.h"
#include "model/state.h"

// During simulation a storage holds the agenda: one entry for each enabled transition, in no order.
typedef struct {
  uint64_t transition;
  double remaining; // UNDRAWN, in an untimed net for good
} Entry;

static const double UNDRAWN = -1;

// Dates that differ by less than this part of themselves differ by rounding alone.
static const double TIE = 1e-12;

// Each transition's part in the firing under way; all are UNTOUCHED between firings.
enum { UNTOUCHED, WAS_DISABLED, KEEPS_CLOCK, LOSES_CLOCK };

typedef struct {
  uint8_t *parts;
  uint32_t *touched;
} Scratch;

static void *scratch_new(const void *model) {
  const size_t count = ((const Net *)model)->transitions.count + 16;
  Scratch *const scratch = allocate(1, sizeof *scratch);
  *scratch = (Scratch){allocate(count + 64, 1), allocate(count, sizeof(uint32_t))};
  return scratch;
}

static void scratch_free(void *pointer) {
  Scratch *const scratch = pointer;
  free(scratch->parts);
  free(scratch->touched);
  free(scratch);
}

static inline size_t entry_count(const RoyStorage *agenda) {
  return agenda->length / sizeof(Entry);
}

static inline void add_entry(RoyStorage *agenda, uint32_t transition) {
  const size_t count = entry_count(agenda);
  if (agenda->length + sizeof(Entry) > agenda->capacity)
    storage_resize(agenda, agenda->length + sizeof(Entry));
  else
    agenda->length += sizeof(Entry);
  ((Entry *)agenda->bytes)[count] = (Entry){transition, UNDRAWN};
}

// Brings the agenda in line with a marking that others may have changed.
static void review_agenda(const Net *net, Scratch *scratch, RoyState *state) {
  RoyStorage *const agenda = &state->storages[net->agenda];
  Entry *const entries = agenda->bytes;
  size_t kept = 0;
  for (size_t i = 0; i < entry_count(agenda); i++)
    if (net_enables(net, (uint32_t)entries[i].transition, state->values)) {
      scratch->parts[entries[i].transition] = KEEPS_CLOCK;
      entries[kept++] = entries[i];
    }
  agenda->length = kept * sizeof(Entry);
  for (uint32_t i = 0; i < net->transitions.count; i++) {
    if (scratch->parts[i] == UNTOUCHED && net_enables(net, i, state->values))
      add_entry(agenda, i);
    scratch->parts[i] = UNTOUCHED;
  }
}

static RoyStatus initial(RoyWork *work, uint64_t index, RoyState *state) {
  (void)index;
  const Net *const net = work->model;
  for (size_t i = 0; i < net->places.count; i++)
    state->values[net->places.items[i].variable] = net->places.items[i].tokens;
  if (work->alone)
    review_agenda(net, work->scratch, state);
  return ROY_OK;
}

static bool can_fire(const Net *net, uint32_t transition, const int64_t *values) {
  return net_enables(net, transition, values) && !net_preempts(net, transition, values);
}

static RoyStatus actions(RoyWork *work, const RoyState *state, RoySink *sink) {
  const Net *const net = work->model;
  for (uint32_t i = 0; i < net->transitions.count; i++)
    if (can_fire(net, i, state->values))
      sink->action(sink, i);
  return ROY_OK;
}

// Whether the test's outcome can change while the arc takes from these tokens and gives.
static inline bool may_sway(const Arc *arc, const Arc *test, int64_t tokens) {
  const int64_t least = tokens - arc->take,
                most = arc->give > arc->take ? least + arc->give : tokens;
  return ((least < test->need) & (test->need <= most)) |
         ((least < test->below) & (test->below <= most));
}

// Lists the transitions that a firing may enable, disable or restart.
static size_t touch(const Net *net, uint32_t fired, const int64_t *values, Scratch *scratch) {
  const Transition *const transition = &net->transitions.items[fired];
  size_t count = 0;
  scratch->touched[count++] = fired;
  scratch->parts[fired] = LOSES_CLOCK;
  for (uint32_t i = transition->first_arc; i < transition->end_arc; i++) {
    const Arc *const arc = &net->arcs.items[i];
    const Place *const place = &net->places.items[arc->place];
    if (arc->take == arc->give && (arc->take == 0 || !net->timed))
      continue;
    for (uint32_t j = place->first_tester; j < place->end_tester; j++) {
      const Arc *const test = &net->arcs.items[net->testers[j]];
      const uint32_t other = test->transition;
      if (!may_sway(arc, test, values[arc->variable]) || scratch->parts[other] != UNTOUCHED)
        continue;
      scratch->parts[other] = net_enables(net, other, values) ? KEEPS_CLOCK : WAS_DISABLED;
      scratch->touched[count++] = other;
    }
  }
  return count;
}

static void check_keepers(const Net *net, const int64_t *values, Scratch *scratch, size_t count) {
  for (size_t i = 1; i < count; i++) {
    const uint32_t other = scratch->touched[i];
    if (scratch->parts[other] == KEEPS_CLOCK && !net_enables(net, other, values))
      scratch->parts[other] = LOSES_CLOCK;
  }
}

static void restart_clocks(RoyWork *work, RoyState *state, size_t count) {
  const Net *const net = work->model;
  const Scratch *const scratch = work->scratch;
  RoyStorage *const agenda = &state->storages[net->agenda];
  Entry *const entries = agenda->bytes;
  size_t kept = 0;
  for (size_t i = 0; i < entry_count(agenda); i++) {
    entries[kept] = entries[i];
    kept += scratch->parts[entries[i].transition] != LOSES_CLOCK;
  }
  agenda->length = kept * sizeof(Entry);
  for (size_t i = 0; i < count; i++) {
    const uint32_t other = scratch->touched[i];
    const bool fresh =
        scratch->parts[other] != KEEPS_CLOCK && net_enables(net, other, state->values);
    scratch->parts[other] = UNTOUCHED;
    if (fresh && net->transitions.items[other].clock != ROY_NONE)
      state->clocks[net->transitions.items[other].clock] = 0;
    if (fresh && work->alone)
      add_entry(agenda, other);
  }
}

static RoyStatus next(RoyWork *work, RoyState *state, RoyAction action) {
  const Net *const net = work->model;
  const Transition *const transition = &net->transitions.items[action];
  const Arc *const arcs = net->arcs.items;
  int64_t *const values = state->values;
  if (!work->alone && !net_enables(net, (uint32_t)action, values))
    return ROY_BLOCKED;
  for (uint32_t i = transition->first_arc; i < transition->end_arc; i++)
    if (values[arcs[i].variable] - arcs[i].take > NET_MOST_TOKENS - arcs[i].give) {
      Error error;
      net_overflow(net, arcs[i].place, &error);
      return WORK_FAIL(work, "%s", error.message);
    }
  const size_t touched = touch(net, (uint32_t)action, values, work->scratch);
  for (uint32_t i = transition->first_arc; i < transition->end_test; i++)
    values[arcs[i].variable] -= arcs[i].take;
  if (net->timed)
    check_keepers(net, values, work->scratch, touched);
  for (uint32_t i = transition->first_arc; i < transition->end_arc; i++)
    values[arcs[i].variable] += arcs[i].give;
  check_keepers(net, values, work->scratch, touched);
  restart_clocks(work, state, touched);
  return ROY_OK;
}

static RoyStatus allowed_delay(RoyWork *work, const RoyState *state, double *bound, bool *strict) {
  const Net *const net = work->model;
  *bound = INFINITY;
  *strict = false;
  for (uint32_t i = 0; i < net->transitions.count; i++) {
    const Transition *const transition = &net->transitions.items[i];
    if (isinf(transition->timing.latest) || !net_enables(net, i, state->values))
      continue;
    const double left = transition->timing.latest - state->clocks[transition->clock];
    if (left <= *bound)
      *strict = transition->timing.latest_open || (left == *bound && *strict);
    *bound = fmin(*bound, left);
  }
  return ROY_OK;
}

static RoyStatus delay(RoyWork *work, RoyState *state, double time) {
  const Net *const net = work->model;
  const RoyStorage *const agenda = &state->storages[net->agenda];
  Entry *const entries = agenda->bytes;
  for (size_t i = 0; i < entry_count(agenda); i++) {
    double left = entries[i].remaining - time;
    if (net->fractional)
      moment_add_decimals(entries[i].remaining, -time, &left);
    if (entries[i].remaining != UNDRAWN)
      entries[i].remaining = left > time * TIE ? left : 0;
  }
  // Alone, the agenda says all that the clocks would.
  for (size_t i = 0; !work->alone && i < net->transitions.count; i++)
    if (net->transitions.items[i].clock != ROY_NONE)
      state->clocks[net->transitions.items[i].clock] += time;
  return ROY_OK;
}

// On the grain, sums of delays are exact, so two ways of waiting three units still end together.
static double draw_delay(RoyWork *work, Timing timing) {
  const double width = timing.latest - timing.earliest;
  if (width == 0)
    return timing.earliest;
  const double unit = random_unit(work->source), grain = ((const Net *)work->model)->grain;
  const double extra = isinf(width) ? -log(unit) : unit * width;
  work->likelihood *= isinf(width) ? unit : 1 / width;
  const double grains = extra / grain;
  return timing.earliest +
         (grains >= 1 && grains < 0x1p62 ? (double)(int64_t)grains * grain : extra);
}

static size_t pick(RoyWork *work, size_t count) {
  if (count == 1)
    return 0;
  work->likelihood /= (double)count;
  return random_below(work->source, count);
}

static void draw_earliest(RoyWork *work, Entry *entries, size_t count, RoyDraw *draw) {
  const Net *const net = work->model;
  uint32_t *const tied = ((Scratch *)work->scratch)->touched;
  double earliest = INFINITY;
  for (Entry *entry = entries; entry < entries + count; entry++) {
    if (entry->remaining == UNDRAWN)
      entry->remaining = draw_delay(work, net->transitions.items[entry->transition].timing);
    earliest = entry->remaining < earliest ? entry->remaining : earliest;
  }
  size_t ties = 0;
  for (const Entry *entry = entries; entry < entries + count; entry++) {
    tied[ties] = (uint32_t)entry->transition;
    ties += entry->remaining <= earliest * (1 + TIE);
  }
  *draw = (RoyDraw){tied[pick(work, ties)], earliest};
}

// Exponential delays have no memory, so the winner of their race is uniform, and nothing is kept.
static void draw_uniformly(RoyWork *work, const RoyState *state, const Entry *entries, size_t count,
                           RoyDraw *draw) {
  const Net *const net = work->model;
  uint32_t *const firable = ((Scratch *)work->scratch)->touched;
  size_t total = 0;
  for (size_t i = 0; i < count; i++) {
    firable[total] = (uint32_t)entries[i].transition;
    total += !net->priorities.count || !net_preempts(net, firable[total], state->values);
  }
  draw->action = firable[pick(work, total)];
  draw->delay = random_exponential(work->source) / (double)total;
}

static RoyStatus draw(RoyWork *work, RoyState *state, RoyDraw *drawn) {
  const Net *const net = work->model;
  if (!work->alone)
    review_agenda(net, work->scratch, state);
  const RoyStorage *const agenda = &state->storages[net->agenda];
  if (entry_count(agenda) == 0)
    return ROY_BLOCKED;
  if (net->timed)
    draw_earliest(work, agenda->bytes, entry_count(agenda), drawn);
  else
    draw_uniformly(work, state, agenda->bytes, entry_count(agenda), drawn);
  return ROY_OK;
}

static uint32_t label(const void *model, RoyAction action) {
  return ((const Net *)model)->transitions.items[action].action;
}

// A net that stands alone has declared its transitions, and nothing else, in order.
static bool enabled(const Model *model, const RoyState *state, uint32_t action) {
  return can_fire(model->self, action, state->values);
}

void net_release(void *net) {
  net_free(net);
  free(net);
}

void net_install(Model *model) {
  const Net *const net = model->self;
  model->semantics = net->timed ? "tpn" : "pn";
  model->table = (RoySemantics){.size = sizeof(RoySemantics),
                                .version = ROY_MODEL_VERSION,
                                .name = model->semantics,
                                .characteristics = net->timed ? ROY_TIMED : 0,
                                .release = net_release,
                                .initial = initial,
                                .actions = actions,
                                .next = next,
                                .label = label,
                                .scratch_new = scratch_new,
                                .scratch_free = scratch_free,
                                .allowed_delay = net->timed ? allowed_delay : NULL,
                                .delay = net->timed ? delay : NULL,
                                .draw = draw};
  model->enabled = model->context->scope.length == 0 ? enabled : NULL;
  model->draw_structure = net_draw;
  model->fuse = net_fuse;
}
