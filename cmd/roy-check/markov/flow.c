#include "flow.h"

#include "extrapolate.h"
#include "large.h"
#include "rounds.h"

#include <string.h>

// The share of a value that a sweep leaves in place, which breaks every period.
#define KEPT 0.0625
enum { SWEEPS_BETWEEN_LOOKS = 8, PIECE_BRANCHES = 1 << 22 };

// Pieces read each other's old values, so each vector is kept twice.
typedef struct {
  Pair *old, *fresh;
} Vector;

struct Flow {
  Part *part;
  bool average;
  Pieces pieces;
  double *scale;      // by state: (1 - KEPT) / its weights
  double sweep_error; // relative
  Vector lower;       // c from the gains' lower bounds, and e
  Vector upper;       // c from their upper bounds, and y; not for an average
  Bounds *collected;  // the sum of c so far; not for an average
  Pair *earlier;      // `lower` at the last look; only for an average
  double leaps;       // the sum of the extrapolations
  uint64_t sweeps, last_sweep;
  const Effort *effort;
  bool finished;
};

static Vector vector_start(const Part *part) {
  return (Vector){large_allocate(part->process.state_count, sizeof(Pair)),
                  large_allocate(part->process.state_count, sizeof(Pair))};
}

static void vector_turn(Vector *vector) { *vector = (Vector){vector->fresh, vector->old}; }

// The first sweep, which brings in the gains. A rounding error is handed on to the states that
// read the new value, so `error` follows the longest such path.
static void start_state(Flow *flow, uint32_t begin, uint32_t state, double *error) {
  const Part *const part = flow->part;
  const Process *const process = &part->process;
  const Bounds gain = part->problem.gain[state];
  Pair lower = {gain.lo, flow->average ? gain.hi : 0};
  double upper = gain.hi;
  for (uint32_t b = process->first_branch[state]; b < process->first_branch[state + 1]; b++) {
    const uint32_t target = process->target[b];
    const double weight = process->weight[b];
    if (target >= part->open_count) {
      lower += weight * (Pair){part->problem.value[target].lo, 1};
      upper += weight * part->problem.value[target].hi;
    } else if (target >= begin && target < state) {
      lower += weight * flow->lower.old[target];
      upper += flow->average ? 0 : weight * flow->upper.old[target][0];
      error[state] = greater(error[state], error[target]);
    }
  }
  error[state] += rounding_slack(process_branches_of(process, state));
  flow->sweep_error = greater(flow->sweep_error, error[state]);
  flow->scale[state] = (1 - KEPT) / process_total_weight(process, state);
  flow->lower.old[state] = lower * flow->scale[state];
  if (!flow->average)
    flow->upper.old[state] = (Pair){upper * flow->scale[state], 1};
}

Flow *flow_start(Part *part, bool average) {
  Flow *const flow = allocate(1, sizeof *flow);
  *flow = (Flow){.part = part,
                 .average = average,
                 .pieces = rounds_split(&part->process, part->open_count, PIECE_BRANCHES),
                 .scale = large_allocate(part->open_count, sizeof(double)),
                 .lower = vector_start(part)};
  if (!average) {
    flow->upper = vector_start(part);
    flow->collected = large_allocate(part->open_count, sizeof(Bounds));
  }
  double *const error = large_allocate(part->open_count, sizeof *error);
  for (uint32_t piece = 0; piece < flow->pieces.count; piece++)
    for (uint32_t s = flow->pieces.first[piece]; s < flow->pieces.first[piece + 1]; s++)
      start_state(flow, flow->pieces.first[piece], s, error);
  free(error);
  if (average)
    flow->earlier = memcpy(large_allocate(part->open_count, sizeof(Pair)), flow->lower.old,
                           part->open_count * sizeof(Pair));
  return flow;
}

static void sweep_vector(const Flow *flow, Vector vector, uint32_t begin, uint32_t end) {
  const uint32_t *const first_branch = flow->part->process.first_branch;
  const uint32_t *const targets = flow->part->process.target;
  const double *const weights = flow->part->process.weight;
  const double *const scale = flow->scale;
  const Pair *const version[2] = {vector.old, vector.fresh};
  for (uint32_t state = begin; state < end; state++) {
    Pair sum = {0, 0};
    for (uint32_t b = first_branch[state]; b < first_branch[state + 1]; b++)
      sum += weights[b] * version[targets[b] - begin < state - begin][targets[b]];
    vector.fresh[state] = KEPT * vector.old[state] + scale[state] * sum;
  }
}

