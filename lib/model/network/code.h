// The codes of a network's actions. The top bits hold the label plus 1. The next is set for the
// step of a self-timed part, and the part and its own action follow. Otherwise one bit tells
// whether the action has a rate, and the rest is a hash.
#ifndef ROY_MODEL_NETWORK_CODE_H
#define ROY_MODEL_NETWORK_CODE_H

#include "model/explore/bits.h"
#include "roy/model.h"

enum { NETWORK_LABEL_BITS = 24, CODE_REST_BITS = 39, CODE_RATE_BIT = 38, CODE_ACTION_BITS = 25 };

// Stands for any action that does not fit.
enum { CODE_LARGE_ACTION = (1 << CODE_ACTION_BITS) - 1 };

static inline RoyAction code_of_joint(uint32_t label, uint64_t hash) {
  return (uint64_t)(uint32_t)(label + 1) << (64 - NETWORK_LABEL_BITS) |
         hash >> (64 - CODE_RATE_BIT);
}

static inline RoyAction code_with_rate(RoyAction code) {
  return code | UINT64_C(1) << CODE_RATE_BIT;
}
static inline bool code_has_rate(RoyAction code) { return code >> CODE_RATE_BIT & 1; }

static inline RoyAction code_of_self_timed(uint32_t label, uint64_t part, RoyAction action) {
  return code_of_joint(label, 0) | UINT64_C(1) << CODE_REST_BITS | part << CODE_ACTION_BITS |
         (action < CODE_LARGE_ACTION ? action : CODE_LARGE_ACTION);
}

static inline uint32_t code_label(RoyAction code) {
  return (uint32_t)(code >> (64 - NETWORK_LABEL_BITS)) - 1;
}

static inline bool code_is_self_timed(RoyAction code) { return code >> CODE_REST_BITS & 1; }
static inline RoyAction code_action(RoyAction code) { return code & CODE_LARGE_ACTION; }

static inline size_t code_part(RoyAction code) {
  return (code & bits_mask(CODE_REST_BITS)) >> CODE_ACTION_BITS;
}

#endif
