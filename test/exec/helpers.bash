# Loaded by roy-exec's bats files, after common.
# shellcheck shell=bash disable=SC2034 # shared with the tests

export OK='{"preds":{"ok":true}}'
TRIANGLE=$ROOT/examples/triangle

# make_jobs COUNT [JQ [ARGUMENT]...]: jobs of an experiment that JQ amends, left in spec.json.
make_jobs() {
  jq -n '{name: "t", version: "1", cmd: ["./job"], input: {x: {Uniform: [0, 1]}}} | '"${2:-.}" \
    >spec.json
  roy-sample spec.json -n "$1" --seed 1 "${@:3}"
}

# script [NAME]: makes standard input a shell script, by default the experiment's program.
script() {
  { echo '#!/bin/sh' && cat; } >"${1:-job}"
  chmod +x "${1:-job}"
}

# worker: makes standard input the body of a persistent worker's loop. It has $id and reply().
worker() {
  script job <<EOF
echo \$\$ >>started
reply() { echo "{\\"id\\":\$id,\\"preds\\":{\\"ok\\":true},\\"aux\\":{\\"id\\":\$id}}"; }
while read -r line; do
  id=\${line#*\\"id\\":}
  id=\${id%%,*}
  $(cat)
done
EOF
}

# kinds [FILE]: each result's kind of error, or "ok", on one line.
kinds() { jq -r '.status | if .Complete then "ok" else .Error | keys[0] end' "$@" | paste -sd ' '; }

# eventually COMMAND...: it succeeds within 30 seconds.
eventually() {
  local _
  for _ in {1..1500}; do
    "$@" 2>/dev/null && return
    sleep 0.02
  done
  echo "never came true: $*" >&2
  return 1
}

has_lines() { [[ -e $2 && $(wc -l <"$2") -ge $1 ]]; }

# all_gone FILE: no process whose id is in the file still runs.
all_gone() {
  local pid
  [[ -s $1 ]] || return
  while read -r pid; do
    if [[ $(ps -o stat= -p "$pid") == [^Z]* ]]; then
      echo "process $pid is still there" >&2
      return 1
    fi
  done <"$1"
}
