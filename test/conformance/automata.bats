#!/usr/bin/env bats
load ../common

@test "timed automata get TChecker's answers, with its numbers of zones" {
  local file labels reachable zones count=0
  while IFS=, read -r file labels reachable zones; do
    if [[ $labels ]]; then
      roy-check "$DATA/automata/$file" -q "EF(${labels// / \&\& })" >answer
      holds ".[0] | .value == $reachable and .method == \"exact\" and has(\"witness\") == $reachable" answer
    fi
    [[ ! $zones ]] || roy-check "$DATA/automata/$file" --space | holds ".[0].states == $zones"
    count=$((count + 1))
  done < <(tail -n +2 "$DATA/automata/expected.csv")
  same "$count" 10
}

@test "many more random automata agree with the naive explorers" {
  python3 "$ROOT/test/automata_oracle.py" closed 1000 60
  python3 "$ROOT/test/automata_oracle.py" open 1000 60
  python3 "$ROOT/test/automata_oracle.py" diagonal 1000 30
}
