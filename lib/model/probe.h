// Expressions on a model's states: what their names mean, and what they are evaluated on.
#ifndef ROY_MODEL_PROBE_H
#define ROY_MODEL_PROBE_H

#include "model/model.h"

// Names are resolved by the nearest model, along the translations, that has a `resolve`.
Scope model_scope(const Model *model, Arena *arena);
const Term *model_resolve_from(const Model *model, const Scope *scope, const Expr *expr,
                               Error *error);

// Variables, clocks, deadlock and enabled(ACTION).
const Term *model_resolve_usual(const Scope *scope, const Expr *expr, Error *error);

// One for each thread; it must not move. A term's callbacks find it in valuation->state.
typedef struct {
  Valuation valuation;
  const Model *origin;
  const RoyState *state;
  void *worker; // when the state comes from a space, these two say where
  Packed packed;
  RoyWork work;
  Gather gather;
  bool failed; // the work's message says why
} Probe;

void probe_init(Probe *probe, const Model *model);
void probe_free(Probe *probe);

static inline Valuation *probe_look(Probe *probe, const RoyState *state) {
  probe->state = state;
  probe->valuation.integers = state->values;
  probe->valuation.reals = state->clocks;
  return &probe->valuation;
}

bool probe_explain(Probe *probe, Error *error);

// False if an evaluation has failed since the last check.
static inline bool probe_check(Probe *probe, Error *error) {
  return (!probe->failed && !probe->valuation.faulty) || probe_explain(probe, error);
}

#endif
