#include "automaton.h"

#include <string.h>

enum { MOST_WORK = 1 << 24 };

// A state is named by its sorted members. A member is a claim's number, shifted past these flags.
enum { ACCEPTED = 1, WATCHED = 2, FLAG_BITS = 2 };

// The untils are awaited one after another, and a step that gets past the last one accepts.
typedef struct {
  uint64_t nodes;   // these must hold from here on
  uint64_t awaited; // the node of the next until
} Claim;

// One way to meet a claim, as far as it has been chosen.
typedef struct {
  uint64_t pending, met, next, postponed; // sets of nodes
} Way;

typedef struct {
  Automaton *automaton;
  uint64_t letter, awaited;
  uint32_t flags;
  bool holds; // some way leaves nothing to be met
} Expansion;

static uint64_t bit(unsigned index) { return UINT64_C(1) << index; }

static uint32_t intern(Names *names, const void *bytes, size_t size) {
  return (uint32_t)names_add(names, (Span){bytes, size});
}

static uint32_t member_of(const Automaton *automaton, uint32_t state, size_t index) {
  uint32_t member;
  memcpy(&member, automaton->states.items[state].text + index * sizeof member, sizeof member);
  return member;
}

size_t automaton_claim_count(const Automaton *automaton, uint32_t state) {
  return automaton->states.items[state].length / sizeof(uint32_t);
}

static void finish_way(Expansion *expansion, Way way) {
  Automaton *const automaton = expansion->automaton;
  const uint64_t unmet = way.postponed & ~(bit((unsigned)expansion->awaited) - 1);
  const bool watched = expansion->flags & WATCHED;
  const Claim claim = {way.next, watched && unmet ? (uint64_t)__builtin_ctzll(unmet) : 0};
  const uint32_t number = intern(&automaton->claims, &claim, sizeof claim);
  PUSH(automaton->members,
       number << FLAG_BITS | expansion->flags | (watched && !unmet ? ACCEPTED : 0));
  expansion->holds |= way.next == 0;
}

static void expand(Expansion *expansion, Way way);

static void expand_with(Expansion *expansion, Way way, uint64_t now, uint64_t next) {
  way.pending |= now;
  way.next |= next;
  expand(expansion, way);
}

static void expand(Expansion *expansion, Way way) {
  if (++expansion->automaton->work > MOST_WORK)
    return;
  const uint64_t open = way.pending & ~way.met;
  if (!open) {
    finish_way(expansion, way);
    return;
  }
  const unsigned index = (unsigned)__builtin_ctzll(open);
  const LinearNode node = expansion->automaton->formula->nodes[index];
  const uint64_t self = bit(index), left = bit(node.left), right = bit(node.right);
  way.met |= self;
  switch (node.kind) {
  case LINEAR_FALSE:
    break;
  case LINEAR_TRUE:
  case LINEAR_LITERAL:
    if (node.kind == LINEAR_TRUE || expansion->letter & left)
      expand(expansion, way);
    break;
  case LINEAR_AND:
    expand_with(expansion, way, left | right, 0);
    break;
  case LINEAR_OR:
    expand_with(expansion, way, left, 0);
    expand_with(expansion, way, right, 0);
    break;
  case LINEAR_NEXT:
    expand_with(expansion, way, 0, right);
    break;
  case LINEAR_UNTIL:
    expand_with(expansion, way, right, 0);
    way.postponed |= self;
    expand_with(expansion, way, left, self);
    break;
  case LINEAR_RELEASE:
    expand_with(expansion, way, left | right, 0);
    expand_with(expansion, way, right, self);
    break;
  }
}

static int compare_members(const void *left, const void *right) {
  const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

// A claim counts as accepted if any of its copies does, and that one is sorted last.
static AutomatonStep gather_members(Automaton *automaton) {
  uint32_t *const members = automaton->members.items;
  const size_t count = automaton->members.count;
  qsort(members, count, sizeof *members, compare_members);
  size_t kept = 0;
  bool breakpoint = true;
  for (size_t i = 0; i < count; i++) {
    if (i + 1 < count && members[i + 1] >> FLAG_BITS == members[i] >> FLAG_BITS)
      continue;
    breakpoint &= (members[i] & ACCEPTED) != 0;
    members[kept++] = members[i];
  }
  for (size_t i = 0; breakpoint && i < kept; i++)
    members[i] ^= ACCEPTED;
  return (AutomatonStep){intern(&automaton->states, members, kept * sizeof *members), breakpoint};
}

static AutomatonStep find_step(Automaton *automaton, uint32_t state, uint64_t letter) {
  if (state < AUTOMATON_DECIDED)
    return (AutomatonStep){state, state == AUTOMATON_HOLDS};
  Expansion expansion = {automaton, letter};
  automaton->members.count = 0;
  for (size_t i = 0; i < automaton_claim_count(automaton, state); i++) {
    const uint32_t member = member_of(automaton, state, i);
    Claim claim;
    memcpy(&claim, automaton->claims.items[member >> FLAG_BITS].text, sizeof claim);
    expansion.awaited = claim.awaited;
    expansion.flags = member & (ACCEPTED | WATCHED);
    expand(&expansion, (Way){claim.nodes});
  }
  if (expansion.holds || automaton->members.count == 0)
    return (AutomatonStep){expansion.holds ? AUTOMATON_HOLDS : AUTOMATON_FAILED};
  return gather_members(automaton);
}

bool automaton_step(Automaton *automaton, uint32_t state, uint64_t letter, AutomatonStep *step) {
  const uint64_t key[] = {state, letter};
  const uint32_t number = intern(&automaton->steps_known, key, sizeof key);
  if (number == automaton->steps.count)
    PUSH(automaton->steps, find_step(automaton, state, letter));
  *step = automaton->steps.items[number];
  return automaton->work <= MOST_WORK;
}

uint32_t automaton_watch(Automaton *automaton, uint32_t state, size_t claim) {
  const uint32_t member = member_of(automaton, state, claim) | WATCHED;
  return intern(&automaton->states, &member, sizeof member);
}

Automaton automaton_new(const Linear *formula) {
  Automaton automaton = {formula};
  // The decided states have names too short to hold a member.
  names_add(&automaton.states, span_of("no"));
  names_add(&automaton.states, span_of("yes"));
  const Claim whole = {bit(formula->root)};
  const uint32_t member = intern(&automaton.claims, &whole, sizeof whole) << FLAG_BITS;
  automaton.start = intern(&automaton.states, &member, sizeof member);
  return automaton;
}

void automaton_free(Automaton *automaton) {
  names_free(&automaton->claims);
  names_free(&automaton->states);
  names_free(&automaton->steps_known);
  free(automaton->steps.items);
  free(automaton->members.items);
}
