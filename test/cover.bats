#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
load common

setup() {
  enter_scratch
  cat >areas.json <<'END'
{"room": {"rect": [[0, 0, 0], [4, 0, 2]]},
 "strip": {"rect": [[0.5, 0, 0], [1.5, 0, 1]]},
 "tower": {"box": [[0, 0, 0], [2, 3, 2]]},
 "none": {"minus": ["strip", "room"]}}
END
  printf 't,x,z,joy\n0,0.25,0.5,1\n1,1.25,0.5,3\n2,1.25,0.75,2\n3,4,0,9\n' >a.csv
  printf '{"posx":1.75,"posy":0,"posz":0.5,"joy":0}\n{"posx":1,"posy":2.5,"posz":1,"joy":0}\n' >b.ndjson
}

counts() { roy-cover -a areas.json "$@" | jq -r '"\(.covered)/\(.total)"' | xargs; }

@test "a row covers a voxel only from inside the area" {
  same "$(counts a.csv)" '2/8 1/2 2/12 0/0'
  same "$(counts b.ndjson)" '1/8 0/2 2/12 0/0'
}

@test "traces count together, or each on its own" {
  gzip a.csv
  roy-cover -a areas.json --area tower a.csv.gz b.ndjson |
    holds '. == [{kind: "coverage", area: "tower", trace: null, covered: 3, total: 12, portion: 0.25, traces: 2, errors: 0}]'
  roy-cover -a areas.json --area room --area none --each a.csv.gz - <b.ndjson |
    holds 'map([.trace, .portion]) == [["a.csv.gz", 0.25], ["a.csv.gz", null], ["-", 0.125], ["-", null]]'
}

@test "--where takes conditions on the row and on the rows before it" {
  same "$(counts --area room --where 'joy > 2' a.csv)" 1/8
  same "$(counts --area room --where 'joy > 9' a.csv)" 0/8
  same "$(counts --area room --where "joy' < 0" a.csv)" 1/8
  same "$(counts --area room --where '!in(strip)' a.csv)" 1/8
  same "$(counts --area room --where 'max(joy) < 3' --each a.csv a.csv)" '1/8 1/8'
  same "$(printf 'x,z,mode\n0,0,auto\n1,0,off\n' | counts --area room --where 'mode == "auto"')" 1/8
  refuses --where roy-cover -a areas.json --where 'F(joy > 0)' a.csv
  refuses 'a.csv:1: column "jo" not found; did you mean "joy"?' roy-cover -a areas.json --where 'jo > 0' a.csv
}

@test "--voxels lists visits, on a grid of exact decimals" {
  same "$(roy-cover -a areas.json --area room --voxels --format csv a.csv b.ndjson)" \
    $'area,trace,x,y,z,visits\nroom,,0,0,0,1\nroom,,1,0,0,3'
  printf 'x,z\n0.3,0.7\n' | roy-cover -a areas.json --area room --voxel-size 0.1 --voxels |
    holds '.[0].total == 800 and (.[1] | [.kind, .x, .z, .size]) == ["voxel", 0.3, 0.7, [0.1, 0.1, 0.1]]'
  same "$(counts --area room --origin 0.5,0,0.5 a.csv)" 2/15
  same "$(counts --area tower --voxel-size 2,1,2 b.ndjson)" 2/3
}

@test "a flat trace needs --pos, and the message says so" {
  printf 'x,y\n1,1\n' >flat.csv
  refuses '--pos x,,y' roy-cover -a areas.json flat.csv
  refuses '--pos x,,y' roy-cover -a areas.json <<<'{"x":1,"y":1}'
  refuses '--pos x,,y' roy-cover -a areas.json --missing zero <<<'{"x":1,"y":1}'
  refuses '--pos x,,y' roy-cover -a areas.json --pos x,y flat.csv
  same "$(counts --area room --pos x,,y flat.csv)" 1/8
}

@test "a bad trace counts for nothing, and the others go on" {
  printf 't,x,z\n5,3,1\n4,3,1\n' >back.csv
  seq 5000 | sed '1i x,z' | sed '2,$s/$/,1/' | gzip >whole.gz
  head -c 5000 whole.gz >cut.gz
  refuses 'back.csv:3: time goes backwards' roy-cover -a areas.json --area room back.csv a.csv gone.csv cut.gz .
  contains "$stderr" 'roy-cover: gone.csv: No such file'
  contains "$stderr" 'roy-cover: cut.gz: the gzip data is cut short'
  holds '.[0] | [.covered, .traces, .errors] == [2, 1, 4]' <<<"$output"
  refuses 'no rows' roy-cover -a areas.json /dev/null
  same "$output" ''
}

