#!/usr/bin/env bats
load common

task() { python3 "$ROOT/test/task_graphs.py" "$@" >"$1.json"; }
groups() { echo "{\"groups\":$1}" >g.json; }
check() { roy-mcti -t A.json -t B.json -g g.json "$@"; }

@test "two lassos first meet where the remainders say" {
  task A lasso 1 2 && task B lasso 1 3 && groups '[["B1","A2"]]'
  same "$(check)" '{"kind":"overlap","a":"A2","b":"B1","date":4,"witness":{"a":["A0","A1","A2","A1","A2"],"b":["B0","B1","B2","B3","B1"]}}'
  task A lasso 3 1 && task B lasso 2 1 && groups '[["A3","B2"]]'
  same "$(check --format text)" "Found intersection between 'A3' and 'B2' at date '3'"
}

@test "the text view has mcti-detect's lines" {
  task A lasso 1 2 && task B lasso 1 2 && groups '[["A1","B2"]]'
  same "$(roy-mcti --task=A.json --task B.json --groups g.json --show-dates --format text)" 'A0: [{ 0 }]
A1: [{ 1 + 2k }]
A2: [{ 2 + 2k }]
B0: [{ 0 }]
B1: [{ 1 + 2k }]
B2: [{ 2 + 2k }]
No intersection found'
  same "$(roy-mcti A.json | sed -n 2p)" '{"kind":"dates","task":"A.json","transition":"A1","dates":[{"offset":1,"period":2}]}'
  same "$(roy-mcti A.json --format csv | sed -n 3p)" 'dates,A.json,A1,1,2,,,,,'
}

@test "every pair of different tasks is reported once, by date, and -e gates on it" {
  task A lasso 0 2 && task B lasso 0 3 && task C lasso 0 1
  groups '[["A1","A0","B2","C0"],["B2","A1","A1"],[]]'
  check -t C.json | holds 'map("\(.a) \(.b) \(.date)") == ["A0 C0 0", "A1 C0 1", "A0 B2 2", "B2 C0 2", "A1 B2 5"]'
  run -1 check -t C.json -e
  echo '{"groups":[]}' >none.json
  run -1 check -t C.json -g none.json -e
  groups '[["A0","A1"]]'
  run -0 check -e
  refuses 'needs --groups' roy-mcti -e A.json
}

@test "unions are short" {
  task A wielandt 3
  same "$(roy-mcti A.json --format text | head -n 2)" 'A0: [{ 0 }, { 3 }, { 5 + 1k }]
A1: [{ 1 }, { 3 + 1k }]'
  task A lasso 0 5000
  jq '.graph[0].targets += [{node: "n4994", transition: "short"}]' A.json >B.json
  roy-mcti B.json | holds 'all(.dates | length <= 8)'
}

@test "loops of every prime length up to 100 need no common period" {
  task A loops 2 3 5 7 11 13 17 19 23 29 31 37 41 43 47 53 59 61 67 71 73 79 83 89 97
  # The last edge of every loop gets one name: it is taken at each multiple of a prime.
  jq '.graph[1:] |= map(.source as $from | .targets[0] |=
    if (.node[1:] | tonumber) < ($from[1:] | tonumber) then .transition = "lap" else . end)' A.json >laps.json
  mv laps.json A.json
  task B lasso 101 10201 && groups '[["lap","B101"]]'
  check --show-dates | holds '(map(select(.transition == "lap"))[0].dates | length == 25 and all(.offset == .period))
    and .[-1].date == 10302'
}

@test "a loop that is entered at several places keeps the dates of each entry" {
  # n0 enters at n1, which can wait, and at n3, whose loop takes 6 ticks.
  task A lasso 1 6
  jq '.graph[0].targets += [{node: "n3", transition: "in"}]
    | .graph[1].targets += [{node: "n1", transition: "wait"}]' A.json >B.json
  same "$(roy-mcti B.json --format text | grep '^A3')" 'A3: [{ 1 }, { 3 + 1k }]'
}

@test "a far date is exact, and its witness is compressed" {
  task A lasso 0 70001 && task B lasso 0 70003 && groups '[["A1","B0"]]'
  check | holds 'def ticks: map(if type == "string" then 1 else .repeat * (.loop | length) end) | add;
    .[0] | .date == 70003 * 35001 and (.witness.a | ticks) == .date + 1 and (.witness.b | ticks) == .date + 1
    and .witness.a[-1] == "A1"'
}

@test "bad input names the file and the item" {
  task A lasso 1 2 && task B lasso 1 2 && groups '[["A1","B7"]]'
  refuses 'g.json:1: .groups[0][1]: no task has a transition "B7"' check
  refuses 'A.json:1: .graph[0].targets[0].transition: transition "A0" is also in A.json' roy-mcti A.json A.json
  broken() { jq "$1" A.json >bad.json && refuses "$2" roy-mcti bad.json; }
  broken '.start = "x"' 'bad.json:2: .start: unknown node "x"'
  broken '.graph[1].targets[0].node = "n9"' '.graph[1].targets[0].node: unknown node "n9"'
  broken '.graph[2].targets = []' '.graph[2]: node "n2" has no targets'
  broken 'del(.graph[2].targets)' '.graph[2]: node "n2" has no targets'
  broken '.graph[2].source = "n1"' 'node "n1" is listed twice'
  broken '.graph[0].targets[0].transition = 5' 'expected a string, found a number'
  broken '.dispaly = []' 'did you mean "display"'
  jq '.comment = "ignored" | .graph[0].cost = 3' A.json | roy-mcti | holds 'length == 3'
}

@test "--dot-output and --graph give one picture, with its marks and displays" {
  task A lasso 1 2 && task B lasso 1 3 && groups '[["A2","B1","A0"]]'
  jq '.display = [{id: "A1", html: "A<SUB>one</SUB>"}, {id: "n0", text: "first <node>"}]' A.json >shown.json
  mv shown.json A.json
  check --dot-output direct.dot >/dev/null
  check --graph | roy-dot | cmp - direct.dot
  check --graph | holds 'map(select(.mark) | [.label, .mark, .note]) ==
    [["A0", "member", null], ["A2", "alert", "meets B1 at 4"], ["B1", "alert", "meets A2 at 4"]]'
  dot -Tsvg direct.dot >out.svg
  same "$(grep -c 'class="cluster"' out.svg)" 2
  grep -q 'baseline-shift="sub".*>one<' out.svg
  grep -q '>first &lt;node&gt;<' out.svg
}
