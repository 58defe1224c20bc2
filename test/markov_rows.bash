# The rows of $DATA/markov/expected.tsv, for the conformance tests and the benchmark.
# shellcheck shell=bash disable=SC2154 # DATA comes from the caller

# check_rows FILE: each of the model's rows has the state count, and the value within its bounds.
check_rows() {
  local file constants property states value source found=0
  while IFS=$'\t' read -r file _ constants property states value source; do
    [[ $file == "$1" ]] || continue
    found=1
    local options=(--space -q "$property") low=$value high=$value
    [[ $constants == - ]] || options+=(-c "$constants")
    if [[ $source =~ interval\ ([0-9.]*[0-9])\.\.([0-9.]+) ]]; then
      low=${BASH_REMATCH[1]} high=${BASH_REMATCH[2]}
    fi
    roy-check "$DATA/markov/$file" "${options[@]}" >row.ndjson || return
    jq -es ".[0].states == $states and (.[1] | .method == \"numeric\" and .lo <= $high and
      .hi >= $low and .hi - .lo <= 1e-6 * .lo)" row.ndjson >/dev/null || {
      echo "$file: expected $states states and $value, not $(<row.ndjson)" >&2
      return 1
    }
  done <"$DATA/markov/expected.tsv"
  ((found))
}
