#!/usr/bin/env bats
# roy-exec, with a process for each job.
# shellcheck disable=SC2016,SC2154 # the jobs' shells expand these; bats sets stderr

load common
load exec/helpers

@test "results come in job order, and a slow job does not idle the other workers" {
  script <<'EOF'
while [ "$ROY_ID" = 0 ] && [ ! -e done.59 ]; do sleep 0.02; done
: >"done.$ROY_ID"
echo "$OK"
EOF
  make_jobs 60 | roy-exec -j 2 --timeout 60 >results
  holds '[.[].input.id] == [range(60)] and all(.status.Complete.output.preds.ok)' results
}

@test "a result is the job without its run, and values pass through whole" {
  script <<'EOF'
cat >input
echo '{"preds":{"ok":false},"aux":{"n":18446744073709551615,"v":NaN},"replication":"abc"}'
EOF
  make_jobs 1 '.env = {TOKEN: "hunter2"}' >queue
  roy-exec queue >results
  same "$(jq -c .input queue)" "$(jq -c . input)"
  same "$(jq -c 'del(.kind, .run)' queue)" "$(jq -c 'del(.kind, .command, .status)' results)"
  contains "$(<results)" '"status":{"Complete":{"output":{"preds":{"ok":false},"aux":{"n":18446744073709551615,"v":"nan"},"replicate":"abc"},"stderr":""}}'
  run ! grep -q hunter2 results
}

@test "the folder, the environment and the sample reach the job, with no shell between" {
  mkdir home
  script home/job <<'EOF'
printf '%s\n' "$PWD" "$GAIN" "$ROY_IN_s" "$ROY_IN_n" "$ROY_ID" "$ROY_SEED" "$1" >../seen
echo "$OK"
EOF
  make_jobs 1 '.cd = "home" | .cmd = ["job", "$(id) *"] | .env.GAIN = "2"
    | .input = {s: "a \"b\"; c", n: 1.5}' >queue
  GAIN=1 ROY_ID=9 roy-exec queue >/dev/null
  same "$(<seen)" "$(printf '%s\n' "$(pwd -P)/home" 2 'a "b"; c' 1.5 0 "$(jq .input.seed queue)" '$(id) *')"
}

@test "the values of env are masked in captured output and messages" {
  script <<'EOF'
echo "key=x${KEY}x pin $PIN. 0.$PIN ${PIN}5 $ONE" >&2
case $ROY_ID in
0) echo "$OK" ;;
1) echo "$KEY"; exit 1 ;;
2) echo "{\"preds\": $KEY}" ;;
3) printf '%s%8180s' "$KEY" ''; exit 1 ;;
esac
EOF
  make_jobs 4 '.env = {KEY: "correct-horse-battery-staple-and-more", PIN: "4711", ONE: "1"}' >queue
  roy-exec queue >results
  roy-exec --exit-code queue >>results
  holds 'map(.status | tojson) | all(test("correct|and-more") | not)' results
  holds '.[0].status.Complete.stderr == "key=x${KEY}x pin ${PIN}. 0.4711 47115 1\n"' results
  holds '[.[1].status.Error.ExitStatus, .[5].status.Complete.output.aux] | all(.stdout == "${KEY}\n")' results
}

@test "NaN in a job's input becomes JSON, and resumes" {
  script <<<'echo "$OK"'
  make_jobs 2 | sed 's/"x":[^}]*/"x":NaN,"y":[-Infinity]/' >queue
  roy-exec --resume stored queue >/dev/null
  same "$(roy-exec -q --resume stored queue | grep -cF '"sample":{"x":"nan","y":["-inf"]}')" 2
}

@test "a line that looks like those before it is still checked" {
  script <<<'echo "$OK"'
  make_jobs 6 | sed '6s/"x":0/"x":00/' >queue
  refuses 'queue:6: not valid JSON' roy-exec queue
  make_jobs 6 | sed '6s/"experiment_name":"t"/"experiment_name":"u"/' >queue
  roy-exec -f spec.json queue >results
  same "$(kinds results)" 'ok ok ok ok ok UnknownExperiment'
}

