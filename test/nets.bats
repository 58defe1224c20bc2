#!/usr/bin/env bats
load common

net() { printf '%s\n' "$@" >n.net; }
pnml() { printf '<pnml><net id="n" type="ptnet">%s</net></pnml>\n' "$*" >n.pnml; }

@test "random time nets agree with an integer-time explorer, and their witnesses replay" {
  "$ROOT/test/nets/oracle.py" timed 30
}

@test "so do their nested deadlines" {
  "$ROOT/test/nets/oracle.py" nested 25
}

@test "random runs and witnesses replay with open bounds" {
  "$ROOT/test/nets/oracle.py" open 25
}

@test "nested CTL on random nets agrees with naive fixed points" {
  "$ROOT/test/nets/oracle.py" untimed 40
}

@test "declarations add up, from either end of an arc" {
  net 'net {a b}' 'pl p (1K) -> t' 'pl p (2)' 'tr t : go p -> {q \} r}*3 # twice p' 'nt n 1 {two' \
    'lines}' 'lb t other'
  roy-check n.net --space -q 'sup("q } r")' --no-witness | holds '.[0].states == 502 and .[1].value == 1503'
}

@test "CRLF, a BOM, gzip and standard input change nothing" {
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$ROOT/examples/nets/locks.net"; } | gzip | roy-check |
    holds '.[0] | .states == 6 and .edges == 8 and .deadlock'
}

@test "faults in a .net file come with their line" {
  net 'tr t p -> q' '' 'tr u [3,2] q ->'
  refuses 'n.net:3: the interval is empty' roy-check n.net
  net 'tr t p!1 -> q'
  refuses 'n.net:1: stopwatch' roy-check n.net
  net 'tr t p q'
  refuses 'expected a name or ->' roy-check n.net
  net 'pl {p (1)'
  refuses 'never closed' roy-check n.net
  net 'tr a [0,1] p ->' 'tr b p ->' 'pr a > b'
  refuses 'priorities are not supported on timed nets' roy-check n.net
  net 'pr a > b' 'pr b > c' 'pr a < c'
  refuses 'circle' roy-check n.net
  net '# nothing'
  refuses 'no places' roy-check n.net
}

@test "priorities are transitive" {
  net 'tr a p -> x' 'tr b never ->' 'tr c p -> y' 'pl p (1)' 'pr a > b' 'pr b > c'
  roy-check n.net -q 'EF y' -q 'P=? [ F x ]' | holds 'map(.value) == [false, 1]'
}

@test "token counts never wrap" {
  net 'tr t p -> q*3G' 'pl p (5)'
  roy-check n.net -q 'sup(q)' | holds '.[0].value == 15e9'
  net 'tr t p -> q*3P' 'pl p (5)'
  refuses 'place "q" would pass the limit' roy-check n.net
  refuses 'place "q" would pass the limit' roy-sim n.net
}

@test "PNML: pages, references, repeated arcs, PIPE's weights and inhibitors" {
  pnml '<page id="a"><place id="p"><name><text>stock</text></name>
      <initialMarking><value>Default,10</value></initialMarking></place>
    <page id="b"><referencePlace id="r2" ref="r1"/><referencePlace id="r1" ref="p"/>
      <arc id="1" source="r2" target="t"/><transition id="t"/></page></page>
    <place id="q"/><arc id="2" source="p" target="t"/>
    <arc id="3" source="t" target="q"><inscription><graphics/><text> 2 </text></inscription></arc>
    <arc id="4" source="q" target="t"><inscription><value>Default,5</value></inscription>
      <type value="inhibitor"/></arc>'
  roy-check n.pnml --space -q 'inf(stock)' -q 'sup(q)' | holds '[.[0].states, .[1:][].value] == [4, 4, 6]'
}

