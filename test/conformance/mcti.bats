#!/usr/bin/env bats
load ../common

@test "mcti-detect's examples give every known overlap, at its date" {
  local groups a b overlaps rows=0
  cd "$DATA/mcti"
  while IFS=, read -r groups a b overlaps; do
    same "$(roy-mcti -t "$a" -t "$b" -g "$groups" | jq -r '"\(.a)/\(.b)@\(.date)"' | xargs)" "$overlaps"
    roy-mcti -t "$a" -t "$b" -g "$groups" --graph | roy-dot | dot -Tsvg >/dev/null
    rows=$((rows + 1))
  done < <(tail -n +2 expected.csv | tr -d '\r')
  same "$rows" 12
}