@test "PATH is searched before the folder" {
  mkdir bin
  script bin/job <<<'echo "$OK"'
  script <<<'exit 1'
  same "$(make_jobs 1 '.cmd = ["job"]' | PATH=$PWD/bin:$PATH roy-exec | kinds)" ok
}

@test "ROY_SLOT is unique among running jobs" {
  script <<<'mkdir "slot$ROY_SLOT" && sleep 0.01 && rmdir "slot$ROY_SLOT" && [ "$ROY_SLOT" -lt 4 ] && echo "$OK"'
  make_jobs 40 | roy-exec -j 4 | holds 'length == 40 and all(.status.Complete)'
}

@test "each way of going wrong gives one error result, and the run goes on" {
  script <<'EOF'
case $ROY_ID in
0) echo "$OK"; echo why >&2; exit 3 ;;
1) kill -SEGV $$ ;;
2) ;;
3) echo banner; echo "$OK" ;;
4) echo "$OK$OK" ;;
5) echo '{"preds":{"ok":1}}' ;;
6) echo '[1]' ;;
7) echo '{"aux":{}}' ;;
8) echo '{"id":7,"preds":{}}' ;;
9) echo '{"preds":{"ok":true,"ok":false}}' ;;
10) exec yes ;;
*) echo "$OK" ;;
esac
EOF
  make_jobs 12 | roy-exec >results
  same "$(kinds results)" "ExitStatus Signal$(printf ' BadOutput%.0s' {1..9}) ok"
  holds '.[0].status.Error.ExitStatus | .code == 3 and .stderr == "why\n"' results
  holds '.[1].status.Error.Signal.signal == 11' results
  holds '.[10].status.Error.BadOutput.message | test("16 MiB")' results
}

@test "executors may ignore a large input, flood stderr with any bytes, pretty-print or tee" {
  cat >job <<'EOF'
#!/usr/bin/env bash
exec > >(sleep 0.01; cat)
head -c 3000000 /dev/zero | tr '\0' '\377' >&2
echo end >&2
printf '\357\273\277{\r\n  "preds": {\n    "ok": true\n  }\n}\n'
EOF
  chmod +x job
  make_jobs 2 '.input.big = "x" * 300000' | roy-exec >results
  iconv -f utf-8 -t utf-8 results >/dev/null
  holds 'length == 2 and all(.status.Complete.stderr | endswith("end\n") and length <= 8192)' results
}

@test "a timeout ends the whole family, though it ignores SIGTERM and holds the pipe" {
  script <<'EOF'
trap '' TERM
sleep 300 & echo $! >>pids
setsid sleep 300 & echo $! >>pids
wait
EOF
  make_jobs 1 '.timeout = 2' | roy-exec | holds '.[0].status.Error.Timeout.seconds == 2'
  all_gone pids
}

@test "what a job leaves running is ended with it, and not before" {
  script <<'EOF'
sleep 300 & echo $! >>pids
(setsid sleep 300 & echo $! >"daemon$ROY_ID")
cat "daemon$ROY_ID" >>pids
(env -i setsid sleep 300 & echo $! >>pids)
[ "$ROY_ID" != 0 ] || while [ ! -e daemon3 ]; do sleep 0.02; done
[ "$ROY_ID" != 3 ] || ! kill -0 "$(cat daemon1)" || exit
kill -0 "$(cat "daemon$ROY_ID")" && echo "$OK"
EOF
  same "$(make_jobs 4 | roy-exec -j 2 | kinds)" 'ok ok ok ok'
  all_gone pids
}

@test "children that the shell started for a redirection are left alone" {
  script <<<'echo "$OK"'
  make_jobs 3 >queue
  bash -c 'exec roy-exec queue > >(cat >part && mv part results)'
  eventually has_lines 3 results
}

@test "a missing program or folder stops the run at once" {
  make_jobs 5 >queue
  refuses '"./job" not found' roy-exec queue
  same "$output" ''
  touch job
  refuses 'not an executable file' roy-exec queue
  printf '#!/bin/sh\r\n' >job && chmod +x job
  refuses CRLF roy-exec queue
  refuses 'no shell is used' roy-exec queue -- 'echo hello'
  make_jobs 5 '.cd = "nowhere"' >queue
  refuses 'nowhere": No such file' roy-exec queue
}

