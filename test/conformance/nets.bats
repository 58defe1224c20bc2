#!/usr/bin/env bats
load ../common

@test "the figures and verdicts of all nets up to 8 million states" {
  same "$("$ROOT/test/nets/published.py" "$DATA/nets" 0 8000000)" '26 nets, 176 verdicts'
}

# Both graphs are deterministic, so numbering states as a search by label meets them is canonical.
canonical() {
  jq -sc 'group_by(.from) | map({key: .[0].from, value: sort_by(.label)}) | from_entries as $out |
    {order: ["0"], next: 0} | until(.next == (.order | length);
      reduce ($out[.order[.next]] // [])[].to as $to (.; .order += [$to] - .order) | .next += 1) |
    .order as $order | $order | map($out[.] // [] | map(.to as $to | [.label, ($order | index([$to]))]))'
}

@test "class graphs are Tina's, up to the numbering of states" {
  for name in abp ifip; do
    same "$(roy-check "$DATA/nets/tpn/$name.net" --graph --space | jq -c 'select(.kind == "edge")' | canonical)" \
      "$(sed -nE 's/^\(([0-9]+),(".*"),([0-9]+)\)/{"from":"\1","label":\2,"to":"\3"}/p' "$DATA/nets/tpn/$name.aut" | canonical)"
  done
}
