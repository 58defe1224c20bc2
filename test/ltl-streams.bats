#!/usr/bin/env bats
# roy-ltl on many traces, on results and on live streams, and its views.
# shellcheck disable=SC2154 # run sets stderr
load common

three_traces() {
  printf 't,x\n0,1\n1,2\n' >good.csv
  printf 't,x\n0,1\n1,-2\n' >low.csv
  printf 't,x\n0,1\n1,oops\n' >bad.csv
  printf '%s\n' 'moves: F(x != 1)' '# Stay above' 'safe: G(x > 0) # zero.' 'idle: G(x > 9 -> X(x > 9))' >f.ltl
}

# result ID AUX
result() {
  printf '{"kind":"result","input":{"experiment_name":"e","id":%s,"sample":{"n":9007199254740993}},' "$1"
  printf '"status":{"Complete":{"output":{"preds":{"own":true},"aux":%s},"stderr":"hi"}}}\n' "$2"
}

@test "a bad trace gives an error result, even after its verdicts are certain, and the others go on" {
  three_traces
  run --separate-stderr roy-ltl 'F(x > 0)' good.csv bad.csv absent.csv low.csv
  same "$status" 2
  contains "$stderr" 'bad.csv:3: '
  holds 'map([.input.sample.trace, (.status | keys[0])]) == [["good.csv", "Complete"],
    ["bad.csv", "Error"], ["absent.csv", "Error"], ["low.csv", "Complete"]]' <<<"$output"
}

