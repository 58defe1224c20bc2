#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq's variables
load common

results() { python3 "$ROOT/test/results.py" "$@"; }

# of KIND PRED: those records from the shared campaign.
of() { jq -c --arg kind "$1" --arg pred "$2" 'select(.kind == $kind and .pred == $pred)' "$WHY"; }

setup_file() {
  export WHY=$BATS_FILE_TMPDIR/why
  results 5000 'sample={"speed": random.uniform(0, 10), "surface": random.choice(["wet", "ice", "dry"]),
    "g": 9.81} | {f"n{j}": random.random() for j in range(20)}' \
    'preds={"planted": not (speed > 7 and surface == "ice"),
      "noisy": random.random() < (0.6 if speed > 7 and surface == "ice" else 0.05),
      "ends": not 0.1 < n0 < 0.9, "xor": (n1 > 0.5) != (n2 > 0.5), "fast": speed > 7,
      "sum": n3 + n4 > 1.4, "icy": surface == "ice" and random.random() < speed / 10, "never": False}
      | {f"noise{p}": random.random() < p for p in (0.01, 0.1, 0.3, 0.5)}' |
    roy-stats --why >"$WHY"
}

@test "a planted rule is recovered among 20 noise inputs" {
  of region planted | holds 'map([.rule, .p, .outcome]) == [["speed > 7 && surface == \"ice\"", 0, false]]
    and (.[0].share - 0.1 | fabs) < 0.02 and .[0].n < 320'
  of region noisy | holds 'map(.rule) == ["speed > 7 && surface == \"ice\""]
    and .[0].lo < 0.6 and .[0].hi > 0.6'
}

@test "importance and regions catch both ends of a range, and two inputs together" {
  of effect ends | holds '.[0].input == "n0" and .[0].importance > 0.9 and (.[0].z | fabs) < 4'
  of region ends | holds 'map(.rule) | sort == ["n0 < 0.1", "n0 > 0.9"]'
  of effect xor | holds '(.[:2] | map(.input) | sort) == ["n1", "n2"] and .[1].importance > 0.8
    and .[2].importance < 0.01'
  of region xor | holds '(map(.rule) | sort) == ["n1 < 0.5 && n2 < 0.5", "n1 > 0.5 && n2 > 0.5"]
    and all(.outcome == false and .p == 0)'
}

@test "pure noise has no region and no importance" {
  holds 'map(select(.pred | startswith("noise"))) | all(.kind != "region") and
    (map(.importance | numbers) | length == 92 and max < 0.01)' "$WHY"
}

@test "separation and a pred that never varies are named" {
  of fit fast | holds '.[0] | [.status, .separated_by, .constants] == ["separated", ["speed"], ["g"]]'
  of fit sum | holds '.[0] | [.status, .separated_by] == ["separated", ["n3", "n4"]]'
  { of effect fast && of effect sum; } | holds 'all(.coef == null and .se == null)'
  of fit icy | holds '.[0] | [.status, .separated_by] == ["partly separated", ["surface"]]'
  of effect icy | holds 'all((.coef == null) == (.input == "surface")) and all(.se < 1)'
  of fit never | holds '.[0].status == "constant"'
}

@test "a table of two levels gives the log odds ratio and Woolf's error, at any scale" {
  local preds='preds={"ok": i // 2 < (30, 60)[i % 2]}' scale
  results 200 'sample={"s": ["b", "a b"][i % 2]}' "$preds" | roy-stats --why >out
  holds '.[2] | [.level, .reference] == ["b", "a b"] and (.coef + (3.5 | log) | fabs) < 1e-9
    and (.se - (1/30 + 1/70 + 1/60 + 1/40 | sqrt) | fabs) < 1e-9' out
  for scale in 1e-200 1e200; do
    results 200 "sample={'x': (1000 + i % 2) * $scale}" "$preds" | roy-stats --why |
      holds "(.[2].coef * $scale / (3.5 | log) - 1 | fabs) < 1e-9"
  done
}

@test "awkward inputs are fitted or named" {
  results 1200 'sample={"x": (x := random.random()), "twice": 2 * x, "file": f"run{i}",
    "top speed": random.choice(["auto", random.random()])} | ({"late": 1} if i > 600 else {})' \
    'preds={"ok": random.random() < 0.2 + 0.6 * x}' 'error="Timeout" if i % 100 == 0 else None' >in
  roy-stats --why in >out
  holds '.[1] | [.status, .left_out, .errors] == ["ok", ["file"], 12]' out
  holds 'map(select(.kind == "effect") | [.input, .level, .note]) | sort == [["late", null, null],
    ["top speed", null, null], ["top speed", "auto", null], ["twice", null, "collinear"],
    ["x", null, null]]' out
  holds 'map(select(.kind == "region"))[0].errors > 0' out
  roy-stats --why --only a --pred 'a=.sample["top speed"] == "auto"' in |
    holds '.[-1].rule | test("^`top speed` [!=]= \"auto\"$")'
}

@test "one wild value is not taken for separation" {
  results 500 'sample={"x": random.random() if i else 1e12}' 'preds={"ok": random.random() < x}' |
    roy-stats --why | holds '.[1].status == "ok" and .[2].coef > 3 and .[2].coef < 8'
}

@test "rules name one value, several levels, or the levels left out" {
  results 3000 'sample={"gear": random.randint(1, 5), "s": random.choice("abcdefgh")}' \
    'preds={"one": gear == 3, "some": gear > 3 and s in "be", "most": gear < 2 and s != "c"}' |
    roy-stats --why | jq -r 'select(.kind == "region").rule' >rules
  same "$(sed -n 1p rules)" 'gear == 3'
  [[ $(sed -n 2p rules) == 'gear > 3 && (s == "'[be]'" || s == "'[be]'")' ]]
  same "$(sed -n '3,$p' rules)" 'gear <= 1 && s != "c"'
}
