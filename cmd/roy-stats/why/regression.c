// Newton's method. At a finite optimum its steps vanish along with the gain that they promise.
// Under separation the gain vanishes but the steps do not, and they point at the terms that
// diverge.
#include "regression.h"

#include "cholesky.h"
#include "subset.h"

#include <math.h>

enum { MAX_ITERATIONS = 200, MAX_HALVINGS = 40 };

// A row that is told with this margin of log-odds adds nothing that a double can hold.
static const double CERTAIN = 100;

static const double COLLINEAR = 1e-11, SINGULAR = 1e-15;

// Of the largest standardised coefficient or step: a term with less has no part in the separation.
static const double PART_IN_COMPLETE = 0.1, PART_IN_PARTIAL = 1e-3;

typedef struct {
  const Design *design;
  size_t size;
  Cell all;
  double *beta, *step, *gradient, *hessian;
  bool *collinear, *dropped;
  double deviance;
  bool all_told; // the present coefficients get every outcome right
} Newton;

static void add_row(Newton *newton, const size_t *terms, const double *values, size_t count,
                    bool yes) {
  double logit = 0;
  for (size_t i = 0; i < count; i++)
    logit += newton->beta[terms[i]] * values[i];
  const double margin = yes ? logit : -logit;
  if (margin > CERTAIN)
    return;
  const double small = exp(-fabs(margin));
  const double miss = (margin > 0 ? small : 1) / (1 + small);
  const double weight = small / ((1 + small) * (1 + small));
  newton->deviance += 2 * (log1p(small) + (margin < 0 ? -margin : 0));
  newton->all_told &= margin > 0;
  for (size_t i = 0; i < count; i++) {
    double *const row = newton->hessian + terms[i] * newton->size;
    const double weighted = weight * values[i];
    newton->gradient[terms[i]] += (yes ? miss : -miss) * values[i];
    for (size_t j = 0; j <= i; j++)
      row[terms[j]] += weighted * values[j];
  }
}

static void evaluate(Newton *newton) {
  const Design *const design = newton->design;
  memset(newton->gradient, 0, newton->size * sizeof(double));
  memset(newton->hessian, 0, newton->size * newton->size * sizeof(double));
  newton->deviance = 0;
  newton->all_told = true;
  size_t terms[MAX_INPUTS + 1];
  double values[MAX_INPUTS + 1];
  for (size_t row = 0; row < design->features->rows; row++)
    if (design->outcomes[row] != OUTCOME_UNKNOWN)
      add_row(newton, terms, values, design_row(design, row, terms, values),
              design->outcomes[row] == OUTCOME_YES);
}

// Takes the step, or as much of it as does not make the fit worse.
static void advance(Newton *newton) {
  const double before = newton->deviance;
  double move = 1;
  for (int halving = 0; halving < MAX_HALVINGS; halving++) {
    for (size_t i = 0; i < newton->size; i++)
      newton->beta[i] += move * newton->step[i];
    evaluate(newton);
    if (newton->deviance <= before * (1 + 1e-9))
      return;
    move = -fabs(move) / 2;
  }
}

// Factors the Hessian. If it has become singular, the last step is kept and the result is false.
static bool plan_step(Newton *newton, bool first) {
  memcpy(newton->dropped, newton->collinear, newton->size);
  cholesky_factor(newton->hessian, newton->size, newton->dropped, first ? COLLINEAR : SINGULAR);
  if (first)
    memcpy(newton->collinear, newton->dropped, newton->size);
  if (memcmp(newton->collinear, newton->dropped, newton->size) != 0)
    return false;
  memcpy(newton->step, newton->gradient, newton->size * sizeof(double));
  cholesky_solve(newton->hessian, newton->size, newton->dropped, newton->step);
  return true;
}

static double largest(const double *values, size_t count) {
  double most = 0;
  for (size_t i = 0; i < count; i++)
    most = fmax(most, fabs(values[i]));
  return most;
}

static FitStatus iterate(Newton *newton) {
  const double no_gain = fmax(1e-10, 1e-13 * newton->all.rows);
  newton->beta[0] = log(newton->all.hits / (newton->all.rows - newton->all.hits));
  evaluate(newton);
  int idle = 0;
  for (int iteration = 0; iteration < MAX_ITERATIONS && idle < 4; iteration++) {
    if (iteration > 0)
      advance(newton);
    if (newton->all_told)
      return FIT_SEPARATED;
    if (!plan_step(newton, iteration == 0))
      break;
    double gain = 0;
    for (size_t i = 0; i < newton->size; i++)
      gain += newton->gradient[i] * newton->step[i];
    idle = gain < no_gain ? idle + 1 : 0;
    if (idle &&
        largest(newton->step, newton->size) < 1e-9 * (1 + largest(newton->beta, newton->size)))
      return FIT_OK;
  }
  // Rounding alone keeps the steps of an ill-conditioned fit from getting any smaller.
  return largest(newton->step, newton->size) < 1e-3 ? FIT_OK : FIT_PARTLY_SEPARATED;
}

