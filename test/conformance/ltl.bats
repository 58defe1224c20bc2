#!/usr/bin/env bats
# ltl-pxevaluation's verdicts on 125 game traces.
# shellcheck disable=SC2016 # jq's variables
load ../common

judge() { roy-ltl -a "$DATA/px/areas.json" --pos x,,y -f "$DATA/px/formulas.tsv" "$@" "$DATA"/px/traces/*.gz; }

@test "all 6,375 verdicts agree" {
  judge | jq -r '(.input.sample.trace | sub(".*/"; "") | rtrimstr(".csv.gz")) as $trace |
    .status.Complete.output.preds | to_entries[] | "\(.key),\($trace),\(.value)"' | sort >ours.csv
  same "$(wc -l <ours.csv)" 6375
  tail -n +2 "$DATA/px/verdicts.csv" | tr -d '\r' | sort | diff - ours.csv
}

@test "the suite's counts agree" {
  judge --suite | jq -r '"\(.pred) \(.sat) \(.unsat)"' | sort >ours.txt
  awk -F , 'NR > 1 { all[$1]++; sat[$1] += $3 ~ /true/ }
    END { for (name in all) print name, sat[name], all[name] - sat[name] }' "$DATA/px/verdicts.csv" |
    sort | diff - ours.txt
}

@test "no margin contradicts its verdict" {
  judge --robustness | holds 'map(.status.Complete.output | .preds as $preds | .robustness |
    to_entries[] | (if .value == "inf" then 1 elif .value == "-inf" then -1 else .value end) as $margin |
    $margin == 0 or ($margin > 0) == $preds[.key]) | length == 6375 and all'
}

@test "following gives the same results" {
  diff <(judge | jq -c .status.Complete.output.preds) \
    <(judge --follow | grep '^{"kind":"result"' | jq -c .status.Complete.output.preds)
}
