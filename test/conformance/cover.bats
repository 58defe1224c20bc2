#!/usr/bin/env bats
load ../common

@test "all 1,500 coverage counts of ltl-pxevaluation" {
  local area condition
  tail -n +2 "$DATA/px/coverage.csv" | sort >expected.csv
  cut -d , -f 1,2 expected.csv | uniq | while IFS=, read -r area condition; do
    roy-cover -a "$DATA/px/areas.json" --area "$area" --where "$condition" --pos x,,y --each \
      "$DATA"/px/traces/*.csv.gz
  done | jq -r '[.area, .where, (.trace | split("/")[-1] | rtrimstr(".csv.gz")), .covered, .total] | join(",")' |
    sort >actual.csv
  same "$(wc -l <actual.csv)" 1500
  diff expected.csv actual.csv
}

@test "the traces cover the same as one stream, and as a spreadsheet saves them" {
  local file
  cover() { roy-cover -a "$DATA/px/areas.json" --pos x,,y --each "$@" | jq -c '[.area, .covered]'; }
  for file in "$DATA"/px/traces/*.csv.gz; do
    gzip -dc "$file" | awk -v name="${file##*/}" '{ print (NR == 1 ? "trace" : name) "," $0 }'
  done | awk 'NR == 1 || !/^trace,/' >all.csv
  cover "$DATA"/px/traces/*.csv.gz >expected
  cover all.csv | diff expected -
  { printf '\xef\xbb\xbfWave the flag\r\n\r\n' && tr ,. ';,' <all.csv | sed 's/$/\r/'; } | cover | diff expected -
}