@test "100 errors in a row stop the run, and the limit can be changed" {
  script <<<'[ "$ROY_ID" = "$GOOD" ] && echo "$OK" || { echo no licence >&2; exit 4; }'
  make_jobs 120 >queue
  refuses '100 errors in a row (see --max-errors); the last: exited with status 4: no licence' \
    roy-exec queue
  same "${#lines[@]}" 100
  same "$(GOOD=60 roy-exec queue | wc -l)" 120
  same "$(roy-exec --max-errors inf queue | wc -l)" 120
  refuses '3 errors in a row' roy-exec --max-errors 3 queue
}

@test "--exit-code makes any program an executor, and --fail-codes picks the failures" {
  script <<<'seq 20000; exit "$ROY_ID"'
  make_jobs 4 | roy-exec --exit-code | holds 'map(.status.Complete.output)
    | map(.preds.ok) == [true, false, false, false] and map(.aux.code) == [0, 1, 2, 3]
      and all(.aux.stdout | endswith("\n20000\n") and length == 8192)'
  same "$(make_jobs 4 | roy-exec --exit-code --fail-codes 1-2 | kinds)" 'ok ok ok ExitStatus'
  same "$(make_jobs 3 '.exit_code = true | .fail_codes = [2]' | roy-exec | kinds)" 'ok ExitStatus ok'
  refuses 'codes from 1 to 255' roy-exec --fail-codes 0 /dev/null
  make_jobs 1 >queue
  refuses 'no exit code for each job' roy-exec --exit-code --persistent queue
}

@test "--workdir gives fresh folders, a reply file and the experiment's trace" {
  script <<'EOF'
[ -z "$(ls -A "$ROY_DIR")" ] || exit 9
echo 'Simulator 3.1, all rights reserved'
echo "$ROY_ID" >"$ROY_DIR/log.csv"
echo "$OK" >"$ROY_REPLY"
EOF
  make_jobs 2 '.trace = "log.csv" | .name = "../t"' >queue
  roy-exec --workdir a/b queue queue >results
  holds '(map(.dir) | unique | length == 4) and all(.status.Complete.output.aux.trace == .dir + "/log.csv")' results
  same "$(jq -r .status.Complete.output.aux.trace results | xargs -d '\n' cat | paste -s)" $'0\t1\t0\t1'
  same "$(jq -r .dir results | xargs -d '\n' dirname | uniq)" "$(pwd -P)/a/b"
}

@test "--keep removes folders, but nothing that their links point to" {
  mkdir precious && touch precious/file
  script <<<'ln -s ../../precious link; exit "$ROY_ID"'
  make_jobs 3 >queue
  roy-exec --workdir runs --enter-workdir --keep failed --fail-codes 1 queue >results
  holds 'map(has("dir")) == [false, true, true]' results
  same "$(echo runs/*/*)" 'runs/t-1-1/link runs/t-1-2/link'
  roy-exec --workdir none --enter-workdir --keep none --exit-code queue | holds 'all(.dir == null)'
  same "$(ls none)" ''
  [[ -e precious/file ]]
  refuses 'needs --workdir' roy-exec --keep none queue
}

@test "a file name in aux.trace is made absolute" {
  touch common.csv
  script <<<'echo "{\"preds\":{},\"aux\":{\"trace\":\"$NAME\"}}"'
  make_jobs 1 >queue
  trace() { roy-exec "$@" queue | jq -r .status.Complete.output.aux.trace; }
  same "$(NAME=./a.csv trace)" "$(pwd -P)/a.csv"
  same "$(NAME=/b.csv trace)" /b.csv
  same "$(NAME=a.csv trace --workdir runs)" "$(pwd -P)/runs/t-1-0/a.csv"
  same "$(NAME=common.csv trace --workdir runs)" "$(pwd -P)/common.csv"
}

