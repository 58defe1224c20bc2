#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq's variables
load ../common

@test "intervals match R's" {
  # The largest counts cannot be fed as results, so the library is called directly.
  cat >intervals.c <<'END'
#include "stats/interval.h"
#include <stdio.h>
int main(void) {
  double k, n, confidence, lo, hi;
  while (scanf("%lf,%lf,%lf,%lf,%lf", &k, &n, &confidence, &lo, &hi) == 5) {
    const Interval found = interval_exact((Tally){k, n - k, 0}, confidence);
    printf("[%.17g,%.17g]\n[%.17g,%.17g]\n", found.lo, lo, found.hi, hi);
  }
}
END
  cc -DMATHLIB_STANDALONE -I"$ROOT/lib" intervals.c "$ROOT"/lib/stats/{interval,distribution}.c \
    -lRmath -lm -o intervals
  tail -n +2 "$DATA/stats/intervals.csv" | ./intervals |
    holds 'length == 84 and all((.[0] - .[1] | fabs) <= 1e-9 * .[1])'
}

@test "roy-stats prints those intervals, for up to a million results" {
  local k n confidence lo hi rows=0
  while IFS=, read -r k n confidence lo hi; do
    ((n <= 1000000)) || continue
    awk -v k="$k" -v n="$n" 'BEGIN {
      line = "{\"input\":{},\"status\":{\"Complete\":{\"output\":{\"preds\":{\"ok\":"
      for (i = 0; i < n; i++) print line (i < k ? "true" : "false") "}}}}}" }' |
      roy-stats --confidence "$confidence" |
      holds ".[0] | (.lo - $lo | fabs) <= 1e-9 * $lo and (.hi - $hi | fabs) <= 1e-9 * $hi"
    rows=$((rows + 1))
  done < <(tail -n +2 "$DATA/stats/intervals.csv")
  same "$rows" 28
}

@test "the regression matches R's glm" {
  roy-stats --why "$DATA/stats/attribution.ndjson" | jq -s . >found
  local prelude='def near($b): (. / $b - 1 | fabs) < 1e-6; .[0] as $r | .[1] as $found |
    def records($kind; $pred): $found[] | select(.kind == $kind and .pred == $pred); '
  set -- "$DATA/stats/attribution.expected.json" found
  holds "$prelude"'[records("effect"; "safe") |
    $r.preds.safe.coefficients[.input + (if .level then "=" + .level else "" end)] as $c |
    (.coef | near($c.estimate)) and (.se | near($c.std_error)) and (.z | near($c.z)) and
    (.p_value | near($c.p)) and if .level then .reference == $r.reference_levels[.input]
      else .standardised | near($c.standardised_estimate) end] | length == 7 and all' "$@"
  holds "$prelude"'$r.preds.safe as $safe | records("fit"; "safe") |
    .k == $safe.true_count and .constants == $r.constant_inputs and
    (.deviance | near($safe.deviance)) and (.null_deviance | near($safe.null_deviance)) and
    (.intercept | near($safe.coefficients["(Intercept)"].estimate)) and
    (.intercept_se | near($safe.coefficients["(Intercept)"].std_error))' "$@"
  holds "$prelude"'records("fit"; "fast") | .k == $r.preds.fast.true_count and
    .separated_by == [$r.preds.fast.separated_by]' "$@"
}
