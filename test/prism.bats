#!/usr/bin/env bats
# The PRISM language: its meaning, its errors, and properties files.
load common

# values MODEL ARGUMENT...: the answers' values, rounded to seven digits.
values() {
  roy-check - "${@:2}" <<<"$1" |
    jq -rs 'map(.value | if type == "number" then . * 1e7 | round / 1e7 else . end | tostring) | join(" ")'
}

# rejects MODEL PART [ARGUMENT...]
rejects() {
  printf '%s\n' "$1" >m.prism
  refuses "$2" roy-check m.prism --space "${@:3}"
}

@test "random models match a naive reading of the language" {
  python3 "$ROOT/test/prism_oracle.py" 60
}

@test "division is real, mod is never negative, and ! takes a whole comparison" {
  same "$(values "dtmc module m x:[0..9] init 1; y:[0..9];
    [] x/2=0.5 & !x=2 -> (x'=mod(-1,4)) & (y'=x); endmodule" -q 'P=? [ X x=3 & y=1 ]')" 1
}

@test "overlapping guards in a dtmc are equally likely, combinations included" {
  same "$(values "dtmc
    module a x:[0..3]; [] x=0 -> (x'=1); [s] x=0 -> (x'=2); endmodule
    module b y:[0..2]; [s] y=0 -> (y'=1); [s] y=0 -> (y'=2); [s] y=0 -> true; endmodule" \
    -q 'P=? [ X x=1 ]' -q 'P=? [ X y=2 ]')" "0.25 0.25"
}

