#!/usr/bin/env bats
# What formulas mean. Expected verdicts are worked out by hand from the definitions.
load common

# rows LINE...: writes t.csv
rows() { printf '%s\n' "$@" >t.csv; }

output_of() { roy-ltl "$@" t.csv | jq -c '.status.Complete.output'; }

# gives VERDICT FORMULA [OPTION...]
gives() {
  local status=0
  roy-ltl -e "${@:3}" -- "$2" t.csv >/dev/null || status=$?
  same "$2 exits $status" "$2 exits $([[ $1 == true ]] && echo 0 || echo 1)"
}

flags() { output_of "$@" | jq -r '[.flags[]?[]] | join(",")'; }
why() { output_of "$@" | jq -c '.why[]'; }
margin() { output_of --robustness "$@" | jq -r '.robustness[]'; }

@test "the cases that other monitors get wrong" {
  rows t,x 0,0 0.5,1 && gives true '(x < 0.5) U[0,1] (x >= 0.5)'
  rows x 5 5 && gives false 'F(x > 0 && X(x <= 0))'
  rows x 25 && gives true 'G(x - 10 + 10 == 25)'
  rows t,x 0,1 1,1 && gives true 'F[0,50](x > 0)'
  rows x 0.9 && gives true 'F(x >= 0.9)'
  rows x 1 0 1 && gives true 'F#[1,2](x > 0)'
}

@test "window edges are exact, for decimals and for epoch nanoseconds" {
  rows t,x 0.1,0 0.4,1
  gives true 'F[0,0.3](x > 0) && F[0.3,3 * 0.1](x > 0) && X(O[0.3,0.3](x == 0) && t'"'"' == 0.3)'
  gives false 'F[0,0.299999999999999999](x > 0) || F[0,0.3)(x > 0)'
  rows time,x 1700000000000000001,0 1700000000000000002,1
  gives true 'F[1,1](x > 0) && F@[1700000000000000002,inf](x > 0)'
  gives false 'F@[0,1700000000000000001](x > 0)'
}

@test "sums and comparisons of times are exact too" {
  rows time,sent,x 1700000000000000001,1700000000000000000,0 1700000000000000002,1700000000000000000,1
  gives true 'G(time >= 1700000000000000002 <-> x > 0) && X(time - sent == 2)'
  gives true 'X(time - 1700000000000000000 == 2 && time == max(time where x == 0) + 1)'
  gives false 'F(sent == 1700000000000000001) || time - max(time where x > 0) < 5'
  same "$(margin 'G(time < 1700000000000000005)')" 3
  rows 'at;x' '0,1;0' '0,4;1'
  gives true 'X(at - min(at) == 0.3 && at > x / 4 && at > x - 0.7)' --time at
  rows t,x 0,1e-30
  gives true 't < x && t < 1e-30'
}

@test "absolute bounds may be clock times and dates, like the trace's own" {
  rows time,x 11:59:00,1 12:00:30,0 12:31:00,1
  gives false 'F@[12:00, 12:30:00](x > 0)'
  rows time,x 2024-03-01T23:00:00Z,0 2024-03-02T01:00:00Z,1
  gives true 'G@[2024-03-02, "2024-03-03T00:00:00Z"](x > 0)'
  refuses 'the times are dates, but the bounds' roy-ltl 'F@[12:00,13:00](x > 0)' t.csv
}

@test "derivatives and running aggregates" {
  rows t,x,on 0,4,no 10,6,yes 11,2,yes
  gives false "x' < 0 || x' >= 0 || x' != 0"
  gives true "X(x' == 2 && X(diff(x) == -4 && x'' == -6))"
  gives true 'F#[2,2](min(x) == 2 && max(x) == 6 && sum(x) == 12 && avg(x) == 4 && count(on) == 2)'
  gives true "!(max(x where on) < 9) && F#[2,2](avg(x where on) == 4 && max(x') == 2 && min(x, 3) == 2)"
}

@test "booleans, strings and awkward names" {
  rows 'X,F,joy-GH,mode,wanted,ok,q[0]' '1,0,2,auto,auto,TRUE,5' '2,1,3,off,auto,false,5'
  # shellcheck disable=SC2016 # backquotes are the formula's
  gives true 'X > 0 && X(F == 1 && X == 2) && G(`joy-GH` > 1 && q[0] == 5)'
  gives true 'mode == "auto" && mode == wanted && ok && X(mode != "auto" && mode != wanted && ok == false)'
  refuses 't.csv:2: X == mode compares "1" with "auto"' roy-ltl 'G(X == mode)' t.csv
  gives false 'F(text(X) == mode)'
}

