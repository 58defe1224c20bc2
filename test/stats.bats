#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # jq's variables; bats sets stderr
load common

results() { python3 "$ROOT/test/results.py" "$@"; }

@test "an estimate has the Clopper-Pearson interval" {
  results 10 'preds={"ok": i < 5, "never": False}' | roy-stats >out
  holds '.[0] | [.kind, .experiment, .version, .pred, .n, .k, .errors, .p, .confidence, .complete]
    == ["estimate", "t", "1", "ok", 10, 5, 0, 0.5, 0.95, true]' out
  holds '(.[0].lo - 0.187086 | fabs) < 1e-6 and (.[0].hi - 0.812914 | fabs) < 1e-6' out
  holds '.[1].lo == 0 and (.[1].hi - (1 - pow(0.025; 0.1)) | fabs) < 1e-12' out
  results 10 'preds={"ok": False}' | roy-stats --confidence 0.99 |
    holds '(.[0].hi - (1 - pow(0.005; 0.1)) | fabs) < 1e-12'
}

@test "experiments, versions and specifications are never mixed, and campaigns add up" {
  { results 4 && results 4 'name="u"' && results 4 'version="2"' && results 4 'spec="z"' &&
    results 8 campaign=2; } >in
  roy-stats in | holds 'map([.experiment, .version, .spec, .n, .of]) ==
    [["t","1","s",12,12], ["u","1","s",4,4], ["t","2","s",4,4], ["t","1","z",4,4]]'
  contains "$(roy-stats --format text in)" 't, version 1, spec z: 4 results'
}

@test "errors and missing preds widen the interval, and are counted by kind" {
  results 100 'error="Timeout" if i < 2 else "ExitStatus" if i < 5 else None' \
    'preds={} if i < 10 else {"ok": i < 40}' >in
  results 100 'preds={"low": i < 30, "high": i < 40}' | roy-stats >bounds
  roy-stats in >out
  holds '.[0].lo == .[1].lo and .[0].hi == .[2].hi' out bounds
  holds '.[0] | [.n, .k, .errors, .error_kinds] ==
    [90, 30, 10, {Timeout: 2, ExitStatus: 3, Missing: 5}]' out
  run roy-stats --format text in
  contains "$output" '5 jobs errored (Timeout 2, ExitStatus 3); intervals hold whichever way'
  contains "$output" 'job 2: ExitStatus, code: 3, stderr: no licence'
  contains "$output" '5 completed without it'
  roy-stats --errors false in | holds '(.[0] | [.p, .lo, .hi]) == (.[1] | [.p, .lo, .hi])' - bounds
  roy-stats --errors true in | holds '(.[0] | [.p, .lo, .hi]) == (.[2] | [.p, .lo, .hi])' - bounds
  results 90 'preds={"ok": i < 30}' | roy-stats >dropped
  roy-stats --errors drop in | holds 'map([.p, .lo, .hi]) | .[0] == .[1]' - dropped
}

@test "with no completed job it names the commonest cause" {
  results 9 'error="Timeout" if i < 2 else "ExitStatus"' >errors
  refuses 'most often ExitStatus (7)' roy-stats errors
  contains "$stderr" 'no licence'
  refuses 'no results' roy-stats /dev/null
  results 4 'name="good"' >good
  run -3 roy-stats -e good errors
  holds '.[1] | [.pred, .n, .errors, .p, .lo, .hi] == [null, 0, 9, null, 0, 1]' <<<"$output"
}

@test "a fragment never looks complete" {
  results 1960 of=2000 >in
  run -0 --separate-stderr roy-stats in
  holds '.[0] | [.seen, .of, .complete] == [1960, 2000, false]' <<<"$output"
  contains "$stderr" '1,960 of 2,000'
  run -3 roy-stats -e --format text in
  contains "$output" '1,960 of 2,000'
  run -3 roy-stats -e --test 'ok < 0.9' in
  results 40 of=2000 'id=1960 + i' | roy-stats -e in - | holds '.[0].complete'
}

@test "a job is never counted twice" {
  results 200 of=600 'id=3 * i' >shard0
  results 200 of=600 'id=3 * i + 1' >shard1
  results 200 of=600 'id=3 * i + 2' >shard2
  roy-stats -e shard2 shard0 shard1 | holds '.[0].n == 600'
  refuses 'shard0:1: job 0 of experiment "t", campaign 1, would be counted twice' \
    roy-stats shard0 shard1 shard0
  sed -n 78p shard1 >again
  refuses 'again:1: job 232 ' roy-stats shard1 shard2 again
  sed -E 's/"(id|of)":([0-9]+)/"\1":"\2"/g' shard0 >quoted
  refuses 'would be counted twice' roy-stats shard0 quoted
  run -3 roy-stats -e quoted
  results 5 id=None of=None >anonymous
  roy-stats anonymous anonymous | holds '.[0].n == 10'
}

@test "a malformed line is an error with its number, on any number of threads" {
  results 3000 >in
  local edit
  for edit in 's/}$//' 's/"id":/"id":0/' 's/"id":/"id":-/' 's/"of":/"of":0./' 's/"ok":false/"ok":0/' 's/"ok":false/"ok":false,"ok":true/' \
    's/"status"/"state"/' 's/"preds"/"pred"/' 's/"stderr":"/&\\q/' 's/"stderr":"/&\xff/' 's/.*/3/'; do
    sed "2502$edit" in >bad
    refuses 'bad:2502: ' roy-stats -j 1 bad
    refuses 'bad:2502: ' roy-stats -j 3 bad
  done
  roy-sample -n 1 -j '{"name":"t","version":"1","cmd":["true"],"input":{}}' >unrun
  refuses 'run it through roy-exec' roy-stats unrun
}

