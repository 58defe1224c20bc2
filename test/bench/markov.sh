#!/usr/bin/env bash
# Markov models against PRISM 4.10, and the published answers of the largest. PRISM is not packaged,
# so its times, taken where Spin searched Kanban-5 in 9.3 s, are scaled by Spin's time here.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=test/markov_rows.bash
source "$ROOT/test/markov_rows.bash"
RUNS=${RUNS:-1}
MODELS=$DATA/markov

scale=1
if have spin; then
  spin -a "$ROOT/test/bench/markov/kanban.pml"
  cc -O2 -w -DNOREDUCE -DSAFETY -o pan pan.c
  scale=$(calc "$(seconds './pan -m3000000 -w24') / 9.3")
  figure "Spin on Kanban-5, against its time beside PRISM" "$scale"
fi

# arguments FILE: the model's row as options.
arguments() {
  awk -F '\t' -v file="$1" -v folder="$MODELS" '$1 == file {
    printf "%s/%s %s -q \047%s\047\n", folder, file, $3 == "-" ? "" : "-c " $3, $4 }' "$MODELS/expected.tsv"
}

product=1
for row in nand.prism:8.7 crowds.prism:22 kanban.prism:19 csma.3-4.prism:42; do
  prism=$(calc "${row#*:} * $scale")
  ours=$(seconds "/usr/bin/time -o peak -f %M roy-check $(arguments "${row%:*}")")
  ratio "solve ${row%%.*}, in $(($(<peak) / 1024)) MB of 1,500" "$ours" PRISM "$prism" 1
  product=$(calc "$product * $prism / $ours")
done
ratio "solve, geometric mean" 1 PRISM "$(calc "$product ^ 0.25")" 4

# simulate NAME RUNS PRISM_STEPS_A_SECOND FORMULA UNTIL OPTION...: no run decides the formula early,
# so roy-sim's runs are as long.
simulate() {
  local steps ours
  steps=$(roy-sim "$MODELS/$1.prism" "${@:6}" -n 500 --seed 1 --steps 100000 --until "$5" | wc -l)
  steps=$(calc "($steps / 500 - 2) * $2")
  ours=$(seconds "roy-check $MODELS/$1.prism ${*:6} --method statistical -n $2 -q 'P=? [ $4 ]'")
  ratio "simulate $1, $(calc "int($steps / $ours / 1e5) / 10")M steps/s" "$ours" PRISM \
    "$(calc "$steps / $3 * $scale")" 20
}
simulate nand 20000 0.9e6 'F s=4 & z/N<0.1' 1e9 -c N=40,K=4
simulate crowds 300000 0.4e6 'F observe0>6' 1e9 -c TotalRuns=6,CrowdSize=20
simulate majority 10000 0.3e6 'F<=2100 EE>45 & CC<20' 2100

[[ ${ANSWERS-yes} == no ]] && exit
for file in nand.prism crowds.prism cluster.prism majority.prism kanban.prism wlan.6.prism; do
  check_rows "$file"
  figure "$file: published states and value" right
done
