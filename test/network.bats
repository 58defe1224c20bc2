#!/usr/bin/env bats
load common

# network JSON: writes net.json.
network() { printf '%s\n' "$1" >net.json; }

# values ARGUMENT...
values() { roy-check net.json "$@" | jq -cs 'map(.value)'; }

# near QUERY P METHOD: the answer's interval holds the probability.
near() {
  roy-check net.json -q "$1" --seed 1 --confidence 0.999 --width 0.02 "${@:4}" |
    holds ".[0] | .lo <= $2 + 1e-9 and $2 - 1e-9 <= .hi and .hi - .lo < 0.05 and .method == \"$3\""
}

write_parts() {
  printf '%s\n' 'pl a (1)' 'tr go a -> b' 'tr on b -> c' 'tr back c -> a' >ring.net
  printf '%s\n' 'pl waiting (1)' 'tr ring [1,3] waiting -> rung' >timer.net
  printf '%s\n' ctmc 'const double rate = 1;' 'module m' 'up : bool init true;' \
    "[fail] up -> rate : (up'=false);" endmodule 'label "down" = !up;' \
    'rewards "uptime" up : 1; endrewards' >wear.sm
  printf '%s\n' dtmc 'module m' 's : [0..2];' "[toss] s=0 -> 0.3 : (s'=1) + 0.7 : (s'=2);" \
    endmodule 'formula heads = s=1;' >coin.pm
  printf '%s\n' system:s event:up int:1:0:3:0:n process:P 'location:P:l{initial:}' \
    'edge:P:l:l:up{provided: n < 3 : do: n = n + 1}' >counter.tck
}

setup() {
  enter_scratch
  write_parts
}

@test "a random net cut in two and joined again has the state space of the whole" {
  python3 "$ROOT/test/net_cutter.py" 12
}

@test "independent untimed parts multiply" {
  network '{"instances": {"r": {"model": "ring.net", "copies": 3}}}'
  roy-check net.json --space | holds '.[0] | .states == 27 and .edges == 81'
  network '{"instances": {"r": "ring.net", "c": "counter.tck", "k": "coin.pm", "w": "wear.sm"}}'
  roy-check net.json --space | holds '.[0].states == 3 * 4 * 3 * 2'
  cp net.json inner.json
  network '{"instances": {"in": {"model": "inner.json", "copies": 2}}}'
  roy-check net.json --space | holds '.[0].states == 72 * 72'
  same "$(values -q 'EF(in1.k.heads && "in2.w.down" && in2.c.P.l && in1.r.c == 1)')" '[true]'
}

@test "chains with rates make a chain, which is solved" {
  network '{"instances": {"a": {"model": "wear.sm", "constants": {"rate": 2}}, "b": "wear.sm"}}'
  near 'P=? [ b.up U "a.down" ]' '2 / 3' numeric
  near 'P=? [ b.up U !a.up ]' '2 / 5' numeric -c b.rate=3
  near 'P=? [ F<=1 !a.up && !b.up ]' '(1 - (-2 | exp)) * (1 - (-1 | exp))' numeric
  near 'P=? [ F<=1 !a.up && !b.up ]' '(1 - (-2 | exp)) * (1 - (-1 | exp))' statistical --method statistical
  near 'R{"a.uptime"}=? [ F !a.up && !b.up ]' 0.5 numeric
}

@test "synchronised rates and probabilities multiply" {
  network '{"instances": {"w": {"model": "wear.sm", "copies": 2, "constants": {"rate": 2}}, "k": "coin.pm"},
            "sync": {"all": ["w*.fail", "k.toss"]}}'
  near 'P=? [ F<=0.5 k.heads ]' '0.3 * (1 - (-2 | exp))' numeric
  network '{"instances": {"k": {"model": "coin.pm", "copies": 2}}, "sync": {"toss": ["*.toss"]}}'
  near 'P=? [ X k1.heads && k2.heads ]' 0.09 numeric
}

@test "a chain beside a part without chance is a decision process" {
  network '{"instances": {"k": "coin.pm", "r": "ring.net"}}'
  near 'Pmax=? [ F k.heads && r.c = 1 ]' 0.3 numeric
  near 'Pmin=? [ F k.heads ]' 0 numeric
}

@test "rates beside decisions are searched, and get no number" {
  sed 's/dtmc/mdp/' coin.pm >choice.nm
  network '{"instances": {"k": "choice.nm", "w": "wear.sm"}}'
  same "$(values -q 'EF(k.heads && !w.up)' -q 'Pmax=? [ F k.heads ]')" '[true,null]'
}

