#!/usr/bin/env bats
load common

VALVE=$ROOT/examples/diagnosis/valve.tck

# values ARGUMENT...
values() { roy-check "$@" | jq -cs 'map(.value)'; }

@test "diagnosability of random systems, timed and untimed, agrees with the twin-plant test" {
  python3 "$ROOT/test/observation_oracle.py" 40
}

@test "the valve can be diagnosed with its meter, and not without" {
  local query='AG(faulty -> AF K(faulty))'
  roy-check "$VALVE" --observe open,close --observe 'fl*' -q "$query" |
    holds '.[0] | .value and .method == "exact" and (.route | index("knowledge-graph"))'
  roy-check "$VALVE" --observe open,close -q "$query" |
    holds '.[0] | .value == false and .witness[-1].faulty and has("loop")'
}

@test "an observer of variables sees their changes, and remembers them" {
  printf '%s\n' 'pl start (1)' 'tr left start -> l' 'tr right start -> r lamp' 'tr off r lamp -> dark' >fork.net
  same "$(values fork.net --observe lamp -q 'AG(dark -> K(dark))' -q 'EF K(l)' -q 'EF K(start)' \
    -q 'EF K(deadlock)' -q 'AG(start -> EX K(r))')" '[true,false,false,true,true]'
  roy-check fork.net --observe lamp --space | holds '.[0].states == 4'
}

@test "timing can give away the order of events, though the observer has no clock" {
  printf '%s\n' 'pl a (1)' 'pl b (1)' 'tr hidden [1,2] a -> done' 'tr seen [3,4] b -> shown' >race.net
  same "$(values race.net --observe seen -q 'AG(shown -> K(done))')" '[true]'
  roy-check race.net -c hidden.max=3 --observe seen -q 'AG(shown -> K(done))' |
    holds '.[0] | .value == false and .witness[-1].time == 3'
}

@test "a deadline on knowing does not give the observer a clock" {
  printf '%s\n' 'pl a (1)' 'tr hidden [5,5] a -> b' 'tr seen [1,1] b -> c' >late.net
  echo '{"instances": {"n": "late.net", "v": "'"$VALVE"'"}}' >mixed.json
  same "$(values late.net --observe seen -q 'EF[0,2] K(a)' -q 'AF[0,6] K(c)' -q 'AF[0,5] K(c)')" '[false,true,false]'
  same "$(values late.net --observe seen -q 'AG(b -> AF<=1 K(c))' -q 'AG(b -> AF<1 K(c))')" '[true,false]'
  same "$(values mixed.json --observe n.seen -q 'EF(n.b && EF<=1 K(n.c))' -q 'EF(n.a && EF<1 K(n.c))')" '[true,false]'
  same "$(values mixed.json --observe n.seen -q 'EF[0,2] K(n.a)' -q 'EF[0,6] K(n.c)')" '[false,true]'
}

@test "a chain has the probability of coming to know" {
  printf '%s\n' dtmc 'module m' 's : [0..3];' "[] s=0 -> 0.4 : (s'=1) + 0.6 : (s'=2);" \
    "[tell] s=1 -> (s'=3);" endmodule >leak.pm
  roy-check leak.pm --observe tell -q 'P=? [ F K(s=3) ]' | holds '.[0] | .lo <= 0.4 and 0.4 <= .hi and .hi < 0.401'
}

@test "an infinite model leaves K undecided" {
  printf '%s\n' 'tr make -> p' >endless.net
  roy-check endless.net --observe make --memory 8M -q 'EF K(p > 0)' |
    holds '.[0] | .value == null and (.note | contains("memory"))'
}

@test "K needs an observer, names that exist, and a plain condition" {
  refuses 'with --observe' roy-check "$VALVE" -q 'EF K(faulty)'
  refuses 'did you mean "close"' roy-check "$VALVE" --observe closed -q 'EF K(faulty)'
  refuses 'cannot be observed' roy-check "$ROOT/examples/fischer/fischer.tck" --observe x1 -q 'EF K(cs1)'
  refuses 'K(AF faulty)' roy-check "$VALVE" --observe open -q 'EF K(AF faulty)'
}

@test "an event is seen in each synchronisation that it is in" {
  printf '%s\n' system:s event:send event:receive process:P 'location:P:l{initial:}' location:P:m \
    edge:P:l:m:send process:Q 'location:Q:l{initial:}' edge:Q:l:l:receive sync:P@send:Q@receive \
    process:R 'location:R:l{initial:}' location:R:m edge:R:l:m:send >pair.tck
  roy-check pair.tck --observe send -q 'AG(P.m -> K(P.m))' | holds '.[0].value == true'
  roy-check pair.tck --observe receive -q 'AG(P.m -> K(P.m))' -q 'EF K(R.m)' | holds 'map(.value) == [true, false]'
}
