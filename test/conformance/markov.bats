#!/usr/bin/env bats
# The published answers of the Quantitative Verification Benchmark Set. The largest models are
# checked by the benchmark.
load ../common
load ../markov_rows

@test "the smaller models have their published state counts and values" {
  local file
  for file in haddad-monmege.pm brp.prism herman.15.prism embedded.prism \
    consensus.2.prism consensus.4.prism resource-gathering.pm csma.3-4.prism dice.prism; do
    check_rows "$file"
  done
}

@test "simulation agrees with the numeric answers, in late windows too" {
  local model=("$DATA/markov/embedded.prism" -c MAX_COUNT=2) query
  for query in 'P=? [ F[40000,90000] "danger" ]' 'P=? [ !"down" U[20000,400000] "fail_io" ]' \
    'R{"up"}=? [ C<=20000 ]'; do
    roy-check "${model[@]}" -q "$query" >answers
    roy-check "${model[@]}" -q "$query" --method statistical --runs 1000 --seed 1 --confidence 0.999 >>answers
    holds '.[1].lo <= .[0].value and .[0].value <= .[1].hi and .[1].hi - .[1].lo < 0.15' answers
  done
}
