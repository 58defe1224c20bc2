// filter(OPERATOR, property, states): one value from a property's values in many states.
#include "evaluate.h"

#include "arithmetic.h"
#include "core/json_write.h"

typedef struct {
  Evaluation *evaluation;
  Bounds *values;
  uint32_t state_count;
  const bool *sure, *possible; // the states; NULL for all
  uint32_t possible_count;
  bool is_condition; // the property
} Filtering;

static bool is_sure(const Filtering *filtering, uint32_t state) {
  return !filtering->sure || filtering->sure[state];
}

static bool is_possible(const Filtering *filtering, uint32_t state) {
  return !filtering->possible || filtering->possible[state];
}

static void set_all(const Filtering *filtering, Bounds value) {
  for (uint32_t state = 0; state < filtering->state_count; state++)
    filtering->values[state] = value;
}

static Bounds least(const Filtering *filtering, double start) {
  Bounds result = bounds_exactly(start);
  for (uint32_t state = 0; state < filtering->state_count; state++) {
    if (is_possible(filtering, state))
      result.lo = lesser(result.lo, filtering->values[state].lo);
    if (is_sure(filtering, state))
      result.hi = lesser(result.hi, filtering->values[state].hi);
  }
  return result;
}

static Bounds most(const Filtering *filtering, double start) {
  Bounds result = bounds_exactly(start);
  for (uint32_t state = 0; state < filtering->state_count; state++) {
    if (is_sure(filtering, state))
      result.lo = greater(result.lo, filtering->values[state].lo);
    if (is_possible(filtering, state))
      result.hi = greater(result.hi, filtering->values[state].hi);
  }
  return result;
}

static Bounds range(const Filtering *filtering) {
  return (Bounds){least(filtering, INFINITY).lo, most(filtering, -INFINITY).hi};
}

static Bounds total(const Filtering *filtering, double divisor) {
  const Bounds nothing = bounds_exactly(0);
  Bounds sum = nothing;
  for (uint32_t state = 0; state < filtering->state_count; state++) {
    const Bounds value = filtering->values[state];
    if (is_possible(filtering, state))
      sum = arithmetic_sum(sum, is_sure(filtering, state) ? value : bounds_hull(value, nothing));
  }
  return arithmetic_quotient(sum, bounds_exactly(divisor));
}

static bool is_decided(const Filtering *filtering) {
  return !filtering->sure ||
         memcmp(filtering->sure, filtering->possible, filtering->state_count) == 0;
}

static void apply_min(const Filtering *filtering) {
  set_all(filtering, least(filtering, INFINITY));
}
static void apply_max(const Filtering *filtering) {
  set_all(filtering, most(filtering, -INFINITY));
}
static void apply_forall(const Filtering *filtering) { set_all(filtering, least(filtering, 1)); }
static void apply_exists(const Filtering *filtering) { set_all(filtering, most(filtering, 0)); }
static void apply_range(const Filtering *filtering) { set_all(filtering, range(filtering)); }
static void apply_sum(const Filtering *filtering) { set_all(filtering, total(filtering, 1)); }

static void apply_average(const Filtering *filtering) {
  set_all(filtering,
          is_decided(filtering) ? total(filtering, filtering->possible_count) : range(filtering));
}

// The first state is the least by its variables, in the order of their declarations.
static void apply_first(const Filtering *filtering) {
  const size_t width = filtering->evaluation->matrix->model->context->variables.count;
  int64_t *const least_values = allocate(width, sizeof *least_values);
  uint32_t first = NOWHERE;
  Viewer viewer;
  viewer_init(&viewer, filtering->evaluation->matrix);
  for (uint32_t state = 0; state < filtering->state_count; state++) {
    if (!is_possible(filtering, state))
      continue;
    const int64_t *const values = viewer_look(&viewer, state)->values;
    size_t same = 0;
    while (same < width && values[same] == least_values[same])
      same++;
    if (first == NOWHERE || (same < width && values[same] < least_values[same])) {
      first = state;
      memcpy(least_values, values, width * sizeof *values);
    }
  }
  viewer_free(&viewer);
  free(least_values);
  set_all(filtering, is_sure(filtering, first) ? filtering->values[first] : range(filtering));
}

// A state that alone may have the extreme value has it.
static void mark_extreme(const Filtering *filtering, Bounds extreme) {
  uint32_t candidates = 0;
  for (uint32_t state = 0; state < filtering->state_count; state++) {
    const Bounds equal = arithmetic_compare(EXPR_EQUAL, filtering->values[state], extreme);
    filtering->values[state] =
        (Bounds){equal.lo * is_sure(filtering, state), equal.hi * is_possible(filtering, state)};
    candidates += filtering->values[state].hi == 1;
  }
  for (uint32_t state = 0; candidates == 1 && state < filtering->state_count; state++)
    filtering->values[state].lo = filtering->values[state].hi * is_sure(filtering, state);
}

static void apply_argmin(const Filtering *filtering) {
  mark_extreme(filtering, least(filtering, INFINITY));
}
static void apply_argmax(const Filtering *filtering) {
  mark_extreme(filtering, most(filtering, -INFINITY));
}

