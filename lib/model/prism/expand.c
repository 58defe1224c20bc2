// All successors of a state. A branch is the bits that it flips in the packed state. Modules that
// synchronise change different variables, so their branches combine by XOR.
#include "model/prism/engine.h"

enum { MOST_SUCCESSORS = 1 << 24 };

typedef struct {
  PrismEngine *engine;
  Successors *out;
  size_t width, first_edge;
  size_t depth; // commands in the choice
  RoyAction action;
  uint32_t choice;
} Expander;

static inline bool flip(PrismEngine *engine, const PrismBranch *branch, uint64_t *words) {
  for (size_t i = 0; i < branch->assignment_count; i++) {
    const PrismField *const field = &branch->assignments[i].field;
    int64_t value;
    if (!prism_assigned(engine, &branch->assignments[i], &value))
      return false;
    const int64_t old = engine->valuation.integers[field->slot];
    words[field->word] ^= ((uint64_t)((old - field->low) ^ (value - field->low)) & field->mask)
                          << field->shift;
  }
  return true;
}

static inline uint64_t *add_copy(const Expander *expander, const uint64_t *words, double weight) {
  uint64_t *const copy =
      successors_add(expander->out, expander->width, expander->action, expander->choice, weight);
  copy[0] = words[0];
  for (size_t i = 1; i < expander->width; i++)
    copy[i] = words[i];
  return copy;
}

static bool expand_alone(const Expander *expander, const PrismCommand *command,
                         const uint64_t *words, double share) {
  double total;
  const double *const weights = prism_weights(expander->engine, command, &total);
  if (!weights)
    return false;
  for (size_t i = 0; i < command->branch_count; i++)
    if (weights[i] > 0 && !flip(expander->engine, &command->branches[i],
                                add_copy(expander, words, share * weights[i])))
      return false;
  return true;
}

// Works out the changes of each command in the offer once, however many combinations it is in.
static bool prepare(const Expander *expander, const PrismOffer *offer, bool *possible) {
  PrismEngine *const engine = expander->engine;
  const size_t width = expander->width;
  double successors = 1;
  for (size_t i = 0; i < offer->share_count; i++) {
    const PrismShare share = engine->shares[offer->first_share + i];
    size_t live = 0;
    for (size_t j = share.first; j < share.first + share.count; j++) {
      const double *const weights = prism_weights(engine, engine->enabled[j], &engine->totals[j]);
      if (!weights)
        return false;
      for (size_t k = 0; k < engine->enabled[j]->branch_count; k++)
        live += weights[k] > 0;
    }
    successors *= (double)live;
  }
  *possible = successors > 0;
  const size_t first = engine->shares[offer->first_share].first;
  if (successors + (double)(expander->out->edges.count - expander->first_edge) > MOST_SUCCESSORS) {
    error_set(&engine->error, "there are more than %d successors", MOST_SUCCESSORS);
    error_locate(&engine->error, engine->program->file, engine->enabled[first]->line);
    return prism_fail_in_state(engine);
  }
  const PrismShare last = engine->shares[offer->first_share + offer->share_count - 1];
  engine->changes.count = 0;
  for (size_t j = first; *possible && j < last.first + last.count; j++) {
    const PrismCommand *const command = engine->enabled[j];
    const double *const weights = prism_known_weights(engine, command);
    engine->first_change[command - engine->program->commands.items] =
        (uint32_t)engine->changes.count;
    RESERVE(engine->changes, engine->changes.count + command->branch_count * width);
    for (size_t k = 0; k < command->branch_count; k++, engine->changes.count += width) {
      uint64_t *const change = engine->changes.items + engine->changes.count;
      for (size_t word = 0; word < width; word++)
        change[word] = 0;
      if (weights[k] > 0 && !flip(engine, &command->branches[k], change))
        return false;
    }
  }
  return true;
}

static void combine(const Expander *expander, size_t depth, const uint64_t *words, double weight) {
  const PrismEngine *const engine = expander->engine;
  const PrismCommand *const command = engine->chosen[depth];
  const double *const weights = prism_known_weights(engine, command);
  const size_t width = expander->width;
  const bool last = depth + 1 == expander->depth;
  const uint64_t *change =
      engine->changes.items + engine->first_change[command - engine->program->commands.items];
  for (size_t i = 0; i < command->branch_count; i++, change += width) {
    if (weights[i] == 0)
      continue;
    uint64_t *const next = last ? add_copy(expander, words, weight * weights[i])
                                : engine->partial.items + depth * width;
    for (size_t word = 0; word < width; word++)
      next[word] = words[word] ^ change[word];
    if (!last)
      combine(expander, depth + 1, next, weight * weights[i]);
  }
}

static bool expand_together(Expander *expander, const PrismOffer *offer, const uint64_t *words,
                            double share, bool chooses) {
  PrismEngine *const engine = expander->engine;
  bool possible = false;
  if (!prepare(expander, offer, &possible))
    return false;
  expander->depth = offer->share_count;
  RESERVE(engine->partial, expander->depth * expander->width);
  for (uint64_t combination = 0; possible && combination < offer->combinations; combination++) {
    expander->action = combination << PRISM_GROUP_BITS | offer->group;
    prism_choose(engine, offer, combination);
    combine(expander, 0, words, share);
    expander->choice += chooses;
  }
  return true;
}

bool prism_expand(PrismEngine *engine, const uint64_t *words, Successors *out) {
  if (!prism_find_offers(engine))
    return false;
  const PrismType type = engine->program->type;
  const bool chooses = type == PRISM_MDP || type == PRISM_SMG;
  const double share =
      type == PRISM_DTMC && engine->choice_count > 1 ? 1 / (double)engine->choice_count : 1;
  Expander expander = {engine, out, engine->program->width, out->edges.count};
  for (size_t i = 0; i < engine->offer_count; i++) {
    const PrismOffer *const offer = &engine->offers[i];
    if (offer->share_count > 1) {
      if (!expand_together(&expander, offer, words, share, chooses))
        return false;
      continue;
    }
    expander.action = offer->group;
    if (!expand_alone(&expander, engine->enabled[offer->first_share], words, share))
      return false;
    expander.choice += chooses;
  }
  return prism_check(engine);
}
