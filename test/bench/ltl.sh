#!/usr/bin/env bash
# roy-ltl on 1M rows beside mawk and DuckDB, and beside Reelay if its ryjson is on PATH.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

# The game traces over and over, as one trace.
gzip -dc "$DATA"/px/traces/*.gz | sed 's/t,x,y,.*//' | awk -F , -v OFS=, 'NF > 1 { rows[n++] = $0 } END {
  header = "t,x,y,hope,joy,satisfaction,fear,distress,disappointment,score,losthealth,remainedhealth"
  print header >"game.csv"
  split(header, names, ",")
  for (i = 0; i < 1000000; i++) {
    $0 = rows[i % n]; $1 = i + 1
    print >"game.csv"
    for (j = 1; j <= NF; j++) printf "%s\"%s\":%s", (j > 1 ? "," : "{"), names[j], $j >"game.ndjson"
    print "}" >"game.ndjson"
  }
}'

# responses LOW HIGH: each p is answered by an s within that window.
responses() {
  awk -v low="$1" -v high="$2" 'BEGIN {
    srand(1)
    for (t = 0; t < 1000000; t++) {
      p = t > due && t < 1000000 - high
      if (p) due = t + low + int(rand() * (high - low + 1))
      printf "{\"t\":%d,\"p\":%s,\"s\":%s}\n", t, (p ? "true" : "false"), (t && t == due ? "true" : "false")
    }
  }'
}

beside_reelay() {
  local ours
  ours=$(seconds "roy-ltl -e '$2' $4")
  figure "$1" "$(printf %.3g "$ours") s, $(megabytes "roy-ltl '$2' $4") MB"
  if have ryjson; then
    ratio "$1" "$ours" Reelay "$(RUNS=3 seconds "ryjson '$3' $4")" 2
  fi
}

ours=$(seconds "roy-ltl -e 'G(x > 0)' game.csv")
mawk=$(RUNS=3 seconds "mawk -F , 'NR > 1 && !(\$2 > 0) { bad++ } END { print !bad }' game.csv")
ratio 'G(x > 0), CSV' "$ours" mawk "$mawk" 2
if have duckdb; then
  echo "SET threads = 1; SELECT bool_and(x > 0) FROM 'game.csv';" >peer.sql
  ratio 'G(x > 0), CSV' "$ours" 'DuckDB, 1 thread' "$(RUNS=3 seconds 'duckdb <peer.sql')" 2
fi
figure 'G(x > 0), CSV' "$(megabytes "roy-ltl 'G(x > 0)' game.csv") MB"

reference="roy-ltl -a $DATA/px/areas.json --pos x,,y -f $DATA/px/formulas.tsv"
ratio '51 formulas, 125 traces' "$(seconds "$reference $DATA/px/traces/*.gz")" "mawk's G(x > 0)" "$mawk" 1

beside_reelay 'G(x > 0), NDJSON' 'G(x > 0)' 'historically{x > 0}' game.ndjson
for high in 10 1000; do
  low=$((high * 3 / 10))
  responses "$low" "$high" >responses.ndjson
  past="historically(({s} -> once[$low:$high]{p}) and not(not{s} since[$high:] {p}))"
  beside_reelay "response within $high, future form" "G(p -> F[$low,$high] s)" "$past" responses.ndjson
  beside_reelay "response within $high, past form" \
    "G((s -> O[$low,$high] p) && !(!s S[$high,inf] p))" "$past" responses.ndjson
done

for window in 10 1000 100000; do
  for option in '' --robustness --signal; do
    command="roy-ltl $option 'G(x > 20 -> F[0,$window](hope + y > 0))' game.csv"
    figure "window of $window $option" \
      "$(printf %.3g "$(RUNS=2 seconds "$command")") s, $(megabytes "$command") MB"
  done
done
