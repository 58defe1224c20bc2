#!/usr/bin/env bats
load common

results() { python3 "$ROOT/test/results.py" "$@"; }

# Without ids, so that repeating a stretch of results makes no duplicate.
endless() {
  results "$1" of=None id=None "${@:2}" >stretch
  while cat stretch; do :; done 2>/dev/null
  return 0
}

@test "--width ends an endless stream, sooner for a rare outcome" {
  endless 1000 'preds={"half": i % 2 == 0, "rare": i % 200 == 0}' | roy-stats -e --width 0.02 >out
  holds 'all(.reached and .stopped == "goal" and .hi - .lo <= 0.02)' out
  holds '.[0] | .n <= 12000 and .lo < 0.5 and .hi > 0.5' out
  holds '.[1] | .n <= 2000 and .lo < 0.005 and .hi > 0.005' out
}

@test "--test gives each relation's verdict, and -e gates on it" {
  results 2000 >in
  roy-stats --test 'ok<0.3' --test 'ok <= 20%' --test 'ok > 0.2' --test ' ok >= 0.3' in |
    holds 'map(select(.kind == "test").verdict) == [true, false, true, false]'
  run -0 roy-stats -e --test 'ok < 0.3' in
  run -1 roy-stats -e --test 'ok < 0.2' in
  run -3 roy-stats -e --test 'ok < 0.251' in
  holds '.[1] | [.claim, .verdict, .n, .stopped] == ["ok < 0.251", null, 2000, "input"]' <<<"$output"
  results 100 'preds={"G(x > 0)": True}' | roy-stats -e --test 'G(x > 0) > 0.5'
}

@test "bad claims are refused" {
  results 10 'preds={"crash": False}' >in
  refuses 'did you mean "crash"?' roy-stats --test 'crsh < 0.1' in
  refuses 'not a probability' roy-stats --test 'crash < 5' in
  refuses 'one of < <= > >=' roy-stats --test 'crash = 0' in
  refuses 'must be above 0 and below' roy-stats --confidence 0.9999999999999999 --width 0.1 in
}

@test "neither rule runs for ever, and each says why it stopped" {
  endless 1000 | roy-stats --test 'ok < 0.25' --width 0.001 --max-runs 5000 |
    holds 'map([.n, .stopped]) == [[5000, "max-runs"], [5000, "max-runs"]] and .[1].verdict == null'
  endless 1000 | roy-stats --test 'ok < 0.25' | holds '.[1] | [.n, .stopped] == [1e6, "max-runs"]'
  endless 1000 'error="Timeout" if i % 10 == 1 else None' | roy-stats --test 'ok < 0.3' --width 0.05 |
    holds 'all(.stopped == "errors" and .n < 5000) and .[0].reached == false and .[1].verdict == null'
  endless 1000 'error="Timeout"' | refuses 'no job completed' roy-stats --width 0.02
  endless 1000 'preds={}' | refuses 'results have none' roy-stats --width 0.02
  endless 1000 | refuses 'no result has the pred' roy-stats --test 'typo < 0.01'
  endless 1000 | roy-stats --max-runs 7 | holds '.[0].n == 7'
}

@test "every experiment gets its verdict, interleaved or one after another" {
  endless 1000 'name="ab"[i % 2]' 'preds={"ok": i % 2 == 0 or i % 10 == 1}' |
    roy-stats --test 'ok > 0.001' --test 'ok > 0.3' |
    holds 'map(select(.claim == "ok > 0.3") | [.experiment, .verdict]) == [["a",true], ["b",false]]'
  { results 2000 'name="a"' && results 2000 'name="b"' 'preds={"ok": True}'; } |
    roy-stats --test 'ok < 0.5' | holds 'map(select(.kind == "test").verdict) == [true, false]'
}

