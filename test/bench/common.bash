# Sourced by every benchmark. Inputs go in $WORK, the current folder, which is removed afterwards.
# shellcheck shell=bash disable=SC2034 # shared with the benchmarks
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
DATA=$ROOT/../shared/data
PATH=${ROY_BUILD:-$ROOT/build}/bin:$PATH
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"

# seconds COMMAND: the least wall time in RUNS runs (default 5) of a shell command.
seconds() {
  hyperfine --style none --shell bash --runs "${RUNS:-5}" --export-json "$WORK/timing.json" \
    "set -o pipefail; $1" >/dev/null 2>"$WORK/timing.log" || {
    cat "$WORK/timing.log" >&2
    return 1
  }
  jq '.results[0].min' "$WORK/timing.json"
}

# megabytes COMMAND: the peak resident memory of its largest process.
megabytes() {
  /usr/bin/time -o "$WORK/memory.txt" -f %M bash -c "$1" >/dev/null
  awk 'END { printf "%.0f\n", $1 / 1024 }' "$WORK/memory.txt"
}

# calc EXPRESSION
calc() { awk "BEGIN { print $1 }"; }

# figure WORK TEXT
figure() { printf '%-56s %s\n' "$1" "$2"; }

# ratio WORK ROY_SECONDS PEER PEER_SECONDS [TARGET]: how many times as fast roy is.
ratio() {
  [[ -n $2 && -n $4 ]] # a timing that failed is empty
  figure "$1" "$(awk -v ours="$2" -v peer="$3" -v theirs="$4" -v target="${5-}" 'BEGIN {
    printf "%8.2fx %s (%.3g s against %.3g s)", theirs / ours, peer, ours, theirs
    if (target != "") printf "; target %sx: %s", target, (theirs / ours >= target ? "met" : "MISSED")
  }')"
}

# have PROGRAM: says so when a peer is not installed.
have() {
  command -v "$1" >/dev/null || {
    figure "$1" "not on PATH; its comparison is left out"
    return 1
  }
}
