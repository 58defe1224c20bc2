#include "model/net/layout.h"

enum {
  WORD_ROOM = 63, // the top bit catches the last field's carry
  MOST_WIDTH = 53,
  LEAST_GROUP = 3
};

static uint32_t find_root(uint32_t *links, uint32_t place) {
  while (links[place] != place)
    place = links[place] = links[links[place]];
  return place;
}

// Joins the two places of each transition that only moves one token from one to the other.
static void join_flows(const Net *net, uint32_t *links) {
  for (size_t t = 0; t < net->transitions.count; t++) {
    const Transition *const transition = &net->transitions.items[t];
    uint32_t ends[2] = {0, 0};
    int64_t moved[2] = {0, 0};
    for (uint32_t i = transition->first_arc; i < transition->end_arc; i++) {
      const int64_t change = net->arcs.items[i].give - net->arcs.items[i].take;
      ends[change > 0] = change ? net->arcs.items[i].place : ends[0];
      moved[change > 0] += llabs(change) > 1 ? 2 : llabs(change);
    }
    const uint32_t a = find_root(links, ends[0]), b = find_root(links, ends[1]);
    if (moved[0] == 1 && moved[1] == 1)
      links[a > b ? a : b] = a > b ? b : a;
  }
}

static void guess(Layout *layout) {
  const Net *const net = layout->net;
  const size_t count = net->places.count;
  uint32_t *const links = allocate(count + 1, sizeof *links);
  uint32_t *const sizes = allocate(count + 1, sizeof *sizes);
  uint64_t *const tokens = allocate(count + 1, sizeof *tokens);
  for (uint32_t i = 0; i < count; i++)
    links[i] = i;
  join_flows(net, links);
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t root = find_root(links, i);
    const uint64_t sum = tokens[root] + (uint64_t)net->places.items[i].tokens;
    tokens[root] = sum < NET_MOST_TOKENS ? sum : NET_MOST_TOKENS;
    sizes[root]++;
  }
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t root = find_root(links, i);
    layout->groups[i] = tokens[root] <= 1 && sizes[root] >= LEAST_GROUP ? root : ROY_NONE;
    layout->widths[i] = (uint8_t)bits_for(tokens[root] | 1);
  }
  free(links);
  free(sizes);
  free(tokens);
}

typedef struct {
  uint32_t word, width, size;
  uint32_t first; // in `members`
  bool shared;
} Field;

typedef ARRAY(Field) Fields;

// Gives each place its field's number in `owners`, and its code.
static void list_fields(Layout *layout, Fields *fields, uint32_t *owners) {
  const size_t count = layout->net->places.count;
  for (uint32_t place = 0; place < count; place++) {
    const uint32_t group = layout->groups[place];
    const bool joins = group != ROY_NONE && group != place;
    owners[place] = joins ? owners[group] : (uint32_t)fields->count;
    if (!joins)
      PUSH(*fields, (Field){.width = layout->widths[place], .shared = group != ROY_NONE});
    Field *const field = &fields->items[owners[place]];
    field->size++;
    field->width = field->shared ? bits_for(field->size) : field->width;
    layout->seats[place].code = field->shared ? field->size : 0;
  }
}

// Spare bits cost nothing, so they go to the word's counters, which then seldom need widening.
static void share_spare_bits(Field *fields, size_t count, unsigned spare) {
  for (unsigned before = spare + 1; spare && spare < before;) {
    before = spare;
    for (size_t i = 0; spare && i < count; i++)
      if (!fields[i].shared && fields[i].width < MOST_WIDTH) {
        fields[i].width++;
        spare--;
      }
  }
}

// Fills words up to `room` bits each, and returns how many that takes.
static size_t assign_words(Fields *fields, unsigned room) {
  uint32_t word = 0, used = 0;
  for (Field *field = fields->items; field < fields->items + fields->count; field++) {
    if (used && used + field->width > room) {
      word++;
      used = 0;
    }
    field->word = word;
    used += field->width;
  }
  return word + 1;
}

