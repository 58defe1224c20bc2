#include "design.h"

#include "stats/mean.h"

#include <math.h>

static Span without_closing_quote(Span level) {
  level.length -= span_ends_with(level, "\"");
  return level;
}

static int compare_levels(const void *a, const void *b, void *names) {
  const Span *const items = ((const Names *)names)->items;
  return span_compare(without_closing_quote(items[*(const uint8_t *)a]),
                      without_closing_quote(items[*(const uint8_t *)b]));
}

static void add_level_terms(Design *design, size_t feature, const bool *present, bool has_numbers) {
  const Names *const names = &design->features->varying.items[feature].column->level_names;
  InputTerms *const input = &design->inputs[feature];
  uint8_t order[MAX_LEVELS];
  for (size_t i = 0; i < names->count; i++)
    order[i] = (uint8_t)i;
  qsort_r(order, names->count, 1, compare_levels, (void *)names);
  input->reference = NO_LEVEL;
  for (size_t i = 0; i < names->count; i++) {
    if (!present[order[i]])
      continue;
    if (!has_numbers && input->reference == NO_LEVEL) {
      input->reference = order[i];
      continue;
    }
    input->of_level[order[i]] = design->terms.count;
    PUSH(design->terms, (Term){feature, order[i], 0, 1});
  }
}

static void add_terms(Design *design, size_t feature) {
  const Column *const column = design->features->varying.items[feature].column;
  Moments moments = {0};
  bool present[MAX_LEVELS] = {false};
  for (size_t row = 0; row < column->rows; row++) {
    if (design->outcomes[row] == OUTCOME_UNKNOWN)
      continue;
    const unsigned level = column_level(column, row);
    if (level == NO_LEVEL)
      moments_add(&moments, column->numbers.items[row]);
    else
      present[level] = true;
  }
  if (moments.least < moments.most) {
    // About the median: one wild value would drag the mean so far that the rest looked constant.
    const Feature *const input = &design->features->varying.items[feature];
    const double centre = fmin(input->cuts[(input->number_bins - 1) / 2], moments.most);
    design->inputs[feature].slope = design->terms.count;
    PUSH(design->terms, (Term){feature, NO_LEVEL, centre, moments_deviation(&moments)});
  }
  add_level_terms(design, feature, present, moments.count > 0);
}

Design design_of(const Features *features, const uint8_t *outcomes) {
  Design design = {.features = features,
                   .outcomes = outcomes,
                   .inputs = allocate(features->varying.count, sizeof(InputTerms))};
  PUSH(design.terms, (Term){SIZE_MAX, NO_LEVEL, 0, 1});
  for (size_t feature = 0; feature < features->varying.count; feature++)
    add_terms(&design, feature);
  return design;
}

void design_free(Design *design) {
  free(design->terms.items);
  free(design->inputs);
}

size_t design_row(const Design *design, size_t row, size_t *terms, double *values) {
  size_t count = 1;
  terms[0] = 0;
  values[0] = 1;
  for (size_t feature = 0; feature < design->features->varying.count; feature++) {
    const Column *const column = design->features->varying.items[feature].column;
    const unsigned level = column_level(column, row);
    const InputTerms *const input = &design->inputs[feature];
    const size_t index = level == NO_LEVEL ? input->slope : input->of_level[level];
    if (index == 0)
      continue;
    const Term *const term = &design->terms.items[index];
    terms[count] = index;
    values[count++] =
        level == NO_LEVEL ? (column->numbers.items[row] - term->centre) / term->deviation : 1;
  }
  return count;
}

bool design_separates(const Design *design, size_t feature) {
  const Column *const column = design->features->varying.items[feature].column;
  Interval spans[2] = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
  bool seen[MAX_LEVELS][2] = {{false}};
  for (size_t row = 0; row < column->rows; row++) {
    const uint8_t outcome = design->outcomes[row];
    if (outcome == OUTCOME_UNKNOWN)
      continue;
    const unsigned level = column_level(column, row);
    if (level == NO_LEVEL) {
      spans[outcome].lo = fmin(spans[outcome].lo, column->numbers.items[row]);
      spans[outcome].hi = fmax(spans[outcome].hi, column->numbers.items[row]);
    } else {
      seen[level][outcome] = true;
    }
    const bool overlap = spans[0].hi >= spans[1].lo && spans[1].hi >= spans[0].lo;
    if (overlap || (level != NO_LEVEL && seen[level][0] && seen[level][1]))
      return false;
  }
  return true;
}
