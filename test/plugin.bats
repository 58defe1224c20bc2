#!/usr/bin/env bats
load common

setup_file() {
  local kind=0 name
  cd "$BATS_FILE_TMPDIR" || return
  for name in guards branches draws future incomplete forgetful; do
    cc -I"$ROOT/include" -DKIND=$((kind++)) -shared -fPIC "$ROOT/test/plugins/kinds.c" -lm -o $name.so
  done
  cc -I"$ROOT/include" -shared -fPIC "$ROOT/examples/stack/stack.c" -o stack.so
}

setup() {
  enter_scratch
  cp "$BATS_FILE_TMPDIR"/*.so .
}

# near MODEL PATH P: the answer's interval holds the probability.
near() {
  roy-check "$1" -q "P=? [ $2 ]" --seed 1 --confidence 0.999 --width 0.02 |
    holds ".[0] | .lo <= $3 + 1e-9 and $3 - 1e-9 <= .hi and .hi - .lo < 0.05"
}

@test "the stack machine has a state for each stack, and one more" {
  roy-check stack.so -c limit=0:12 --space | holds 'map(.states) == [range(13) | pow(2; . + 1)]'
  refuses 'limit must not be negative' roy-check stack.so -c limit=-1 --space
}

@test "its unbounded stack is searched for witnesses, and never claimed to be exhausted" {
  roy-check ./stack.so -q 'EF depth == 8' -q 'AG depth >= 0' --memory 4M --steps 100 |
    holds '(.[0].witness | map(.depth)) == [range(9)] and .[1].value == null'
}

@test "its runs close each bracket with its own kind" {
  roy-sim stack.so -n 50 --steps 40 --seed 1 >rows
  # shellcheck disable=SC2016 # jq's variables
  holds 'group_by(.trace) | all(reduce (.[].action | split("_")) as [$verb, $kind] ([];
    if $verb == "open" then . + [$kind] elif $verb != "close" then . elif last == $kind then .[:-1]
    else error end) | true)' rows
  # A walk that goes up two times in three ever comes down one level half of the time.
  near stack.so 'F<=60 accepted' 0.5
}

@test "it serves roy-ast, and can be observed" {
  roy-ast --seed 1 --budget 20000 --max-steps 30 -- roy-sim stack.so --serve --event 'depth >= 25' --dist '25 - depth' |
    holds 'map(select(.kind == "path"))[0].event'
  roy-check stack.so -c limit=3 --observe depth -q 'AG(depth > 0 -> !K(top == 1))' | holds '.[0].value'
}

@test "guards give a plug-in zones and a race" {
  roy-check guards.so -q 'AF[0,2.5] where == 1' -q 'EF[0,0.4] where == 1' -q 'EF where == 1' |
    holds 'map(.value) == [true, false, true] and .[2].witness[1].time == 0.5'
  near guards.so 'F<=1 where == 1' 0.25
}

@test "branches give it numbers, and a draw its own timing" {
  roy-check branches.so -q 'P=? [ F where == 2 ]' | holds '.[0] | .method == "numeric" and (.value - 2 / 3 | fabs) < 1e-6'
  near draws.so 'F<=0.5 where == 1' '1 - (-0.25 | exp)'
}

@test "a time net, a chain and a plug-in in one network match the closed form" {
  printf '%s\n' 'pl waiting (1)' 'tr ring [0,2] waiting -> rung' >timer.net
  printf '%s\n' ctmc 'module m' 'up : bool init true;' "[] true -> 5 : true;" "[] up -> 0.5 : (up'=false);" endmodule \
    'rewards "steps" [] true : 1; endrewards' >wear.sm
  echo '{"instances": {"t": "timer.net", "w": "wear.sm", "p": "draws.so"}}' >mixed.json
  near mixed.json 'F[1,1] t.rung && w.up && p.where == 1' '0.5 * (-0.5 | exp) * (1 - (-1 | exp))'
  roy-check mixed.json -q 'R{"w.steps"}=? [ C<=1 ]' -n 4000 --seed 1 |
    holds '(.[0].value - 6 + (-0.5 | exp) | fabs) < 0.15'
  roy-check mixed.json -q 'EF(t.rung && p.where == 1)' -q 'AG p.where < 2' --steps 100 |
    holds 'map([.value, .method]) == [[true, "statistical"], [null, "statistical"]]'
  echo '{"instances": {"t": "timer.net", "p": "draws.so"}, "sync": {"s": ["t.ring", "p.go"]}}' >mixed.json
  refuses 'draws its own steps' roy-check mixed.json --space
}

@test "what is no sound plug-in is refused" {
  refuses 'built for version 2' roy-check future.so --space
  refuses 'ROY_TIMED needs draw' roy-sim incomplete.so
  refuses 'clock_bounds leave out' roy-check forgetful.so --space
  echo text >text.so
  refuses 'cannot load it' roy-check text.so --space
  cc -shared -x c - -o empty.so <<<'int nothing;'
  refuses 'defines no roy_semantics' roy-check empty.so --space
  cp stack.so stack.bin
  refuses 'give --type' roy-check stack.bin --space
}
