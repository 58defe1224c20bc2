#!/usr/bin/env bats
# Numeric answers against closed forms; strategies; simulation; controllers.
load common

EXAMPLES=$ROOT/examples/markov

# encloses TRUTH ARGUMENT...: the one answer has proven bounds around a jq expression.
encloses() {
  roy-check "${@:2}" | holds "($1) as \$truth | length == 1 and (.[0] | .method == \"numeric\" and
    .lo <= \$truth and \$truth <= .hi and .lo <= .value and .value <= .hi and .hi - .lo <= 1e-6 * \$truth)"
}

# estimates TRUTH ARGUMENT...
estimates() {
  roy-check "${@:2}" --seed 1 --confidence 0.9999 | holds "($1) as \$truth | .[0] |
    .method == \"statistical\" and .lo <= \$truth and \$truth <= .hi and .hi - .lo <= 0.15 * \$truth"
}

verdicts() { roy-check "$@" | jq -rs 'map(.value | tostring) | join(" ")'; }

# The way to either end is one chance in 2^N, so iteration cannot finish.
write_needle() {
  cat >needle.prism <<END
$1 const int N;
module m x : [0..2*N] init N;
  [] x=N -> 0.7:(x'=N-1) + 0.3:(x'=N+1);
  $2
  [] x>0 & x<N -> 0.5:(x'=x-1) + 0.5:(x'=N);
  [] x>N & x<2*N -> 0.5:(x'=x+1) + 0.5:(x'=N);
endmodule
END
}

@test "a chain that iteration cannot finish" {
  write_needle dtmc
  encloses 0.7 needle.prism -c N=3000 -q 'P=? [ F x=0 ]'
  encloses 0.3 needle.prism -c N=100 -q 'S=? [ x=2*N ]'
  encloses '3 * pow(2; 99) - 2' needle.prism -c N=100 -q 'T=? [ F "deadlock" ]'
}

@test "a decision process that iteration cannot finish" {
  write_needle mdp "[other] x=N -> 0.6:(x'=N-1) + 0.4:(x'=N+1);"
  encloses 0.7 needle.prism -c N=100 -q 'Pmax=? [ F x=0 ]'
  encloses 0.6 needle.prism -c N=100 -q 'Pmin=? [ F x=0 ]' --strategy plan
  holds 'map(.action) == ["other"]' plan
}

@test "tiny probabilities keep their relative precision, under G too" {
  echo "dtmc module m x:[0..101]; [] x<100 -> 0.1:(x'=x+1) + 0.9:(x'=101); endmodule" >m.prism
  encloses 1e-100 m.prism -q 'P=? [ F x=100 ]'
  encloses 1e-100 m.prism -q 'P=? [ G x<101 ]'
  encloses 1e-50 m.prism -q 'P=? [ G<=50 x<101 ]'
  encloses 1e-100 m.prism -q 'P=? [ x<101 W false ]'
  same "$(verdicts m.prism -q 'P>=1 [ F x=101 ]' -q 'P<1 [ F<=200 x=101 ]' -q 'P>0 [ F<=99 x=100 ]')" "false true false"
}

@test "states of negligible value do not spoil the others' precision" {
  echo "ctmc module m x:[0..1000]; [] x<1000 -> 5:(x'=x+1); [] x>0 -> 2:(x'=x-1); endmodule" >m.prism
  roy-check m.prism -q 'P=? [ F[1,2] x=0 ]' -q 'P=? [ x<900 U>=2 x=0 ]' |
    holds 'all(.method == "numeric" and .hi - .lo <= 1e-6 * .value)'
}

