#!/usr/bin/env bats
load common

# The texts in an SVG, which must be well-formed, as one JSON array.
texts() {
  python3 -c 'import json, sys, xml.etree.ElementTree as xml
print(json.dumps(["".join(text.itertext()).strip().replace("\u200b", "")
                  for text in xml.parse(sys.stdin).iterfind(".//{*}text")]))'
}

# The data of a script's series, as one JSON array of arrays of rows.
series() {
  awk 'BEGIN { printf "[" } /^e$/ { printf "]"; open = 0; next }
    /^([-0-9]|NaN)/ { gsub(/ /, ","); gsub(/NaN/, "null"); printf "%s[%s]", open ? "," : count++ ? ",[" : "[", $0; open = 1 }
    END { print "]" }'
}

results() {
  jq -nc --argjson n "$1" 'range($n) | {x: (. * 0.618034 | . - floor), y: (. / $n), fixed: 1} as $sample |
    {input: {sample: $sample}, status: {Complete: {output: {preds: {ok: ($sample.x < 0.75)}}}}}'
}

@test "estimates are rows with their intervals, in every format" {
  echo '{"kind":"estimate","experiment":"t","pred":"a","p":0.2,"lo":0.1,"hi":0.3,"confidence":0.9}
{"kind":"estimate","experiment":"t","pred":"b","p":0.6,"lo":0.5,"hi":0.7,"confidence":0.9}' >in
  roy-plot --script in | series | holds '.[0] == [[[0.2, 0, 0.1, 0.3], [0.6, 1, 0.5, 0.7]]]'
  roy-plot in | texts | holds '["t", "a", "b", "probability, with 90% interval"] - .[0] == []'
  roy-plot in -o out.png && same "$(head -c 4 out.png | tail -c 3)" PNG
  roy-plot in -o out.PDF && same "$(head -c 4 out.PDF)" %PDF
  roy-plot in --format text | grep -qE '^ +b \|.*\*'
  roy-plot in --script -o '|touch ran.svg' | gnuplot
  [ -s '|touch ran.svg' ] && [ ! -e ran.svg ]
  refuses 'must end in .svg' roy-plot in -o out.jpg
}

@test "a terminal gets text" {
  echo '{"kind":"coverage","area":"room","portion":0.5}' >in
  python3 -c 'import pty; pty.spawn(["roy-plot", "in"])' </dev/null | grep -qE 'room \|\*{20,}'
}

@test "a sweep has a curve for each value of its second constant, and marks doubt" {
  jq -nc '(3, 1, 2) as $n | (0.5, 2) as $k | {kind: "answer", query: "R=? [ F done ]", constants: {c: 7, N: $n, k: $k},
    value: (if $n == 3 then null else $n * $k end), lo: ($n * $k - 0.25), hi: ($n * $k + 0.25),
    method: (if $n == 2 then "statistical" else "numeric" end)}' >in
  roy-plot --script in | series | holds '.[0][0:4] ==
    [[[1, 0.5], [2, 1], [3, null]], [[1, 0.5]], [[2, 1, 0.75, 1.25]], [[3, 1.5, 1.25, 1.75]]]'
  roy-plot in | texts | holds '["N", "k = 0.5", "k = 2", "statistical", "undecided"] - .[0] == []'
  roy-plot in -x k | texts | holds '["k", "N = 1"] - .[0] == []'
  roy-plot in --format text | grep -qE 'o +statistical'
  head -n 1 in >one && refuses 'no constant varies' roy-plot one
}

@test "effects are ranked, once for each input, ahead of the estimates beside them" {
  echo '{"kind":"estimate","pred":"ok","p":0.2,"lo":0.1,"hi":0.3}
{"kind":"effect","pred":"ok","input":"noise","coef":0.1,"se":1,"importance":0.02}
{"kind":"effect","pred":"ok","input":"road","level":"ice","coef":2,"se":0.1,"importance":0.2}
{"kind":"effect","pred":"ok","input":"road","level":"wet","coef":1,"se":0.1,"importance":0.2}
{"kind":"effect","pred":"ok","input":"speed","coef":-1,"se":0.1,"importance":0.6}' >in
  contains "$(roy-plot --script in)" "set ytics ('speed' 0, 'road' 1, 'noise' 2)"
  roy-plot --script in | series | holds '.[0] | map(map([.[1], .[0] + .[2]])) == [[[0, 0.6]], [[1, 0.2], [2, 0.02]]]'
  contains "$(roy-plot --script --plot estimates in)" xerrorbars
}

@test "results are scattered over two inputs, and many become a map of the rarer outcome's share" {
  results 200 >few
  roy-plot --script few | series | holds '.[0] | (add | length) == 200 and (.[0] | all(.[0] < 0.75)) and (.[1] | all(.[0] >= 0.75))'
  results 20000 | roy-plot --script | series |
    holds '.[0] | (.[0] | all(.[0] < 0.75)) and (.[-1] | all(.[0] > 0.75)) and (add | length) == 48 * 32'
  refuses 'input "fxied" not found; did you mean "fixed"?' roy-plot few -x fxied
}

@test "a long trace stays small and keeps its spike" {
  awk 'BEGIN { print "t,x"; for (i = 0; i < 300000; i++) print i "," (i == 123457 ? 99.5 : sin(i)) }' >long.csv
  roy-plot --script long.csv | series | holds '.[0][0] | length < 3000 and any(. == [123457, 99.5])'
}