@test "-f and -- replay results, Royale's too" {
  script <<<'echo "$OK"'
  make_jobs 3 | roy-exec >results
  roy-exec -f spec.json results | cmp - results
  roy-exec results -- ./job | cmp - results
  refuses 'results:1: a result names no command' roy-exec results
  jq '.version = "2"' spec.json >fixed.json
  roy-exec -f fixed.json results | holds 'all(.version == "2")'
  jq '.name = "u"' spec.json >other.json
  same "$(roy-exec -f other.json results | kinds)" 'UnknownExperiment UnknownExperiment UnknownExperiment'
  jq -s 'map({input: (.input | del(.id, .seed)), status})' results >royale.json
  same "$(roy-exec -f spec.json royale.json | kinds)" 'ok ok ok'
}

@test "every job may have a command of its own" {
  make_jobs 200 | jq -c '.run.cmd = ["test", "\(.input.id % 2)\(.input.id)", "=", "0\(.input.id)"]' |
    roy-exec --exit-code | holds 'length == 200 and all(.status.Complete.output.preds.ok == (.input.id % 2 == 0))'
}

@test "a bad line is refused by number, after the results of the jobs before it" {
  script <<<'echo "$OK"'
  { make_jobs 2 && echo '{"input":'; } >queue
  refuses 'queue:3: not valid JSON' roy-exec queue
  same "${#lines[@]}" 2
  refuses 'pass it through roy-sample' roy-exec spec.json
  refuses '.run.cmd' roy-exec <<<'{"input":{},"run":{"cmd":"ls"}}'
}

@test "a result does not wait for more input" {
  script <<<'echo "$OK"'
  # shellcheck disable=SC2094 # the input stays open until the result is out
  { make_jobs 1 && eventually has_lines 1 results; } | roy-exec >results
}

@test "when the reader goes away it ends its children and exits 0" {
  script <<<'echo $$ >>pids; [ "$ROY_ID" = 0 ] || exec sleep 300; echo "$OK"'
  make_jobs inf | roy-exec -j 3 | head -n 1 >results
  all_gone pids
}

@test "SIGINT and SIGTERM leave no child and no half line, even when the reader has stalled" {
  script <<'EOF'
echo $$ >>pids
[ "$ROY_ID" -lt 200 ] || { sleep 300 & echo $! >>pids; : >stuck; wait; }
printf '%3000s' '' >&2
printf '{"preds":{},"aux":{"text":"%s"}}' "$ROY_IN_text"
EOF
  make_jobs 300 '.input.text = "x" * 400' >queue
  mkfifo pipe
  for signal in INT TERM; do
    rm -f pids stuck
    roy-exec -j 2 queue >pipe 3>&- &
    exec 5<pipe
    eventually test -e stuck
    kill -"$signal" $!
    status=0
    wait $! || status=$?
    same "$status" $((128 + $(kill -l "$signal")))
    all_gone pids
    holds 'length > 0 and map(.input.id) == [range(length)] and all(.status.Complete)' <&5
  done
}

@test "memory stays bounded behind a slow job" {
  if is_sanitized; then skip 'sanitizers multiply memory'; fi
  printf '{"preds":{},"aux":{"text":"%2000000s"}}' '' >reply
  script <<<'[ "$ROY_ID" != 0 ] || sleep 1.5; exec cat reply'
  same "$(make_jobs 150 | /usr/bin/time -o memory -f %M roy-exec -j 3 | wc -l)" 150
  (($(<memory) < 150000))
}

@test "the triangle executors agree, one-shot and persistent" {
  cc -O1 "$TRIANGLE/triangle.c" -o triangle
  roy-sample "$TRIANGLE/triangle.experiment.json" -n 3000 --seed 1 >queue
  # Acute when the dot product of the two sides at each corner is positive.
  jq -c '.input.sample | def corner(a; b; c): (.["x" + b] - .["x" + a]) * (.["x" + c] - .["x" + a])
      + (.["y" + b] - .["y" + a]) * (.["y" + c] - .["y" + a]) > 0;
    {acute: (corner("0"; "1"; "2") and corner("1"; "2"; "0") and corner("2"; "0"; "1"))}' queue >expected
  for executor in "$TRIANGLE/triangle.py" "$TRIANGLE/triangle.sh" ./triangle; do
    roy-exec --persistent queue -- "$executor" >results
    jq -c .status.Complete.output.preds results | cmp - expected
    head -n 3 queue | roy-exec -- "$executor" | cmp - <(head -n 3 results)
  done
}
