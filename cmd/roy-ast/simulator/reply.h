// Reads what a simulator says about its steps, and refuses what makes no sense.
#ifndef ROY_AST_REPLY_H
#define ROY_AST_REPLY_H

#include "../episode.h"
#include "core/json.h"

#include <math.h>

// Replaces the run with the one in a reply to `offered` seeds.
bool reply_read(const Json *reply, size_t offered, bool trace, Run *run, Error *error);

// `number` counts from 1.
static inline bool step_check(Step step, size_t number, Error *error) {
  if (!(step.logprob < INFINITY))
    return FAIL(error, "step %zu: the probability is %s", number,
                isnan(step.logprob) ? "negative or NaN" : "infinite");
  if (step.dist == -INFINITY)
    return FAIL(error, "step %zu: dist is -inf", number);
  return true;
}

#endif