@test "a time net with a chain is searched by zones, and its probabilities are simulated" {
  network '{"instances": {"t": "timer.net", "w": {"model": "wear.sm", "constants": {"rate": 0.5}}}}'
  same "$(values -q 'EF[0,0.5] t.rung' -q 'AF[0,3] t.rung' -q 'EF(t.rung && w.up)' -q 'AF !w.up')" \
    '[false,true,true,false]'
  near 'P=? [ F t.rung && w.up ]' '(-0.5 | exp) - (-1.5 | exp)' statistical
  network '{"instances": {"t": "timer.net", "k": "coin.pm"}, "sync": {"both": ["t.ring", "k.toss"]}}'
  near 'P=? [ F<=2 k.heads ]' 0.15 statistical
  roy-check net.json -q 'EF k.s = 2' | holds '.[0].witness[-1] | .time == 1 and .action == "both" and .["k.s"] == 2'
}

@test "a chain keeps its rate when its partner has a deadline" {
  printf '%s\n' system:s event:hit event:rest clock:1:x process:P 'location:P:l{initial: : invariant: x <= 2}' \
    location:P:m edge:P:l:m:hit 'edge:P:l:m:rest{provided: x == 2}' >target.tck
  network '{"instances": {"t": "target.tck", "w": "wear.sm"}, "sync": {"hit": ["w.fail", "t.hit"]}}'
  near 'P=? [ F !w.up ]' '1 - (-2 | exp)' statistical
}

@test "a network keeps its timing inside another" {
  echo '{"instances": {"t": "timer.net", "w": {"model": "wear.sm", "constants": {"rate": 0.5}}}}' >inner.json
  network '{"instances": {"in": "inner.json", "k": "coin.pm"}}'
  near 'P=? [ F<=2 in.t.rung ]' 0.5 statistical
  near 'P=? [ F in.t.rung && in.w.up ]' '(-0.5 | exp) - (-1.5 | exp)' statistical
}

@test "an urgent location outruns a rate, also without clocks" {
  printf '%s\n' system:s event:go process:P 'location:P:l{initial: : urgent:}' location:P:m edge:P:l:m:go >rush.tck
  network '{"instances": {"r": "rush.tck", "w": "wear.sm"}}'
  near 'P=? [ F r.P.l && !w.up ]' 0 statistical
  near 'P=? [ F<=1 !w.up ]' '1 - (-1 | exp)' statistical
}

@test "a rate is not swayed by the deadlines of an independent part" {
  printf '%s\n' system:s event:go clock:1:x process:P 'location:P:l{initial: : invariant: x <= 0}' location:P:m \
    'edge:P:l:m:go{provided: Q == 1}' int:1:0:1:0:Q process:R 'location:R:l{initial:}' location:R:m \
    'edge:R:l:m:go{do: Q = 1}' >pressed.tck
  network '{"instances": {"p": "pressed.tck", "w": "wear.sm"}}'
  near 'P=? [ F<=1 !w.up ]' '1 - (-1 | exp)' statistical
}

@test "a branch that breaks an invariant loses its rate, or passes on its probability" {
  local invariant
  printf '%s\n' ctmc 'module m' 's : [0..2];' "[] s=0 -> 1 : (s'=1) + 2 : (s'=2);" endmodule >fork.sm
  for invariant in 's != 1' 'x <= (if s == 1 then -1 else 99)'; do
    printf '%s\n' system:s clock:1:x int:1:0:2:0:s process:P "location:P:l{initial: : invariant: $invariant}" >veto.tck
    network '{"instances": {"v": "veto.tck", "f": "fork.sm"}, "share": {"s": ["*.s"]}}'
    near 'P=? [ F<=0.5 s = 2 ]' '1 - (-1 | exp)' statistical
    network '{"instances": {"v": "veto.tck", "k": "coin.pm"}, "share": {"s": ["*.s"]}}'
    near 'P=? [ F<=1 s = 2 ]' '1 - (-1 | exp)' statistical
  done
}

@test "an action stands for the synchronisations inside its instance" {
  printf '%s\n' system:s event:send event:receive process:P 'location:P:l{initial:}' location:P:m \
    edge:P:l:m:send process:Q 'location:Q:l{initial:}' edge:Q:l:l:receive sync:P@send:Q@receive >pair.tck
  network '{"instances": {"p": "pair.tck", "r": "ring.net"}, "sync": {"both": ["p.send", "r.on"]}}'
  same "$(values -q 'EF p.P.m' -q 'E(r.c == 0 U r.c == 0 && p.P.m)' -q 'EF enabled(p.receive)')" '[true,false,true]'
  cp net.json inner.json
  network '{"instances": {"in": "inner.json", "c": "counter.tck"}, "sync": {"all": ["in.p.receive", "c.up"]}}'
  same "$(values -q 'EF c.n == 1' -q 'AG(in.p.P.m <-> c.n == 1)')" '[true,true]'
}