@test "synchronised rates multiply" {
  same "$(values "ctmc module a x:bool; [s] !x -> 2:(x'=true); endmodule
    module b [s] true -> 5:true; endmodule" -q 'T=? [ F x ]')" 0.1
}

@test "a module whose guard is always false blocks its action" {
  same "$(values "dtmc const N=0; module a x:bool; [s] !x -> (x'=true); endmodule
    module b [s] N>0 -> true; endmodule" -q 'P=? [ F x ]' -q 'P=? [ G "deadlock" ]')" "0 1"
}

@test "formulas expand before renaming, which also swaps and replaces constants" {
  same "$(values "mdp const A=2; const B=3; formula behind = x<=y & x<A;
    module a x:[0..A]; [] behind -> (x'=x+1); endmodule
    module b = a [x=y, y=x, A=B] endmodule" -q 'Pmin=? [ F x=2 & y=3 ]' -q 'EF y>x+1')" "1 false"
}

@test "globals, unbounded integers and declarations in any order" {
  same "$(values "module a [] n>-LIMIT -> (n'=n-1); endmodule global n:int;
    const LIMIT=2*HALF; const int HALF=2; probabilistic" -q 'T=? [ F n=-4 ]')" 4
}

@test "init ... endinit lists states without trying every valuation" {
  local model="dtmc module m a:[0..1000000]; b:[0..1000000]; c:int; [] a>0 -> (a'=a-1); endmodule
    init a<=3 & (b=7 | b=9) & c=-5 endinit"
  same "$(values "$model" -q 'filter(count, "init")' -q 'filter(max, T=? [ F a=0 ], "init")' \
    -q 'P>=1 [ F<=2 a=0 ]')" "8 3 false"
  roy-check - -q 'T=? [ F a=0 ]' <<<"$model" | holds '.[0] | .value == null and .lo == 0 and .hi < 3.0001'
}

@test "more than 64 commands and more than 64 bits of state" {
  local model=ctmc i
  for i in {1..70}; do
    model+=" module m$i x$i:[0..2]; [] x$i=0 & ($i=1 | x$((i > 1 ? i - 1 : 1))=2) -> $i:(x$i'=2); endmodule"
  done
  same "$(values "$model" -q 'T=? [ F x70=2 ]')" 4.8328368
}

@test "constants are set, replaced and swept" {
  local model="dtmc const int N; const double p=0.1; const bool on;
    module m x:[0..N]; [] on & x<N -> p:(x'=x+1) + 1-p:true; endmodule"
  same "$(values "$model" -c N=1:3,p=0.5,on=true -q 'T=? [ F x=N ]')" "2 4 6"
  rejects "$model" 'm.prism:1: some constants have no value; give -c N=VALUE,on=VALUE'
  rejects "$model" 'N must be an integer' -c N=1.5,on=true
  rejects "$model" 'no constant "q"' -c N=1,on=true,q=1
}

@test "faults in a state give the line and the state" {
  local head=$'dtmc module m x:[0..2]; big:[0..2147483647] init 2147483647;\n'
  rejects "${head}[] true -> (x'=x+1); endmodule" 'm.prism:2: x would become 3, outside its range [0..2], in the state (x=2'
  refuses 'm.prism:2: x would become 3' roy-sim m.prism
  refuses 'm.prism:2: x would become 3' roy-check m.prism -q 'P=? [ F x=1 ]'
  rejects "${head}[] true -> 0.5:(x'=1) + 0.4:true; endmodule" 'm.prism:2: the probabilities sum to 0.9, not 1, in the state (x=0'
  rejects "${head}[] true -> 0.5+x:(x'=1) + 0.5-x:true; endmodule" 'a probability is -0.5, in the state (x=1'
  rejects "${head}[] x+big>0 -> (x'=1); endmodule" 'm.prism:2: integer overflow in x+big, in the state (x=1'
  rejects "${head}[] true -> 1/x:true; endmodule" 'a probability is inf'
  rejects "${head}endmodule rewards true:x-1; endrewards" 'a reward is -1' -q 'R=? [ C<=1 ]'
}

@test "what can never happen is no fault" {
  same "$(values "dtmc module m x:[0..1]; [] x=0 -> 0:(x'=7) + 0.333333:true + 0.666666:(x'=1);
    [] x>1 -> 0.5:true; endmodule" -q 'P=? [ X x=0 ]')" 0.3333333
}

@test "mistakes in a model are named, with their line" {
  rejects $'dtmc\nmodule m x:[0..2] init 3; endmodule' 'm.prism:2: x starts at 3, outside its range [0..2]'
  rejects "dtmc module m x:[2..1]; endmodule" 'is empty'
  rejects "dtmc module m count:[0..1]; [] cuont=0 -> true; endmodule" 'did you mean "count"'
  rejects "dtmc module m x:[0..1]; [] true -> (x'=1/1); endmodule" 'integer'
  rejects "dtmc module m x:[0..1]; [] true -> (x'=1)&(x'=0); endmodule" 'changed twice'
  rejects "dtmc module m x:bool; endmodule module n [] true -> (x'=true); endmodule" 'belongs to module m'
  rejects "dtmc global g:bool; module m [a] true -> (g'=true); endmodule module n = m [b=c] endmodule" 'two modules change the global g'
  rejects "dtmc module m x:bool; y:bool; endmodule module n = m [x=z] endmodule" 'must rename the variable y'
  rejects "dtmc const a=b; const b=a; module m endmodule" 'm.prism:1:'
  rejects "dtmc module m x:[0..1]; y:[0..x]; endmodule" '"x" is not a constant'
  rejects "dtmc module m x:bool; endmodule init x & !x endinit" 'no state meets'
  rejects "dtmc module m [go] true -> true; endmodule rewards [og] true:1; endrewards" 'no action "og"'
  rejects $'dtmc module m x:bool\n[] x -> true; endmodule' 'expected ";"'
  rejects "smg player a [l] endplayer player b [r] endplayer module m [l] true -> true; [r] true -> true; endmodule" \
    'not turn-based' -q '<<a>> Pmax=? [ F true ]'
}

@test "the rest of the language is refused by name" {
  rejects "pta module m endmodule" 'pta: probabilistic timed automata are not supported'
  rejects "pomdp module m endmodule" 'pomdp'
  rejects "csg module m endmodule" 'concurrent games'
  rejects "mdp module m c:clock; endmodule" 'clocks are not supported'
  rejects "dtmc module m endmodule system m endsystem" 'system ... endsystem'
  rejects "dtmc module m [] true -> [0.1,0.2]:true; endmodule" 'intervals of probabilities'
}

@test "a properties file has constants, labels and names of its own" {
  printf '\xef\xbb\xbf' >die.props
  sed 's/$/\r/' >>die.props <<'END'
// Semicolons are optional.
const int k;
const int unused;
const double sixth = 1/6;
label "high" = face > k;
"above": P=? [ F "high" ]
"done": P>=1 [ F "done" ];
R=? [ C<=1 ]
S=? [ "done" ]
"above" / sixth;
P=? [ F face=1 {"init"}{max} ]
END
  roy-check "$ROOT/examples/markov/die.prism" -f die.props -c k=3:4 >answers
  same "$(jq -rs 'map(.value | tostring[:5]) | join(" ")' answers)" "0.5 true 1 1 3 0.166 0.333 true 1 1 2 0.166"
  holds '.[0] | .name == "above" and .query == "P=? [ F \"high\" ]"' answers
  refuses 'die.props:2: a constant has no value; give -c k=VALUE' roy-check "$ROOT/examples/markov/die.prism" -f die.props
  echo 'P=? [ F^{rew{"tosses"}<=3} "done" ]' >storm.props
  refuses 'bounds on rewards' roy-check "$ROOT/examples/markov/die.prism" -f storm.props
  refuses 'bounds on rewards' roy-check "$ROOT/examples/markov/die.prism" -q 'P=? [ true U^{rew<=3} "done" ]'
  refuses 'bounds on rewards' roy-check "$ROOT/examples/markov/die.prism" -q 'P=? [ F{"tosses"}<=3 "done" ]'
  echo '"a": "b"; "b": !"a"' >loop.props
  refuses 'in terms of itself' roy-check "$ROOT/examples/markov/die.prism" -f loop.props
}

@test "a comment ends at a lone carriage return too" {
  same "$(values $'dtmc // old\rmodule m x:bool; endmodule' -q 'P=? [ F x ]')" 0
}

@test "a simulated run ends where the state can no longer change" {
  roy-sim - --seed 1 <<<"dtmc module m x:[0..2]; [go] x<2 -> (x'=x+1); [] x=2 -> true; endmodule" |
    holds 'map([.time, .x]) == [[0, 0], [1, 1], [2, 2]]'
}
