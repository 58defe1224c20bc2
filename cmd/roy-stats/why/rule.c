#include "rule.h"

#include "roy-stats/quantiles.h"
#include "roy-stats/sort.h"

#include "core/number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

// In nats: about a 99% likelihood interval for the threshold.
static const double ROUNDING_SLACK = 3.5;

static bool clause_admits(const Clause *clause, size_t row) {
  if (clause->on_levels)
    return clause->admits[clause->feature->bins[row]];
  const double number = clause->feature->column->numbers.items[row];
  if (clause->only_equal)
    return number == clause->below;
  return number > clause->above &&
         (number < clause->below || (clause->or_equal && number == clause->below));
}

bool rule_admits(const Rule *rule, size_t row) {
  for (size_t i = 0; i < rule->count; i++)
    if (!clause_admits(&rule->clauses[i], row))
      return false;
  return true;
}

static double rounded(double number, int digits) {
  char text[32];
  snprintf(text, sizeof text, "%.*e", digits - 1, number);
  number_parse(span_of(text), &number);
  return number;
}

// The number with the fewest digits from `least` up to but not including `limit`.
static double roundest(double least, double limit) {
  if (least <= 0 && limit > 0)
    return 0;
  for (int digits = 1; digits < 17; digits++) {
    const double options[] = {rounded(least / 2 + limit / 2, digits), rounded(least, digits)};
    for (size_t i = 0; i < LENGTH(options); i++)
      if (options[i] >= least && options[i] < limit)
        return options[i];
  }
  return least;
}

// A place to cut: after `value`, with these rows at or below it.
typedef struct {
  double value;
  Cell below;
} Step;

typedef ARRAY(Step) Steps;

// The distinct values of the clause's input among the rows that the rule admits.
static Steps steps_of(const Rule *rule, const Clause *clause, const Subset *subset) {
  Numbers sorted[2] = {{0}, {0}};
  for (size_t i = 0; i < subset->count; i++)
    if (rule_admits(rule, subset->rows[i]))
      PUSH(sorted[subset->hits[i]], clause->feature->column->numbers.items[subset->rows[i]]);
  for (size_t hit = 0; hit < 2; hit++) {
    sort_numbers(sorted[hit].items, sorted[hit].count);
    PUSH(sorted[hit], INFINITY);
  }
  Steps steps = {0};
  size_t misses = 0, hits = 0;
  while (misses + 1 < sorted[0].count || hits + 1 < sorted[1].count) {
    const double value = fmin(sorted[0].items[misses], sorted[1].items[hits]);
    while (sorted[0].items[misses] == value)
      misses++;
    while (sorted[1].items[hits] == value)
      hits++;
    PUSH(steps, (Step){value, {(double)hits, (double)(hits + misses)}});
  }
  free(sorted[0].items);
  free(sorted[1].items);
  return steps;
}

static double fit_of_cut(const Steps *steps, size_t index, bool upper, Cell all) {
  const Cell below = steps->items[index].below;
  return concentration(upper ? below : cell_less(steps->items[steps->count - 1].below, below), all);
}

// There are at least two steps.
static double choose_threshold(const Steps *steps, bool upper, Cell all) {
  size_t best = 0;
  double top = -1;
  for (size_t i = 0; i + 1 < steps->count; i++) {
    const double fit = fit_of_cut(steps, i, upper, all);
    best = fit > top ? i : best;
    top = fmax(top, fit);
  }
  size_t first = best, last = best;
  for (size_t i = 0; i + 1 < steps->count; i++) {
    if (fit_of_cut(steps, i, upper, all) < top - ROUNDING_SLACK)
      continue;
    first = i < first ? i : first;
    last = i > last ? i : last;
  }
  return roundest(steps->items[first].value, steps->items[last + 1].value);
}

static void refine_bound(Rule *rule, Clause *clause, bool upper, const Subset *subset) {
  double *const bound = upper ? &clause->below : &clause->above;
  const double binned = *bound;
  if (isinf(binned))
    return;
  *bound = upper ? INFINITY : -INFINITY;
  const Steps steps = steps_of(rule, clause, subset);
  *bound = steps.count < 2 ? binned : choose_threshold(&steps, upper, subset->all);
  if (upper) {
    clause->or_equal = false;
    for (size_t i = 0; i < steps.count; i++)
      clause->or_equal |= steps.items[i].value == *bound;
  }
  free(steps.items);
}

