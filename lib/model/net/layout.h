// Markings packed into words, and transitions compiled to test and change whole words at once.
//
// The layout is a guess that every firing checks. Places that seem to pass one token among them
// share a field, which holds the number of the marked one; any other place has a field that counts.
// When a firing does not fit, layout_widen makes a new guess. The layout owns its arrays.
#ifndef ROY_MODEL_NET_LAYOUT_H
#define ROY_MODEL_NET_LAYOUT_H

#include "model/explore/bits.h"
#include "model/net/net.h"

// Spare entries that a list of transitions needs at its end.
enum { LAYOUT_OVERRUN = 8 };

// Up to this width, each transition has a rule for every word, in order.
enum { LAYOUT_DENSE_WORDS = 2 };

// Where a place's tokens are.
typedef struct {
  uint32_t word, shift, width;
  uint32_t code; // its number in a shared field, from 1; or 0 in a field that counts
} Seat;

// What a transition does to one word.
typedef struct {
  uint64_t need, take, give;
  uint64_t borders;        // the bit above each field: a borrow or a carry there means trouble
  uint64_t shared, marked; // the shared fields that it needs, and what they must hold
  uint64_t filled;         // the shared fields that it gives to, which must be empty by then
  uint32_t word;
} WordRule;

typedef struct {
  uint32_t first, end; // in `word_rules`
  bool inhibited;      // it has inhibitor arcs
  bool cramped;        // it can never fire within this layout
} Rule;

// For each bit of a word.
typedef struct {
  uint64_t mask;  // of the field that it is in
  uint32_t shift; // of that field
  uint32_t first; // in `members`
  bool shared;
} FieldBit;

typedef struct {
  const Net *net;
  size_t words;
  Seat *seats;
  FieldBit *bits;
  uint64_t *tops;    // for each word, the top bit of each field
  uint32_t *members; // places, field by field

  // The guess.
  uint32_t *groups; // for each place, the first one that it shares a field with; or ROY_NONE
  uint8_t *widths;
  unsigned lavish_widenings;

  Rule *rules;
  bool simple; // dense and without inhibitors, so each transition is just its word rules
  ARRAY(WordRule) word_rules;

  // A transition is looked at only when one chosen input is marked. The last list is always tried.
  uint32_t *trigger_starts, *triggered;
  uint64_t *trigger_tops; // `tops`, for the fields that trigger any
} Layout;

Layout layout_new(const Net *net);
void layout_free(Layout *layout);

// A layout in which every successor of the marking fits, and so does every marking whose bits
// are among those `used`. The old one stays valid. Each lavish one widens every other place too.
bool layout_widen(const Layout *old, const uint64_t *marking, const uint64_t *used, bool lavish,
                  Layout *wider, Error *error);

// Fills `rules` and the triggers.
void layout_compile(Layout *layout);

void layout_initial(const Layout *layout, uint64_t *marking);

// Updates `out`, which is the marking `before` (NULL for the empty one) in the wider layout.
void layout_repack(const Layout *old, const uint64_t *before, const uint64_t *marking,
                   const Layout *wider, uint64_t *out);

// Updates `values`, which match the marking `shown`, and that marking.
void layout_view(const Layout *layout, const uint64_t *marking, uint64_t *shown, int64_t *values);

static inline int64_t layout_tokens(const Layout *layout, const uint64_t *marking, uint32_t place) {
  const Seat seat = layout->seats[place];
  const uint64_t field = marking[seat.word] >> seat.shift & bits_mask(seat.width);
  return (int64_t)(seat.code ? field == seat.code : field);
}

// The place that a field's value, which is not 0, puts tokens in.
static inline uint32_t layout_marked_place(const Layout *layout, const FieldBit *bit,
                                           uint64_t word) {
  return layout->members[bit->first + bit->shared * (((word & bit->mask) >> bit->shift) - 1)];
}

bool layout_inhibits(const Layout *layout, const uint64_t *marking, uint32_t transition);
bool layout_preempts(const Layout *layout, const uint64_t *marking, uint32_t transition);

static inline uint64_t layout_lacking(const WordRule *step, uint64_t word) {
  return ((word ^ step->need ^ (word - step->need)) & step->borders) |
         ((word & step->shared) ^ step->marked);
}

static inline bool layout_enables(const Layout *layout, const uint64_t *marking, uint32_t index) {
  const Rule rule = layout->rules[index];
  uint64_t lacking = 0;
  for (uint32_t i = rule.first; i < rule.end; i++)
    lacking |=
        layout_lacking(&layout->word_rules.items[i], marking[layout->word_rules.items[i].word]);
  if (rule.inhibited)
    return !lacking && !layout_inhibits(layout, marking, index);
  return !lacking;
}

// Lists the enabled transitions, whatever the priorities.
size_t layout_enabled(const Layout *layout, const uint64_t *marking, uint32_t *list);

// The two halves of a firing, in place. The second is false if the result does not fit.
static inline void layout_take(const Layout *layout, uint64_t *marking, uint32_t index) {
  for (uint32_t i = layout->rules[index].first; i < layout->rules[index].end; i++)
    marking[layout->word_rules.items[i].word] -= layout->word_rules.items[i].take;
}

static inline uint64_t layout_give_word(const WordRule *step, uint64_t *word, uint64_t taken) {
  *word = taken + step->give;
  return ((taken ^ step->give ^ *word) & step->borders) | (taken & step->filled);
}

static inline bool layout_give(const Layout *layout, uint64_t *marking, uint32_t index) {
  uint64_t spilt = layout->rules[index].cramped;
  for (uint32_t i = layout->rules[index].first; i < layout->rules[index].end; i++) {
    const WordRule *const step = &layout->word_rules.items[i];
    spilt |= layout_give_word(step, &marking[step->word], marking[step->word]);
  }
  return !spilt;
}

#endif
