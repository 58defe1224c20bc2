// Compiling transitions against a layout, and finding the enabled ones.
#include "model/net/layout.h"

// With so few transitions it is quickest to try them all.
enum { FEW_TRANSITIONS = 24 };

static WordRule *rule_for_word(Layout *layout, const Rule *rule, uint32_t word) {
  for (size_t i = layout->word_rules.count; i-- > rule->first;)
    if (layout->word_rules.items[i].word == word)
      return &layout->word_rules.items[i];
  PUSH(layout->word_rules, (WordRule){.word = word});
  return &layout->word_rules.items[layout->word_rules.count - 1];
}

// False if no marking in this layout satisfies the arc, together with those before it.
static bool compile_arc(Layout *layout, Rule *rule, const Arc *arc) {
  const Seat seat = layout->seats[arc->place];
  WordRule *const step = rule_for_word(layout, rule, seat.word);
  const uint64_t field = bits_mask(seat.width) << seat.shift;
  const uint64_t most = seat.code ? 1 : bits_mask(seat.width);
  const uint64_t token = (uint64_t)(seat.code ? seat.code : 1) << seat.shift;
  if ((uint64_t)arc->need > most || (arc->need && (step->shared & field)))
    return false;
  rule->inhibited |= arc->below != NET_UNINHIBITED;
  rule->cramped |= (uint64_t)arc->give > most || (arc->give && (step->filled & field));
  step->take += (uint64_t)arc->take * token;
  step->give += rule->cramped ? 0 : (uint64_t)arc->give * token;
  if (seat.code) {
    step->shared |= arc->need ? field : 0;
    step->marked |= arc->need ? token : 0;
    step->filled |= arc->give ? field : 0;
  } else {
    step->need += (uint64_t)arc->need * token;
    step->borders |= token << seat.width;
  }
  return true;
}

static void start_rule(Layout *layout, const Rule *rule) {
  layout->word_rules.count = rule->first;
  for (uint32_t word = 0; layout->words <= LAYOUT_DENSE_WORDS && word < layout->words; word++)
    rule_for_word(layout, rule, word);
}

static void compile_transition(Layout *layout, uint32_t index) {
  const Transition *const transition = &layout->net->transitions.items[index];
  Rule rule = {.first = (uint32_t)layout->word_rules.count};
  bool possible = true;
  start_rule(layout, &rule);
  for (uint32_t i = transition->first_arc; possible && i < transition->end_arc; i++)
    possible = compile_arc(layout, &rule, &layout->net->arcs.items[i]);
  if (!possible) {
    start_rule(layout, &rule);
    rule_for_word(layout, &rule, 0)->marked = 1;
  }
  rule.end = (uint32_t)layout->word_rules.count;
  layout->rules[index] = rule;
}

// The input that is likely to be marked least often: one that it empties, that few others test,
// and that is not a counter.
static uint32_t choose_trigger(const Layout *layout, const Transition *transition) {
  const Net *const net = layout->net;
  uint32_t best = (uint32_t)net->places.count;
  size_t best_cost = net->transitions.count <= FEW_TRANSITIONS ? 0 : SIZE_MAX;
  for (uint32_t i = transition->first_arc; i < transition->end_test; i++) {
    const Arc *const arc = &net->arcs.items[i];
    const Place *const place = &net->places.items[arc->place];
    const size_t cost = (size_t)(place->end_tester - place->first_tester) *
                        (arc->give >= arc->take ? 4 : 1) * (place->tokens ? 2 : 1) *
                        (layout->widths[arc->place] > 1 ? 8 : 1);
    if (arc->need && cost < best_cost) {
      best = arc->place;
      best_cost = cost;
    }
  }
  return best;
}

static void mark_trigger_fields(Layout *layout) {
  layout->trigger_tops = allocate(layout->words, sizeof(uint64_t));
  for (size_t place = 0; place < layout->net->places.count; place++) {
    const Seat seat = layout->seats[place];
    if (layout->trigger_starts[place] < layout->trigger_starts[place + 1])
      layout->trigger_tops[seat.word] |= UINT64_C(1) << (seat.shift + seat.width - 1);
  }
}

