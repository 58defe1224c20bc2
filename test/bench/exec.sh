#!/usr/bin/env bash
# roy-exec: one process a job, persistent workers, and resuming.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"

triangle=$ROOT/examples/triangle
spec=$triangle/triangle.experiment.json
cores=$(nproc)
for source in "$ROOT"/test/bench/exec/*.c "$triangle/triangle.c"; do
  "${CC:-cc}" -O2 -D_GNU_SOURCE "$source" -o "$(basename "$source" .c)"
done
# The interpreter itself, since a version manager's shim on PATH would slow the one-shot runs.
python=$(python3 -c 'import sys; print(sys.executable)')
export RUNS=${RUNS:-3}

each=1000
count=$((each * cores))
roy-sample "$spec" -n "$count" --seed 1 >jobs.ndjson
head -n 1 jobs.ndjson | jq -c .input >input.json
# In turns, since the two differ by less than the machine drifts.
for _ in {1..7}; do
  RUNS=1 seconds 'roy-exec jobs.ndjson -- ./trivial' >>one_shot.times
  RUNS=1 seconds "for _ in {1..$cores}; do ./spawn_loop $each ./trivial </dev/null & done; wait" >>bare.times
done
one_shot=$(jq -s min one_shot.times)
bare=$(jq -s min bare.times)
xargs=$(seconds "seq $count | xargs -n 1 -P $cores ./trivial")
ratio "roy-exec, $count jobs, a process each" "$one_shot" 'a bare posix_spawn loop' "$bare" 0.9
ratio '' "$one_shot" "xargs -P$cores" "$xargs"
if have parallel; then
  parallel=$(RUNS=1 seconds 'head -n 200 jobs.ndjson | parallel --pipe -N1 -k ./trivial')
  ratio '' "$one_shot" 'GNU parallel --pipe -N1' "$(calc "$parallel * $count / 200")"
fi

# pipeline COUNT ARGUMENTS: seconds for each job.
pipeline() {
  calc "$(seconds "roy-sample '$spec' -n $1 --seed 1 | roy-exec $2 | roy-stats") / $1"
}

# rate WORK SECONDS_FOR_EACH [TARGET]
rate() {
  local verdict=''
  [[ $# -lt 3 ]] || verdict="; target $3: $(calc "(1 / $2 >= $3 ? \"met\" : \"MISSED\")")"
  figure "$1" "$(calc "int(1 / $2)") jobs/s$verdict"
}

in_c=$(pipeline 1000000 '--persistent -- ./triangle')
rate 'whole pipeline, persistent C triangle' "$in_c" 400000
ratio '' "$(calc "$in_c * $count")" "xargs -P$cores" "$xargs" 200
rate 'whole pipeline, persistent trivial C worker, no ids' \
  "$(pipeline 1000000 '--persistent -- ./trivial')"

in_python=$(pipeline 200000 "--persistent -- '$python' '$triangle/triangle.py'")
rate 'whole pipeline, persistent Python triangle' "$in_python"
serial=$(seconds "'$python' '$triangle/triangle.py' <input.json")
ratio '' "$in_python" 'a process a job in turn, as Royale runs it' "$serial" 1000

roy-sample "$spec" -n 500000 --seed 1 >jobs.ndjson
resume='roy-exec -q --persistent --resume results.ndjson jobs.ndjson -- ./triangle'
figure 'peak memory, 500,000 jobs' "$(megabytes "$resume") MB"
rate 'reusing them with --resume' "$(calc "$(seconds "$resume") / 500000")"
figure '' "$(megabytes "$resume") MB"
