#!/usr/bin/env bash
# Reading 1M rows in each of the forms that users bring: G(x > 0) beside mawk and DuckDB.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

# rows HEADER FORMAT: the format takes the time, as T%s or a number, and four random numbers.
rows() {
  awk -v header="$1" -v format="$2" 'BEGIN {
    srand(1); if (header) print header
    for (i = 0; i < 1000000; i++)
      printf format "\n", (format ~ /T%s/ ? sprintf("%02d:%02d:%06.3f", i / 3.6e6, i / 6e4 % 60, i % 6e4 / 1e3) : i),
        1 + 99 * rand(), 100 * rand(), rand(), rand()
  }'
}

# compare FORM FILE [SEPARATOR [DUCKDB_OPTIONS]]: mawk takes part when there is a separator.
compare() {
  local ours
  roy-ltl -e 'G(x > 0)' "$2" >/dev/null
  ours=$(RUNS=3 seconds "roy-ltl 'G(x > 0)' $2")
  if [[ ${3-} ]]; then
    ratio "reading, $1" "$ours" mawk \
      "$(RUNS=2 seconds "mawk -F '$3' 'NR > 1 && !(\$2 > 0) { bad++ } END { print !bad }' $2")"
  fi
  if have duckdb; then
    local source="'$2'"
    [[ ! ${4-} ]] || source="read_csv('$2', $4)"
    echo "SET threads = 1; SELECT bool_and(x > 0) FROM $source;" >peer.sql
    ratio "reading, $1" "$ours" 'DuckDB, 1 thread' "$(RUNS=2 seconds 'duckdb <peer.sql')"
  fi
}

rows t,x,y,a,b %d,%.3f,%.3f,%.4f,%.4f >short.csv
compare 'short decimals' short.csv ,
rows t,x,y,a,b %d,%.17g,%.17g,%.17g,%.17g >long.csv
compare '17-digit decimals' long.csv ,
rows t,x,y,a,b 2024-03-25T%sZ,%.3f,%.3f,%.4f,%.4f >dates.csv
compare 'ISO 8601 times' dates.csv ,
rows '"t","x","y","a","b","mode"' '%d,%.3f,%.3f,%.4f,%.4f,"auto, slow"' >quoted.csv
compare 'a quoted column' quoted.csv
tr ,. ';,' <short.csv | sed 's/$/\r/' >spreadsheet.csv
compare 'semicolons and decimal commas' spreadsheet.csv '' "decimal_separator = ','"
gzip -1 <short.csv >short.csv.gz
compare gzip short.csv.gz
rows '' '{"t": %d, "x": %.3f, "y": %.3f, "a": %.4f, "b": %.4f, "mode": "auto"}' >rows.ndjson
compare NDJSON rows.ndjson
