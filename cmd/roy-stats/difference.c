// A Clopper-Pearson bound is a quantile of the beta distribution that one more run, with the least
// favourable outcome, would leave. These bounds are quantiles of a function of two such variables.
#include "difference.h"

#include "stats/distribution.h"

#include <math.h>

// With a or b zero, it is certain to be 0 or 1.
typedef struct {
  double a, b;
} Beta;

static double beta_mean(Beta beta) { return beta.a / (beta.a + beta.b); }

static double beta_deviation(Beta beta) {
  return sqrt(beta_mean(beta) * (1 - beta_mean(beta)) / (beta.a + beta.b + 1));
}

static double at_most(Beta beta, double x) {
  if (beta.a == 0 || beta.b == 0)
    return x >= beta_mean(beta);
  return beta_cdf(x, beta.a, beta.b);
}

static double at_least(Beta beta, double x) { return at_most((Beta){beta.b, beta.a}, 1 - x); }

// The value whose rank among the distribution's is that of z among a normal's.
static double at_normal_score(Beta beta, double z) {
  if (beta.a == 0 || beta.b == 0)
    return beta_mean(beta);
  return z <= 0 ? beta_quantile(normal_cdf(z), beta.a, beta.b)
                : 1 - beta_quantile(normal_cdf(-z), beta.b, beta.a);
}

// The chance that the change is at most `change`, given the value of one variable.
typedef double Conditional(Beta other, double given, double change);

// `given` must be the variable with less effect, so that what is summed over it is smooth.
static double lower_quantile(Beta given, Beta other, Conditional *chance, double confidence) {
  enum { NODES = 141 };
  const double step = 0.1;
  double values[NODES], weights[NODES];
  for (int i = 0; i < NODES; i++) {
    const double z = (i - (NODES - 1) / 2.0) * step;
    values[i] = at_normal_score(given, z);
    weights[i] = step * exp(-z * z / 2) / sqrt(2 * M_PI);
  }
  double low = -1, high = 1;
  for (int halving = 0; halving < 48; halving++) {
    const double middle = (low + high) / 2;
    double tail = 0;
    for (int i = 0; i < NODES; i++)
      tail += weights[i] * chance(other, values[i], middle);
    *(tail <= (1 - confidence) / 2 ? &low : &high) = middle;
  }
  return low;
}

static double given_before(Beta after, double before, double change) {
  return at_most(after, before + change);
}

static double given_after(Beta before, double after, double change) {
  return at_least(before, after - change);
}

static double independent_lower(Tally from, Tally to, double confidence) {
  const Beta before = {(double)(from.yes + from.unknown) + 1, (double)from.no};
  const Beta after = {(double)to.yes, (double)(to.no + to.unknown) + 1};
  return beta_deviation(before) < beta_deviation(after)
             ? lower_quantile(before, after, given_before, confidence)
             : lower_quantile(after, before, given_after, confidence);
}

Interval difference_independent(Tally before, Tally after, double confidence) {
  return (Interval){independent_lower(before, after, confidence),
                    0 - independent_lower(after, before, confidence)};
}

// Between pairs, the change is moved * (2 * rose - 1): `moved` is the share of jobs whose outcome
// changed, and `rose` the share of those that changed upwards.
static double given_moved(Beta rose, double moved, double change) {
  return moved > 0 ? at_most(rose, (1 + change / moved) / 2) : change >= 0;
}

static double given_rose(Beta moved, double rose, double change) {
  const double balance = 2 * rose - 1;
  if (balance == 0)
    return change >= 0;
  return balance > 0 ? at_most(moved, change / balance) : at_least(moved, change / balance);
}

// Jobs are `rising` if they went from `from` to `to` for certain, and `falling` if they may have
// gone the other way.
static double paired_lower(const Pairs *pairs, Outcome from, Outcome to, double confidence) {
  double all = 0, falling = 0;
  for (Outcome before = 0; before < OUTCOME_COUNT; before++)
    for (Outcome after = 0; after < OUTCOME_COUNT; after++) {
      all += (double)pairs->count[before][after];
      falling += before != from && after != to ? (double)pairs->count[before][after] : 0;
    }
  const double rising = (double)pairs->count[from][to];
  const Beta moved = {rising + falling + 1, all - rising - falling}, rose = {rising, falling + 1};
  const double effect_of_moved = beta_deviation(moved) * fabs(2 * beta_mean(rose) - 1);
  return effect_of_moved < 2 * beta_deviation(rose) * beta_mean(moved)
             ? lower_quantile(moved, rose, given_moved, confidence)
             : lower_quantile(rose, moved, given_rose, confidence);
}

Interval difference_paired(const Pairs *pairs, double confidence) {
  return (Interval){paired_lower(pairs, OUTCOME_NO, OUTCOME_YES, confidence),
                    0 - paired_lower(pairs, OUTCOME_YES, OUTCOME_NO, confidence)};
}