static void fill_words(Layout *layout, Fields *fields) {
  layout->words = assign_words(fields, WORD_ROOM);
  unsigned room = WORD_ROOM;
  while (room > 1 && assign_words(fields, room - 1) == layout->words)
    room--;
  assign_words(fields, room);
  for (size_t first = 0, end = 0; first < fields->count; first = end) {
    unsigned used = 0;
    for (; end < fields->count && fields->items[end].word == fields->items[first].word; end++)
      used += fields->items[end].width;
    share_spare_bits(fields->items + first, end - first, WORD_ROOM - used);
  }
}

static void arrange(Layout *layout) {
  const size_t count = layout->net->places.count;
  Fields fields = {0};
  RESERVE(fields, count + 1);
  uint32_t *const owners = allocate(count + 1, sizeof *owners);
  uint32_t *const shifts = allocate(count + 1, sizeof *shifts);
  list_fields(layout, &fields, owners);
  fill_words(layout, &fields);
  layout->bits = allocate(64 * layout->words, sizeof(FieldBit));
  layout->tops = allocate(layout->words, sizeof(uint64_t));
  for (uint32_t i = 0, first = 0; i < fields.count; first += fields.items[i++].size) {
    Field *const field = &fields.items[i];
    field->first = first;
    shifts[i] = i && field[-1].word == field->word ? shifts[i - 1] + field[-1].width : 0;
    layout->tops[field->word] |= (bits_mask(field->width) ^ bits_mask(field->width) >> 1)
                                 << shifts[i];
    for (uint32_t bit = 0; bit < field->width; bit++)
      layout->bits[64 * field->word + shifts[i] + bit] =
          (FieldBit){bits_mask(field->width) << shifts[i], shifts[i], first, field->shared};
  }
  for (uint32_t place = 0; place < count; place++) {
    const Field *const field = &fields.items[owners[place]];
    const uint32_t code = layout->seats[place].code;
    layout->seats[place] = (Seat){field->word, shifts[owners[place]], field->width, code};
    layout->members[field->first + (code ? code - 1 : 0)] = place;
  }
  free(fields.items);
  free(owners);
  free(shifts);
  layout_compile(layout);
}

static Layout layout_blank(const Net *net) {
  const size_t count = net->places.count + 1;
  return (Layout){.net = net,
                  .seats = allocate(count, sizeof(Seat)),
                  .members = allocate(count, sizeof(uint32_t)),
                  .groups = allocate(count, sizeof(uint32_t)),
                  .widths = allocate(count, 1)};
}

Layout layout_new(const Net *net) {
  Layout layout = layout_blank(net);
  guess(&layout);
  arrange(&layout);
  return layout;
}

void layout_free(Layout *layout) {
  free(layout->seats);
  free(layout->bits);
  free(layout->tops);
  free(layout->members);
  free(layout->groups);
  free(layout->widths);
  free(layout->rules);
  free(layout->word_rules.items);
  free(layout->trigger_starts);
  free(layout->triggered);
  free(layout->trigger_tops);
  *layout = (Layout){0};
}

static void raise_width(uint8_t *width, unsigned least) {
  least = least < MOST_WIDTH ? least : MOST_WIDTH;
  *width = *width < least ? (uint8_t)least : *width;
}

// The tokens in the place's whole group after the firing.
static int64_t group_tokens(const Layout *layout, const uint64_t *marking,
                            const Transition *transition, uint32_t place) {
  const Seat seat = layout->seats[place];
  int64_t tokens = (marking[seat.word] >> seat.shift & bits_mask(seat.width)) != 0;
  for (uint32_t i = transition->first_arc; i < transition->end_arc && tokens < NET_MOST_TOKENS;
       i++) {
    const Arc *const arc = &layout->net->arcs.items[i];
    if (layout->groups[arc->place] == layout->groups[place])
      tokens += arc->give - arc->take;
  }
  return tokens;
}

static bool make_room(const Layout *old, const uint64_t *marking, uint32_t index, Layout *wider,
                      bool *broken, Error *error) {
  const Transition *const transition = &old->net->transitions.items[index];
  for (uint32_t i = transition->first_arc; i < transition->end_arc; i++) {
    const Arc *const arc = &old->net->arcs.items[i];
    const Seat seat = old->seats[arc->place];
    const int64_t tokens = layout_tokens(old, marking, arc->place) + arc->give - arc->take;
    if (tokens > NET_MOST_TOKENS) {
      net_overflow(old->net, arc->place, error);
      return false;
    }
    if (seat.code && group_tokens(old, marking, transition, arc->place) > 1)
      broken[old->groups[arc->place]] = true;
    const unsigned needed = bits_for((uint64_t)tokens);
    if (needed > (seat.code ? 1 : seat.width))
      raise_width(&wider->widths[arc->place], needed + needed / 2);
  }
  return true;
}

