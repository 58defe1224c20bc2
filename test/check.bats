#!/usr/bin/env bats
load common

NETS=$ROOT/examples/nets
net() { printf '%s\n' "$@" >n.net; }

# N rings of 10 places: 10^N markings, and N edges from each.
rings() {
  for ((ring = 0; ring < $1; ring++)); do
    echo "pl r${ring}_0 (1)"
    for ((i = 0; i < 10; i++)); do echo "tr t${ring}_$i r${ring}_$i -> r${ring}_$(((i + 1) % 10))"; done
  done >rings.net
}

@test "an answer has its query, method, route, model and constants" {
  roy-check "$NETS/crossing.net" -f "$NETS/crossing.queries" -c close.max=2 |
    holds 'map([.name, .value]) == [["safe", true], ["live", true], ["early", true]] and
      (.[0] | .query == "AG(on -> down)" and .method == "exact" and .constants == {"close.max": 2}
        and .route == ["tpn", "class-graph", "search"]) and .[2].witness[-1].time == 3'
}

@test "the output is the same for any number of threads" {
  rings 5
  local queries=(--space -q 'EF(r0_9 && r4_8)' -q 'AF r1_3' -q 'AG EF r2_0' -q 'P=? [ F<=2 r0_3 ]')
  roy-check rings.net "${queries[@]}" --seed 1 --width 0.05 -j1 >one
  roy-check rings.net "${queries[@]}" --seed 1 --width 0.05 -j5 | cmp - one
  holds '.[0].states == 100000 and .[0].edges == 500000 and (.[1].witness | length) == 18 and
    (.[2] | .value == false and (.witness | length) - .loop == 11) and .[3].value' one
  same "$(roy-check rings.net --memory 500K -j4)" "$(roy-check rings.net --memory 500K -j1)"
}

@test "the exploration stops once all queries are decided" {
  rings 14
  roy-check rings.net -q 'EF r3_2' -q 'E(r0_0 U r1_1)' -q 'AG !enabled(t2_1)' -q 'AG EX r0_0' |
    holds 'map(.value) == [true, true, false, false] and all(.method == "exact")'
}

@test "past the memory limit a witness still proves, and finding none is null" {
  rings 14
  roy-check rings.net --memory 1M --steps 300 --seed 1 --space -q 'EF(r0_9 && r1_9)' -q 'EF deadlock' \
    -q 'sup(r0_1)' | holds '.[0].states == null and (.[0].note | test("memory limit")) and
      (.[1] | .value and .route == ["pn", "simulation"] and .witness[-1].r0_9 == 1) and
      .[2].value == null and (.[3] | .value == null and .lo == 1 and .hi == "inf")'
}

@test "the time limit ends a search" {
  rings 14
  run -3 roy-check rings.net --time-limit 0.2 -q 'AG !deadlock' -e
  contains "$output" 'time limit'
}

@test "ranges sweep, the last name fastest" {
  net 'tr t [1,1] p -> q'
  roy-check n.net -c p=1:2 -c t.min=0.1:0.1:0.3 -q 'sup(q)' |
    holds 'map([.value, .constants["t.min"]]) == [[1,0.1],[1,0.2],[1,0.3],[2,0.1],[2,0.2],[2,0.3]]'
  refuses 'no constant "t.mx"; did you mean "t.max"?' roy-check n.net -c t.mx=2
  refuses 'empty' roy-check n.net -c p=3:1
  refuses 'empty interval [2,1]' roy-check n.net -c t.min=2
  refuses 'not a whole number' roy-check n.net -c p=1.5
}

@test "bad queries are refused before any work" {
  refuses 'did you mean "down"?' roy-check "$NETS/crossing.net" -q 'EF dwn'
  refuses '"zz"' roy-check "$NETS/crossing.net" --method exact -q 'P=? [ F zz ]'
  refuses 'no transition or action "x"' roy-check "$NETS/crossing.net" -q 'EF enabled(x)'
  refuses 'not CTL' roy-check "$NETS/crossing.net" -q 'F down'
  refuses 'can be nested only' roy-check "$NETS/crossing.net" -q 'AG(near -> EF[0,2] down)'
  refuses 'can be nested only' roy-check "$NETS/crossing.net" -q 'AG[0,9](near -> AF[0,2] down)'
  refuses 'can be nested only' roy-check "$NETS/crossing.net" -q 'AG((AF up) && (AF[0,2] down))'
  printf '# first\nok: EF up\nEF (\n' >q
  refuses 'q:3:' roy-check "$NETS/crossing.net" -f q
  refuses 'in the state' roy-check "$NETS/crossing.net" -q 'AG mod(1, far) < 5'
}

@test "a nested deadline counts from every moment at which its condition holds" {
  net 'tr ask [3,7] idle -> waiting' 'tr answer [1,4] waiting -> idle' 'pl idle (1)'
  roy-check n.net -q 'AG(waiting -> AF<=4 idle)' -q 'AG(waiting -> AF<4 idle)' -q 'AG AF<=7 waiting' \
    -q 'AG(idle -> AG[0,1] idle)' -q 'EF(waiting && EG[1,10] idle)' -q 'EF(idle && EG<7 idle)' |
    holds 'map(.value) == [true, false, true, false, false, true] and
      (.[1] | .since == 3 and .witness[-1].time == 7)'
}

