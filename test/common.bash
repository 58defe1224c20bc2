# Loaded by every bats file. Tests run in a scratch folder, with the built commands first on PATH.
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the tests and with bats

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
DATA=$ROOT/../shared/data
ROY_BUILD=${ROY_BUILD:-$ROOT/build}
PATH=$ROY_BUILD/bin:$PATH

# A file that has its own setup calls this first.
enter_scratch() {
  cd "$BATS_TEST_TMPDIR" || return
  set -o pipefail
}

setup() { enter_scratch; }

# Sanitizers multiply memory and reserve address space, so limits on either mean nothing there.
is_sanitized() { [[ $ROY_BUILD == */[at]san ]]; }

# same ACTUAL EXPECTED
same() {
  [[ $1 == "$2" ]] || {
    printf 'expected: %s\n  actual: %s\n' "$2" "$1" >&2
    return 1
  }
}

# contains TEXT PART
contains() {
  [[ $1 == *"$2"* ]] || {
    printf 'expected to find: %s\nin: %s\n' "$2" "$1" >&2
    return 1
  }
}

# holds JQ [FILE...]: the expression is true of the array of all records.
holds() {
  local records
  records=$(cat "${@:2}")
  jq -es "($1) == true" <<<"$records" >/dev/null || {
    printf 'not true: %s\nof: %s\n' "$1" "${records:0:3000}" >&2
    return 1
  }
}

# refuses PART COMMAND...: it exits 2 with a message that contains PART.
refuses() {
  run --separate-stderr "${@:2}"
  same "$status" 2 && contains "$stderr" "$1"
}
