#include "model/prism/table.h"

#include "model/model.h"
#include "model/prism/engine.h"
#include "model/state.h"

#include <math.h>

static PrismEngine *enter(RoyWork *work, const RoyState *state) {
  PrismEngine *const engine = work->scratch;
  prism_enter(engine, state);
  return engine;
}

static RoyStatus conclude(RoyWork *work, RoyStatus status) {
  const PrismEngine *const engine = work->scratch;
  if (status == ROY_FAULT)
    work_set_message(work, "%s", engine->error.message);
  return status;
}

static RoyStatus fail_at(RoyWork *work, uint32_t line) {
  PrismEngine *const engine = work->scratch;
  error_locate(&engine->error, engine->program->file, line);
  prism_fail_in_state(engine);
  return conclude(work, ROY_FAULT);
}

static uint64_t initial_count(const void *model) {
  const PrismProgram *const program = model;
  return program->initial.count / program->width;
}

static RoyStatus initial(RoyWork *work, uint64_t index, RoyState *state) {
  PrismEngine *const engine = work->scratch;
  const PrismProgram *const program = engine->program;
  engine->drawn = false;
  prism_unpack(program, program->initial.items + index * program->width, state->values);
  return ROY_OK;
}

static RoyStatus actions(RoyWork *work, const RoyState *state, RoySink *sink) {
  PrismEngine *const engine = enter(work, state);
  engine->drawn = false;
  if (!prism_find_offers(engine))
    return conclude(work, ROY_FAULT);
  for (size_t i = 0; i < engine->offer_count; i++)
    for (uint64_t combination = 0; combination < engine->offers[i].combinations; combination++)
      sink->action(sink, combination << PRISM_GROUP_BITS | engine->offers[i].group);
  return ROY_OK;
}

static uint32_t label(const void *model, RoyAction action) {
  const PrismProgram *const program = model;
  return program->groups.items[prism_action_group(action)].label;
}

static RoyStatus draw(RoyWork *work, RoyState *state, RoyDraw *drawn) {
  PrismEngine *const engine = enter(work, state);
  engine->drawn = work->alone;
  engine->likelihood = work->likelihood;
  const RoyStatus status = prism_draw(engine, work->source, drawn);
  work->likelihood = engine->likelihood;
  return conclude(work, status);
}

static RoyStatus next(RoyWork *work, RoyState *state, RoyAction action) {
  PrismEngine *const engine = enter(work, state);
  engine->likelihood = work->likelihood;
  const RoyStatus status =
      prism_step(engine, work->random ? work->source : NULL, action, state->values);
  engine->drawn = false;
  work->likelihood = engine->likelihood;
  return conclude(work, status);
}

static RoyStatus successors(RoyWork *work, const RoyState *state, RoySink *sink) {
  PrismEngine *const engine = enter(work, state);
  const PrismProgram *const program = engine->program;
  Successors *const out = &engine->successors;
  engine->drawn = false;
  out->edges.count = out->words.count = 0;
  prism_pack(program, state->values, engine->packed);
  if (!prism_expand(engine, engine->packed, out))
    return conclude(work, ROY_FAULT);
  state_copy(program->context, &engine->next, state);
  for (size_t i = 0; i < out->edges.count; i++) {
    const Edge *const edge = &out->edges.items[i];
    prism_unpack(program, out->words.items + edge->start, engine->next.values);
    sink->branch(sink, &engine->next, edge->action, edge->choice, edge->weight);
  }
  return ROY_OK;
}

static RoyStatus add_rewards(RoyWork *work, const PrismRewards *rewards, const RoyAction *action,
                             double *value) {
  PrismEngine *const engine = work->scratch;
  const uint32_t wanted = action ? label(engine->program, *action) : ROY_NONE;
  for (const PrismRewardItem *item = rewards->items; item < rewards->items + rewards->count;
       item++) {
    if (item->on_action != (action != NULL) || item->label != wanted ||
        memo_value(&item->guard, &engine->valuation) == 0)
      continue;
    *value += memo_value(&item->value, &engine->valuation);
  }
  if (!prism_check(engine))
    return conclude(work, ROY_FAULT);
  if (*value >= 0 && isfinite(*value))
    return ROY_OK;
  error_set(&engine->error, "a reward is %g, but must be finite and not negative", *value);
  return fail_at(work, rewards->line);
}

static RoyStatus reward(RoyWork *work, const RoyState *state, uint32_t index,
                        const RoyAction *action, double *value) {
  const PrismProgram *const program = enter(work, state)->program;
  *value = 0;
  for (size_t i = 0; i < program->rewards.count; i++)
    if (program->rewards.items[i].index == index)
      return add_rewards(work, &program->rewards.items[i], action, value);
  return ROY_OK;
}

static RoyStatus owner(RoyWork *work, const RoyState *state, uint32_t *player) {
  PrismEngine *const engine = enter(work, state);
  const PrismProgram *const program = engine->program;
  engine->drawn = false;
  *player = ROY_NONE;
  if (!prism_find_offers(engine))
    return conclude(work, ROY_FAULT);
  for (size_t i = 0; i < engine->offer_count; i++) {
    const uint32_t own = program->groups.items[engine->offers[i].group].player;
    if (own == ROY_NONE || *player == ROY_NONE || own == *player) {
      *player = own == ROY_NONE ? *player : own;
      continue;
    }
    const Span *const names = program->context->players.items;
    error_set(&engine->error, "the game is not turn-based: both %.*s and %.*s can move",
              SPAN_ARGS(names[*player]), SPAN_ARGS(names[own]));
    return fail_at(work, engine->enabled[engine->offers[i].first_share]->line);
  }
  if (*player != ROY_NONE || engine->choice_count <= 1)
    return ROY_OK;
  error_set(&engine->error, "there are several choices, but no player owns any of them");
  return fail_at(work, engine->enabled[engine->offers[0].first_share]->line);
}

static void *scratch_new(const void *model) { return prism_engine_new(model); }
static void scratch_free(void *scratch) { prism_engine_free(scratch); }

static void release(void *model) {
  prism_program_free(model);
  free(model);
}

RoySemantics prism_table(const PrismProgram *program) {
  static const uint32_t characteristics[] = {[PRISM_DTMC] = 0,
                                             [PRISM_CTMC] = ROY_RATES,
                                             [PRISM_MDP] = ROY_DECISIONS,
                                             [PRISM_SMG] = ROY_DECISIONS | ROY_GAME};
  return (RoySemantics){.size = sizeof(RoySemantics),
                        .version = ROY_MODEL_VERSION,
                        .name = "prism",
                        .characteristics = ROY_STOCHASTIC | characteristics[program->type],
                        .release = release,
                        .initial = initial,
                        .actions = actions,
                        .next = next,
                        .initial_count = initial_count,
                        .label = label,
                        .scratch_new = scratch_new,
                        .scratch_free = scratch_free,
                        .successors = successors,
                        .reward = reward,
                        .owner = program->type == PRISM_SMG ? owner : NULL,
                        .draw = draw};
}
