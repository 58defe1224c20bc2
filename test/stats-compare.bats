#!/usr/bin/env bats
load common

results() { python3 "$ROOT/test/results.py" "$@"; }
comparisons() { roy-stats "$@" | jq -c 'select(.kind == "comparison")'; }

setup() {
  enter_scratch
  results 1000 'preds={"crash": i < 300, "same": i % 2 == 0}' >before
  results 1000 'preds={"crash": i < 290, "same": i % 2 == 0}' 'version="2"' >after
}

@test "one campaign is paired, which shows a change that two would not" {
  tac after | comparisons --compare before - >out
  holds '.[0] | [.pred, .verdict, .paired, .became_false, .became_true, .before.k, .after.k] ==
    ["crash", "lower", true, 10, 0, 300, 290] and .lo < -0.01 and .hi > -0.01' out
  holds '.[1] | .verdict == "undecided" and .difference == 0 and .hi < 0.004' out
  run -3 roy-stats -e --compare before after
  run -0 roy-stats -e --only crash --compare before after
  comparisons --compare after before | holds '.[0].verdict == "higher"'
  sed 's/"campaign":1/"campaign":2/' after >other
  comparisons --compare before other | holds '.[0] | .verdict == "undecided" and (.paired | not)
    and (.hi - .lo - 2 * 1.96 * (0.4159 / 1000 | sqrt) | fabs) < 0.003'
}

@test "versions and groups in one stream are compared" {
  cat before after | comparisons --compare 1 2 | holds '.[0] | .verdict == "lower" and .paired'
  comparisons --compare 1 2 before after --by '.input.id < 500' --only crash |
    holds 'map([.group, .verdict]) | sort == [[false, "undecided"], [true, "lower"]]'
  comparisons --by 'if .input.id < 500 then "early" else "late" end' --compare early late before |
    holds '.[0] | .verdict == "lower" and .difference == -0.6 and (.paired | not)'
}

@test "jobs that errored cannot make a fix look good" {
  results 1000 'preds={"crash": i < 300}' 'error="Timeout" if i < 100 else None' >hidden
  comparisons --only crash --compare before hidden |
    holds '.[0] | .verdict == "undecided" and .lo < -0.1 and .hi > 0'
}

@test "what cannot be compared is refused" {
  refuses 'needs BEFORE and AFTER' roy-stats --compare before
  refuses 'typo: No such file' roy-stats --compare before typo
  refuses '"3" is not a file, nor a version' roy-stats --compare 1 3 before after
  refuses 'fixed number of runs' roy-stats --compare before after --width 0.1
  results 10 'version=str(3 + i % 2)' of=None >several
  refuses 'several versions' roy-stats --compare before several
}

@test "the text and CSV views show every kind of record" {
  results 1000 'version=""' 'sample={"x": i}' 'preds={"crash": i < 290}' >plain
  local options=(--why --mean .input.id --only crash --compare before plain)
  run -0 roy-stats --format text "${options[@]}"
  contains "$output" 't, in plain: 1,000 results'
  contains "$output" 'where x < 290'
  contains "$output" 't, from before to plain: paired, 1,000 jobs'
  contains "$output" '0 became true, 10 false'
  same "$(roy-stats --format csv "${options[@]}" | cut -d , -f 1 | xargs)" \
    'kind estimate mean fit estimate mean fit effect region comparison'
}

@test "sides without a pred are refused, not passed in silence" {
  results 5 'preds={}' 'aux={"t": i}' >in
  refuses '--compare is for preds' roy-stats -e --mean .aux.t --compare in in
}