static void sweep(void *context, uint32_t begin, uint32_t end) {
  const Flow *const flow = context;
  sweep_vector(flow, flow->lower, begin, end);
  if (flow->average)
    return;
  sweep_vector(flow, flow->upper, begin, end);
  for (uint32_t state = begin; state < end; state++) {
    flow->collected[state].lo += flow->lower.old[state][0];
    flow->collected[state].hi += flow->upper.old[state][0];
  }
}

// L and U.
static Bounds ratios(const Flow *flow, double error) {
  const Pair *const upper = flow->average ? flow->lower.old : flow->upper.old;
  Bounds range = {INFINITY, 0};
  for (uint32_t state = 0; state < flow->part->open_count; state++) {
    const Bounds gain = bounds_widen((Bounds){flow->lower.old[state][0], upper[state][0]}, error);
    const Bounds leaving = bounds_widen(bounds_exactly(flow->lower.old[state][1]), error);
    range = bounds_hull(range, (Bounds){gain.lo / leaving.hi, gain.hi / leaving.lo});
  }
  return range;
}

// No value exceeds what some state has collected, per unit of its chance of having left.
static double greatest_value(const Flow *flow, double error) {
  double greatest = 0;
  for (uint32_t state = 0; state < flow->part->open_count; state++) {
    const double left = 1 - flow->upper.old[state][1] * (1 + error);
    if (left <= 0)
      return INFINITY;
    greatest = greater(greatest, bounds_widen(flow->collected[state], error).hi / left);
  }
  return greatest;
}

static bool narrow(Flow *flow) {
  // A leap magnifies the roundings of the sweeps that it spans.
  const double sweeps = (double)flow->sweeps + 2 + flow->leaps * 2 * (SWEEPS_BETWEEN_LOOKS + 1);
  const double first_order = sweeps * flow->sweep_error;
  const double error = first_order * (1 + 2 * first_order);
  const double precision = greater(flow->effort->precision, 16 * error);
  Bounds *const value = flow->part->problem.value;
  Bounds range = ratios(flow, error);
  if (flow->average) {
    value[0] = bounds_intersect(value[0], range);
    return bounds_within(value[0], precision);
  }
  range.hi = lesser(range.hi, lesser(flow->part->problem.top, greatest_value(flow, error)));
  for (uint32_t state = 0; state < flow->part->open_count; state++) {
    const Bounds staying = bounds_widen(bounds_exactly(flow->upper.old[state][1]), 0);
    const Bounds found = {flow->collected[state].lo + staying.lo * range.lo,
                          flow->collected[state].hi + staying.hi * range.hi};
    value[state] = bounds_intersect(value[state], bounds_widen(found, error));
  }
  return problem_is_solved(&flow->part->problem, precision);
}

static bool go_on(void *context) {
  Flow *const flow = context;
  vector_turn(&flow->lower);
  vector_turn(&flow->upper);
  if (++flow->sweeps % SWEEPS_BETWEEN_LOOKS != 0)
    return true;
  flow->finished = narrow(flow);
  if (flow->average && !flow->finished)
    flow->leaps += extrapolate(flow->lower.old, flow->earlier, flow->part->open_count);
  return !flow->finished && flow->sweeps < flow->last_sweep && !effort_spent(flow->effort);
}

bool flow_run(Flow *flow, uint64_t sweeps, const Effort *effort) {
  flow->last_sweep = flow->sweeps + sweeps;
  flow->effort = effort;
  rounds_run(&(Rounds){sweep, go_on, flow}, &flow->pieces, effort->jobs);
  return flow->finished;
}

void flow_free(Flow *flow) {
  free(flow->scale);
  free(flow->lower.old);
  free(flow->lower.fresh);
  free(flow->upper.old);
  free(flow->upper.fresh);
  free(flow->collected);
  free(flow->earlier);
  free(flow);
}