@test "roy-ltl's violations are marked on the traces that it names" {
  printf 'time,speed,gap\n10,1,5\n10.5,7.5,4\n11,2,3\n' >run.csv
  roy-ltl 'G(speed < 5)' run.csv >verdicts
  roy-plot --script verdicts -y speed | series | holds '.[0] == [[[10, 1], [10.5, 7.5], [11, 2]], [[10.5, 7.5]]]'
  roy-plot verdicts run.csv | texts | holds '["G(speed < 5) fails", "speed", "gap"] - .[0] == []'
}

@test "violations find their trace under another path, on standard input, and from every kind of verdict" {
  printf 'time,speed\n10,1\n10.5,7.5\n11,2\n' >run.csv
  marked() { roy-plot --script "$@" | series | holds '.[0][1] | unique == [[10.5, 7.5]]'; }
  roy-ltl 'G(speed < 5)' <run.csv >piped
  marked piped run.csv
  refuses 'give roy-plot the traces as well' roy-plot piped
  roy-ltl 'G(speed < 5)' run.csv >named
  marked named ./run.csv
  marked named - <run.csv
  cp run.csv other.csv && refuses 'about other traces, such as "run.csv"' roy-plot named other.csv
  roy-ltl --follow 'G(speed < 5)' run.csv | marked
  roy-ltl --suite 'G(speed < 5)' run.csv | marked
}

@test "a failing trace is not crowded out by those that pass" {
  for i in {100..320}; do printf 't,x\n0,1\n1,%d\n' "$((i == 320 ? 9 : 2))" >"$i.csv"; done
  roy-ltl 'G(x < 5)' ./*.csv | roy-plot --script | series | holds '.[0][-1] == [[1, 9]]'
}

@test "answers without a sweep show their witness" {
  roy-check "$ROOT/examples/markov/gate.net" -q 'AG !(crossing & open)' | roy-plot --script -y crossing |
    series | holds '.[0][0] | map(.[1]) == [0, 0, 1]'
}

@test "roy-stats' means, compared files and fragments are told apart" {
  results 40 >a && results 20 >b
  roy-stats --mean .sample.y a | roy-plot --script >script
  series <script | holds '.[0][0][0][0] == 0.4875'
  contains "$(cat script)" "mean, with 95% interval"
  roy-stats --compare a b | roy-plot | texts | holds '["a", "b"] - .[0] == []'
  jq -c '.of = 1500' a | roy-stats | roy-plot --script | grep -q "title 'Only 40 of 1,500 results"
}

@test "voxels are a heat map in the plane that they span" {
  jq -nc '([0, 0, 1], [2, 4, 64]) as [$x, $z, $visits] | {kind: "voxel", area: "hall", $x, y: 0, $z, size: [2, 2, 2], $visits}' |
    roy-plot --script | series | holds '.[0] == [[[1, 1, 1, 1]], [[3, 5, 1, 1]]]'
}

@test "paths show the reward so far, and where the event came" {
  echo '{"kind":"path","event":true,"reward":-6,"seeds":[1,2,3],"q_values":[-6,-5,-3]}' |
    roy-plot --script | series | holds '.[0] == [[[0, 0], [1, -1], [2, -3], [3, -6]], [[3, -6]]]'
  jq -nc 'range(500) | {kind: "path", event: (. == 499), reward: -., q_values: [-.]}' |
    roy-plot --script | series | holds '.[0][-1] == [[1, -499]]'
}

@test "a timeline has each transition's dates, and joins the overlaps" {
  roy-mcti "$ROOT"/examples/tasks/{sensor,control}.json -g "$ROOT/examples/tasks/groups.json" --show-dates |
    roy-plot --script --until 12 | series |
    holds '.[0] | (.[0] | map(select(.[1] == 3)[0])) == [3, 7, 11] and .[-1] == [[3, 3], [3, 6]]'
}

@test "names stay text, in titles, tics, keys and labels" {
  local name
  # shellcheck disable=SC2016
  for name in '`touch ran`' "it's @x" 'a_b^c {/x}' '100% %s' '<b> &#x3c; ]]>' "\\U+0041 \\n \\" '"; system "touch ran'; do
    jq -nc --arg n "$name" '{kind: "estimate", pred: $n, p: 0, lo: 0, hi: 1}, {kind: "estimate", pred: "b", p: 0, lo: 0, hi: 1}' |
      roy-plot --title "$name" | texts >drawn
    jq -nc --arg n "$name" '(1, 2) as $t | ($n, "b") | {trace: ., time: $t, ($n): $t}' | roy-plot | texts >>drawn
    same "$(jq --arg n "$name" 'map(select(. == $n)) | length' drawn | xargs)" '2 2'
  done
  [ ! -e ran ]
}

@test "bad input names its line, and leaves the output file alone" {
  echo kept >out.svg
  printf '%s\n' '{"kind":"estimate","p":0,"lo":0,"hi":1}' '{"kind":"estimate"}' >bad
  refuses 'bad:2: the record needs' roy-plot bad -o out.svg
  echo '{"kind":"space","states":3}' >other
  refuses 'no records that can be plotted' roy-plot other -o out.svg
  same "$(cat out.svg)" kept
}
