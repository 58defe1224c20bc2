#include "model/net/marking_graph.h"

#include "model/state.h"

// Lines of their own, since each thread writes to these all the time.
enum { PADDING = 32 };

void marking_worker_init(MarkingWorker *worker, const Markings *markings) {
  *worker = (MarkingWorker){markings,
                            allocate(markings->net->transitions.count + PADDING, sizeof(uint32_t)),
                            state_new(markings->source->context),
                            allocate(markings->layout.words + PADDING, sizeof(uint64_t))};
}

static void *worker_new(const void *self) {
  MarkingWorker *const worker = allocate(1, sizeof *worker);
  marking_worker_init(worker, self);
  return worker;
}

void marking_worker_free(void *pointer) {
  MarkingWorker *const worker = pointer;
  free(worker->enabled);
  state_free(worker->markings->source->context, &worker->seen);
  free(worker->shown);
  free(worker);
}

static bool initial(void *worker, Successors *out, Error *error) {
  (void)error;
  const Layout *const layout = &((MarkingWorker *)worker)->markings->layout;
  layout_initial(layout, successors_add(out, layout->words, 0, 0, 1));
  return true;
}

static size_t drop_preempted(const Layout *layout, const uint64_t *marking, uint32_t *list,
                             size_t count) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (!layout_preempts(layout, marking, list[i]))
      list[kept++] = list[i];
  return kept;
}

// Inlined with a constant width, so that the commonest cases have no loop to copy the marking.
static inline __attribute__((always_inline)) bool fire_all(const Layout *layout,
                                                           const uint64_t *restrict marking,
                                                           size_t width, const uint32_t *enabled,
                                                           size_t count, Successors *out) {
  RESERVE(out->edges, out->edges.count + count);
  RESERVE(out->words, out->words.count + count * width);
  Edge *restrict const edges = out->edges.items + out->edges.count;
  const size_t start = out->words.count;
  uint64_t *restrict next = out->words.items + start;
  uint64_t spilt = 0;
  for (uint32_t i = 0; i < count; i++, next += width) {
    const Rule rule = layout->rules[enabled[i]];
    const WordRule *const steps = layout->word_rules.items;
    const bool dense = width <= LAYOUT_DENSE_WORDS;
    for (size_t word = 0; !dense && word < width; word++)
      next[word] = marking[word];
    for (size_t k = 0; k < (dense ? width : rule.end - rule.first); k++) {
      const WordRule *const step = &steps[rule.first + k];
      const size_t word = dense ? k : step->word;
      spilt |= layout_give_word(step, &next[word], marking[word] - step->take);
    }
    spilt |= rule.cramped;
    edges[i] =
        (Edge){enabled[i], 1, i, NO_STATE, 0, (uint32_t)(start + i * width), (uint32_t)width};
  }
  out->edges.count += count;
  out->words.count += count * width;
  return !spilt;
}

static Expansion expand(void *pointer, Packed state, Successors *out, Error *error) {
  (void)error;
  const MarkingWorker *const worker = pointer;
  const Layout *const layout = &worker->markings->layout;
  size_t count = layout_enabled(layout, state.words, worker->enabled);
  if (layout->net->priorities.count)
    count = drop_preempted(layout, state.words, worker->enabled, count);
  const bool fits = state.count == 1 ? fire_all(layout, state.words, 1, worker->enabled, count, out)
                    : state.count == 2
                        ? fire_all(layout, state.words, 2, worker->enabled, count, out)
                        : fire_all(layout, state.words, state.count, worker->enabled, count, out);
  return fits ? EXPAND_OK : EXPAND_CRAMPED;
}

static RoyState *view(void *pointer, Packed state) {
  MarkingWorker *const worker = pointer;
  layout_view(&worker->markings->layout, state.words, worker->shown, worker->seen.values);
  return &worker->seen;
}

static bool widen(Space *space, Packed cramped, const uint64_t *used, bool lavish, Error *error) {
  Markings *const markings = space->self;
  layout_free(&markings->old);
  markings->old = markings->layout;
  const bool ok =
      layout_widen(&markings->old, cramped.words, used, lavish, &markings->layout, error);
  *(markings->timed ? &space->key_width : &space->width) = markings->layout.words;
  return ok;
}

static void repack(const void *self, Packed old, Packed previous, Successors *out) {
  const Markings *const markings = self;
  const size_t rest = old.count - markings->old.words;
  uint64_t *const words = successors_add(out, markings->layout.words + rest, 0, 0, 1);
  const size_t size = markings->layout.words * sizeof *words;
  const bool first = out->edges.count == 1;
  if (first)
    memset(words, 0, size);
  else
    memcpy(words, out->words.items + out->edges.items[out->edges.count - 2].start, size);
  layout_repack(&markings->old, first ? NULL : previous.words, old.words, &markings->layout, words);
  memcpy(words + markings->layout.words, old.words + markings->old.words, rest * sizeof *words);
}

void markings_release(void *pointer) {
  Markings *const markings = pointer;
  layout_free(&markings->layout);
  layout_free(&markings->old);
  free(markings);
}

void markings_init(Markings *markings, const Model *source, Model *target) {
  *markings = (Markings){source, source->self, layout_new(source->self)};
  target->self = markings;
  target->table.release = markings_release;
  target->space = (Space){
      .self = markings, .view = view, .widen = widen, .repack = repack, .pumps = markings_pump};
}

Translated marking_graph_translate(const Model *source, Batch batch, const Request *request,
                                   Model *target, Error *error) {
  (void)batch, (void)request, (void)error;
  Markings *const markings = allocate(1, sizeof *markings);
  markings_init(markings, source, target);
  target->space.width = markings->layout.words;
  target->space.worker_new = worker_new;
  target->space.worker_free = marking_worker_free;
  target->space.initial = initial;
  target->space.expand = expand;
  return TRANSLATE_OK;
}
