#!/usr/bin/env bash
# The zone graph beside TChecker's covreach, if tck-reach is on PATH; and networks and plug-ins.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

# compare FILE LABEL LABEL [TARGET]
compare() {
  local ours="roy-check '$DATA/automata/$1.tck' -q 'EF($2 && $3)'" time memory
  time=$(RUNS=3 seconds "$ours")
  memory=$(megabytes "$ours")
  figure "roy-check, $1" "$(calc "$time") s, $memory MB"
  have tck-reach || return 0
  local theirs="tck-reach -a covreach -s bfs -l $2,$3 '$DATA/automata/$1.tck'"
  ratio "roy-check, $1" "$time" TChecker "$(RUNS=1 seconds "$theirs")" "${4-}"
  figure "TChecker, $1" "$(megabytes "$theirs") MB"
}

compare fischer9 cs1 cs2 5
compare train_gate5 cross1 cross2

# rate WORK COUNT UNIT COMMAND
rate() { figure "$1" "$(calc "int($2 / $(RUNS=2 seconds "$4"))") $3/s"; }

cp -r "$ROOT/examples/stack" .
make -s -B -C stack INCLUDES="-I'$ROOT/include'"
rate 'roy-check, the stack plug-in' 2097152 states 'roy-check stack/stack.so -c limit=20 --space'
rate 'roy-check, a network of two' 524288 states 'roy-check stack/twins.json -c left.limit=18 --space'
rate 'roy-sim, fischer9' 500000 rows "roy-sim '$DATA/automata/fischer9.tck' -n 500 --steps 999"
