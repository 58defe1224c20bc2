// Random steps. Only the branch that is taken is worked out.
#include "model/prism/engine.h"

#include <math.h>

// An index in proportion to the weights. Rounding may leave a remainder: the last one takes it.
static size_t pick(const double *weights, size_t count, double total, Random *random) {
  if (count == 1)
    return 0;
  double left = random_unit(random) * total;
  for (size_t i = 0; i < count; i++)
    if ((left -= weights[i]) < 0)
      return i;
  while (count > 1 && weights[count - 1] == 0)
    count--;
  return count - 1;
}

// A fault counts as a move, so that the step reports it.
static bool command_moves(const PrismEngine *engine, const PrismCommand *command) {
  Valuation valuation = {.integers = engine->valuation.integers};
  for (size_t i = 0; i < command->branch_count; i++) {
    const PrismBranch *const branch = &command->branches[i];
    if (memo_value(&branch->weight, &valuation) == 0)
      continue;
    for (size_t j = 0; j < branch->assignment_count; j++)
      if (memo_value(&branch->assignments[j].value, &valuation) !=
          (double)valuation.integers[branch->assignments[j].field.slot])
        return true;
  }
  return valuation.faulty != NULL;
}

// Whether every enabled branch leads back to the state.
static RoyStatus check_absorbing(PrismEngine *engine, bool *absorbing) {
  *absorbing = false;
  for (size_t i = 0; i < engine->offer_count; i++) {
    const PrismOffer *const offer = &engine->offers[i];
    const PrismShare last = engine->shares[offer->first_share + offer->share_count - 1];
    if (engine->program->type == PRISM_CTMC && offer->rate == 0)
      continue;
    for (size_t j = offer->first_share; j < last.first + last.count; j++) {
      double total;
      if (command_moves(engine, engine->enabled[j]))
        return ROY_OK;
      if (!prism_weights(engine, engine->enabled[j], &total))
        return ROY_FAULT;
    }
  }
  *absorbing = true;
  return ROY_OK;
}

static RoyAction draw_uniformly(PrismEngine *engine, Random *random) {
  const PrismOffer *offer = engine->offers;
  if (engine->choice_count == 1)
    return offer->group;
  uint64_t choice = random_below(random, engine->choice_count);
  engine->likelihood /= (double)engine->choice_count;
  for (; choice >= offer->combinations; offer++)
    choice -= offer->combinations;
  return choice << PRISM_GROUP_BITS | offer->group;
}

static double share_rate(const PrismEngine *engine, PrismShare share) {
  double rate = 0;
  for (size_t i = share.first; i < share.first + share.count; i++)
    rate += engine->totals[i];
  return rate;
}

static bool weigh_together(PrismEngine *engine, PrismOffer *offer) {
  offer->rate = 1;
  for (size_t i = 0; i < offer->share_count; i++) {
    const PrismShare share = engine->shares[offer->first_share + i];
    for (size_t j = share.first; j < share.first + share.count; j++)
      if (!prism_weights(engine, engine->enabled[j], &engine->totals[j]))
        return false;
    offer->rate *= share_rate(engine, share);
  }
  return true;
}

static bool weigh_offers(PrismEngine *engine, double *total) {
  double sum = 0;
  for (PrismOffer *offer = engine->offers; offer < engine->offers + engine->offer_count; offer++) {
    if (offer->share_count == 1
            ? !prism_weights(engine, engine->enabled[offer->first_share], &offer->rate)
            : !weigh_together(engine, offer))
      return false;
    offer->rates_so_far = sum += offer->rate;
  }
  *total = sum;
  return true;
}

// Counting the offers that the point lies beyond takes no branch, which would be mispredicted.
static RoyAction draw_by_rate(PrismEngine *engine, double total, Random *random) {
  const double point = random_unit(random) * total;
  const PrismOffer *offer = engine->offers;
  for (size_t i = 0; i + 1 < engine->offer_count; i++)
    offer += (engine->offers[i].rates_so_far <= point) & (engine->offers[i].rates_so_far < total);
  uint64_t combination = 0;
  for (size_t i = offer->share_count; offer->combinations > 1 && i-- > 0;) {
    const PrismShare share = engine->shares[offer->first_share + i];
    const double rate = share_rate(engine, share);
    const size_t index = pick(engine->totals + share.first, share.count, rate, random);
    combination = combination * share.count + index;
    engine->likelihood *= engine->totals[share.first + index] / rate;
  }
  engine->likelihood *= offer->rate / total;
  return combination << PRISM_GROUP_BITS | offer->group;
}