@test "only a written ! makes an element of a seq negative" {
  rows mode,q a,0 b,0 a,0 a,1
  gives true 'seq(mode != "a", q)'
  gives false 'seq(!(mode == "a"), q)'
  gives true 'seq(mode == "b" W q, q) <-> F((mode == "b" W q) && X(F q))'
}

@test "the longest chains are judged, and longer ones refused" {
  rows x 1 2
  chain() { awk -v n="$1" -v link="$2" 'BEGIN { for (i = 0; i < n; i++) printf "%s", link; print "x > 0" }' >f.ltl; }
  for link in '2900 F(x > 1) && ' '9900 x + ' '9900 x > 0 && ' '2900 (x > 0 -> x > 0) || ' '2900 x * '; do
    chain "${link%% *}" "${link#* }"
    roy-ltl -e -f f.ltl t.csv >/dev/null
  done
  chain 11000 'x + '
  refuses 'operators deep' roy-ltl -f f.ltl t.csv
}

@test "areas and coverage" {
  echo '{"room": {"rect": [[0,0,0],[2,0,2]]}}' >areas.json
  rows x,y,z,joy 0.5,0,0.5,1 0.7,0,0.5,1 1.5,0,0.5,0 5,0,5,1
  gives true 'in(room) U (!in(room) && covered(room) == 0.5 && covered(room, joy > 0) == 0.25)' -a areas.json
  refuses 'did you mean "room"' roy-ltl -a areas.json 'F in(rom)' t.csv
}

@test "a named formula means what it would inline, in a seq too" {
  rows a,b,c 1,0,0 0,1,0 0,0,1
  printf '%s\n' 'quiet: !b' 'named: seq(a, quiet, c)' 'inline: seq(a, !b, c)' 'late := 2' \
    'c: F#[late,late](c > 0)' 'both: c && G(c <= 1) && !named' >f.ltl
  same "$(output_of -f f.ltl | jq -c .preds)" \
    '{"quiet":true,"named":false,"inline":false,"c":true,"both":true}'
}

@test "formula files as people save them, and their faults" {
  rows x 1
  printf '\xef\xbb\xbf# Safety\r\n\r\n  REQ-1 (safe) : G(x > 0)  # why\r\ntabbed\tx > 0 ? true : false\rF(x > 1)' >f.ltl
  same "$(output_of -f f.ltl | jq -c .preds)" '{"REQ-1 (safe)":true,"tabbed":true,"F(x > 1)":false}'
  printf 'a: x > 0\n\na: x > 1\n' >f.ltl
  refuses 'f.ltl:3: the name "a" is taken' roy-ltl -f f.ltl t.csv
  printf 'a: x > 0\nb: x - 1\n' >f.ltl
  refuses 'f.ltl:2: "x - 1" is not a condition; to name a value, write b := ...' roy-ltl -f f.ltl t.csv
  printf 'T\xfcr: x > 0\n' >f.ltl
  refuses 'is not UTF-8' roy-ltl --suite -f f.ltl t.csv
  refuses 'the formula comes first' roy-ltl t.csv 'G(x > 0)'
  refuses 'write F(x > 0) && ..., or F(x > 0 && ...)' roy-ltl 'F x > 0 && y' t.csv
  refuses 'write G(...)' roy-ltl 'always(F(x > 0))' t.csv
  refuses 'ends before it starts' roy-ltl 'F[2,1](x > 0)' t.csv
  refuses 'whole numbers' roy-ltl 'F#[0,1.5](x > 0)' t.csv
  refuses 'looks at other rows' roy-ltl 'count(X(x > 0)) > 1' t.csv
}

@test "names that double a formula again and again are refused at once" {
  rows x 1
  echo 'f0 := F(x > 0)' >f.ltl
  for i in {1..40}; do echo "f$i := f$((i - 1)) && X(f$((i - 1)))"; done >>f.ltl
  refuses 'more than' roy-ltl -d f.ltl f40 t.csv
}

@test "a formula that the first row always breaks is refused, with one that works" {
  rows t,speed 0,1 1,3 2,20
  refuses "write G#[1,inf](speed' <= 5)" roy-ltl "G(speed' <= 5)" t.csv
  refuses 'write G#[2,inf]' roy-ltl "F(speed > 0) && G(speed > 0 && abs(speed'') < 5)" t.csv
  refuses "write G[0,1](O#[1,inf](true) -> (speed' <= 5))" roy-ltl "G[0,1](speed' <= 5)" t.csv
  gives true "G[0,1](O#[1,inf](true) -> (speed' <= 5))"
  gives false "G#[1,inf](speed' <= 5)"
  gives true "G(speed' > 5 -> speed > 10)"
}

