#!/usr/bin/env bash
# roy-plot on a million points, beside gnuplot reading them itself.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

awk 'BEGIN { print "t,x"; for (i = 0; i < 1e6; i++) print i / 10 "," (x += rand() - 0.5) }' >line.csv
awk 'BEGIN { for (i = 0; i < 1e6; i++) { x = rand(); y = rand(); ok = x * y < 0.5; print x, y, ok >"points.txt"
  printf "{\"input\":{\"sample\":{\"x\":%s,\"y\":%s}},\"status\":{\"Complete\":{\"output\":{\"preds\":{\"ok\":%s}}}}}\n",
    x, y, ok ? "true" : "false" } }' >points.ndjson
echo "set terminal svg; set datafile separator ','; plot 'line.csv' using 1:2 with lines" >line.gp
echo "set terminal svg; plot 'points.txt' using 1:2:3 with points linecolor variable" >points.gp

for input in line.csv points.ndjson; do
  ratio "roy-plot, 1M rows of $input" "$(RUNS=3 seconds "roy-plot $input -o ours.svg")" \
    gnuplot "$(RUNS=2 seconds "gnuplot ${input%.*}.gp >theirs.svg")"
  figure "  size of the SVG" "$(du -k ours.svg | cut -f 1) kB against $(du -k theirs.svg | cut -f 1) kB"
done