@test "PNML: what is not supported is refused by name" {
  pnml '<place id="p"><hlinitialMarking/></place>'
  refuses 'n.pnml:1: colours' roy-check n.pnml
  pnml '<place id="p"><initialMarking><value>Default,1,Red,2</value></initialMarking></place>'
  refuses 'colours' roy-check n.pnml
  pnml '<place id="p"/><transition id="t"/><arc source="p" target="t"><type value="reset"/></arc>'
  refuses '"reset" are not supported' roy-check n.pnml
  pnml '<transition id="t"><delay/></transition>'
  refuses 'delay' roy-check n.pnml
  pnml '<place id="p"/><arc source="p" target="t"/>'
  refuses 'no node with the id "t"' roy-check n.pnml
  pnml '<referencePlace id="a" ref="b"/><referencePlace id="b" ref="a"/>'
  refuses 'circle' roy-check n.pnml
  pnml '<place id="p">'
  refuses 'bad XML' roy-check n.pnml
}

@test "an unbounded net is reported, and one that time or an inhibitor bounds is not" {
  net 'tr make p -> p q' 'tr take q ->' 'pl p (1)'
  roy-check n.net --space -q 'sup(max(p, 2 * q - p))' -q 'EF q > 5000' --no-witness |
    holds '.[0].states == "inf" and .[0].unbounded == ["q"] and .[1].value == "inf" and .[2].value'
  roy-check n.net -c make.min=2,make.max=2,take.max=1 | holds '.[0].markings == 2'
  roy-check n.net -c make.min=1,make.max=1,take.min=2,take.max=2 | holds '.[0].states == "inf"'
  net 'tr make q?-9000 -> q'
  roy-check n.net | holds '.[0].states == 9001'
  net 'tr make [1,1] p -> p q' 'tr stop [5000,5000] run -> off' 'tr halt [0,0] off p ->' 'pl p (1)' 'pl run (1)'
  roy-check n.net -q 'sup(q)' --no-witness | holds '.[0].value == 5000'
}

@test "decimal times are exact, and others fall back to simulation" {
  net 'tr a [0.1,0.1] p -> q' 'tr b [0.2,0.2] q -> r' 'pl p (1)'
  roy-check n.net -q 'AF[0,0.3] r' -q 'EF<0.3 r' -q 'EF r' |
    holds 'map(.value) == [true, false, true] and .[2].witness[-1].time == 0.3'
  roy-check n.net -c a.max=0.123456789 -q 'EF r' -q 'AG p < 2' |
    holds 'map(.value) == [true, null] and .[0].route == ["tpn", "simulation"]'
}

@test "simulated decimal times do not drift" {
  net 'tr tick [0.1,0.1] p -> p q' 'tr stop [500,500] run -> off' 'pl p (1)' 'pl run (1)'
  roy-sim n.net --until 0.3 | holds 'map(.time) == [0, 0.1, 0.2, 0.3] and .[-1].q == 3'
  roy-check n.net -n 400 --seed 1 -q 'P=? [ F<100 q = 1000 ]' -q 'P=? [ F<=500 q = 5000 ]' \
    -q 'P=? [ F<=500 (q = 5000 && !off) ]' | holds 'map(.value) | .[:2] == [0, 1] and .[2] > 0.4 and .[2] < 0.6'
  net 'tr begin [0,1] idle -> p' 'tr tick [0.1,0.1] p q?-5000 -> p q' 'pl idle (1)'
  roy-check n.net -n 20 --seed 1 -q 'P=? [ G(p -> F<=500 q = 5000) ]' | holds '.[0].value == 1'
}

@test "a random run meets a window at the moment it leaves a state, as the search does" {
  net 'tr a [2,2] p -> q' 'pl p (1)'
  roy-check n.net --method statistical -q 'AF[2,3] p' -q 'EF[2,3] p' -q 'EG[2,3] q' -q 'AG(p -> AF<2 q)' |
    holds 'map(.value) == [null, true, null, false]'
}

@test "markings survive when place after place outgrows its bits" {
  seq 2000 | awk '{ print "tr t" $1, "c" $1, "-> c" $1 + 1, "d" $1 "*" $1 % 9 + 1 }' >n.net
  roy-check n.net -c c1=1 --bounds -q 'AG(c2001 -> d1 = 2 && d1000 = 2 && d1997 = 9)' |
    holds '.[0].states == 2001 and .[0].max_marking == 1 + 222 * 45 + 2 + 3 and .[1].value'
}