void layout_compile(Layout *layout) {
  const Net *const net = layout->net;
  const size_t count = net->transitions.count;
  uint32_t *const starts = layout->trigger_starts = allocate(net->places.count + 3, sizeof *starts);
  layout->rules = allocate(count + 1, sizeof(Rule));
  layout->triggered = allocate(count + LAYOUT_OVERRUN, sizeof(uint32_t));
  layout->simple = layout->words <= LAYOUT_DENSE_WORDS;
  for (uint32_t i = 0; i < count; i++) {
    compile_transition(layout, i);
    layout->simple &= !layout->rules[i].inhibited;
    starts[choose_trigger(layout, &net->transitions.items[i]) + 2]++;
  }
  for (size_t place = 0; place <= net->places.count; place++)
    starts[place + 2] += starts[place + 1];
  for (uint32_t i = 0; i < count; i++)
    layout->triggered[starts[choose_trigger(layout, &net->transitions.items[i]) + 1]++] = i;
  mark_trigger_fields(layout);
}

bool layout_inhibits(const Layout *layout, const uint64_t *marking, uint32_t index) {
  const Transition *const transition = &layout->net->transitions.items[index];
  for (uint32_t i = transition->first_arc; i < transition->end_test; i++)
    if (layout_tokens(layout, marking, layout->net->arcs.items[i].place) >=
        layout->net->arcs.items[i].below)
      return true;
  return false;
}

bool layout_preempts(const Layout *layout, const uint64_t *marking, uint32_t index) {
  const Transition *const transition = &layout->net->transitions.items[index];
  for (uint32_t i = transition->first_superior; i < transition->end_superior; i++)
    if (layout_enables(layout, marking, layout->net->priorities.items[i].high))
      return true;
  return false;
}

// Copies a few entries too many, since a branch on each list's length could not be predicted.
static inline size_t add_triggered(const Layout *layout, size_t trigger, uint32_t *restrict list,
                                   size_t count) {
  const uint32_t first = layout->trigger_starts[trigger];
  const size_t length = layout->trigger_starts[trigger + 1] - first;
  size_t done = 0;
  do
    memcpy(list + count + done, layout->triggered + first + done, LAYOUT_OVERRUN * sizeof *list);
  while ((done += LAYOUT_OVERRUN) < length);
  return count + length;
}

// The top bit of each field that is not 0.
static inline uint64_t nonzero_fields(uint64_t word, uint64_t tops) {
  return (((word & ~tops) + ~tops) | word) & tops;
}

static size_t list_candidates(const Layout *layout, const uint64_t *marking, uint32_t *list) {
  size_t count = add_triggered(layout, layout->net->places.count, list, 0);
  for (size_t word = 0; word < layout->words; word++) {
    const FieldBit *const bits = &layout->bits[64 * word];
    for (uint64_t marked =
             nonzero_fields(marking[word], layout->tops[word]) & layout->trigger_tops[word];
         marked; marked &= marked - 1) {
      const FieldBit *const bit = &bits[__builtin_ctzll(marked)];
      count = add_triggered(layout, layout_marked_place(layout, bit, marking[word]), list, count);
    }
  }
  return count;
}

// Inlined with a constant width. The list may be the candidates.
static inline __attribute__((always_inline)) size_t
keep_enabled(const WordRule *steps, const uint64_t *marking, size_t width,
             const uint32_t *candidates, size_t total, uint32_t *list) {
  size_t count = 0;
  for (size_t i = 0; i < total; i++) {
    const uint32_t candidate = list[count] = candidates[i];
    uint64_t lacking = 0;
    for (size_t word = 0; word < width; word++)
      lacking |= layout_lacking(&steps[candidate * width + word], marking[word]);
    count += !lacking;
  }
  return count;
}

size_t layout_enabled(const Layout *layout, const uint64_t *marking, uint32_t *list) {
  const bool few = layout->net->transitions.count <= FEW_TRANSITIONS;
  const size_t total =
      few ? layout->net->transitions.count : list_candidates(layout, marking, list);
  const uint32_t *const candidates = few ? layout->triggered : list;
  const WordRule *const steps = layout->word_rules.items;
  if (layout->simple)
    return layout->words == 1 ? keep_enabled(steps, marking, 1, candidates, total, list)
                              : keep_enabled(steps, marking, 2, candidates, total, list);
  size_t count = 0;
  for (size_t i = 0; i < total; i++) {
    list[count] = candidates[i];
    count += layout_enables(layout, marking, list[count]);
  }
  return count;
}
