#include "model/automata/bounds.h"

#include "model/clock_terms.h"

#include <math.h>

enum { MOST_DIFFERENCES = 1000 };

static Range bound_of(const Context *context, const ClockTest *test) {
  const Range range = term_range(context, test->bound);
  return test->negated ? range_negated(range) : range;
}

// The clocks that a term may stand for.
static Stretch clocks_of(const Term *term) {
  return (Stretch){term->slot, term->slot + (term->kind == TERM_ELEMENT ? term->length : 1)};
}

// One process, and for each of its locations one number: the bound on one side of one clock.
typedef struct {
  Automata *automata;
  const Context *context;
  const Process *process;
  uint32_t clock;
  bool upper;
  double *largest; // by ordinal; negative where nothing is compared
} Analysis;

static const Location *location_at(const Analysis *analysis, size_t ordinal) {
  return &analysis->automata->locations.items[analysis->process->locations.items[ordinal]];
}

static double largest_in(const Analysis *analysis, Guard guard) {
  double largest = -1;
  for (uint32_t i = guard.tests.first; i < guard.tests.end; i++) {
    const ClockTest *const test = &analysis->automata->tests.items[i];
    if (analysis->upper ? test->minus != NULL : test->clock != NULL)
      continue;
    const Stretch clocks = clocks_of(analysis->upper ? test->clock : test->minus);
    const Range bound = bound_of(analysis->context, test);
    if (clocks.first <= analysis->clock && analysis->clock < clocks.end)
      largest = fmax(largest, analysis->upper ? bound.high : -bound.low);
  }
  return largest;
}

static bool always_resets(const Automata *automata, const AutomatonEdge *edge, uint32_t clock) {
  for (uint32_t i = edge->orders.first; i < edge->orders.end; i = automata->orders.items[i].end) {
    const Order *const order = &automata->orders.items[i];
    if (order->kind == ORDER_RESET && order->target->kind == TERM_REAL &&
        order->target->slot == clock)
      return true;
  }
  return false;
}

static bool raise_from_edges(Analysis *analysis, size_t ordinal) {
  const Automata *const automata = analysis->automata;
  const Location *const location = location_at(analysis, ordinal);
  double largest = largest_in(analysis, location->invariant);
  for (uint32_t i = location->edges.first; i < location->edges.end; i++) {
    const AutomatonEdge *const edge = &automata->edges.items[i];
    largest = fmax(largest, largest_in(analysis, edge->guard));
    if (!always_resets(automata, edge, analysis->clock))
      largest = fmax(largest, analysis->largest[automata->locations.items[edge->target].ordinal]);
  }
  const bool raised = largest > analysis->largest[ordinal];
  analysis->largest[ordinal] = largest;
  return raised;
}

// Sweeps go back and forth, so that a chain of locations settles in whichever order it is written.
static void propagate(Analysis *analysis) {
  const size_t count = analysis->process->locations.count;
  for (size_t i = 0; i < count; i++)
    analysis->largest[i] = -1;
  for (bool raised = true, backwards = true; raised; backwards = !backwards) {
    raised = false;
    for (size_t i = 0; i < count; i++)
      raised |= raise_from_edges(analysis, backwards ? count - 1 - i : i);
  }
}

// Bit 0 marks a clock with a lower bound, and bit 1 one with an upper bound.
static void mark_tested(const Automata *automata, Guard guard, uint8_t *tested) {
  for (uint32_t i = guard.tests.first; i < guard.tests.end; i++) {
    const ClockTest *const test = &automata->tests.items[i];
    const Stretch clocks = clocks_of(test->clock ? test->clock : test->minus);
    for (uint32_t clock = clocks.first; clock < clocks.end; clock++)
      tested[clock] |= test->clock ? 2 : 1;
  }
}

static void analyse_process(Analysis *analysis, Constraints *found) {
  const Automata *const automata = analysis->automata;
  const size_t count = analysis->process->locations.count;
  uint8_t *const tested = allocate(analysis->context->clocks.count + 1, 1);
  for (size_t i = 0; i < count; i++) {
    const Location *const location = location_at(analysis, i);
    mark_tested(automata, location->invariant, tested);
    for (uint32_t edge = location->edges.first; edge < location->edges.end; edge++)
      mark_tested(automata, automata->edges.items[edge].guard, tested);
  }
  for (uint32_t side = 0; side < 2 * analysis->context->clocks.count; side++) {
    const uint32_t clock = analysis->clock = side / 2;
    analysis->upper = side % 2;
    if (!(tested[clock] >> side % 2 & 1))
      continue;
    propagate(analysis);
    for (size_t i = 0; i < count; i++)
      if (analysis->largest[i] >= 0)
        PUSH(found[analysis->process->locations.items[i]],
             analysis->upper ? (RoyConstraint){clock, ROY_NONE, analysis->largest[i]}
                             : (RoyConstraint){ROY_NONE, clock, -analysis->largest[i]});
  }
  free(tested);
}

// A difference that depends on variables is listed in every form that it may take.
static bool add_difference(Automata *automata, const Context *context, const ClockTest *test,
                           Error *error) {
  const Stretch clocks = clocks_of(test->clock), minuses = clocks_of(test->minus);
  const Range bound = bound_of(context, test);
  if ((bound.high - bound.low + 1) * (clocks.end - clocks.first) * (minuses.end - minuses.first) >
      MOST_DIFFERENCES)
    return EXPR_FAIL(test->clock->source, error,
                     "this comparison of two clocks may take more than %d forms", MOST_DIFFERENCES);
  for (uint32_t clock = clocks.first; clock < clocks.end; clock++)
    for (uint32_t minus = minuses.first; minus < minuses.end; minus++)
      for (int64_t value = (int64_t)bound.low; value <= (int64_t)bound.high; value++)
        PUSH(automata->bounds, (RoyConstraint){clock, minus, (double)value, test->strict});
  return true;
}

static void find_resets(Automata *automata, const Context *context) {
  for (size_t i = 0; i < automata->orders.count; i++) {
    const Order *const order = &automata->orders.items[i];
    const double largest = order->kind == ORDER_RESET ? term_range(context, order->value).high : 0;
    const Stretch clocks = largest > 0 ? clocks_of(order->target) : (Stretch){0, 0};
    for (uint32_t clock = clocks.first; clock < clocks.end; clock++)
      PUSH(automata->largest_resets, (ClockReset){clock, largest});
  }
}

bool automata_find_bounds(Automata *automata, const Context *context, Error *error) {
  Constraints *const found = allocate(automata->locations.count, sizeof *found);
  Analysis analysis = {automata, context,
                       .largest = allocate(automata->locations.count, sizeof(double))};
  for (size_t i = 0; i < automata->processes.count; i++) {
    analysis.process = &automata->processes.items[i];
    analyse_process(&analysis, found);
  }
  for (size_t i = 0; i < automata->locations.count; i++) {
    const uint32_t first = (uint32_t)automata->bounds.count;
    for (size_t j = 0; j < found[i].count; j++)
      PUSH(automata->bounds, found[i].items[j]);
    automata->locations.items[i].bounds = (Stretch){first, (uint32_t)automata->bounds.count};
    free(found[i].items);
  }
  free(found);
  free(analysis.largest);
  find_resets(automata, context);
  for (size_t i = 0; i < automata->tests.count; i++) {
    const ClockTest *const test = &automata->tests.items[i];
    if (test->clock && test->minus && !add_difference(automata, context, test, error))
      return false;
  }
  return true;
}