@test "results give their aux.trace" {
  for trace in '"a.csv"' '[{"x":3,"z":1}]'; do
    printf '{"input":{},"status":{"Complete":{"output":{"preds":{},"aux":{"trace":%s}}}}}\n' "$trace"
  done >results.ndjson
  same "$(counts --area room results.ndjson)" 3/8
}

@test "--at-least decides the exit status under -e" {
  run -0 roy-cover -a areas.json --area room --at-least 0.25 -e a.csv
  run -1 roy-cover -a areas.json --at-least 0.25 -e a.csv
  holds 'map(.verdict) == [true, true, false, null]' <<<"$output"
  run -3 roy-cover -a areas.json --area none --at-least 0 -e a.csv
  refuses --at-least roy-cover -a areas.json -e a.csv
}

@test "a vast area costs no more than a small one" {
  echo '{"world": {"box": [[0, 0, 0], [1e5, 1e5, 1e5]]}}' >areas.json
  is_sanitized || ulimit -v 200000
  contains "$(roy-cover -a areas.json a.csv)" '"covered":3,"total":1000000000000000,'
  contains "$(roy-cover -a areas.json --format text a.csv)" '3 of 1,000,000,000,000,000 voxels   <0.1%'
}

@test "a fault in the areas is named" {
  bad() {
    echo "$2" >bad.json
    refuses "$1" roy-cover -a bad.json a.csv
  }
  bad 'bad.json:1: .a.union[0]: area "bb" not found' '{"a": {"union": ["bb"]}, "b": "a"}'
  bad 'in terms of itself' '{"a": {"union": ["b"]}, "b": "a"}'
  bad 'did you mean "rect"' '{"a": {"rekt": []}}'
  bad 'three numbers' '{"a": {"rect": [[0, 0], [1, 1]]}}'
  bad 'x-z plane' '{"a": {"rect": [[0, 0, 0], [5, 5, 0]]}}'
  bad 'the same y' '{"a": {"box": [[0, 0, 0], [5, 0, 5]]}}'
  bad 'too far out' '{"a": {"box": [[0, 0, 0], [1e300, 1, 1]]}}'
  bad 'more than 9e18 voxels' '{"a": {"box": [[0, 0, 0], [1e7, 1e7, 1e7]]}}'
  bad 'no areas' '{}'
  bad '1000 deep' "$(jq -nc '[range(2000) | {key: "a\(.)", value: "a\(. + 1)"}] | from_entries')"
  refuses 'did you mean "room"' roy-cover -a areas.json --area rom a.csv
  refuses --voxel-size roy-cover -a areas.json --voxel-size 0 a.csv
  refuses --origin roy-cover -a areas.json --origin 1,2 a.csv
  refuses 'with -a' roy-cover a.csv
}

@test "a finished trace is answered while the pipe stays open" {
  local form line
  mkfifo rows answers
  for form in 'trace,x,z\na,0,0\na,1,0\nb,0,0\n' \
    '{"trace":"a","x":0,"z":0}\n{"trace":"a","x":1,"z":0}\n{"trace":"b","x":0,"z":0}\n'; do
    roy-cover -a areas.json --area room --each <rows >answers 3>&- &
    exec 5>rows 6<answers
    printf %b "$form" >&5
    read -rt 20 line <&6
    holds '.[0] | .trace == "a" and .covered == 2' <<<"$line"
    exec 5>&-
    holds 'map(.trace) == ["b"]' <&6
    exec 6<&-
    wait $!
  done
}

@test "an endless stream stops when its reader does" {
  { awk 'BEGIN { print "trace,x,z"; for (;;) print int(0.5 * n++) ",0,0" }' || true; } |
    timeout 20 roy-cover -a areas.json --area room --each | head -n 1 | holds '.[0].trace == "0"'
}

@test "a name cannot drive the terminal" {
  same "$(printf 'trace,x,z\n\033[2J,0,0\n' | roy-cover -a areas.json --each --format text | tr -cd '\033')" ''
}

@test "each of many areas gets its own rows" {
  jq -n '[range(900) | {key: "\(.)", value: {rect: [[. % 30, 0, (. / 30 | floor)], [. % 30 + 2, 0, (. / 30 | floor) + 1]]}}]
    | from_entries' >areas.json
  awk 'BEGIN { print "x,z"; for (z = 0; z < 30; z += 2) for (x = 0; x <= 30; x++) print x "," z }' |
    roy-cover -a areas.json |
    holds 'length == 900 and all(.covered == 2 - 2 * ((.area | tonumber / 30 | floor) % 2))'
}
