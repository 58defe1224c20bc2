#include "difference.h"

#include <math.h>

static double share(uint64_t part, uint64_t whole) { return (double)part / (double)whole; }

// The least that `gain` less `loss` can be. Neither has unknown outcomes.
static double lower_bound(Tally gain, Tally loss, double correlation, double confidence) {
  if (tally_runs(gain) == 0 || tally_runs(loss) == 0)
    return -1;
  const double up = share(gain.yes, tally_runs(gain)), down = share(loss.yes, tally_runs(loss));
  const double less_up = up - interval_exact(gain, confidence).lo;
  const double more_down = interval_exact(loss, confidence).hi - down;
  const double square =
      less_up * less_up + more_down * more_down - 2 * correlation * less_up * more_down;
  return fmax(-1, up - down - sqrt(square));
}

static double independent_lower(Tally before, Tally after, double confidence) {
  const Tally most_before = {.yes = before.yes + before.unknown, .no = before.no};
  const Tally fewest_after = {.yes = after.yes, .no = after.no + after.unknown};
  return lower_bound(fewest_after, most_before, 0, confidence);
}

Interval difference_independent(Tally before, Tally after, double confidence) {
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the upper end is the reverse change's
  const double reverse = independent_lower(after, before, confidence);
  return (Interval){independent_lower(before, after, confidence), 0 - reverse};
}

// Only the jobs that changed matter. `rising` changed from `from` to `to` for certain, and
// `falling` may have changed the other way.
static double paired_lower(const Pairs *pairs, Outcome from, Outcome to, double confidence) {
  uint64_t all = 0, falling = 0;
  for (Outcome before = 0; before < OUTCOME_COUNT; before++)
    for (Outcome after = 0; after < OUTCOME_COUNT; after++) {
      all += pairs->count[before][after];
      falling += before != from && after != to ? pairs->count[before][after] : 0;
    }
  const uint64_t rising = pairs->count[from][to];
  // The two are cells of one multinomial.
  const double correlation =
      rising && falling ? -sqrt(share(rising, all - rising) * share(falling, all - falling)) : 0;
  return lower_bound((Tally){.yes = rising, .no = all - rising},
                     (Tally){.yes = falling, .no = all - falling}, correlation, confidence);
}

Interval difference_paired(const Pairs *pairs, double confidence) {
  return (Interval){paired_lower(pairs, OUTCOME_NO, OUTCOME_YES, confidence),
                    0 - paired_lower(pairs, OUTCOME_YES, OUTCOME_NO, confidence)};
}