@test "deadlines can be joined" {
  local yes='(EF[0,3] on)' no='(EF[0,2] on)'
  roy-check "$NETS/crossing.net" -q "$yes && !$no" -q "$yes && $no" -q "$no || $yes" -q "$yes -> $no" \
    -q "$no -> $no" -q "$no <-> $no" -q "$no <-> $yes" -q "(AG EF up) && $no" -q "(AG EF up) && $yes" |
    holds 'map(.value) == [true, false, true, false, true, true, false, false, null]'
}

@test "a file of queries may have any line ends" {
  printf 'a: EF on # first\rb: EF up\r\n\nc: AG up\n' >q
  roy-check "$NETS/crossing.net" -f q | holds 'map(.name) == ["a", "b", "c"]'
}

@test "a class graph does not answer branching queries" {
  roy-check "$NETS/crossing.net" -q 'AG EF up' | holds '.[0] | .value == null and (.note | test("no route"))'
}

@test "runs that deadlock, idle or never let time pass" {
  net 'tr a [1,w[ p -> q' 'pl p (1)'
  roy-check n.net -q 'AF q' -q 'EF[9,9] deadlock' | holds 'map(.value) == [false, true] and .[0].loop == 0'
  roy-check n.net -c a.min=0 -q 'AF q' | holds '.[0].value'
  net 'tr spin [0,0] r -> r' 'tr a [1,1] p -> q' 'pl p (1)' 'pl r (1)'
  roy-check n.net -q 'AF q' -q 'AF[0,5] q' | holds 'all(.value == false and .witness[-1].time == 0)'
}

@test "simulation agrees with closed forms" {
  net 'tr a [0,1] p -> x' 'tr b [0,2] p -> y' 'tr c [2,w[ q -> z' 'pl p (1)' 'pl q (1)' \
    'tr d [1,1] r -> u' 'tr e [1,1] r -> v' 'pl r (1)'
  roy-check n.net --seed 1 --confidence 0.999 --width 0.02 -q 'P=? [ F x ]' -q 'P=? [ F<=3 z ]' \
    -q 'P=? [ F u ]' | holds '[., [0.75, 1 - (-1 | exp), 0.5]] | transpose |
      all(.[0].lo <= .[1] and .[1] <= .[0].hi and .[0].hi - .[0].lo <= 0.02)'
  roy-check n.net --seed 1 -q 'P>=0.7 [ F x ]' -q 'P>0.8 [ F x ]' | holds 'map(.value) == [true, false]'
}

@test "equal dates tie, whatever random steps come between" {
  net 'tr a [3,3] p -> x' 'tr b [1,1] q -> r' 'tr c [2,2] r p?1 -> y' 'tr noise [0,1] n -> n' \
    'pl p (1)' 'pl q (1)' 'pl n (1)'
  roy-check n.net --seed 1 -n 4000 --confidence 0.999 -q 'P=? [ F<=3 y ]' | holds '.[0] | .lo < 0.5 and 0.5 < .hi'
}

@test "a state holds until the next step, and a deadlock for ever" {
  net 'tr a [4,4] s -> p' 'tr b [3,3] p -> q' 'pl s (1)'
  roy-check n.net -n 20 -q 'P=? [ F[5,6] p ]' -q 'P=? [ F[50,60] q ]' -q 'P=? [ F[8,9] p ]' |
    holds 'map(.value) == [1, 1, 0]'
}

@test "a run that is cut off is never counted as false" {
  net 'tr win [0,1] p -> won' 'tr lose [0,1] p -> on' 'tr spin [1,1] on -> on' 'pl p (1)'
  roy-check n.net --seed 1 --steps 20 -q 'P=? [ F won ]' -q 'P<0.8 [ F won ]' |
    holds 'all(.value == null and .hi == 1 and .cut > 0) and .[0].lo < 0.5'
}

@test "the exit status follows the verdicts" {
  run -0 roy-check "$NETS/locks.net" -q 'AG !deadlock'
  run -1 roy-check "$NETS/locks.net" -q 'AG !deadlock' -e
  run -0 roy-check "$NETS/locks.net" -q 'EF deadlock' -e
}

@test "the net, its states and the routes can be drawn" {
  local counts='[(map(select(.kind == "node")) | length), (map(select(.kind == "edge")) | length)]'
  roy-check "$NETS/locks.net" --graph | holds "$counts == [14, 20]"
  roy-check "$NETS/locks.net" --graph --space | holds "$counts == [6, 8] and (map(select(.mark)) | length) == 1"
  roy-check --routes | holds 'any(.from == "tpn" and .to == "class-graph")'
  contains "$(roy-check --routes | roy-dot)" marking-graph
}