@test "a token from another kind of model starts a transition's clock" {
  printf '%s\n' system:s event:put int:1:0:1:0:n clock:1:x process:P \
    'location:P:l{initial: : invariant: x <= 5}' location:P:m 'edge:P:l:m:put{provided: x == 5 : do: n = 1}' >feed.tck
  network '{"instances": {"f": "feed.tck", "t": {"model": "timer.net", "constants": {"waiting": 0}}},
            "share": {"token": ["f.n", "t.waiting"]}}'
  same "$(values -q 'EF[0,5.5] t.rung' -q 'EF[0,6] t.rung' -q 'AF[0,8] t.rung' -q 'AF[0,7] t.rung' \
    -q 'AG(token == f.n)')" '[false,true,true,false,true]'
  near 'P=? [ F<=7 t.rung ]' 0.5 statistical
}

@test "an action in two synchronisations takes part in either" {
  printf '%s\n' system:s event:take event:give process:P 'location:P:free{initial:}' location:P:held \
    edge:P:free:held:take edge:P:held:free:give >lock.tck
  network '{"instances": {"r": {"model": "ring.net", "copies": 2}, "lock": "lock.tck"},
            "sync": {"in1": ["r1.go", "lock.take"], "in2": ["r2.go", "lock.take"],
                     "out1": ["r1.on", "lock.give"], "out2": ["r2.on", "lock.give"]}}'
  same "$(values -q 'AG(r1.b + r2.b <= 1)' -q 'AG EF enabled(in2)')" '[true,true]'
  roy-check net.json --space | holds '.[0].states == 8'
  same "$(values -q 'AG(enabled(lock.take) <-> enabled(in1) || enabled(in2))' \
    -q 'AG(enabled(r1.go) <-> enabled(in1))')" '[true,true]'
}

@test "the picture shows each instance, or the states if none has a structure" {
  network '{"instances": {"r": "ring.net", "k": "coin.pm"}}'
  roy-check net.json --graph | holds 'map(select(.kind == "node")) | length == 7 and last.id == "k"'
  network '{"instances": {"k": {"model": "coin.pm", "copies": 2}}}'
  roy-check net.json --graph | holds 'map(select(.kind == "node")) | length == 9'
}

@test "faults are named, with their place in the file" {
  local text message
  while IFS='|' read -r text message; do
    network "$text"
    refuses "$message" roy-check net.json --space
  done <<'END'
{"instance": {}}|did you mean "instances"
{"instances": {}}|a network needs an instance
{"instances": {"a": "none.net"}}|net.json:1: .instances.a: none.net
{"instances": {"a": "net.json"}}|nested more than 16 deep
{"instances": {"a.b": "ring.net"}}|a name cannot be empty, or hold a dot
{"instances": {"a": {"model": "ring.net", "copies": 2}, "a2": "ring.net"}}|there is an instance "a2" already
{"instances": {"a": {"model": "wear.sm", "constants": {"rat": 1}}}}|did you mean "a.rate"
{"instances": {"a": "ring.net"}, "sync": {"s": ["b.go"]}}|there is no instance "b"
{"instances": {"a": "ring.net"}, "sync": {"s": ["a.goo"]}}|there is no action "a.goo"
{"instances": {"a": "ring.net"}, "sync": {"s": ["a.go", "a.on"]}}|is in this list twice
{"instances": {"a": "ring.net"}, "share": {"s": ["a.z"]}}|has no variable "z"
{"instances": {"a": "ring.net", "b": {"model": "counter.tck", "constants": {"n": 2}}}, "share": {"s": ["a.a", "b.n"]}}|different initial values
{"instances": {"a": "coin.pm", "b": "counter.tck"}, "share": {"s": ["a.s", "b.n"]}}|"s" would be 3
{"instances": {"a": "counter.tck", "b": "counter.tck"}, "share": {"s": ["*.n"]}, "sync": {"up": ["*.up"]}}|two instances change
{"instances": {"a": "timer.net", "b": {"model": "timer.net", "constants": {"ring.min": 4, "ring.max": 5}}}, "sync": {"s": ["*.ring"]}}|no time in common
END
}