@test "steady state with a periodic class and several closed ones" {
  echo "dtmc module m x:[0..4]; [] x=0 -> 0.25:(x'=1) + 0.75:(x'=4);
    [] x>0 & x<4 -> (x'=mod(x,3)+1); endmodule rewards true:x; endrewards" >m.prism
  encloses '1 / 12' m.prism -q 'S=? [ x=2 ]'
  encloses 3.5 m.prism -q 'R=? [ S ]'
  same "$(verdicts m.prism -q 'S>=1 [ x>0 ]' -q 'R=? [ F x=4 ]' -q 'R=? [ C ]' -q 'R=? [ F x=0 ]')" "true inf inf 0"
}

@test "the pumps follow the formulas of a birth-death chain" {
  encloses '0.0008 / 1.0408' "$EXAMPLES/pumps.prism" -q 'S=? [ "down" ]'
  encloses '0.53 / 0.0002' "$EXAMPLES/pumps.prism" -q 'R=? [ F "down" ]'
  encloses '0.5 * 0.0408 / 1.0408' "$EXAMPLES/pumps.prism" -q 'R{"repairs"}=? [ S ]'
  encloses '0.01 / 0.51 * (1 - (-0.51 * 3 | exp))' "$EXAMPLES/pumps.prism" -q 'P=? [ F=3 !up1 ]'
  encloses '(-0.02 | exp) - (-0.05 | exp)' "$EXAMPLES/pumps.prism" -q 'P=? [ up1 U[2,5] !up1 ]'
  roy-check "$EXAMPLES/pumps.prism" -f "$EXAMPLES/pumps.props" | holds 'map(.value > 0) == [true, true, true, true]'
}

@test "a horizon of 10^12 is cut short" {
  encloses 1 "$EXAMPLES/pumps.prism" -q 'P=? [ F<=1e12 "down" ]'
  encloses 1e12 "$EXAMPLES/pumps.prism" -q 'R=? [ C<=1e12 ]'
  encloses '1 / 6' "$EXAMPLES/die.prism" -q 'P=? [ F<=1e12 face=1 ]'
}

@test "a threshold that the bounds cannot separate is null" {
  run -3 roy-check "$EXAMPLES/die.prism" -e -q 'P>=0.5 [ F face>3 ]'
  holds '.[0] | .value == null and .method == "numeric" and .lo < 0.5 and .hi > 0.5' <<<"$output"
  same "$(verdicts "$EXAMPLES/die.prism" -q 'P>=0.49999999 [ F face>3 ]' -q 'P>0.50000001 [ F face>3 ]' \
    -q 'P>=0.5 [ F face>3 ] | P>0 [ F face=1 ]')" "true false true"
}

@test "filters, nesting and arithmetic" {
  local die=$EXAMPLES/die.prism
  encloses '11 / 3' "$die" -q 'filter(max, R=? [ F "done" ])'
  encloses 3.5 "$die" -q 'filter(avg, face, "done")'
  encloses '2 / 3' "$die" -q 'filter(state, P=? [ F face=6 ], node=6)'
  encloses '1 / 3' "$die" -q 'P=? [ F face=6 ] / P=? [ F face>3 ]'
  encloses 0.25 "$die" -q 'P=? [ F P>0.6 [ F face=6 ] ]'
  same "$(verdicts "$die" -q 'filter(count, E [ F face=6 ])' -q 'filter(forall, P>=1 [ F "done" ])' \
    -q 'A [ G P>0 [ F face=6 ] ]' -q 'filter(first, face, "done")' \
    -q 'filter(state, node, filter(argmax, P=? [ F face=6 ], !"done"))')" "4 true false 1 6"
  refuses 'no reachable state' roy-check "$die" -q 'filter(min, face, face>6)'
  refuses 'the filter count takes a condition' roy-check "$die" -q 'filter(count, P=? [ F "done" ])'
  refuses 'did you mean "tosses"' roy-check "$die" -q 'R{"toses"}=? [ F "done" ]'
  refuses 'did you mean "done"' roy-check "$die" -q 'P=? [ F "dnoe" ]'
}

@test "--precision tightens the bounds" {
  roy-check "$EXAMPLES/gambler.prism" -c GOAL=64 -q 'Pmax=? [ F "rich" ]' --precision 1e-11 |
    holds '.[0] | .lo <= 0.004096 and 0.004096 <= .hi and .hi - .lo <= 1e-11 * .lo'
}

@test "a gambler does best by bold play and worst by timid play" {
  encloses 'pow(0.4; 5)' "$EXAMPLES/gambler.prism" -c GOAL=32 -q 'Pmax=? [ F "rich" ]'
  encloses '0.5 / (pow(1.5; 32) - 1)' "$EXAMPLES/gambler.prism" -c GOAL=32 -q 'Smin=? [ "rich" ]'
  same "$(verdicts "$EXAMPLES/gambler.prism" -q 'P>0.15 [ F "rich" ]' -q 'P<0.17 [ F "rich" ]')" "false true"
  refuses 'ask for min or max' roy-check "$EXAMPLES/gambler.prism" -q 'P=? [ F "rich" ]'
}

@test "a strategy does not idle in an end component" {
  echo "mdp module m x:[0..3]; [idle] x<2 -> true; [swap] x<2 -> (x'=1-x);
    [try] x<2 -> (x+1)/4:(x'=2) + 1-(x+1)/4:(x'=3); endmodule rewards [try] true:5-x; endrewards" >m.prism
  encloses 0.5 m.prism -q 'Pmax=? [ F x=2 ]' --strategy plan
  holds 'map([.state.x, .action]) == [[0, "swap"], [1, "try"]] and .[1].next[0] == {p: 0.5, changes: {x: 2}}' plan
  encloses 4 m.prism -q 'Rmin=? [ F x>1 ]'
  same "$(verdicts m.prism -q 'Rmax=? [ F x>1 ]' -q 'Rmin=? [ C ]')" "inf 0"
}

@test "a bounded strategy depends on the step" {
  roy-check "$EXAMPLES/gambler.prism" -c p=0.9 -q 'Pmax=? [ F<=6 "rich" ]' --strategy - |
    holds 'map(select(.kind == "choice") | [.from_step, .to_step, .action]) | .[0][2] == "timid" and
      .[0][0] == 0 and .[-1] == [.[-2][1] + 1, 5, "bold"]'
}

@test "nested path operators match exact fractions on random models" {
  python3 "$ROOT/test/linear_oracle.py" 60
}

@test "nested path operators in thresholds, filters and strategies" {
  echo "mdp module m x:[0..2]; [] x=0 -> (x'=1); [] x=0 -> (x'=2); [] x>0 -> (x'=0); endmodule" >m.prism
  same "$(verdicts m.prism -q 'P>=1 [ G F x=0 ]' -q 'P>0 [ G F x=1 ]' -q 'Pmax=? [ (G F x=1) & (G F x=2) ]' \
    -q 'filter(count, P>=1 [ X X x=0 ])' -q 'Pmin=? [ G F P>=1 [ X x=0 ] ]')" "true false 1 1 1"
  roy-check m.prism -q 'Pmax=? [ G F x=1 ]' --strategy plan | holds '.[0].note | test("no strategy")'
  write_needle dtmc
  encloses 0.7 needle.prism -c N=300 -q 'P=? [ F G x<N ]'
  estimates 0.7 needle.prism -c N=9 -q 'P=? [ X F<=1 x=N-1 ]'
}

@test "a long-run average that hangs on a rare event" {
  echo "mdp const double p=1e-9; module m x:[0..2]; [] x=0 -> (x'=1); [] x=1 -> 1-p:(x'=0) + p:(x'=2);
    [] x=2 -> 1-p:true + p:(x'=0); [] x=2 -> 1-2*p:true + 2*p:(x'=0); endmodule" >m.prism
  encloses '1 / 3' m.prism -q 'Smax=? [ x=2 ]'
  encloses '1 / 5' m.prism -q 'Smin=? [ x=2 ]'
}

@test "arithmetic on values rounds outwards, and only where it must" {
  echo "dtmc module m x:[0..2]; [] x=0 -> 1e-20:(x'=1) + 1:(x'=2); endmodule" >m.prism
  roy-check m.prism -q 'filter(avg, P=? [ G x=2 ])' -q 'P=? [ F x>0 ] / 3' -q 'filter(sum, P=? [ F x=1 ])' \
    -q 'exp(P=? [ F x=1 ])' | holds 'length == 4 and all(.lo < .hi and .value != null)'
  same "$(verdicts m.prism -q 'filter(count, x>0) / 4 >= 0.5' -q 'pow(filter(sum, x), 2) = 9')" "true true"
}

@test "a plain expression gives its value, and CTL takes W and R" {
  echo "dtmc const N=7; module m x:[0..2]; [] x=0 -> 0.5:(x'=1) + 0.5:true; endmodule" >m.prism
  same "$(verdicts m.prism -q 'N/2' -q 'x' -q 'x=0')" "3.5 0 true"
  same "$(verdicts m.prism -q 'A [ x=0 W x=1 ]' -q 'A [ x=0 U x=1 ]' -q 'E [ x=0 W x=2 ]' -q 'A [ x=2 R x=0 ]')" \
    "true false true false"
}

@test "a game's value lies between the players' hopes" {
  echo "smg player a [safe], [dare] endplayer player b [left], [right], [back] endplayer
    module m x:[0..3]; [safe] x=0 -> 0.3:(x'=2) + 0.7:(x'=3); [dare] x=0 -> (x'=1);
    [left] x=1 -> 0.9:(x'=2) + 0.1:(x'=3); [right] x=1 -> 0.2:(x'=2) + 0.3:(x'=3) + 0.5:(x'=0);
    [back] x=1 & STALL -> (x'=0); endmodule const bool STALL;" >m.prism
  encloses 0.4 m.prism -c STALL=false -q '<<a>> Pmax=? [ F x=2 ]' --strategy plan
  holds 'map([.player, .action]) == [["a", "dare"], ["b", "right"]]' plan
  encloses 0.3 m.prism -c STALL=true -q '<<2>> Pmin=? [ F x=2 ]'
  encloses 0.9 m.prism -c STALL=true -q '<<a,b>> Pmax=? [ F x=2 ]'
  same "$(verdicts m.prism -c STALL=false -q '<<a>> P>=0.39 [ F x=2 ]' -q '<<b>> P>=0.39 [ F x=2 ]')" "true false"
  refuses 'no player "c"' roy-check m.prism -c STALL=true -q '<<c>> Pmax=? [ F x=2 ]'
  refuses 'whose value' roy-check m.prism -c STALL=true -q 'Pmax=? [ F x=2 ]'
}

@test "simulation agrees with the closed forms, in late windows too" {
  local pumps=("$EXAMPLES/pumps.prism" -c failure=0.3 --method statistical)
  estimates '(-0.6 | exp) - (-1.5 | exp)' "${pumps[@]}" -q 'P=? [ up1 U[2,5] !up1 ]'
  estimates '1 - (1 - 0.375 * (1 - (-1.6 | exp))) * (-0.3 | exp)' "${pumps[@]}" -q 'P=? [ F[2,3] !up1 ]'
  estimates '1.4 / 0.18' "${pumps[@]}" -q 'R=? [ F "down" ]'
  estimates 0.75 "$EXAMPLES/die.prism" --method statistical -q 'P=? [ F[3,4] "done" ]'
  estimates 0.875 "$EXAMPLES/die.prism" --method statistical -q 'P=? [ G>1 node!=1 ]'
  estimates 0.75 "$EXAMPLES/die.prism" --method statistical -q 'P=? [ G[1.5,2.5] node!=1 & node!=3 ]'
  estimates 3.25 "$EXAMPLES/die.prism" --method statistical -q 'R=? [ C<=4 ]'
}

@test "simulated rewards go on in a state that loops for ever" {
  echo "ctmc module m x:[0..1]; [] x=0 -> 1:(x'=1); [tick] x=1 -> 3:true; endmodule
    rewards x=1:2; [tick] true:1; endrewards" >m.prism
  estimates '5 * (1 + (-2 | exp))' m.prism --method statistical -q 'R=? [ C<=2 ]'
  estimates '2 * (1 - (-2 | exp))' m.prism --method statistical -q 'R=? [ I=2 ]'
  same "$(verdicts m.prism --method statistical -q 'R=? [ F x=2 ]')" inf
}

@test "a chain that is too large is simulated, but a decision process never is" {
  local walk="module m x:int; [] true -> 0.5:(x'=x+1) + 0.5:(x'=x-1); endmodule"
  echo "dtmc $walk" >chain.prism
  estimates 0.625 chain.prism --memory 8M -q 'P=? [ F<=3 x=1 ]'
  echo "mdp $walk" >choices.prism
  same "$(verdicts choices.prism --memory 8M -q 'Pmax=? [ F<=3 x=1 ]' -q 'P>0.1 [ F<=3 x=1 ]')" "null null"
}

@test "a large graph is not followed beyond where the queries are decided" {
  echo "dtmc module m x:int; [] true -> 0.5:(x'=x+1) + 0.5:true; endmodule" >m.prism
  encloses 300000 m.prism -q 'T=? [ F x=150000 ]' --memory 200M
}

@test "the answer does not depend on the threads" {
  echo "ctmc module a x:[0..200]; [] x<200 -> 1:(x'=x+1); [] x>0 -> 1.5:(x'=x-1); endmodule
    module b = a [x=y] endmodule" >m.prism
  roy-check m.prism -j 1 -q 'P=? [ F<=20 x+y>9 ]' >one
  roy-check m.prism -j 3 -q 'P=? [ F<=20 x+y>9 ]' | cmp - one
}

@test "a controller must beat the environment to every transition" {
  printf '%s\n' 'pl start (1)' 'tr go start -> middle' 'tr slip start -> lost' 'tr finish middle -> goal' \
    'tr crash middle -> lost' 'tr recover lost -> start' >m.net
  same "$(verdicts m.net --controllable go,slip,crash -q 'AF goal' -q 'AG !lost' --strategy plan)" "true true"
  holds 'map(select(.query == "AG !lost") | .action) == ["go", null]' plan
  same "$(verdicts m.net --controllable go,finish,crash -q 'AF goal' -q 'AG !lost' -q 'AF(middle | lost)')" "false false true"
  same "$(verdicts m.net --controllable go,slip,finish -q 'EF goal' -q 'A(!lost U middle)')" "false true"
  refuses 'did you mean "finish"' roy-check m.net --controllable finsh -q 'AF goal'
  refuses 'ask AF goal' roy-check m.net --controllable go -q 'AG EF goal'
}

@test "games on random nets match a naive fixed point" {
  python3 "$ROOT/test/control_oracle.py" 100
}

@test "--controllable refuses a net with time" {
  printf '%s\n' 'pl start (1)' 'tr go [1,2] start -> goal' >m.net
  refuses 'without time or chance' roy-check m.net --controllable go -q 'AF goal'
}