@test "a verdict names its row, time, values and part" {
  rows t,p,x,y 0,0,1,1 0.5,1,1,1 2,0,1,-3 9,0,0,1
  same "$(why 'G(x > 0 && y > 0)')" \
    '{"row":2,"line":4,"time":2,"part":"y > 0","holds":false,"values":{"x":1,"y":-3}}'
  why 'G(p -> F[0,5](x == 0))' | holds '.[0] | .row == 1 and .part == "F[0,5](x == 0)" and .values.p'
  why 'G(p -> G[0,5](y > 0))' | holds '.[0] | .row == 2 and .from == {row: 1, time: 0.5}'
  why '(y > 0) U (x == 0)' | holds '.[0] | .row == 2 and .part == "y > 0"'
  why 'F(x == 0)' | holds '.[0] | .time == 9 and .holds'
  why 'F[0,3](x == 0)' | holds '.[0] | .time == 2 and (.holds | not)'
}

@test "an explanation goes back to the row that a past operator saw" {
  awk 'BEGIN { print "t,p,v"; for (t = 0; t < 50000; t++) print t "," (t != 40000) "," t }' >t.csv
  local past
  for past in 'H[0,9000] p' 'H#[0,9000] p' 'H p' '(p S (v == 5))' '(p S[2,inf] (v == 5))' 'H[1,2](H[0,9000] p)'; do
    why "G(v == 45000 -> $past)" |
      holds '.[0] | .part == "p" and .holds == false and .values.v == 40000 and .from.row == 45000'
  done
  why 'G(v == 45000 -> Y(v < 0))' | holds '.[0] | .part == "v < 0" and .values.v == 44999'
  why 'G(v == 45000 -> O[0,9] !p)' | holds '.[0] | .part == "O[0,9] !p" and .row == 45000'
}

@test "an explanation reaches back over rows that were dropped" {
  awk 'BEGIN { print "t,p,q,v"; for (t = 0; t < 50000; t++) print t "," (t == 7000) "," (t == 10) "," t % 97 }' >t.csv
  why 'G(p && v >= 0 -> F q)' | holds '.[0] | .row == 7000 and .values == {p: true, v: 16, q: false}'
}

@test "passes are flagged when a premise never held or a window was cut short" {
  rows t,p,q 0,0,1 1,1,1 2,0,1
  same "$(flags 'G(!q -> F p)')" vacuous
  same "$(why 'G(p -> q) && G(q && !q -> p)' | jq -r .premise)" 'q && !q'
  same "$(flags 'G[2,2](p -> q)')" vacuous
  same "$(flags 'G(p -> X(p -> q))')" vacuous
  same "$(flags 'G(p -> G[0,5] q)')" truncated
  same "$(flags 'G[0,5](!q -> p)')" vacuous,truncated
  same "$(flags '!(q U[0,5] !q)')" truncated
  for unflagged in 'G(p -> G[0,1] q)' 'F[0,50] p' 'G q' 'G(p -> F[0,9] !p)' 'F(!q) && G(!q -> p)'; do
    same "$unflagged: $(flags "$unflagged")" "$unflagged: "
  done
}

@test "robustness is the signed margin" {
  rows t,x,on 0,3,1 1,7,1 2,5,0
  same "$(margin 'G(x > 1)')" 2
  same "$(margin 'G(x <= 4)')" -3
  same "$(margin 'F[0,1](x >= 8) || x == 3.5')" -0.5
  same "$(margin '(x > 2) U (x > 4)')" 1
  same "$(margin 'G(on -> x < 9)')" 2
  same "$(margin 'F[5,6](x > 0)')" -inf
  same "$(margin 'G(x >= 3)')" 0
  gives true 'G(x >= 3)' --robustness
}

@test "with --signal a state holds until the next row, and the last for ever" {
  rows t,p 0,0 4,1 7,0
  gives false 'F[5,6] p'
  gives true 'F[5,6](p) && G[4,6.999](p) && !F[7,8](p) && F[100,101] !p' --signal
  rows t,p 0,0 1,1 1,0 2,0
  gives true 'F[1,1](p) && !F[1.001,2] p' --signal
  rows t,p,deadlock 0,0,false 4,1,true
  gives true 'F[5,6](p) && G[4,9](p && X p)' --signal
  same "$(flags --signal 'G[4,9] p')" ''
  rows t,p,deadlock 0,0,false 4,1,false
  gives false 'F[5,6] p' --signal
  same "$(flags --signal 'G[4,9] p')" truncated
}