@test "where it stops depends on neither blocks nor threads" {
  results 6000 of=None 'preds={"ok": random.random() < 0.3}' 'error="Signal" if i == 50 else None' >in
  local rules=(--width 0.06 --test 'ok < 0.33')
  roy-stats -j 1 "${rules[@]}" in >expected
  holds 'all(.stopped == "goal")' expected
  echo 'a torn line after the stop' >>in
  { dd if=in bs=777 status=none || true; } | roy-stats -j 4 "${rules[@]}" | cmp - expected
}

@test "it answers without waiting for a stream that stays open" {
  mkfifo pipe
  exec {held}<>pipe
  results 100 of=None 'preds={"ok": True}' >&"$held"
  timeout 10 roy-stats --test 'ok > 0.5' pipe | holds '.[1].verdict'
}

without_of() { results "$@" | jq -c 'del(.of)'; }

@test "an experiment that follows a decided one on a pipe is read, without a planned count too" {
  { without_of 300 'name="a"' && without_of 300 'name="b"' 'preds={"ok": True}'; } >lines
  jq -s . lines >array
  for file in lines array; do
    dd if=$file status=none | roy-stats --test 'ok < 0.5' |
      holds 'map(select(.kind == "test").verdict) == [true, false]'
  done
}

@test "an endless pipe without a planned count is left, with a note" {
  yes '{"input":{},"status":{"Complete":{"output":{"preds":{"ok":true}}}}}' 2>/dev/null |
    roy-stats -e --test 'ok > 0.5' >out 2>err || [ "${PIPESTATUS[1]}" = 0 ]
  grep -q 'taken to be endless' err
}

# An executor that notes each run, and answers with the given pred.
counted() {
  jq -nc --arg name "$1" --arg ok "$2" '{name: $name, version: "1", cmd: ["sh", "-c",
    "while read -r job; do echo >>runs; sleep 0.002; echo \($ARGS.named.ok |
      "{\"preds\":{\"ok\":\(.)},\"aux\":{\"trace\":[{\"x\":1}]}}" | @sh); done"]}'
}

@test "a finite campaign's jobs are skipped once the answer is known, and later experiments run" {
  for mode in --jobs=2 --persistent; do
    rm -f runs
    { roy-sample -n 5000 -j "$(counted a true)" && roy-sample -n 5000 -j "$(counted b false)"; } |
      roy-exec $mode | roy-stats --test 'ok > 0.5' >out
    holds 'map(select(.kind == "test") | [.verdict, .errors, .complete]) ==
      [[true, 0, true], [false, 0, true]]' out
    [ "$(wc -l <runs)" -lt 5000 ]
  done
}

@test "results that are being stored are never skipped" {
  roy-sample -n 60 --seed 1 -j "$(counted a true)" >planned
  roy-exec <planned | roy-stats --test 'ok > 0.5' >direct
  roy-exec <planned | tee copied | roy-stats --test 'ok > 0.5' | cmp - direct
  roy-exec --resume kept <planned | roy-stats --test 'ok > 0.5' | cmp - direct
  holds 'length == 120 and all(.status.Complete)' <(cat copied kept)
}

@test "roy-ltl passes the stop on, to a campaign or to endless traces" {
  roy-sample -n 5000 -j "$(counted a true)" | roy-exec | roy-ltl 'G(x > 0)' |
    roy-stats -e --test 'G(x > 0) > 0.5'
  [ "$(wc -l <runs)" -lt 5000 ]
  { awk 'BEGIN { for (;;) printf "{\"trace\":%d,\"x\":1}\n", i++ }' || true; } |
    roy-ltl 'G(x > 0)' | roy-stats -e --test 'G(x > 0) > 0.5' 2>err
  [ ! -s err ]
}

@test "a worker that gives no ids gets only whole requests when jobs are skipped" {
  cat >worker.py <<'EOF'
import json, sys
for line in sys.stdin:
    print(json.dumps({"preds": {"ok": json.loads(line)["id"] % 2 == 0}}), flush=True)
EOF
  roy-sample -n 100000 -j '{"name": "t", "cmd": ["python3", "worker.py"]}' |
    roy-exec --persistent 2>err | roy-stats -e --test 'ok > 0.47'
  [ ! -s err ]
}
