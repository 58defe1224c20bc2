// Works the features out on a batch of rows, one feature at a time.
#include "logic/rows/features.h"

#include <ctype.h>
#include <math.h>

struct FeatureState {
  double value; // the last row's, or the aggregate so far
  double count;
  Time time;
  Coverage coverage;
  ExactState *exact;
};

FeatureState *feature_states_new(const Features *features) {
  FeatureState *const states = allocate(features->list.count + 1, sizeof *states);
  for (size_t i = 0; i < features->list.count; i++) {
    const Feature *const feature = &features->list.items[i];
    const bool adds = feature->kind == FEATURE_SUM || feature->kind == FEATURE_AVERAGE;
    states[i] = (FeatureState){
        .value = adds ? 0 : NAN, .time = TIME_UNKNOWN, .coverage = {.area = feature->area}};
    if (feature->sum)
      states[i].exact = allocate(1, sizeof *states[i].exact);
  }
  return states;
}

void feature_states_free(const Features *features, FeatureState *states) {
  for (size_t i = 0; states && i < features->list.count; i++) {
    coverage_free(&states[i].coverage);
    free(states[i].exact);
  }
  free(states);
}

typedef struct {
  const Trace *trace;
  const Rows *rows;
  double *reals;
  size_t width;
} Batch;

static double *row_reals(const Batch *batch, size_t row) {
  return batch->reals + row * batch->width;
}

// The first byte is the length, and a text that is cut ends in dots.
static void keep_text(Span text, double *slots) {
  enum { ROOM = TEXT_SLOTS * sizeof(double) - 1 };
  char *const bytes = (char *)slots;
  size_t length = text.length <= ROOM ? text.length : ROOM - 3;
  while (length < text.length && length > 0 && (text.text[length] & 0xc0) == 0x80)
    length--;
  if (length)
    memcpy(bytes + 1, text.text, length);
  for (size_t dots = length < text.length ? 3 : 0; dots > 0; dots--)
    bytes[++length] = '.';
  bytes[0] = (char)length;
}

Span feature_text(const Feature *feature, const double *reals) {
  const char *const bytes = (const char *)(reals + feature->slot);
  return (Span){bytes + 1, (size_t)bytes[0]};
}

static Span text_of(const Feature *feature, const Rows *rows, size_t side, size_t row) {
  const size_t column = feature->columns[side];
  return column == SIZE_MAX ? feature->text : rows->columns[column].texts[row];
}

// Words such as "off" have a number too.
static bool is_numeral(double number, Span text) {
  return !isnan(number) && text.length && !isalpha((unsigned char)text.text[0]);
}

// Whole numbers too long for a double, such as identifiers, are told apart by their digits.
static bool fill_cells_differ(const Feature *feature, const Batch *batch, Error *error) {
  const Rows *const rows = batch->rows;
  for (size_t i = 0; i < rows->count; i++) {
    const double a = rows->columns[feature->columns[0]].numbers[i];
    const double b = rows->columns[feature->columns[1]].numbers[i];
    const Span left = text_of(feature, rows, 0, i), right = text_of(feature, rows, 1, i);
    if (isnan(a) ? is_numeral(b, right) : isnan(b) && is_numeral(a, left))
      return FAIL_AT(error, batch->trace->file, rows->lines[i],
                     "%.*s compares \"%.*s\" with \"%.*s\", and only one is a number; to compare "
                     "them as text, write text(COLUMN)",
                     EXPR_ARGS(feature->expr), SPAN_ARGS(left), SPAN_ARGS(right));
    double gap = a == b ? 0 : a - b;
    if (isnan(a) || isnan(b))
      gap = span_equal(left, right) ? 0 : INFINITY;
    else if (a == b && fabs(a) >= 0x1p53 && left.length == right.length && left.length > 15)
      gap = !span_equal(left, right);
    row_reals(batch, i)[feature->slot] = gap;
  }
  return true;
}

