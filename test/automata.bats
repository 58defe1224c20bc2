#!/usr/bin/env bats
load common

FISCHER=$ROOT/examples/fischer/fischer.tck

# system LINE...: writes model.tck, with an event a, clocks x and y, and a process P.
system() { printf '%s\n' system:s event:a clock:1:x clock:1:y process:P "$@" >model.tck; }

# values ARGUMENT...
values() { roy-check model.tck "$@" | jq -cs 'map(.value)'; }

# near QUERY P: simulation's interval holds the probability.
near() {
  roy-check model.tck -q "P=? [ $1 ]" --seed 1 --confidence 0.999 --width 0.02 |
    holds ".[0] | .lo <= $2 and $2 <= .hi and .hi - .lo < 0.05"
}

@test "random closed automata agree with an explorer in integer time" {
  python3 "$ROOT/test/automata_oracle.py" closed 0 30
}

@test "with open bounds, deadlocks, liveness and deadlines agree with an explorer of regions" {
  python3 "$ROOT/test/automata_oracle.py" open 0 30
}

@test "so do automata that compare two clocks" {
  python3 "$ROOT/test/automata_oracle.py" diagonal 0 8
}

@test "Fischer's protocol holds exactly when the wait is as long as the write" {
  roy-check "$FISCHER" -c wait=8:12 -q 'AG !(cs1 && cs2)' |
    holds 'map(.value) == [false, false, true, true, true] and .[0].route[1] == "zone-graph"'
}

@test "a query's constants join the bounds" {
  system 'location:P:l{initial: : invariant: x <= 7}' 'location:P:m{labels: done : urgent:}' \
    'int:1:0:9:7:n' 'edge:P:l:m:a{provided: x >= 2}'
  same "$(values -q 'AG(y <= 7)' -q 'AG(y < 7)' -q 'EF(done && y < 2)' -q 'EF(done && y == 6.5)' \
    -q 'AG(y <= n)' -q 'AG(y < n)')" '[true,false,false,true,true,false]'
  same "$(values -q 'AG(x - y == 0)' -q 'AF(y >= 2)' -q 'AF(y > 2)')" '[true,true,false]'
}

# Bouyer, "Forward analysis of updatable timed automata", 2004: plain extrapolation reaches `bad`.
@test "the automaton that fools extrapolation does not fool it" {
  system clock:1:z clock:1:w 'location:P:l0{initial:}' location:P:l{1..6} \
    'location:P:l7{labels: bad}' \
    'edge:P:l0:l1:a{provided: z <= 3 : do: x = 0; z = 0}' 'edge:P:l1:l2:a{provided: y == 3 : do: y = 0}' \
    'edge:P:l2:l3:a{provided: x == 2 : do: x = 0}' 'edge:P:l3:l2:a{provided: y == 2 : do: y = 0}' \
    'edge:P:l2:l4:a{provided: x == 2 : do: x = 0}' 'edge:P:l4:l5:a{provided: y == 2 : do: y = 0}' \
    'edge:P:l5:l6:a{provided: x == 3 : do: x = 0}' 'edge:P:l6:l7:a{provided: y - x > 2 && w - z < 2}'
  same "$(values -q 'EF bad' -q 'EF P.l6')" '[false,true]'
}

@test "a deadlock that only extrapolation makes is none" {
  system 'location:P:l{initial: : invariant: y <= 2}' 'location:P:m{urgent:}' \
    'edge:P:l:m:a{provided: y >= 2}' 'edge:P:m:l:a{provided: x >= 1 : do: x = 0; y = 0}'
  same "$(values -q 'EF deadlock')" '[false]'
  roy-check model.tck --space | holds '.[0].deadlock == false'
}

@test "what zones cannot decide is left undecided, by name" {
  roy-check "$FISCHER" -q 'AG(EF(cs1) && EF(cs2))' -q 'AG(x1 + x2 >= 0)' -q 'AG !(cs1 && cs2)' >answers
  holds 'map(.value) == [null, null, true] and (.[1].note | contains("x1 + x2"))' answers
}

@test "statements have arrays, locals, conditions and loops" {
  system int:4:0:99:1:f int:1:0:99:0:total clock:2:c 'location:P:l{initial:}' location:P:m \
    'edge:P:l:m:a{do: local i = 1; local t[2]; while i < 4 do f[i] = f[i-1] * (i + 1); i = i + 1 end;' \
    '  t[1] = f[3] / 5 % 3; if t[1] == 1 then total = (if f[2] > 5 then 42 else 0) else nop end; c[t[1]] = 3}'
  same "$(values -q 'AG(P.m -> f[3] == 24 && total == 42 && f[total - 40] == 6)' \
    -q 'EF(P.m && c[1] == 3)' -q 'EF(P.m && c[1] < 3)' -q 'sup(total)')" '[true,true,false,42]'
}

@test "a system without clocks takes nested queries, and may start in several places" {
  printf '%s\n' system:s event:a process:P 'location:P:l{initial:}' 'location:P:m{initial: : labels: P}' \
    edge:P:l:m:a edge:P:m:m:a >model.tck
  same "$(values -q 'AG(EF(P) && AX(P))' -q 'EF(process.P == 0)' -q 'AG P')" '[true,true,false]'
}