// The estimate and standard error of a weighted sum of the standardised coefficients.
static Coefficient combination(const Newton *newton, const double *weights) {
  double *const solved = newton->gradient;
  memcpy(solved, weights, newton->size * sizeof(double));
  cholesky_solve(newton->hessian, newton->size, newton->dropped, solved);
  double value = 0, variance = 0;
  for (size_t i = 0; i < newton->size; i++) {
    value += weights[i] * newton->beta[i];
    variance += weights[i] * solved[i];
  }
  return (Coefficient){TERM_FITTED, value, sqrt(variance)};
}

static void read_coefficients(const Newton *newton, Coefficient *coefficients) {
  const Term *const terms = newton->design->terms.items;
  double *const weights = allocate(newton->size, sizeof *weights);
  for (size_t i = 1; i < newton->size; i++) {
    weights[i] = 1;
    coefficients[i] = combination(newton, weights);
    weights[i] = 0;
    coefficients[i].value /= terms[i].deviation;
    coefficients[i].error /= terms[i].deviation;
    if (newton->dropped[i])
      coefficients[i].status = newton->collinear[i] ? TERM_COLLINEAR : TERM_SEPARATING;
  }
  for (size_t i = 0; i < newton->size; i++)
    weights[i] = i ? -terms[i].centre / terms[i].deviation : 1;
  coefficients[0] = combination(newton, weights);
  free(weights);
}

static void mark_separating(const double *direction, size_t size, double part,
                            Coefficient *coefficients) {
  const double threshold = part * largest(direction + 1, size - 1);
  for (size_t i = 1; i < size; i++)
    if (fabs(direction[i]) >= threshold)
      coefficients[i].status = TERM_SEPARATING;
  coefficients[0].status = TERM_UNFITTED;
}

static void run_newton(const Design *design, Cell all, Fit *fit) {
  const size_t size = design->terms.count;
  double *const numbers = allocate(size * (size + 3), sizeof *numbers);
  bool *const marks = allocate(2 * size, sizeof *marks);
  Newton newton = {.design = design,
                   .size = size,
                   .all = all,
                   .beta = numbers,
                   .step = numbers + size,
                   .gradient = numbers + 2 * size,
                   .hessian = numbers + 3 * size,
                   .collinear = marks,
                   .dropped = marks + size};
  fit->status = iterate(&newton);
  if (fit->status == FIT_SEPARATED) {
    mark_separating(newton.beta, size, PART_IN_COMPLETE, fit->coefficients);
  } else {
    fit->deviance = newton.deviance;
    read_coefficients(&newton, fit->coefficients);
  }
  if (fit->status == FIT_PARTLY_SEPARATED)
    mark_separating(newton.step, size, PART_IN_PARTIAL, fit->coefficients);
  free(numbers);
  free(marks);
}

static bool mark_lone_separators(const Design *design, Coefficient *coefficients) {
  bool any = false, separates = false;
  for (size_t i = 1; i < design->terms.count; i++) {
    const size_t feature = design->terms.items[i].feature;
    if (feature != design->terms.items[i - 1].feature)
      separates = design_separates(design, feature);
    coefficients[i].status = separates ? TERM_SEPARATING : TERM_UNFITTED;
    any |= separates;
  }
  return any;
}

Fit regression_fit(const Design *design) {
  Cell all = {0, 0};
  for (size_t row = 0; row < design->features->rows; row++)
    if (design->outcomes[row] != OUTCOME_UNKNOWN)
      all = cell_sum(all, (Cell){design->outcomes[row] == OUTCOME_YES, 1});
  Fit fit = {.coefficients = allocate(design->terms.count, sizeof(Coefficient)),
             .deviance = NAN,
             .null_deviance = 2 * cell_entropy(all)};
  if (fit.null_deviance <= 0)
    fit.status = FIT_CONSTANT;
  else if (mark_lone_separators(design, fit.coefficients))
    fit.status = FIT_SEPARATED;
  else if (design->terms.count > MAX_TERMS)
    fit.status = FIT_TOO_LARGE;
  else
    run_newton(design, all, &fit);
  return fit;
}
