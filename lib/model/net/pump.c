// Showing that a net is unbounded: a stretch of a path that ends with more tokens than it began
// with, and that the extra tokens cannot disturb, can be repeated for ever.
//
// Without time or priorities, extra tokens disturb only by inhibiting a transition that the stretch
// fires. With them, enabling another transition might too, so the places that grow must hold more
// all along than any arc can tell apart; and the stretch must end in the firing domain it began in.
#include "model/net/marking_graph.h"

// How far back from the path's end it looks: for all pairs, and for stretches up to the very end.
enum { NEAR = 128, FAR = 20000 };

typedef struct {
  const Markings *markings;
  const Path *path;
} Pump;

static int64_t tokens_at(Pump pump, size_t step, uint32_t place) {
  return layout_tokens(&pump.markings->layout, pump.path->states.items[step].words, place);
}

static bool covers(Pump pump, size_t from, size_t to) {
  const size_t words = pump.markings->layout.words;
  const Packed first = pump.path->states.items[from], last = pump.path->states.items[to];
  if (!packed_equal((Packed){first.words + words, first.count - words},
                    (Packed){last.words + words, last.count - words}))
    return false;
  const Layout *const layout = &pump.markings->layout;
  for (size_t word = 0; word < words; word++)
    for (uint64_t changed = first.words[word] & ~last.words[word]; changed;) {
      const FieldBit *const bit = &layout->bits[64 * word + (size_t)__builtin_ctzll(changed)];
      if (bit->shared || (first.words[word] & bit->mask) > (last.words[word] & bit->mask))
        return false;
      changed &= ~bit->mask;
    }
  for (uint32_t place = 0; place < pump.markings->net->places.count; place++)
    if (tokens_at(pump, from, place) > tokens_at(pump, to, place))
      return false;
  return true;
}

static bool disturbs(Pump pump, size_t from, size_t to, const Arc *arc, int64_t most_taken) {
  const bool inhibits = arc->below != NET_UNINHIBITED;
  const bool sensitive = pump.markings->timed || pump.markings->net->priorities.count;
  const int64_t threshold = inhibits && arc->below > arc->need ? arc->below : arc->need;
  for (size_t step = from; threshold && (sensitive || inhibits) && step < to; step++)
    if (sensitive ? tokens_at(pump, step, arc->place) - most_taken < threshold
                  : pump.path->actions.items[step + 1] == arc->transition)
      return true;
  return false;
}

static bool repeats(Pump pump, size_t from, size_t to) {
  if (!covers(pump, from, to))
    return false;
  const Net *const net = pump.markings->net;
  const Arc *const end = net->arcs.items + net->arcs.count;
  int64_t *const most_taken = allocate(net->places.count + 1, sizeof *most_taken);
  for (const Arc *arc = net->arcs.items; arc < end; arc++)
    most_taken[arc->place] =
        arc->take > most_taken[arc->place] ? arc->take : most_taken[arc->place];
  const Arc *arc = net->arcs.items;
  while (arc < end && (tokens_at(pump, from, arc->place) == tokens_at(pump, to, arc->place) ||
                       !disturbs(pump, from, to, arc, most_taken[arc->place])))
    arc++;
  free(most_taken);
  return arc == end;
}

// The growth is summed over the stretches found, each of which repeats by itself.
bool markings_pump(void *worker, const Path *path, int64_t *growth) {
  const Pump pump = {((const MarkingWorker *)worker)->markings, path};
  const size_t count = path->states.count;
  bool found = false;
  for (size_t to = count > NEAR ? count - NEAR : 1; to < count; to++) {
    const size_t reach = to == count - 1 ? FAR : NEAR;
    size_t length = 1;
    while (length <= to && length <= reach && !repeats(pump, to - length, to))
      length++;
    if (length > to || length > reach)
      continue;
    found = true;
    for (uint32_t place = 0; place < pump.markings->net->places.count; place++)
      growth[place] += tokens_at(pump, to, place) - tokens_at(pump, to - length, place);
  }
  return found;
}
