#!/usr/bin/env bash
# roy-stats beside DuckDB, which is told the few fields that it needs.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"

# results COUNT INPUTS: jobs with that many uniform inputs, given a status that depends on them.
results() {
  jq -n --argjson inputs "$2" '{name: "bench", version: "1", cmd: ["true"],
    input: ([range($inputs) | {"x\(.)": {Uniform: [0, 1]}}] | add)}' |
    roy-sample -n "$1" --seed 1 | awk '{
      x = substr($0, index($0, "\"x0\":") + 5, 24) + 0
      print substr($0, 1, index($0, "\"run\":") - 1) "\"status\":{\"Complete\":{\"output\":{" \
        "\"preds\":{\"ok\":" (rand() < x ? "true" : "false") "},\"aux\":{\"t\":" rand() \
        "},\"replicate\":null},\"stderr\":\"\"}}}"
    }' | sed 's/"kind":"job"/"kind":"result"/'
}

# duck SELECT OUTPUT_FIELDS [FILE]
duck() {
  echo "duckdb -c \"select $1 from (select status.Complete.output as o from read_ndjson(
    '${3:-million}', columns={status: 'STRUCT(Complete STRUCT(output STRUCT($2)))'})) group by all\""
}

# versus WORK ARGUMENTS DUCKDB_COMMAND [TARGET]
versus() { ratio "roy-stats: $1" "$(seconds "roy-stats $2")" DuckDB "$(seconds "$3")" "${4-}"; }

results 1000000 6 >million
head -n 1000 million >thousand
if have duckdb; then
  ok='preds STRUCT(ok BOOLEAN)' t='aux STRUCT(t DOUBLE)' count='count(*), count_if(o.preds.ok)'
  versus 'count a pred, 1M results' million "$(duck "$count" "$ok")" 2
  versus 'count a pred, 1,000 results' thousand "$(duck "$count" "$ok" thousand)"
  versus '--pred, a comparison' "--pred 'slow=.aux.t > 0.9' million" \
    "$(duck "$count, count_if(o.aux.t > 0.9)" "$ok, $t")"
  versus '--by, ten bins' "--by '.aux.t * 10 | floor' million" \
    "$(duck "floor(o.aux.t * 10), $count" "$ok, $t")"
  versus '--pred, arithmetic' "--pred 'near=.aux.t - 0.5 | fabs < 0.1' million" \
    "$(duck "$count, count_if(abs(o.aux.t - 0.5) < 0.1)" "$ok, $t")"
  versus '--pred, a program for libjq' "--pred 'near=[.aux.t, 0.1] | sort | .[1] == 0.1' million" \
    "$(duck "$count, count_if(list_sort([o.aux.t, 0.1])[2] = 0.1)" "$ok, $t")"
  versus '--mean' '--mean .aux.t million' \
    "$(duck "$count, avg(o.aux.t), stddev(o.aux.t), median(o.aux.t)" "$ok, $t")"
fi
figure 'roy-stats: memory, 1M results' "$(megabytes 'roy-stats million') MB; target under 32"
results 1000000 10 >million
figure 'roy-stats: --why, 1M results of 10 inputs' \
  "$(printf '%.2f' "$(RUNS=2 seconds 'roy-stats --why million')") s"
