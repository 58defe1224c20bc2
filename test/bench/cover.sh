#!/usr/bin/env bash
# roy-cover beside mawk and DuckDB, each counting the distinct voxels that a random walk visits.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

awk 'BEGIN {
  srand(1); x = z = 50; print "t,x,y,z,hope,joy,fear,score"
  for (t = 0; t < 1000000; t++) {
    x = (x + 99.5 + rand()) % 100; z = (z + 99.5 + rand()) % 100
    printf "%d,%.5f,0,%.5f,%.4f,%.4f,%.4f,%d\n", t, x, z, rand(), rand(), rand(), t / 1000
  }
}' >walk.csv
echo '{"room": {"rect": [[10, 0, 10], [90, 0, 90]]}}' >room.json
echo '{"world": {"box": [[0, 0, 0], [1e5, 1e5, 1e5]]}}' >world.json
jq -n '[range(10000) | {key: "\(.)", value: {rect: [[. % 100, 0, (. / 100 | floor)], [. % 100 + 1, 0, (. / 100 | floor) + 1]]}}]
  | from_entries' >many.json
cat >peer.awk <<'AWK'
NR > 1 && $6 > 0.5 && $2 >= 10 && $2 < 90 && $4 >= 10 && $4 < 90 { seen[int($2), int($4)] }
END { for (voxel in seen) count++; print count }
AWK
cat >peer.sql <<'END'
SET threads = 1;
SELECT count(DISTINCT (floor(x), floor(z))) FROM 'walk.csv'
WHERE joy > 0.5 AND x >= 10 AND x < 90 AND z >= 10 AND z < 90;
END

cover="roy-cover -a room.json --where 'joy > 0.5' walk.csv"
[[ $(bash -c "$cover" | jq .covered) == $(mawk -F , -f peer.awk walk.csv) ]]
ours=$(seconds "$cover")
ratio 'roy-cover --where, 1M rows' "$ours" mawk "$(RUNS=3 seconds 'mawk -F , -f peer.awk walk.csv')"
if have duckdb; then
  ratio 'roy-cover --where, 1M rows' "$ours" 'DuckDB, 1 thread' "$(RUNS=3 seconds 'duckdb <peer.sql')"
fi
figure 'roy-cover --where, 1M rows, memory' "$(megabytes "$cover") MB"
small=$(seconds 'roy-cover -a room.json walk.csv')
ratio 'roy-cover, an area of 1e15 voxels' "$(seconds 'roy-cover -a world.json walk.csv')" 'one of 6,400' "$small"
figure 'roy-cover, an area of 1e15 voxels, memory' "$(megabytes 'roy-cover -a world.json walk.csv') MB"
ratio 'roy-cover, 10,000 areas' "$(RUNS=3 seconds 'roy-cover -a many.json walk.csv')" 'one area' "$small"