static void print_value(const Filtering *filtering, Bounds value, Buffer *out) {
  if (filtering->is_condition && value.lo == value.hi) {
    put_boolean(out, "value", value.lo == 1);
  } else if (filtering->is_condition) {
    put_null(out, "value");
  } else {
    const Bounds padded = arithmetic_pad(value, filtering->evaluation->padding);
    put_number(out, "value", arithmetic_representative(value));
    put_number(out, "lo", padded.lo);
    put_number(out, "hi", padded.hi);
  }
}

static void print_states(const Filtering *filtering, bool zeros_too) {
  Buffer *const out = &filtering->evaluation->printed;
  Viewer viewer;
  viewer_init(&viewer, filtering->evaluation->matrix);
  for (uint32_t state = 0; state < filtering->state_count; state++) {
    const Bounds value = filtering->values[state];
    if (!is_possible(filtering, state) || (!zeros_too && value.lo == 0 && value.hi == 0))
      continue;
    put_object(out, NULL);
    put_object(out, "state");
    viewer_put_variables(&viewer, viewer_look(&viewer, state)->values, NULL, out);
    end_object(out);
    print_value(filtering, value, out);
    end_object(out);
  }
  viewer_free(&viewer);
}

static void apply_print(const Filtering *filtering) { print_states(filtering, false); }
static void apply_print_all(const Filtering *filtering) { print_states(filtering, true); }

typedef enum { OF_NUMBER, OF_CONDITION, OF_EITHER } Sort;

typedef struct {
  const char *name;
  Sort takes, gives;
  bool needs_state;
  void (*apply)(const Filtering *filtering);
} Operator;

static const Operator operators[] = {
    {"min", OF_NUMBER, OF_NUMBER, true, apply_min},
    {"max", OF_NUMBER, OF_NUMBER, true, apply_max},
    {"sum", OF_NUMBER, OF_NUMBER, false, apply_sum},
    {"avg", OF_NUMBER, OF_NUMBER, true, apply_average},
    {"range", OF_NUMBER, OF_NUMBER, true, apply_range},
    {"argmin", OF_NUMBER, OF_CONDITION, false, apply_argmin},
    {"argmax", OF_NUMBER, OF_CONDITION, false, apply_argmax},
    {"count", OF_CONDITION, OF_NUMBER, false, apply_sum},
    {"forall", OF_CONDITION, OF_CONDITION, false, apply_forall},
    {"exists", OF_CONDITION, OF_CONDITION, false, apply_exists},
    {"first", OF_EITHER, OF_EITHER, true, apply_first},
    {"state", OF_EITHER, OF_EITHER, true, apply_first},
    {"print", OF_EITHER, OF_EITHER, false, apply_print},
    {"printall", OF_EITHER, OF_EITHER, false, apply_print_all},
};

static const Operator *find_operator(const Expr *filter) {
  for (size_t i = 0; i < LENGTH(operators); i++)
    if (span_is(filter->name, operators[i].name))
      return &operators[i];
  return NULL;
}

bool filter_prepare(const Scope *scope, const Expr *filter, Error *error) {
  const Operator *const found = find_operator(filter);
  if (!found)
    return EXPR_FAIL(filter, error,
                     "there is no filter \"%.*s\"; there are min, max, sum, avg, range, argmin, "
                     "argmax, count, forall, exists, first, state, print and printall",
                     SPAN_ARGS(filter->name));
  const Sort sort = evaluation_is_condition(scope, filter->operands[0]) ? OF_CONDITION : OF_NUMBER;
  return found->takes == OF_EITHER || found->takes == sort ||
         EXPR_FAIL(filter, error, "the filter %s takes %s", found->name,
                   sort == OF_NUMBER ? "a condition" : "a number");
}

bool filter_is_condition(const Scope *scope, const Expr *filter) {
  const Operator *const found = find_operator(filter);
  return found && (found->gives == OF_EITHER ? evaluation_is_condition(scope, filter->operands[0])
                                             : found->gives == OF_CONDITION);
}

static bool check_states(Filtering *filtering, const Expr *filter, Error *error) {
  for (uint32_t state = 0; state < filtering->state_count; state++)
    filtering->possible_count += is_possible(filtering, state);
  if (filtering->possible_count == 0 && find_operator(filter)->needs_state)
    return EXPR_FAIL(filter, error, "no reachable state meets the condition of %.*s",
                     EXPR_ARGS(filter));
  if (span_is(filter->name, "state") && filtering->possible_count > 1)
    return EXPR_FAIL(filter, error, "%u states meet the condition of %.*s, which needs exactly one",
                     filtering->possible_count, EXPR_ARGS(filter));
  return true;
}

Bounds *filter_evaluate(Evaluation *evaluation, const Expr *filter) {
  Truths states;
  if (!evaluate_truths(evaluation, filter->count > 1 ? filter->operands[1] : NULL, false, &states))
    return NULL;
  Filtering filtering = {.evaluation = evaluation,
                         .state_count = evaluation->matrix->process.state_count,
                         .sure = states.sure,
                         .possible = states.possible,
                         .is_condition =
                             evaluation_is_condition(evaluation->scope, filter->operands[0])};
  const bool prints = span_starts_with(filter->name, "print");
  if (check_states(&filtering, filter, evaluation->error))
    filtering.values = evaluate(evaluation, filter->operands[0], prints ? NULL : states.possible);
  if (filtering.values)
    find_operator(filter)->apply(&filtering);
  truths_free(&states);
  return filtering.values;
}