@test "Royale's arrays, gzip, CRLF and other records among the results read the same" {
  results 50 id=None of=None >in
  roy-stats in >expected
  jq -s 'map(del(.kind))' in | roy-stats | cmp - expected
  sed 's/$/\r\n/' in | gzip | roy-stats | cmp - expected
  echo '{"kind":"violation"}' | roy-stats in - 2>note | cmp - expected
  contains "$(<note)" 'passed over 1 '
}

@test "lines of one shape may hold any values" {
  results 600 'name=["a", "b\"", "é"][i % 3]' 'version=[1, "1", None, {"v": 2}][i // 150]' of=None \
    'preds={"ok": [True, False, None, True, True][i % 5]}' 'aux={"list": [0] * (i % 11)}' >in
  roy-stats in | holds 'length == 12 and all([.n, .k, .errors] == [40, 30, 10])'
}

@test "--pred runs jq, and a result that it cannot judge is not dropped" {
  results 20 'sample={"x": i}' 'aux={"t": "late" if i == 19 else i * 2}' >in
  roy-stats --only big --pred 'big=.input.sample.x >= 15' --pred 'odd=.sample | .x % 2 == 1' \
    --pred 'slow=.aux.t + 1 > 20' --pred 'both=[.preds[], .sample.x > 9] | all' in >out
  holds 'map([.pred, .n, .k]) == [["big",20,5], ["odd",20,10], ["slow",19,9], ["both",20,2]]' out
  holds '.[2].missing_sample | contains("cannot be added")' out
  roy-stats --pred 'ok=.preds.ok | not' in | holds 'map(.k) == [15]'
  refuses 'in:1: --pred a gives a number' roy-stats --pred a=.sample.x in
  refuses 'more than one value' roy-stats --pred 'a=true, false' in
  refuses 'has no value on any result' roy-stats --pred a=.aux.typo in
  refuses 'syntax error' roy-stats --pred 'a=.x >' in
  refuses 'NAME=JQ' roy-stats --pred '.x == 1' in
}

@test "--by splits by value, in order, keeping every digit" {
  results 12 'sample={"x": [10, 9, 9.0, 2**63 + 1, 2**63 + 2, "a"][i % 6]}' >in
  same "$(roy-stats --by .sample.x --format csv in | cut -d , -f 5,7 | xargs)" \
    'group,n 9,4 10,2 9223372036854775809,2 9223372036854775810,2 a,2'
  roy-stats --by '.input.id % 2' --by '.input.id < 6' in |
    holds 'map(.group) == [[0,false], [0,true], [1,false], [1,true]]'
}

@test "an errored job counts against every group that its output might have put it in" {
  results 20 'sample={"x": i % 2}' 'aux={"y": i // 10}' 'error="Timeout" if i in (0, 2) else None' >in
  roy-stats --by .sample.x in | holds 'map([.n, .errors]) == [[8, 2], [10, 0]]'
  roy-stats --by '.aux.y > 0' in | holds 'map([.n, .errors]) == [[8, 2], [10, 2]]'
}

@test "flagged passes are counted" {
  results 12 'preds={"a": True, "b": True}' \
    'flags=[None, {"a": ["vacuous"]}, {"a": ["vacuous", "truncated"]}, {"a": ["truncated"]}][i % 4]' >in
  roy-stats in | holds 'map([.vacuous, .truncated]) == [[6, 6], [null, null]]'
  contains "$(roy-stats --format text in)" '6 passed vacuously'
}

@test "--mean gives the mean, quantiles and an interval" {
  results 102 'aux={"t": i if i < 101 else None}' >in
  roy-stats --mean .aux.t in | holds '.[1] | [.kind, .n, .errors, .mean, .min, .max, .method] ==
    ["mean", 101, 1, 50, 0, 100, "approximate"] and .quantiles.p95 == 95 and .quantiles.median == 50
    and (.hi - 50 - 1.983972 * (8.5 | sqrt) | fabs) < 1e-5'
  roy-stats --mean .aux.t --range 0,100 in |
    holds '.[1] | .method == "guaranteed" and .lo > 30 and .lo < 44 and .hi > 56 and .hi < 70'
  refuses 'in:52: --mean ".aux.t" gives 51, which is outside' roy-stats --mean .aux.t --range 0,50 in
  refuses 'not a number' roy-stats --mean .kind in
  refuses 'needs a --mean' roy-stats --range 0,1 in
}

@test "names from the results stay text" {
  results 2 'name="\x1b[2Jt"' 'preds={"=1+1": True}' >in
  [[ $(roy-stats --format text in) != *$'\e'* ]]
  contains "$(roy-stats --format csv in)" "'=1+1"
}

@test "memory stays small on a long stream" {
  is_sanitized && skip
  roy-sample -n 400000 -j '{"name":"t","version":"1","cmd":["true"],"input":{}}' |
    sed 's/"run":.*/"status":{"Complete":{"output":{"preds":{"ok":true}}}}}/' |
    /usr/bin/time -o memory -f %M roy-stats --mean .input.id | holds '.[0].n == 400000'
  (($(<memory) < 16000))
}

@test "an error that calls itself Missing is not taken for a missing pred" {
  results 6 'error="Missing" if i < 2 else None' 'preds={"ok": True} if i > 2 else {}' | roy-stats |
    holds '.[0].error_kinds == {Other: 2, Missing: 1}'
}

@test "lines may end in a CR alone" {
  results 20 >in
  tr '\n' '\r' <in >cr
  roy-stats cr | cmp - <(roy-stats in)
}
