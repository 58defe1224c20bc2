#!/usr/bin/env bats
load common

NETS=$ROOT/examples/nets
net() { printf '%s\n' "$@" >n.net; }

@test "rows have their trace, time, action and variables" {
  net 'tr go [2,2] time -> q' 'pl time (1)'
  roy-sim n.net --seed 7 | holds '. == [
    {trace: "run1", step: 0, time: 0, action: "", deadlock: false, "var.time": 1, q: 0, seed: 7},
    {trace: "run1", step: 1, time: 2, action: "go", deadlock: true, "var.time": 0, q: 1}]'
}

@test "a run ends at --steps, --until or --event" {
  net 'tr tick [2,2] -> n'
  roy-sim n.net | holds 'length == 1001'
  roy-sim n.net --steps 3 | holds 'map(.time) == [0, 2, 4, 6]'
  roy-sim n.net --until 5 | holds 'map([.time, .n]) == [[0, 0], [2, 1], [4, 2], [5, 2]]'
  roy-sim n.net --until 4 | holds 'map(.time) == [0, 2, 4]'
  roy-sim n.net --event 'n = 2' -c tick.min=1,tick.max=1 | holds 'map(.time) == [0, 1, 2]'
}

@test "a loop restarts the clocks of its token's other users, and a read arc does not" {
  net 'tr tick [2,2] p?1 ->' 'tr out [3,3] p -> q' 'pl p (1)'
  roy-sim n.net | holds 'map(.action) == ["", "tick", "out"]'
  net 'tr tick [2,2] p -> p' 'tr out [3,3] p -> q' 'pl p (1)'
  roy-sim n.net --steps 9 | holds 'all(.q == 0)'
}

@test "a seed gives the same bytes for any number of threads" {
  roy-sim "$NETS/server.net" -n 3000 --steps 20 --seed 3 -j1 >one
  roy-sim "$NETS/server.net" -n 3000 --steps 20 --seed 3 -j4 | cmp - one
}

@test "each point of a sweep has traces of its own" {
  net 'tr t p -> q'
  roy-sim n.net -c p=0:1 -n 2 | holds 'map(.trace) | unique == ["run1 p=0", "run1 p=1", "run2 p=0", "run2 p=1"]'
}

@test "it stops quietly when the reader goes away" {
  roy-sim "$NETS/server.net" -n inf | head -n 1 | holds 'length == 1'
  roy-sim "$NETS/server.net" --steps inf | head -n 1 | holds 'length == 1'
}

@test "as an executor, the sample sets the constants" {
  net 'tr t [1,1] p -> q'
  echo '{"id":4,"seed":1,"sample":{"p":2,"t.min":0.5,"t.max":0.5}}' | roy-sim n.net --job |
    holds '.[0] | .id == 4 and .preds == {deadlock: true} and (.aux.trace | map(.time)) == [0, 0.5, 1]'
  refuses 'no constant "x"' roy-sim n.net --job <<<'{"sample":{"x":1}}'
  roy-sample "$NETS/server.experiment.json" -n 40 --seed 1 | roy-exec --persistent |
    holds 'map(.status.Complete.output.preds.event) | unique == [false, true]'
}

@test "as a simulator, a step reports the density of its own draws" {
  net 'tr a [0,4] p -> q' 'tr b [1,3] q -> r' 'pl p (1)'
  printf '{"id":%d,"seeds":[%d,9,1],"trace":true}\n' 1 5 2 6 | roy-sim n.net --serve --event r --dist '2*p+q' |
    holds 'map(.id) == [1, 2] and all(.steps | map([.prob, .event, .dist]) == [[0.25, false, 1], [0.5, true, 0]])
      and (map(.steps[0].state.time) | unique | length) == 2
      and (map(.steps | .[1].state.time - .[0].state.time) | unique | length) == 1'
  refuses 'needs --event' roy-sim n.net --serve
}

@test "roy-ast finds the server's failure" {
  roy-ast --max-steps 40 --budget 50000 --seed 1 -- \
    roy-sim "$NETS/server.net" --serve --event lost --dist '6 - queue - lost' | holds 'any(.event == true)'
}
