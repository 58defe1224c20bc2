#!/usr/bin/env bash
# roy-mcti on pairs of tasks with one group of 20 transitions from each, beside mcti-detect if it
# is on PATH; and roy-dot beside Graphviz's parser.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

# pair SHAPE NODES EXTRA_EDGES
pair() {
  python3 "$ROOT/test/task_graphs.py" A "$@" 1 >a.json
  python3 "$ROOT/test/task_graphs.py" B "$@" 2 >b.json
  jq -n --argjson n "$2" '{groups: [[range(20) * $n / 20 | floor | "A\(.)", "B\(. + 1)"]]}' >g.json
}
files='-t a.json -t b.json -g g.json'

pair branching 100 20
small=$(RUNS=50 seconds "roy-mcti $files")
figure 'roy-mcti, 100 nodes' "$(calc "$small * 1000") ms"
if have mcti-detect; then
  ratio 'roy-mcti, 100 nodes' "$small" mcti-detect "$(RUNS=1 seconds "timeout 60 mcti-detect $files || true")" 1000
fi

for size in 'branching 10000 1000' 'skipping 10000 1000' 'entered 10000 1000' 'branching 100000 10000'; do
  read -r shape nodes extra <<<"$size"
  pair "$shape" "$nodes" "$extra"
  figure "roy-mcti, $shape, $nodes nodes and $extra extra edges" \
    "$(calc "$(RUNS=2 seconds "roy-mcti $files")") s, $(megabytes "roy-mcti $files") MB"
done

roy-mcti -t a.json --graph >graph.ndjson
roy-dot graph.ndjson >graph.dot
ratio 'roy-dot, 100,000 nodes' "$(seconds 'roy-dot graph.ndjson')" "Graphviz's nop" "$(RUNS=2 seconds 'nop graph.dot')"
