#!/usr/bin/env bats
# What every command has in common.
# shellcheck disable=SC2317,SC2154 # checks are called by name; bats sets stderr_lines
load common

each_command() {
  local program
  for program in "$ROY_BUILD"/bin/*; do "$1" "${program##*/}"; done
}

@test "--help and --version answer on standard output" {
  check() {
    contains "$("$1" --help)" "usage: $1 "
    [[ $("$1" --version) == "$1 "[0-9]* ]]
  }
  each_command check
}

@test "bad usage is one line on standard error, and exit 2" {
  check() {
    refuses "$1: unknown option --no-such-thing" "$1" --no-such-thing
    same "$output" ''
    same "${#stderr_lines[@]}" 1
  }
  each_command check
  refuses 'did you mean --shard?' roy-sample --shrad 0/2
  refuses '--seed needs a value' roy-sample --seed
  refuses '--count "-1": expected a whole number' roy-sample -n -1
  refuses '--format "xml": unknown value; expected text, ndjson or csv' roy-mcti --format xml
}

@test "a file name cannot drive the terminal through a message" {
  refuses 'a\x1b[2J\nb: No such file' roy-sample $'a\e[2J\nb'
}

@test "a full disk is exit 2" {
  refuses 'No space left' bash -c "roy-sample -j '{\"name\":\"t\",\"cmd\":[\"x\"]}' >/dev/full"
  refuses 'No space left' bash -c "roy-mcti '$ROOT/examples/tasks/sensor.json' >/dev/full"
}

@test "a spreadsheet takes users' text as text" {
  echo '{"start":"a","graph":[{"source":"a","targets":[{"node":"a","transition":"=SUM(A1,\"x\")"}]}]}' >t.json
  contains "$(roy-mcti t.json --format csv)" ',"'\''=SUM(A1,""x"")",'
}

@test "each command links only the libraries that it uses" {
  links() { readelf -d "$ROY_BUILD/bin/$1" | grep -c "$2" || true; }
  same "$(links roy-stats libjq) $(links roy-exec libjq) $(links roy-sample libcsv) $(links roy-ltl libexpat)" '1 0 0 0'
}

@test "includes point one way" {
  local layer allowed='' wrong=''
  for layer in core graph campaign stats proc trace logic model; do
    allowed+=${allowed:+|}$layer
    wrong+=$(grep -rE '#include "[^"]*/' "$ROOT/lib/$layer" | grep -vE "#include \"($allowed|roy)/" || true)
  done
  for layer in "$ROOT"/cmd/*; do
    wrong+=$(grep -r '#include "roy-' "$layer" | grep -v "#include \"${layer##*/}/" || true)
  done
  same "$wrong" ''
}
