#!/usr/bin/env bash
# roy-ast: steps a second beside the figure measured for AdaptiveStressTesting.jl, then the quality
# of its searches and estimates, which does not depend on the machine.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=../ast/build.bash
source "$ROOT/test/ast/build.bash"
build_simulators .

JULIA_STEPS_A_SECOND=300000 # its best on Walk1D, on a 2-core AMD EPYC

# speed WORK STEPS OPTIONS [TARGET]
speed() {
  ratio "roy-ast, $1, $2 steps" "$(RUNS=3 seconds "roy-ast --seed 1 --budget $2 $3")" \
    'AdaptiveStressTesting.jl, recorded' "$(calc "$2 / $JULIA_STEPS_A_SECOND")" "${4-}"
}

speed '--lib, T = 10' 1e6 '--lib walk1d.so' 50
speed '--lib, T = 10' 1e7 '--lib walk1d.so' 50
speed '--lib, T = 25' 1e6 '--lib walk1d.so -- 25' 50
speed '--lib, T = 25' 1e7 '--lib walk1d.so -- 25' 50
speed '--lib, mcts' 1e7 '--method mcts --lib walk1d.so -- 25'
speed '--lib, estimate' 1e7 '--estimate --lib walk1d.so -- 25'
speed 'C by pipes, T = 10' 1e6 '-- ./walk1d' 5
speed 'C by pipes, T = 25' 1e6 '-- ./walk1d 25' 5
speed 'Python by pipes' 1e5 "-- $ROOT/examples/stress/walk1d.py"

# over_seeds COUNT OPTION...
over_seeds() {
  seq "$1" | xargs -P "$(nproc)" -I SEED roy-ast -j 1 --seed SEED "${@:2}" 2>/dev/null
}

# search GOAL STEPS OPTION...
search() {
  figure "roy-ast, $2 steps, ${*:3}" "$(over_seeds 20 --top 1 --budget "${@:2}" | jq -rs --arg goal "$1" '
    map(if .event then .reward else -infinite end) | sort | ((.[9] + .[10]) / 2) as $median |
    "median best failure \(if $median < -1e9 then "none" else $median * 100 | round / 100 end), " +
    "found in \(map(select(. > -1e9)) | length) of 20; \($goal)"')"
}

search 'target -12.6' 1e4 --lib walk1d.so
search 'target -33.5' 1e5 --lib walk1d.so -- 25
search 'target -85' 1e6 --lib car.so
for method in hybrid mcts mcts-online; do
  search 'best possible -32.54' 1e5 --method "$method" --lib zoo.so -- walk 25 hashed
done
search 'best possible -24.14' 1e5 --lib zoo.so -- drift 12 hashed

# estimate TRUTH RUNS OPTION...
estimate() {
  figure "roy-ast --estimate ${*:3}" "$(over_seeds "$2" --estimate "${@:3}" | jq -rs --argjson p "$1" '
    map(.p // empty | (. / $p - 1) | . * .) as $errors |
    "relative error \($errors | add / length | sqrt * 1000 | round / 1000), " +
    "\(map(select(.lo <= $p and $p <= .hi)) | length) of \(length) intervals hold the truth, " +
    "\(length - ($errors | length)) only bound it"')"
}

estimate 1.129275e-6 200 --lib walk1d.so -- 25
estimate 4.31050e-9 200 --lib walk1d.so -- 30
estimate 1.129275e-6 50 --lib zoo.so -- walk 25 hashed
estimate 5.826437e-8 50 --lib zoo.so -- queue 20
estimate 4.129e-5 100 --lib zoo.so -- swing 3.8
estimate 1.223628e-3 50 --lib zoo.so -- drift 10
