#include "model/prism/engine.h"

#include "model/explore/bits.h"
#include "model/state.h"

#include <inttypes.h>
#include <math.h>

// PRISM's own tolerance, which lets 0.333333 stand for a third.
#define SUM_TOLERANCE 1e-5
#define MOST_COMBINATIONS (UINT64_C(1) << 40)

PrismEngine *prism_engine_new(const PrismProgram *program) {
  const size_t commands = program->commands.count + 1;
  PrismEngine *const engine = allocate(1, sizeof *engine);
  engine->program = program;
  engine->candidates = allocate(words_for_bits(commands), sizeof(uint64_t));
  engine->enabled = allocate(commands, sizeof(const PrismCommand *));
  engine->chosen = allocate(commands, sizeof(const PrismCommand *));
  engine->shares = allocate(commands, sizeof(PrismShare));
  engine->offers = allocate(commands, sizeof(PrismOffer));
  engine->weights = allocate(program->branch_count, sizeof(double));
  engine->totals = allocate(commands, sizeof(double));
  engine->values = allocate(program->context->variables.count, sizeof(int64_t));
  engine->taken = allocate(commands, sizeof(const PrismBranch *));
  engine->first_change = allocate(commands, sizeof(uint32_t));
  engine->next = state_new(program->context);
  engine->packed = allocate(program->width, sizeof(uint64_t));
  return engine;
}

void prism_engine_free(PrismEngine *engine) {
  free(engine->candidates);
  free(engine->enabled);
  free(engine->chosen);
  free(engine->shares);
  free(engine->offers);
  free(engine->weights);
  free(engine->totals);
  free(engine->values);
  free(engine->taken);
  free(engine->changes.items);
  free(engine->partial.items);
  free(engine->first_change);
  successors_free(&engine->successors);
  state_free(engine->program->context, &engine->next);
  free(engine->packed);
  free(engine);
}

bool prism_fail_in_state(PrismEngine *engine) {
  Buffer state = {0};
  state_describe(engine->program->context, engine->state, &state);
  error_append(&engine->error, ", in the state (%s)", buffer_string(&state));
  buffer_free(&state);
  return false;
}

bool prism_fail_range(PrismEngine *engine, const PrismAssignment *assignment, int64_t value) {
  if (!prism_check(engine))
    return false;
  const PrismField *const field = &assignment->field;
  error_set(&engine->error,
            "%.*s would become %" PRId64 ", outside its range [%" PRId64 "..%" PRId64 "]",
            SPAN_ARGS(engine->program->context->variables.items[field->slot].name), value,
            field->low, field->low + (int64_t)field->span);
  error_locate(&engine->error, engine->program->file, assignment->line);
  return prism_fail_in_state(engine);
}

// Only another model that shares the variable can do this.
static bool fail_stray_value(PrismEngine *engine, uint32_t slot) {
  error_set(&engine->error, "%s: %.*s is outside the range that this model gives it",
            engine->program->file, SPAN_ARGS(engine->program->context->variables.items[slot].name));
  return prism_fail_in_state(engine);
}

// Inlined for one word, the usual case, which then stays in a register.
static inline bool sift(PrismEngine *engine, uint64_t *restrict candidates, size_t word_count) {
  const PrismProgram *const program = engine->program;
  const int64_t *const values = engine->valuation.integers;
  for (size_t word = 0; word < word_count; word++)
    candidates[word] = bits_mask((unsigned)(program->commands.count - 64 * word));
  const PrismSieve *const end = program->sieves.items + program->sieves.count;
  for (const PrismSieve *sieve = program->sieves.items; sieve < end; sieve++) {
    const uint64_t offset = (uint64_t)(values[sieve->slot] - sieve->low);
    if (offset > sieve->span)
      return fail_stray_value(engine, sieve->slot);
    if (word_count == 1)
      candidates[0] &= sieve->rows[offset];
    for (size_t word = 0; word_count > 1 && word < sieve->word_count; word++)
      candidates[sieve->first_word + word] &= sieve->rows[offset * sieve->word_count + word];
  }
  return true;
}

