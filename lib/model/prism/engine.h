// One thread's means of running a PRISM program: what is enabled in a state, and with what weights.
// A function that returns false leaves a message in the engine, with the line and the state.
#ifndef ROY_MODEL_PRISM_ENGINE_H
#define ROY_MODEL_PRISM_ENGINE_H

#include "core/random.h"
#include "model/explore/space.h"
#include "model/prism/program.h"

#include <float.h>

// An action's code: its group, and above that which combination of the enabled commands it takes.
enum { PRISM_GROUP_BITS = 20 };

static inline uint32_t prism_action_group(RoyAction action) {
  return action & ((1 << PRISM_GROUP_BITS) - 1);
}

// One module's enabled commands for a group, as a stretch of the engine's `enabled`.
typedef struct {
  uint32_t first, count;
} PrismShare;

// A group to which every module has something to offer. Each combination of one command from each
// share is a choice. Its first share has the same index as its first enabled command.
typedef struct {
  uint32_t group, first_share, share_count;
  uint64_t combinations;
  double rate, rates_so_far; // while drawing
} PrismOffer;

typedef struct {
  const PrismProgram *program;
  const RoyState *state;
  Valuation valuation;

  uint64_t *candidates; // a bit for each command
  const PrismCommand **enabled, **chosen;
  PrismShare *shares;
  PrismOffer *offers;
  size_t offer_count;
  uint64_t choice_count;
  bool drawn;        // the offers are those of the last draw
  double likelihood; // of what the last draw or step chose

  double *weights; // by branch
  double *totals;  // by entry in `enabled`
  int64_t *values; // of one step's assignments, by slot
  const PrismBranch **taken;
  ARRAY(uint64_t) changes, partial; // packed
  uint32_t *first_change;           // by command
  Successors successors;            // for the table's `successors`
  RoyState next;
  uint64_t *packed;
  Error error;
} PrismEngine;

PrismEngine *prism_engine_new(const PrismProgram *program);
void prism_engine_free(PrismEngine *engine);

static inline void prism_enter(PrismEngine *engine, const RoyState *state) {
  engine->state = state;
  engine->valuation.integers = state->values;
}

// Adds the state to the message, which has its place. Always false.
bool prism_fail_in_state(PrismEngine *engine);

// False after a fault in an expression.
static inline bool prism_check(PrismEngine *engine) {
  return !engine->valuation.faulty || valuation_check(&engine->valuation, &engine->error) ||
         prism_fail_in_state(engine);
}

bool prism_find_offers(PrismEngine *engine);

// Puts one combination's commands in `chosen`.
void prism_choose(PrismEngine *engine, const PrismOffer *offer, uint64_t combination);

// Checks a command's probabilities or rates. Probabilities are scaled to sum to 1.
bool prism_evaluate_weights(const PrismProgram *program, const PrismCommand *command,
                            Valuation *valuation, double *weights, double *total, Error *error);

// NULL after a fault.
static inline const double *prism_weights(PrismEngine *engine, const PrismCommand *command,
                                          double *total) {
  *total = command->total;
  if (command->weights)
    return command->weights;
  double *const weights = engine->weights + command->first_branch;
  double sum = 0;
  bool valid = true;
  for (size_t i = 0; i < command->branch_count; i++) {
    const double weight = weights[i] = memo_value(&command->branches[i].weight, &engine->valuation);
    sum += weight;
    valid &= weight >= 0;
  }
  *total = sum;
  // Only what is not plainly right needs the full check.
  if ((valid && !engine->valuation.faulty &&
       (engine->program->type == PRISM_CTMC ? sum <= DBL_MAX : sum == 1)) ||
      prism_evaluate_weights(engine->program, command, &engine->valuation, weights, total,
                             &engine->error))
    return weights;
  prism_fail_in_state(engine);
  return NULL;
}

// What prism_weights last gave for the command.
static inline const double *prism_known_weights(const PrismEngine *engine,
                                                const PrismCommand *command) {
  return command->weights ? command->weights : engine->weights + command->first_branch;
}

bool prism_fail_range(PrismEngine *engine, const PrismAssignment *assignment, int64_t value);

// The new value, within the variable's range. Call prism_check afterwards.
static inline bool prism_assigned(PrismEngine *engine, const PrismAssignment *assignment,
                                  int64_t *value) {
  *value = (int64_t)memo_value(&assignment->value, &engine->valuation);
  return (uint64_t)(*value - assignment->field.low) <= assignment->field.span ||
         prism_fail_range(engine, assignment, *value);
}

// Every successor of the state that has been entered, whose packed form is `words`.
bool prism_expand(PrismEngine *engine, const uint64_t *words, Successors *out);

// The two halves of a random step, as in roy/model.h.
RoyStatus prism_draw(PrismEngine *engine, Random *random, RoyDraw *draw);
RoyStatus prism_step(PrismEngine *engine, Random *random, RoyAction action, int64_t *values);

#endif