bool layout_widen(const Layout *old, const uint64_t *marking, const uint64_t *used, bool lavish,
                  Layout *wider, Error *error) {
  const Net *const net = old->net;
  *wider = layout_blank(net);
  wider->lavish_widenings = old->lavish_widenings + lavish;
  const unsigned floor = lavish ? 1 + wider->lavish_widenings / 2 : 0;
  bool *const broken = allocate(net->places.count + 1, sizeof *broken);
  bool ok = true;
  for (uint32_t i = 0; ok && i < net->transitions.count; i++)
    ok = !layout_enables(old, marking, i) || layout_preempts(old, marking, i) ||
         make_room(old, marking, i, wider, broken, error);
  for (uint32_t i = 0; i < net->places.count; i++) {
    const uint32_t group = old->groups[i];
    wider->groups[i] = group == ROY_NONE || broken[group] || floor ? ROY_NONE : group;
    const unsigned filled =
        old->seats[i].code ? 1 : bits_for((uint64_t)layout_tokens(old, used, i));
    raise_width(&wider->widths[i], filled > 1 ? filled + 1 : 1);
    raise_width(&wider->widths[i], old->widths[i]);
    raise_width(&wider->widths[i], floor);
  }
  free(broken);
  arrange(wider);
  return ok;
}

static inline void toggle_tokens(const Layout *layout, uint32_t place, uint64_t tokens,
                                 uint64_t *marking) {
  const Seat seat = layout->seats[place];
  marking[seat.word] ^= (seat.code ? seat.code * tokens : tokens) << seat.shift;
}

void layout_initial(const Layout *layout, uint64_t *marking) {
  memset(marking, 0, layout->words * sizeof *marking);
  for (uint32_t i = 0; i < layout->net->places.count; i++)
    toggle_tokens(layout, i, (uint64_t)layout->net->places.items[i].tokens, marking);
}

static inline void toggle_member(const Layout *old, const FieldBit *bit, uint64_t word,
                                 const Layout *wider, uint64_t *out) {
  if (word & bit->mask)
    toggle_tokens(wider, layout_marked_place(old, bit, word), 1, out);
}

void layout_repack(const Layout *old, const uint64_t *before, const uint64_t *marking,
                   const Layout *wider, uint64_t *out) {
  for (size_t word = 0; word < old->words; word++) {
    const uint64_t was = before ? before[word] : 0;
    for (uint64_t changed = was ^ marking[word]; changed;) {
      const FieldBit *const bit = &old->bits[64 * word + (size_t)__builtin_ctzll(changed)];
      if (bit->shared) {
        toggle_member(old, bit, was, wider, out);
        toggle_member(old, bit, marking[word], wider, out);
      } else {
        toggle_tokens(wider, old->members[bit->first], (changed & bit->mask) >> bit->shift, out);
      }
      changed &= ~bit->mask;
    }
  }
}

// A net that has a space stands alone, so its places are the context's variables, in order.
void layout_view(const Layout *layout, const uint64_t *marking, uint64_t *shown, int64_t *values) {
  for (size_t word = 0; word < layout->words; word++) {
    const uint64_t before = shown[word], now = marking[word];
    for (uint64_t changed = before ^ now; changed;) {
      const FieldBit *const bit = &layout->bits[64 * word + (size_t)__builtin_ctzll(changed)];
      changed &= ~bit->mask;
      if (!bit->shared)
        values[layout->members[bit->first]] = (int64_t)((now & bit->mask) >> bit->shift);
      if (bit->shared && (before & bit->mask))
        values[layout_marked_place(layout, bit, before)] = 0;
      if (bit->shared && (now & bit->mask))
        values[layout_marked_place(layout, bit, now)] = 1;
    }
    shown[word] = now;
  }
}