// The time column's steps are exact, where two doubles' difference would not be.
static void fill_difference(const Feature *feature, FeatureState *state, const Batch *batch) {
  const Span time_name = batch->trace->time_name;
  const bool is_time = time_name.length && span_equal(feature->text, time_name);
  for (size_t i = 0; i < batch->rows->count; i++) {
    double *const reals = row_reals(batch, i);
    const double value = term_number(feature->value, &(Valuation){.reals = reals});
    reals[feature->slot] = value - state->value;
    state->value = value;
    if (!is_time)
      continue;
    const Time time = batch->rows->times[i];
    if (time != TIME_UNKNOWN && state->time != TIME_UNKNOWN)
      reals[feature->slot] = time_to_double(time - state->time);
    state->time = time;
  }
}

static void fill_exact(const Feature *feature, FeatureState *state, const Batch *batch) {
  for (size_t i = 0; i < batch->rows->count; i++) {
    double *const reals = row_reals(batch, i), *const slot = &reals[feature->slot];
    if (!exact_sum_at(feature->sum, state->exact, batch->trace, batch->rows, i, reals, slot))
      *slot = term_number(feature->value, &(Valuation){.reals = reals});
  }
}

static void accumulate(FeatureKind kind, FeatureState *state, double value) {
  if (isnan(value))
    return;
  if (kind == FEATURE_SUM || kind == FEATURE_AVERAGE)
    state->value += value;
  else if (state->count == 0 || (value < state->value) == (kind == FEATURE_MIN))
    state->value = value;
  state->count++;
}

static void fill_running(const Feature *feature, FeatureState *state, const Batch *batch) {
  for (size_t i = 0; i < batch->rows->count; i++) {
    double *const reals = row_reals(batch, i);
    Valuation valuation = {.reals = reals};
    const bool counts =
        !feature->condition || term_evaluate_condition(feature->condition, &valuation);
    if (counts && feature->area)
      coverage_visit(&state->coverage, rows_position(batch->rows, i));
    else if (counts)
      accumulate(feature->kind, state, term_number(feature->value, &valuation));
    reals[feature->slot] = feature->area                      ? coverage_portion(&state->coverage)
                           : feature->kind == FEATURE_AVERAGE ? state->value / state->count
                                                              : state->value;
  }
}

static bool fill(const Feature *feature, FeatureState *state, const Batch *batch, Error *error) {
  const Rows *const rows = batch->rows;
  double *const slots = batch->reals + feature->slot;
  const size_t count = rows->count, width = batch->width;
  switch (feature->kind) {
  case FEATURE_NUMBER:
  case FEATURE_TRUTH:
    for (size_t i = 0; i < count; i++)
      slots[i * width] = rows->columns[feature->columns[0]].numbers[i];
    return true;
  case FEATURE_TEXT:
    for (size_t i = 0; i < count; i++)
      keep_text(text_of(feature, rows, 0, i), &slots[i * width]);
    return true;
  case FEATURE_SAME_TEXT:
    for (size_t i = 0; i < count; i++)
      slots[i * width] = span_equal(text_of(feature, rows, 0, i), text_of(feature, rows, 1, i));
    return true;
  case FEATURE_INSIDE:
    for (size_t i = 0; i < count; i++)
      slots[i * width] = area_contains(feature->area, rows_position(rows, i));
    return true;
  case FEATURE_CELLS_DIFFER:
    return fill_cells_differ(feature, batch, error);
  case FEATURE_EXACT:
    fill_exact(feature, state, batch);
    return true;
  case FEATURE_DIFFERENCE:
    fill_difference(feature, state, batch);
    return true;
  default:
    fill_running(feature, state, batch);
    return true;
  }
}

bool features_fill(const Features *features, FeatureState *states, const Trace *trace,
                   const Rows *rows, double *reals, Error *error) {
  const Batch batch = {trace, rows, reals, features->width};
  for (size_t i = 0; i < rows->count; i++)
    reals[i * batch.width] = (double)(int64_t)rows->lines[i];
  for (size_t i = 0; i < features->list.count; i++)
    if (!fill(&features->list.items[i], &states[i], &batch, error))
      return false;
  return true;
}