static inline size_t list_enabled(PrismEngine *engine, const uint64_t *candidates,
                                  size_t word_count) {
  const PrismCommand *const commands = engine->program->commands.items;
  size_t count = 0;
  for (size_t word = 0; word < word_count; word++)
    for (uint64_t bits = candidates[word]; bits; bits &= bits - 1) {
      const PrismCommand *const command = &commands[word * 64 + (size_t)__builtin_ctzll(bits)];
      size_t passed = 0;
      while (passed < command->test_count &&
             memo_value(&command->tests[passed], &engine->valuation) != 0)
        passed++;
      engine->enabled[count] = command;
      count += passed == command->test_count;
    }
  return count;
}

// Gathers the enabled commands of one group, from *next on.
static bool gather(PrismEngine *engine, size_t count, uint32_t *next, PrismOffer *offer) {
  const PrismCommand *const *const enabled = engine->enabled;
  if (enabled[*next]->alone) {
    engine->shares[offer->first_share] = (PrismShare){(*next)++, 1};
    offer->share_count = 1;
    return true;
  }
  while (*next < count && enabled[*next]->group == offer->group) {
    PrismShare share = {(*next)++, 1};
    for (; *next < count && enabled[*next]->group == offer->group &&
           enabled[*next]->module == enabled[share.first]->module;
         ++*next)
      share.count++;
    engine->shares[offer->first_share + offer->share_count++] = share;
    if (offer->combinations <= MOST_COMBINATIONS)
      offer->combinations *= share.count;
  }
  return offer->share_count == engine->program->groups.items[offer->group].module_count;
}

bool prism_find_offers(PrismEngine *engine) {
  const size_t word_count = words_for_bits(engine->program->commands.count);
  engine->offer_count = engine->choice_count = 0;
  uint64_t word = 0;
  if (word_count == 1 ? !sift(engine, &word, 1) : !sift(engine, engine->candidates, word_count))
    return false;
  const size_t count = word_count == 1 ? list_enabled(engine, &word, 1)
                                       : list_enabled(engine, engine->candidates, word_count);
  for (uint32_t next = 0; next < count;) {
    PrismOffer *const offer = &engine->offers[engine->offer_count];
    *offer = (PrismOffer){engine->enabled[next]->group, next, 0, 1};
    if (!gather(engine, count, &next, offer))
      continue;
    engine->offer_count++;
    engine->choice_count += offer->combinations;
    if (offer->combinations > MOST_COMBINATIONS) {
      error_set(&engine->error, "the modules can synchronise in more than 2^40 ways");
      error_locate(&engine->error, engine->program->file, engine->enabled[next - 1]->line);
      return prism_fail_in_state(engine);
    }
  }
  return prism_check(engine);
}

void prism_choose(PrismEngine *engine, const PrismOffer *offer, uint64_t combination) {
  for (size_t i = 0; i < offer->share_count; i++) {
    const PrismShare share = engine->shares[offer->first_share + i];
    engine->chosen[i] =
        engine->enabled[share.first + (combination ? combination % share.count : 0)];
    combination = combination ? combination / share.count : 0;
  }
}

bool prism_evaluate_weights(const PrismProgram *program, const PrismCommand *command,
                            Valuation *valuation, double *weights, double *total, Error *error) {
  const bool rates = program->type == PRISM_CTMC;
  double sum = 0;
  for (size_t i = 0; i < command->branch_count; i++) {
    const double weight = memo_value(&command->branches[i].weight, valuation);
    // Rounding may take 1 - p - q just below 0.
    weights[i] = weight < 0 && !rates && weight > -4 * DBL_EPSILON ? 0 : weight;
    sum += weights[i];
    if (valuation->faulty)
      return valuation_check(valuation, error);
    if (!(weights[i] >= 0 && sum <= DBL_MAX))
      return FAIL_AT(error, program->file, command->line, "a %s is %g",
                     rates ? "rate" : "probability", weight);
  }
  *total = rates ? sum : 1;
  if (rates || fabs(sum - 1) <= command->branch_count * DBL_EPSILON)
    return true;
  if (fabs(sum - 1) > SUM_TOLERANCE)
    return FAIL_AT(error, program->file, command->line, "the probabilities sum to %.9g, not 1",
                   sum);
  for (size_t i = 0; i < command->branch_count; i++)
    weights[i] /= sum;
  return true;
}