@test "a step draws its time from its window, and keeps it while others move" {
  system 'location:P:l{initial: : invariant: x <= 2}' 'location:P:m{labels: slow}' edge:P:l:m:a \
    process:Q 'location:Q:l{initial: : invariant: y <= 1}' 'location:Q:m{labels: quick}' edge:Q:l:m:a
  near '!slow U quick' 0.75
  near 'F<=1.5 slow' 0.75
  system 'location:P:l{initial:}' 'location:P:m{labels: done}' 'edge:P:l:m:a{provided: x > 2}'
  near 'F<=3 done' '(1 - (-1 | exp))'
  system 'location:P:l{initial:}' 'location:P:m{labels: done : invariant: x <= 4}' \
    'edge:P:l:m:a{provided: x <= 8}'
  near 'F<=1 done' 0.25
}

@test "runs name their locations, and meet exact guards" {
  system 'location:P:l{initial: : invariant: x <= 3}' 'edge:P:l:l:a{provided: x == 3 : do: x = 0}' \
    process:Q 'location:Q:l{initial:}' edge:Q:l:l:a
  roy-sim model.tck --steps 2000 --seed 1 |
    holds 'length == 2001 and all(.P == "l" and .x <= 3 and (.deadlock | not))'
}

@test "any line ends will do, and a variable may be declared below its use" {
  system 'location:P:l{initial:} # start' 'edge:P:l:l:a{provided: n < 3 : do: n = n + 1}' int:1:0:3:0:n
  sed 's/$/\r/' model.tck | roy-check --space | holds '.[0].discrete_states == 4'
  tr '\n' '\r' <model.tck | roy-check --space | holds '.[0].discrete_states == 4'
}

@test "a random run is judged between its steps, where the query compares a clock" {
  system 'location:P:l{initial: : invariant: x <= 4}' 'location:P:m{invariant: x <= 1}' 'edge:P:l:m:a{do: x = 0}'
  near 'F x > 3' 0.25
  near 'F<=9 x == 2' 0.5
  near 'G<=2 (P.l -> x < 1)' 0.25
  same "$(values -q 'P=? [ F x * x > 2 ]')" '[null]'
}

@test "the picture has each location and edge" {
  roy-check "$FISCHER" --graph | tee graph | roy-dot >/dev/null
  holds 'group_by(.kind) | map(length) == [10, 8]' graph
}

@test "faults are named, with their lines" {
  local declaration message
  while IFS='|' read -r declaration message; do
    system int:2:0:3:0:n 'location:P:l{initial:}' "$declaration"
    refuses "model.tck:8: $message" roy-check model.tck --space
  done <<'END'
edge:P:l:ll:a|the location "ll" has not been declared
edge:P:l:l:a{provided: z > 1}|no integer or clock "z"
edge:P:l:l:a{provided: x != 1}|x != 1: clocks may only be compared
edge:P:l:l:a{provided: x + y < 1}|x + y < 1: clocks may only be compared
edge:P:l:l:a{provded: x < 1}|unknown attribute "provded"; did you mean "provided"?
edge:P:l:l:a{do: x = y + 1}|y + 1: assigning from a clock is not supported
edge:P:l:l:a{do: x = n[0] - 1}|the clock x is set to a negative value
edge:P:l:l:a{do: while 1 do nop end}|a while loop went round
edge:P:l:l:a{do: x = 0|the "{" is not closed
clock:1:n|"n" is declared twice
int:1:0:3:4:m|m starts at 4, outside 0..3
clock:99999:c|more than 10000 clocks
process:Q|process "Q" has no initial location
sync:P@a:P@a|process "P" takes part twice
END
  system int:2:0:3:2:n 'location:P:l{initial:}' 'edge:P:l:l:a{do: n[n[0]] = 0}'
  refuses 'model.tck:8:' roy-check model.tck --space
}

@test "an integer that leaves its range is an error, unless the clocks rule the step out" {
  system int:1:0:3:0:n 'location:P:l{initial:}' 'edge:P:l:l:a{do: n = n + 1}'
  refuses 'model.tck:8: n would be 4, outside 0..3' roy-check model.tck -q 'AG n <= 3'
  refuses 'model.tck:8: n would be 4, outside 0..3' roy-check model.tck -q 'P=? [ F<=99 deadlock ]'
  system int:1:0:3:0:n 'location:P:l{initial: : invariant: y < 4}' \
    'edge:P:l:l:a{provided: x == 1 : do: x = 0; n = n + 1}'
  same "$(values -q 'sup(n)')" '[3]'
}

@test "an urgent location leaves the times of other processes alone" {
  system 'location:P:l{initial: : urgent:}' location:P:m edge:P:l:m:a \
    process:Q 'location:Q:l{initial: : invariant: y <= 2}' location:Q:m edge:Q:l:m:a
  near 'F<=0.5 Q.m' 0.25
}
