#include "stats/interval.h"

#include "stats/distribution.h"

#include <math.h>

Interval interval_exact(Tally tally, double confidence) {
  const double tail = (1 - confidence) / 2;
  const double yes = (double)tally.yes, no = (double)tally.no, unknown = (double)tally.unknown;
  return (Interval){
      .lo = tally.yes ? beta_quantile(tail, yes, no + unknown + 1) : 0,
      .hi = tally.no ? beta_quantile(1 - tail, yes + unknown + 1, no) : 1,
  };
}

// The likelihood ratio of q to p, averaged over q in (0, p) with density proportional to
// 1/sqrt(q), is a martingale when p is the truth, and grows with p. By Ville's inequality it ever
// reaches 1/tail with probability at most `tail` (Robbins, 1970).
bool interval_anytime_below(Tally tally, double confidence, double p) {
  const double most = (double)(tally.yes + tally.unknown), no = (double)tally.no;
  if (p * (most + no) <= most)
    return false;
  if (p >= 1)
    return true;
  const double a = most + 0.5, b = no + 1;
  const double log_ratio = log(beta_cdf(p, a, b) / (2 * p)) - beta_log_density(p, a, b);
  return log_ratio >= -log((1 - confidence) / 2);
}

static double anytime_upper(Tally tally, double confidence) {
  double inside = 0, outside = 1;
  for (;;) {
    const double middle = (inside + outside) / 2;
    if (middle <= inside || middle >= outside)
      return outside;
    if (interval_anytime_below(tally, confidence, middle))
      outside = middle;
    else
      inside = middle;
  }
}

Interval interval_anytime(Tally tally, double confidence) {
  return (Interval){1 - anytime_upper(tally_negated(tally), confidence),
                    anytime_upper(tally, confidence)};
}
