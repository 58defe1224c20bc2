#include "model/model.h"

#include <stdarg.h>
#include <stdio.h>

unsigned model_features(const Model *model) {
  const RoySemantics *const table = &model->table;
  return table->characteristics | (table->initial && table->actions && table->next ? CAN_ACT : 0) |
         (table->allowed_delay ? CAN_DELAY : 0) |
         (table->invariant && table->guard && table->clock_bounds ? CAN_CONSTRAIN : 0) |
         (table->successors ? CAN_BRANCH : 0) | (table->reward ? CAN_REWARD : 0) |
         (table->owner ? CAN_OWN : 0) | (table->draw ? CAN_DRAW : 0) |
         (model->space.expand ? CAN_EXPLORE : 0);
}

const Model *model_origin(const Model *model) {
  while (model->source)
    model = model->source;
  return model;
}

uint64_t model_initial_count(const Model *model) {
  return model->table.initial_count ? model->table.initial_count(model->self) : 1;
}

uint32_t model_label(const Model *model, RoyAction action) {
  const uint64_t label = model->table.label ? model->table.label(model->self, action) : action;
  return label < model->context->actions.count ? (uint32_t)label : ROY_NONE;
}

void model_release(Model *model) {
  if (model->table.release && model->self)
    model->table.release(model->self);
  model->self = NULL;
}

RoyWork work_new(const Model *model) {
  return (RoyWork){.model = model->self,
                   .scratch =
                       model->table.scratch_new ? model->table.scratch_new(model->self) : NULL};
}

void work_free(const Model *model, RoyWork *work) {
  if (model->table.scratch_free && work->scratch)
    model->table.scratch_free(work->scratch);
  work->scratch = NULL;
}

void work_set_message(RoyWork *work, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(work->message, sizeof work->message, format, arguments);
  va_end(arguments);
}

static void gather_action(RoySink *sink, RoyAction action) {
  Gather *const gather = (Gather *)sink;
  PUSH(gather->actions, action);
}

static void gather_constraint(RoySink *sink, RoyConstraint constraint) {
  Gather *const gather = (Gather *)sink;
  PUSH(gather->constraints, constraint);
}

static void gather_reset(RoySink *sink, uint32_t clock, double value) {
  Gather *const gather = (Gather *)sink;
  PUSH(gather->resets, (ClockReset){clock, value});
}

Gather gather_new(void) {
  return (Gather){.sink = {gather_action, gather_constraint, gather_reset, NULL}};
}

RoySink *gather_clear(Gather *gather) {
  gather->actions.count = gather->constraints.count = gather->resets.count = 0;
  return &gather->sink;
}

void gather_free(Gather *gather) {
  free(gather->actions.items);
  free(gather->constraints.items);
  free(gather->resets.items);
}