static void name_lone_value(const Rule *rule, Clause *clause, const Subset *subset) {
  if (isinf(clause->above) || isinf(clause->below))
    return;
  const Steps steps = steps_of(rule, clause, subset);
  clause->only_equal = steps.count == 1;
  clause->below = clause->only_equal ? steps.items[0].value : clause->below;
  free(steps.items);
}

static Clause clause_of(const Condition *condition, const Feature *feature) {
  Clause clause = {.feature = feature,
                   .on_levels = condition->on_levels,
                   .above = -INFINITY,
                   .below = INFINITY,
                   .or_equal = true};
  memcpy(clause.admits, condition->admits, sizeof clause.admits);
  if (!condition->on_levels) {
    clause.above = condition->first > 0 ? feature->cuts[condition->first - 1] : -INFINITY;
    clause.below = feature->cuts[condition->last];
  }
  return clause;
}

Rule rule_of(const Box *box, const Subset *subset) {
  Rule rule = {0};
  for (size_t feature = 0; feature < subset->features->varying.count; feature++)
    for (size_t i = 0; i < box->count; i++)
      if (box->conditions[i].feature == feature)
        rule.clauses[rule.count++] =
            clause_of(&box->conditions[i], &subset->features->varying.items[feature]);
  // The second round sees the other thresholds in their places.
  for (int round = 0; round < 2; round++)
    for (size_t i = 0; i < rule.count; i++) {
      refine_bound(&rule, &rule.clauses[i], false, subset);
      refine_bound(&rule, &rule.clauses[i], true, subset);
    }
  for (size_t i = 0; i < rule.count; i++)
    name_lone_value(&rule, &rule.clauses[i], subset);
  return rule;
}

static bool is_identifier(Span name) {
  for (size_t i = 0; i < name.length; i++)
    if (!isalnum((unsigned char)name.text[i]) && name.text[i] != '_')
      return false;
  return name.length > 0 && !isdigit((unsigned char)name.text[0]);
}

// Begins a comparison, after the `joint` unless it is the first since `start`.
static void write_subject(Buffer *out, size_t start, const char *joint, Span name,
                          const char *sign) {
  const char *const quote = is_identifier(name) ? "" : "`";
  buffer_printf(out, "%s%s%.*s%s %s ", out->length > start ? joint : "", quote, SPAN_ARGS(name),
                quote, sign);
}

// The levels that the clause admits, as alternatives, or else each one that it does not.
static void write_levels(const Clause *clause, bool admitted, Buffer *out) {
  const Feature *const feature = clause->feature;
  const size_t start = out->length;
  for (size_t level = 0; level < feature_levels(feature); level++) {
    if (clause->admits[feature->number_bins + level] != admitted)
      continue;
    write_subject(out, start, admitted ? " || " : " && ", feature->name, admitted ? "==" : "!=");
    buffer_add(out, feature->column->level_names.items[level]);
  }
}

static void write_clause(const Clause *clause, bool alone, Buffer *out) {
  size_t admitted = 0;
  for (size_t bin = 0; bin < clause->feature->bin_count; bin++)
    admitted += clause->admits[bin];
  const size_t start = out->length;
  if (clause->on_levels &&
      (clause->feature->number_bins > 0 || 2 * admitted <= feature_levels(clause->feature))) {
    const bool bracketed = admitted > 1 && !alone;
    buffer_add_text(out, bracketed ? "(" : "");
    write_levels(clause, true, out);
    buffer_add_text(out, bracketed ? ")" : "");
  } else if (clause->on_levels || (isinf(clause->above) && isinf(clause->below))) {
    write_levels(clause, false, out);
  }
  if (isfinite(clause->above) && !clause->only_equal) {
    write_subject(out, start, "", clause->feature->name, ">");
    buffer_add_number(out, clause->above);
  }
  if (isfinite(clause->below)) {
    const char *const sign = clause->only_equal ? "==" : clause->or_equal ? "<=" : "<";
    write_subject(out, start, " && ", clause->feature->name, sign);
    buffer_add_number(out, clause->below);
  }
}

void rule_write(const Rule *rule, Buffer *out) {
  for (size_t i = 0; i < rule->count; i++) {
    buffer_add_text(out, i ? " && " : "");
    write_clause(&rule->clauses[i], rule->count == 1, out);
  }
}