RoyStatus prism_draw(PrismEngine *engine, Random *random, RoyDraw *draw) {
  const bool rates = engine->program->type == PRISM_CTMC;
  double total = 1;
  if (!prism_find_offers(engine) || (rates && !weigh_offers(engine, &total)))
    return ROY_FAULT;
  if (engine->offer_count == 0 || total == 0)
    return ROY_BLOCKED;
  *draw = rates ? (RoyDraw){draw_by_rate(engine, total, random), random_exponential(random) / total}
                : (RoyDraw){draw_uniformly(engine, random), 1};
  const PrismOffer *const first = engine->offers;
  if (engine->enabled[first->first_share]->always_moves && (!rates || first->rate > 0))
    return ROY_OK;
  bool absorbing = false;
  const RoyStatus status = check_absorbing(engine, &absorbing);
  if (absorbing)
    draw->delay = INFINITY;
  return status;
}

static inline RoyStatus take_branch(PrismEngine *engine, const PrismCommand *command,
                                    Random *random, const PrismBranch **taken) {
  double total;
  const double *const weights = prism_weights(engine, command, &total);
  if (!weights)
    return ROY_FAULT;
  if (total == 0)
    return ROY_BLOCKED;
  if (!random && command->branch_count > 1) {
    error_set(&engine->error, "a command with several branches can only be taken at random");
    error_locate(&engine->error, engine->program->file, command->line);
    return ROY_FAULT;
  }
  const size_t index = random ? pick(weights, command->branch_count, total, random) : 0;
  const PrismBranch *const branch = *taken = &command->branches[index];
  if (command->branch_count > 1)
    engine->likelihood *= weights[index] / total;
  for (size_t i = 0; i < branch->assignment_count; i++)
    if (!prism_assigned(engine, &branch->assignments[i],
                        &engine->values[branch->assignments[i].field.slot]))
      return ROY_FAULT;
  return prism_check(engine) ? ROY_OK : ROY_FAULT;
}

static inline void commit(const PrismEngine *engine, const PrismBranch *branch, int64_t *values) {
  const PrismAssignment *const end = branch->assignments + branch->assignment_count;
  for (const PrismAssignment *assignment = branch->assignments; assignment < end; assignment++)
    values[assignment->field.slot] = engine->values[assignment->field.slot];
}

static RoyStatus step_together(PrismEngine *engine, Random *random, RoyAction action,
                               int64_t *values) {
  if (!engine->drawn && !prism_find_offers(engine))
    return ROY_FAULT;
  const PrismOffer *offer = engine->offers, *const end = offer + engine->offer_count;
  while (offer < end && offer->group != prism_action_group(action))
    offer++;
  if (offer == end)
    return ROY_BLOCKED;
  prism_choose(engine, offer, action >> PRISM_GROUP_BITS);
  RoyStatus status = ROY_OK;
  for (size_t i = 0; status == ROY_OK && i < offer->share_count; i++)
    status = take_branch(engine, engine->chosen[i], random, &engine->taken[i]);
  for (size_t i = 0; status == ROY_OK && i < offer->share_count; i++)
    commit(engine, engine->taken[i], values);
  return status;
}

RoyStatus prism_step(PrismEngine *engine, Random *random, RoyAction action, int64_t *values) {
  const PrismProgram *const program = engine->program;
  const PrismGroup *const group = &program->groups.items[prism_action_group(action)];
  if (group->module_count > 1)
    return step_together(engine, random, action, values);
  const PrismBranch *taken = NULL;
  const RoyStatus status =
      take_branch(engine, &program->commands.items[group->first_command], random, &taken);
  if (status == ROY_OK)
    commit(engine, taken, values);
  return status;
}
