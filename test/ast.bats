#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables, and those that bats sets
load common
load ast/build

setup_file() { build_simulators "$BATS_FILE_TMPDIR"; }

setup() {
  enter_scratch
  ln -s "$BATS_FILE_TMPDIR"/* .
  FAULTY=(python3 -S "$ROOT/test/ast/faulty.py")
}

# over_seeds COUNT OPTION...: one record for each seed.
over_seeds() {
  local seed
  for seed in $(seq "$1"); do
    roy-ast -j 1 --seed "$seed" "${@:2}" 2>/dev/null || return
  done
}

# best_median COUNT OPTION...: of the best failing rewards.
best_median() {
  over_seeds "$1" --top 1 "${@:2}" |
    jq -s 'map(if .event then .reward else -1e9 end) | sort | .[(length - 1) / 2 | floor]'
}

# between LOW VALUE HIGH
between() { holds ".[0] >= $1 and .[0] <= $3" <<<"$2"; }

# The best reward of Walk1D is that of n equal steps: -n log(2 pi) / 2 - (T - 1)^2 / 2n.
@test "the default search nears the best rewards of Walk1D and the car" {
  between -12.6 "$(best_median 20 --budget 1e4 --lib walk1d.so)" -12.218
  over_seeds 5 --top 1 --budget 1e5 --lib walk1d.so -- 25 |
    holds 'length == 5 and all(.event and .reward > -33.5 and .reward < -32.54)'
  between -85 "$(best_median 3 --lib car.so)" -55
}

@test "it needs no dist, nor a smooth one, nor one of any unit or origin" {
  for kind in blind stairs shifted; do
    between -33.5 "$(best_median 3 --budget 1e5 --lib zoo.so -- walk 25 "$kind")" -32.54
  done
}

@test "it finds the shortest failures of discrete simulators" {
  # 19 log 0.3, and 10 log (1/6)
  between -22.8755 "$(best_median 3 --budget 5e4 --lib zoo.so -- queue 20)" -22.8754
  between -17.9176 "$(best_median 3 --budget 5e4 --lib zoo.so -- lock 10)" -17.9175
}

@test "when seeds are hashed with their history it still beats tree search, which beats sampling" {
  local hashed=(--budget 1e5 --lib zoo.so -- walk 20 hashed) method
  for method in hybrid mcts random; do
    best_median 5 --method "$method" "${hashed[@]}"
  done | holds '.[0] > .[1] + 1 and .[1] > .[2] + 1'
}

# The best is -24.14: the least of n log(2 pi) / 2 + 144 (1 - 0.81) / 2 (1 - 0.81^n).
@test "it finds an early failure of a long run whose seeds are hashed" {
  between -32 "$(best_median 7 --budget 1e5 --lib zoo.so -- drift 12 hashed)" -24.13
}

@test "online tree search reaches a failure of one in a million" {
  between -45 "$(best_median 3 --method mcts-online --budget 1e5 --lib walk1d.so -- 25)" -32.54
}

@test "paths are distinct and ranked, and their q-values are the rewards to go" {
  for method in hybrid mcts mcts-online random; do
    roy-ast --method "$method" --top 30 --budget 2e4 --seed 1 --lib walk1d.so >paths
    holds 'map(.rank) == [range(1; 31)] and (map(.seeds) | unique | length) == 30' paths
    holds 'map([.event, .reward]) | . == (sort | reverse)' paths
    holds 'all(.kind == "path" and .seed == 1 and .q_values[0] == .reward and
      (.q_values | length) == (.seeds | length) and all(.seeds[]; . < 2147483648))' paths
    head -n 1 paths | roy-ast --replay --lib walk1d.so | cat paths - |
      holds '.[0].q_values as $q | .[30:] | all(.reward - .logprob + $q[.time - 1] - $q[0] | fabs < 1e-9)'
  done
}

@test "a failing path outranks likelier ones that do not fail" {
  roy-ast --method random --top 100 --budget 2e4 --seed 1 --lib zoo.so -- queue 7 |
    holds '.[0].event and (.[-1].event | not) and (map(.event) | . == (sort | reverse))'
}

@test "the same seed gives the same bytes for any -j, through pipes or --lib" {
  for mode in --method=hybrid --method=mcts --method=mcts-online --sample=200 --estimate; do
    roy-ast "$mode" --budget 6e4 --seed 5 -j 1 --lib zoo.so -- queue 9 | sed 's/zoo.so/.\/zoo/' >one
    roy-ast "$mode" --budget 6e4 --seed 5 -j 5 --lib zoo.so -- queue 9 | sed 's/zoo.so/.\/zoo/' | cmp - one
    roy-ast "$mode" --budget 6e4 --seed 5 -j 3 -- ./zoo queue 9 | cmp - one
  done
  cmp <(roy-ast --budget 2e4 --seed 5 --lib car.so) <(roy-ast --budget 2e4 --seed 5 -- ./car)
}

@test "the budget counts every step that the simulators took, and no failure is lost" {
  for mode in --method=hybrid --method=mcts-online --estimate --against="${FAULTY[*]} none"; do
    rm -f log
    STEP_LOG=log roy-ast "$mode" --budget 1001 --seed 1 -j 2 -- "${FAULTY[@]}" none >out
    same "$(jq -s 'map(.steps) | add' log)" "$(jq -s '.[0].steps_used' out)"
    holds '.[0].steps_used | . > 900 and . <= 1001' out
  done
  for seed in 1 2 3 4; do
    rm -f log
    STEP_LOG=log roy-ast --method random --budget 130 --seed "$seed" -j 1 -- "${FAULTY[@]}" none >out
    same "$(jq -s '.[0].event' out)" "$(jq -s 'any(.event)' log)"
  done
}

@test "a plain simulator gets each request once, and nothing else" {
  for habits in '' echo 'read-ahead slow-start quit'; do
    rm -f steps
    # shellcheck disable=SC2086 # several words
    roy-ast --budget 1000 -j 2 -- python3 -S "$ROOT/test/ast/plain.py" $habits >out
    same "$(jq -s add steps)" "$(jq -s '.[0].steps_used' out)"
    holds '.[0].steps_used | . > 900 and . <= 1000' out
  done
}

@test "a simulator that does not flush is told so" {
  for habits in no-flush 'no-flush read-ahead'; do
    # shellcheck disable=SC2086 # several words
    refuses 'flush' roy-ast -j 1 --timeout 3 -- python3 -S "$ROOT/test/ast/plain.py" $habits
  done
}

@test "rounds that overlap keep the budget, the bytes and the blame" {
  local late=(--budget 1e5 --seed 3 --against './zoo queue 9')
  roy-ast "${late[@]}" -j 1 --lib zoo.so -- queue 8 >one
  roy-ast "${late[@]}" -j 5 -- ./zoo queue 8 | cmp - one
  holds '.[0] | .event and .steps_used > 99000 and .steps_used <= 1e5' one
  for simulator in '--lib zoo.so --' '-- ./zoo'; do
    # shellcheck disable=SC2086 # several words
    refuses 'signal 11' roy-ast --seed 3 -j 3 $simulator walk 10 crash late
    holds 'any(.[0].seeds[]; . % 5000 == 0)' <<<"${stderr##*the request was }"
    holds 'length == 10 and .[0].steps_used > 2e4' <<<"$output"
  done
}

@test "tiny budgets are kept, or refused" {
  for budget in 26 30 99 333; do
    roy-ast --budget "$budget" --lib walk1d.so | holds ".[0].steps_used <= $budget"
  done
  refuses 'no run ended within 5 steps' roy-ast --budget 5 --lib walk1d.so -- 25
}

@test "runs go to their own ends, or to --max-steps" {
  roy-ast --sample 5 --lib zoo.so -- drift 99 | holds 'length == 5 and all(.seeds | length == 300)'
  roy-ast --max-steps 7 --budget 1e4 --lib walk1d.so -- 99 | holds 'all(.seeds | length == 7)'
  refuses 'give --max-steps' roy-ast --lib zoo.so -- drift 99 endless
}

@test "samples follow the simulator's distribution" {
  # P(failure) is 0.07774, so 4000 samples have 311 failures, give or take 17.
  roy-ast --sample 4000 --seed 1 --lib walk1d.so |
    holds 'map(.sample) == [range(1; 4001)] and (map(select(.event)) | length | . > 260 and . < 362)'
  same "$(roy-ast --sample inf --lib walk1d.so | head -n 3 | wc -l)" 3
}

@test "a replay gives the exact reward, and the state" {
  local python=(-- python3 "$ROOT/examples/stress/walk1d.py" 7)
  roy-ast --sample 20 --seed 1 -j 1 "${python[@]}" >paths
  holds 'any(.event) and any(.event | not)' paths
  roy-ast --replay -e paths "${python[@]}" >rows
  same "$(jq -sc 'group_by(.trace[4:] | tonumber) | map(last | [.reward, .event, .time])' rows)" \
    "$(jq -sc 'map([.reward, .event, (.seeds | length)])' paths)"
  holds 'all(has("kind") | not) and all(.dist == ([7 - (.x | fabs), 0] | max))' rows
}

@test "nested state is flattened, and names that clash are renamed" {
  echo '{"seeds":[1,999]}' | roy-ast --replay --format csv -- "${FAULTY[@]}" none | cut -d , -f 1-3,5,6,8- >rows
  same "$(cat rows)" 'trace,time,seed,event,dist,var.time,coin.heads,coin.last.0
path1,1,1,false,,0.5,1,true
path1,2,999,false,,0.5,1,false'
}

@test "a replay on another simulator says that the outcome differs" {
  roy-ast --top 1 --budget 1e4 --lib walk1d.so >paths
  run --separate-stderr roy-ast --replay -e paths --lib walk1d.so -- 20
  same "$status" 1
  contains "$stderr" 'paths:1: the path had reward'
  holds 'length > 3 and all(.event | not)' <<<"$output"
}

@test "bad paths are refused with their line" {
  printf '{"kind":"estimate"}\n{"seeds":[1,2147483648]}\n' >paths
  refuses 'paths:2: seed 2 is not a whole number' roy-ast --replay paths --lib walk1d.so
  echo '{"kind":"path"}' >paths
  refuses 'paths:1: the path'\''s "seeds" is nothing' roy-ast --replay paths --lib walk1d.so
  refuses 'no path records' roy-ast --replay /dev/null --lib walk1d.so
}

@test "--against finds paths on which only the first simulator fails" {
  roy-ast --budget 3e4 --seed 1 --against './walk1d 11' --lib walk1d.so >paths
  holds 'all(.event and (.seeds | length) == 25) and .[0].reward > -14' paths
  roy-ast --replay -e paths --against './walk1d 11' --lib walk1d.so |
    holds 'group_by(.trace) | length == 20 and
      all(map(.x | fabs) | max | . >= 10 and . < 11) and all(any(.event) != (.[0].trace | test("against")))'
  roy-ast --budget 1e4 --against ./walk1d -- ./walk1d | holds 'all(.event | not)'
  refuses '--against: ' roy-ast --against 'exit 3' --lib walk1d.so
}

@test "--against estimates the probability of a difference" {
  # P(reaches 10) - P(reaches 15)
  roy-ast --estimate --budget 1e5 --confidence 0.999 --seed 1 --against './walk1d 15' --lib walk1d.so |
    holds '.[0] | .lo < 0.07306 and 0.07306 < .hi'
}

# estimates TRUTH COUNT OPTION...: each gives a value, and at most one interval misses.
estimates() {
  over_seeds "$2" --estimate "${@:3}" |
    holds "all(.p != null and .lo < .p and .p < .hi and .hi < 20 * .lo) and length == $2 and
      (map(select(.lo > $1 or .hi < $1)) | length) <= 1"
}

# The true values come from numerical integration, the gambler's ruin and the binomial tail.
@test "rare probabilities are estimated, whatever the kind of simulator" {
  estimates 1.129275e-6 6 --lib walk1d.so -- 25
  estimates 1.129275e-6 3 --lib zoo.so -- walk 25 hashed
  estimates 1.129275e-6 3 --lib zoo.so -- walk 25 stairs shifted
  estimates 5.826437e-8 3 --lib zoo.so -- queue 20
  estimates 3.521525e-8 3 --lib zoo.so -- coins 24
  estimates 1.223628e-3 3 --lib zoo.so -- drift 10
}

@test "common events, certain ones and those without dist are sampled plainly" {
  estimates 0.990034 4 --budget 1e4 --lib walk1d.so -- 2
  estimates 0.0777447 4 --budget 1e5 --lib walk1d.so
  estimates 0.004685 4 --budget 2e5 --lib zoo.so -- walk 15 blind
  roy-ast --estimate --budget 1000 --lib zoo.so -- coins 0 |
    holds '.[0] | .method == "plain" and .p == 1 and .hi == 1 and .k == .n and
      (.lo - pow(0.025; 1 / .n) | fabs) < 1e-9'
}

@test "too small a budget gives only an upper bound, and says so" {
  for budget in 10 1e3 1e4 3e4; do
    run --separate-stderr roy-ast --estimate -e --budget "$budget" --seed 1 --lib walk1d.so -- 30
    same "$status" 3
    contains "$stderr" 'the budget is too small'
    holds ".[0] | .p == null and .lo == 0 and .hi > 4.3105e-9 and .steps_used <= $budget" <<<"$output"
  done
  roy-ast --estimate --seed 1 --lib zoo.so -- coins 41 | holds '.[0] | .p == null and .hi < 1e-5'
}

# blames PART COMMAND...: the fault is named with seeds that cause it, and the best paths survive.
blames() {
  refuses "$1" roy-ast --method random --seed 2 -j 2 "${@:3}"
  same "$(wc -l <<<"$stderr")" 1
  holds "any(.[0].seeds[]; . % $2 == 0)" <<<"${stderr##*the request was }"
  holds 'length > 0 and all(.kind == "path")' <<<"$output"
}

@test "a program's faults are reported with their seeds" {
  local fault
  for fault in 'crash:the coin rolled away' 'garbage:not a JSON object' 'no-steps:"steps" is nothing' \
    'too-many:1000 steps for' 'negative:step 1: "prob" is negative' 'nan:"prob" is NaN' \
    'infinite:is infinite' 'nan-dist:"dist" is NaN' 'no-prob:no "prob"' 'no-event:"event" is nothing' \
    'empty:before its first step' 'wrong-id:id'; do
    blames "${fault#*:}" 300 -- "${FAULTY[@]}" "${fault%%:*}"
  done
  blames 'timed out' 5000 --timeout 2 -- ./zoo walk 10 hang
}

@test "a crash is an error even if the same seeds would not cause it again" {
  refuses 'worn out' roy-ast -j 1 --budget 1e4 -- "${FAULTY[@]}" wears-out
  holds 'length == 10' <<<"$output"
}

@test "a library's faults are reported with their seeds" {
  blames 'signal 11' 5000 --lib zoo.so -- walk 10 crash
  blames 'exited' 5000 --lib zoo.so -- walk 10 exit
  blames 'timed out' 5000 --timeout 2 --lib zoo.so -- walk 10 hang
  blames 'negative or NaN' 5000 --lib zoo.so -- walk 10 nan
}

@test "what a library prints stays out of the records" {
  roy-ast --method random --budget 1e5 --lib zoo.so -- walk 10 chatty 2>errors | holds 'length == 10'
  contains "$(cat errors)" hello
}

@test "a simulator that does not repeat itself is refused" {
  for mode in --method=hybrid --sample=9 --estimate; do
    refuses 'does not repeat itself' roy-ast "$mode" --budget 1e4 -- "${FAULTY[@]}" unseeded
    refuses 'does not repeat itself' roy-ast "$mode" -j 1 --lib zoo.so -- walk 10 hashed forgetful
    same "$output" ''
  done
}

@test "SIGINT and the time limit leave the best paths so far" {
  for simulator in '--lib walk1d.so' '-- ./walk1d'; do
    # shellcheck disable=SC2086 # two words
    run timeout --preserve-status -s INT 1 roy-ast --budget 1e12 -j 1 --batch 4 $simulator
    same "$status" 130
    holds 'length == 10' <<<"$output"
  done
  roy-ast --time-limit 2 --method random -j 1 --seed 2 --lib zoo.so -- walk 10 hang | holds 'length == 10'
  roy-ast --time-limit 2 --method random -j 1 --seed 2 -- ./zoo walk 10 hang | holds 'length == 10'
}

@test "the graph is a tree that roy-dot draws" {
  for method in hybrid mcts mcts-online; do
    roy-ast --method "$method" --graph --graph-nodes 20 --budget 1e4 --seed 1 --lib walk1d.so >graph
    holds 'map(select(.kind == "node").id) as $ids | map(select(.kind == "edge")) |
      ($ids | length) == 20 and map(.to) == $ids[1:] and all(.from | IN($ids[]))' graph
    contains "$(roy-dot graph)" digraph
  done
}

@test "tree search widens and deepens only as far as it is told" {
  # 100 visits allow 2 * 100^0.5 children.
  roy-ast --method mcts --iterations 100 --k 2 --alpha 0.5 --depth 1 --graph --lib walk1d.so |
    holds '(.[0].label | endswith("100 visits")) and
      (map(select(.kind == "edge").from) | length == 20 and unique == ["n0"])'
}

@test "text and CSV are views of the same paths" {
  roy-ast --top 2 --budget 1e4 --seed 1 --format text --lib walk1d.so >table
  contains "$(head -n 2 table | tr -s ' \n' ' ')" 'rank event reward steps seeds 1 yes -12.'
  contains "$(tail -n 1 table)" 'steps, --seed 1'
  same "$(roy-ast --top 1 --budget 1e4 --seed 1 --format csv --lib walk1d.so | cut -d , -f 3 | tail -n 1)" \
    "$(roy-ast --top 1 --budget 1e4 --seed 1 --lib walk1d.so | grep -oP '"reward":\K[^,]*')"
}

@test "-e tells whether a failure was found" {
  run -1 roy-ast -e --budget 1e4 --lib walk1d.so
  run -0 roy-ast -e --budget 1e4 --lib walk1d.so -- 1000
}

@test "bad usage is refused" {
  refuses 'name a simulator' roy-ast
  refuses 'goes after "--"' roy-ast --lib walk1d.so 25
  refuses 'only one of' roy-ast --estimate --sample 3 --lib walk1d.so
  refuses 'need --method mcts' roy-ast --alpha 0.5 --lib walk1d.so
  refuses 'missing.so' roy-ast --lib missing.so
  refuses 'refused its arguments' roy-ast --lib walk1d.so -- ten
  refuses 'no roy_configure' roy-ast --lib car.so -- 1
  refuses 'missing' roy-ast -- ./missing
  "${CC:-cc}" -shared -x c /dev/null -o empty.so
  refuses 'no function roy_initialize' roy-ast --lib empty.so
}