@test "results come in order, with the same bytes for any -j" {
  for i in {10..49}; do
    awk -v n="$i" 'BEGIN { print "trace,t,x"; for (t = 0; t < n % 7 * 900 + 1; t++) print n "." int(t / 2) "," t "," t % 5 }' >"$i.csv"
  done
  roy-ltl -j 1 'G(x > 0)' ./*.csv >one
  roy-ltl -j 5 'G(x > 0)' ./*.csv | cmp - one
  roy-ltl -j 5 'G(x > 0)' ./*.csv | head -n 1 | holds '.[0].input.sample.trace == "10.0"'
}

@test "the suite counts, and does not call valid what it could not judge" {
  three_traces
  roy-ltl -f f.ltl --suite good.csv low.csv | holds 'map([.pred, .sat, .unsat, .satisfiable, .valid, .vacuous]) ==
    [["moves", 2, 0, true, true, 0], ["safe", 1, 1, true, false, 0], ["idle", 2, 0, true, true, 2]]'
  run --separate-stderr roy-ltl -f f.ltl --suite good.csv low.csv bad.csv
  holds 'map(.valid) == [null, false, null] and all(.errors == 1)' <<<"$output"
}

@test "the suite's report has the worst first, with its comment and failing traces" {
  three_traces
  same "$(roy-ltl -f f.ltl --suite --format text good.csv low.csv | head -n 10)" \
    '1 of 3 requirements failed, on 2 traces

FAIL  safe: fails on 1 of 2 traces (satisfiable)
      Stay above zero.
      G(x > 0)
      - low.csv, at time 1 (line 3): x > 0 is false; x = -2

PASS  idle: holds on 2 of 2 traces (valid)
      G(x > 9 -> X(x > 9))
      2 passes are vacuous: a premise never held'
}

@test "with margins the suite lists the worst traces" {
  printf '%s\n' trace,x a,-1 b,-5 c,3 d,-2 e,-9 | roy-ltl --suite --robustness --examples 2 'x > 0' |
    holds '.[0] | .robustness == -9 and (.failures | map(.trace)) == ["e", "b"]'
}

@test "the CSV view has a row for each trace and formula" {
  three_traces
  run --separate-stderr roy-ltl -f f.ltl --format csv low.csv bad.csv
  same "$(cut -d , -f 1-4 <<<"$output" | xargs)" 'trace,pred,verdict,vacuous low.csv,moves,true,false low.csv,safe,false,false low.csv,idle,true,true bad.csv,moves,, bad.csv,safe,, bad.csv,idle,,'
}

@test "a trace's text cannot drive the terminal" {
  printf 'trace,m\n\033[2J,\033[1m\n' | roy-ltl --format text 'm == "a"' >report
  run ! grep -q $'\033' report
}

@test "results gain verdicts and keep the rest, and error results pass on" {
  three_traces
  local failed='{"input":{"id":2},"status":{"Error":{"Timeout":{"seconds":1}}}}'
  { result 0 '{"trace":[{"x":1},{"x":0}],"k":1.50}' && result 1 '{"trace":"good.csv"}' && echo "$failed"; } >results
  roy-ltl 'safe: G(x > 0)' results >judged
  holds 'map(.status.Complete.output.preds) == [{own: true, safe: false}, {own: true, safe: true}, null]' judged
  contains "$(head -n 1 judged)" '"n":9007199254740993'
  contains "$(head -n 1 judged)" '"k":1.50}},"stderr":"hi"'
  same "$(tail -n 1 judged)" "$failed"
  roy-ltl 'safe: G(x >= 0)' judged | holds '.[0].status.Complete.output | .preds == {own: true, safe: true}'
  run -3 roy-ltl -e 'G(x >= 0)' results
  refuses 'results:1: the result has a pred "own" already' roy-ltl 'own: G(x > 0)' results
}

@test "a result without a usable trace becomes an error result" {
  { result 0 '{"k":1}' && result 1 '{"trace":[{"x":1}]}'; } >results
  run -2 --separate-stderr roy-ltl 'G(x > 0)' results
  contains "$stderr" 'results:1: aux.trace'
  holds '(.[0] | .input.id == 0 and (.status.Error.BadOutput.stdout | fromjson.aux.k) == 1) and .[1].status.Complete != null' <<<"$output"
}

@test "roy-stats finds the inputs that break the example's requirement, and counts flags" {
  roy-sample "$ROOT/examples/thermostat/room.experiment.json" -n 200 --seed 1 | roy-exec |
    roy-ltl -f "$ROOT/examples/thermostat/requirements.ltl" | roy-stats --why |
    holds 'map(select(.kind == "effect" and .pred == "warms_up")) | min_by(.importance).input == "floor"'
  printf 'x\n1\n' | roy-ltl 'G(x > 1 -> x > 2)' | roy-stats | holds '.[0].vacuous == 1'
}

# next_is JQ: the next record comes while the input is still open.
next_is() {
  local line
  read -r -t 20 -u "${COPROC[0]}" line
  holds ".[0] | $1" <<<"$line"
}

@test "--follow speaks as soon as it is certain, also past an earlier open question" {
  printf '%s\n' 'r: G((p -> F[0,5] q) && (p -> F z) && x > 0)' 'seen: F(x > 5)' >f.ltl
  coproc roy-ltl --follow -f f.ltl 3>&-
  local input=${COPROC[1]}
  printf 't,p,q,z,x\n0,1,0,0,1\n1,0,0,0,0\n' >&"$input"
  next_is '.kind == "violation" and .pred == "r" and .row == 1 and .part == "x > 0"'
  next_is '.kind == "verdict" and .pred == "r" and .verdict == false'
  printf '5,0,0,0,6\n' >&"$input"
  next_is '.kind == "verdict" and .pred == "seen" and .verdict and .time == 5'
  printf '5.5,0,0,0,1\n' >&"$input"
  next_is '.kind == "violation" and .row == 0 and .part == "F[0,5] q"'
  exec {input}>&-
}

@test "--follow does not sit on a violation while it holds a long window" {
  coproc roy-ltl --follow 'G(p -> O[0,5000] q)' 3>&-
  local input=${COPROC[1]}
  awk 'BEGIN { print "t,p,q"; for (t = 0; t <= 6000; t++) print t "," (t % 2) "," (t == 1000 || t == 0) }' >&"$input"
  printf '6001,1,0\n' >&"$input"
  next_is '.kind == "violation" and .time == 6001'
  exec {input}>&-
}

@test "memory stays flat for past-time and bounded formulas" {
  if is_sanitized; then skip 'sanitizers hold memory back'; fi
  printf '%s\n' 'G(p -> F[0,100] !p)' 'G(x > 5 -> (x > 0) S (x == 1))' 'G(H(x >= 0) && O[0,50](x < 9))' \
    'G[2,inf]((!p U[1,9] p) || Y(max(x) > 0))' 'F(x < 0) || G(F(x >= 0))' >f.ltl
  awk 'BEGIN { print "t,p,x"; for (t = 0; t < 600000; t++) print t "," t % 2 "," t % 7 }' |
    /usr/bin/time -o kilobytes -f %M roy-ltl --follow -f f.ltl | holds '.[-1].status.Complete.output.aux.rows == 600000'
  (($(<kilobytes) < 16000))
}

@test "memory stays flat while an unbounded operator waits" {
  if is_sanitized; then skip 'sanitizers hold memory back'; fi
  printf '%s\n' 'G(p -> F q)' 'G(p -> G(x >= 0))' 'G(p -> (x >= 0) U q)' 'seq(p, x > 3, q)' >f.ltl
  awk 'BEGIN { print "t,p,x,q"; for (t = 0; t < 600000; t++) print t "," t % 2 "," t % 7 "," (t == 2) }' >t.csv
  /usr/bin/time -o kilobytes -f %M roy-ltl -j 1 -f f.ltl t.csv |
    holds '.[0].status.Complete.output | [.preds[]] == [false, true, false, false] and [.why[].row][0] == 3'
  (($(<kilobytes) < 24000))
  /usr/bin/time -o kilobytes -f %M roy-ltl -j 1 --robustness 'G(x > 1 -> F(x > 10))' t.csv |
    holds '[.[0].status.Complete.output.robustness[]] == [-4]'
  (($(<kilobytes) < 16000))
}

@test "a trace may resume anywhere in a file, and on a pipe with --interleaved" {
  awk 'BEGIN { print "trace,x"; for (i = 0; i < 400; i++) print int(i / 2) ",1"; print "0,-1" }' >t.csv
  local whole='length == 200 and .[0].status.Complete.output.preds == {safe: false}'
  roy-ltl 'safe: G(x > 0)' t.csv | holds "$whole"
  roy-ltl 'safe: G(x > 0)' <t.csv | holds "$whole"
  roy-ltl --interleaved 'safe: G(x > 0)' <(cat t.csv) | holds "$whole"
  refuses 'covers only a part of it; give --interleaved' roy-ltl 'G(x > 0)' <(cat t.csv)
}
