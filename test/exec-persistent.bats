#!/usr/bin/env bats
# roy-exec --persistent. test/unit/proc/pool.c tries faults at random.
# shellcheck disable=SC2016,SC2154 # the workers' shells expand these; bats sets stderr

load common
load exec/helpers

own_replies='all(.status.Error or .status.Complete.output.aux.id == .input.id)'

@test "workers stay up, run each job once, and see the end of their input" {
  worker <<<'echo "$id" >>ran; reply'
  echo 'echo $$ >>left' >>job
  make_jobs 2000 '.persistent = true' | roy-exec -j 2 >results
  holds "map(.input.id) == [range(2000)] and all(.status.Complete) and $own_replies" results
  (($(wc -l <started) <= 2))
  same "$(wc -l <ran)" 2000
  same "$(wc -l <left)" "$(wc -l <started)"
}

@test "a worker gets its requests byte for byte and once each, however they arrive" {
  script <<'EOF'
exec python3 -c '
import json, os, sys
for line in sys.stdin:
    print(line, end="", file=open("got" + os.environ["ROY_SLOT"], "a"))
    id = json.loads(line)["id"]
    print(json.dumps({"id": id if sys.argv[1] else None, "preds": {}, "aux": {"id": id}}), flush=True)
print("a farewell")
print("done", file=sys.stderr)' "$ECHO"
EOF
  make_jobs 600 >queue
  for echoes in '' yes; do
    rm -f got*
    : >results
    # shellcheck disable=SC2094 # each part waits for the results of the one before
    {
      head -n 300 queue && eventually has_lines 300 results
      tail -n 300 queue && eventually has_lines 600 results
    } | ECHO=$echoes roy-exec --persistent -j 2 >results 2>log
    holds "length == 600 and all(.status.Complete) and $own_replies" results
    same "$(sort got*)" "$(sed 's/.*"input"://; s/,"run".*//' queue | sort)"
    same "$(sort -u log)" 'done'
  done
}

@test "a skipped reply is an error of that job, without a timeout" {
  worker <<<'case $id in 0 | 50 | 99) ;; *) reply ;; esac'
  make_jobs 100 | roy-exec --persistent -j 2 >results
  holds "$own_replies" results
  holds 'map(select(.status.Error.BadOutput).input.id) == [0, 50, 99]' results
}

@test "a late surplus line from a worker that cannot be watched lands on no other job" {
  script <<'EOF'
exec python3 -c '
import json, select, sys
for line in sys.stdin:
    reply = json.dumps({"preds": {}, "aux": {"id": json.loads(line)["id"]}})
    print(reply, flush=True)
    select.select([], [], [], 0.3)
    print(reply, flush=True)'
EOF
  make_jobs 2 >queue
  : >results
  # shellcheck disable=SC2094 # the second job waits for the first result
  { head -n 1 queue && eventually has_lines 1 results && tail -n 1 queue; } |
    roy-exec --persistent -j 1 >results
  holds "length == 2 and $own_replies" results
}

@test "--one-shot overrides the experiment" {
  worker <<<reply
  make_jobs 5 '.persistent = true' | roy-exec --one-shot >/dev/null
  same "$(wc -l <started)" 5
}

@test "only the guilty job is charged, with what it wrote" {
  worker <<'EOF'
case $id in
100) echo "cannot do $id" >&2; exit 3 ;;
200) echo debugging; reply ;;
300) reply; reply ;;
400) id=399; reply ;;
500) sleep 300 ;;
600) echo '{"preds":{"ok":"yes"}}' ;;
699) reply; echo bye ;;
*) reply ;;
esac
EOF
  make_jobs 700 | roy-exec --persistent --timeout 2 -j 2 >results
  holds "length == 700 and $own_replies" results
  same "$(jq -r 'select(.status.Error) | "\(.input.id) \(.status.Error | keys[0])"' results | paste -sd ' ')" \
    '100 ExitStatus 200 BadOutput 300 BadOutput 400 BadOutput 500 Timeout 600 BadOutput 699 BadOutput'
  holds '.[100].status.Error.ExitStatus.stderr == "cannot do 100\n"' results
  holds '.[200].status.Error.BadOutput.stdout | startswith("debugging")' results
}

@test "a farewell at the end of input, or leaving after a reply, is no job's fault" {
  worker <<<'reply; [ $((id % 7)) != 0 ] || exit 0'
  echo 'echo all done' >>job
  make_jobs 40 | roy-exec --persistent | holds "length == 40 and all(.status.Complete) and $own_replies"
}

@test "slow jobs are shared out one at a time" {
  worker <<<': >"at$id"; until [ -e at0 ] && [ -e at1 ] && [ -e at2 ]; do sleep 0.02; done; reply'
  same "$(make_jobs 3 | roy-exec --persistent -j 3 --timeout 30 | kinds)" 'ok ok ok'
}

@test "jobs that turn slow in the middle of a batch are shared out again" {
  worker <<<'[ "$id" -lt 990 ] || { echo $$ >>slow; sleep 0.3; }; reply'
  make_jobs 1000 | roy-exec --persistent -j 4 | holds "all(.status.Complete) and $own_replies"
  (($(sort -u slow | wc -l) > 1))
}

@test "a worker that never flushes is named as such" {
  script <<<'exec jq -c "{preds: {ok: true}}"'
  make_jobs 10 >queue
  refuses 'must flush its output after each line' roy-exec --persistent queue
  refuses 'must flush its output after each line' roy-exec --persistent --timeout 0.2 --max-errors 1 queue
}

@test "a slow worker is not taken for one that never flushes, even if it reads ahead" {
  worker <<<'sleep 0.8; reply'
  make_jobs 2 >queue
  roy-exec --persistent -j 1 queue >plain 3>&- &
  same "$(roy-exec --persistent -j 1 queue -- sh -c 'cat | ./job' | kinds)" 'ok ok'
  wait $!
  same "$(kinds plain)" 'ok ok'
}

@test "a worker's standard error is passed on, however much" {
  worker <<<'printf "%1000s\n" "$id" >&2; reply'
  make_jobs 300 | roy-exec --persistent -j 1 2>log | holds 'all(.status.Complete.stderr == "")'
  same "$(tr -d ' ' <log)" "$(seq 0 299)"
}

@test "interleaved experiments keep a worker each, with a ROY_SLOT of its own" {
  worker <<<'echo "{\"preds\":{},\"aux\":{\"name\":\"$NAME\",\"slot\":$ROY_SLOT}}"'
  make_jobs 1 '.env.NAME = "t"' >/dev/null
  jq '.name = "u" | .env.NAME = "u"' spec.json >other.json
  roy-sample spec.json other.json -n inf | head -n 1000 | roy-exec --persistent -j 1 >results
  holds 'map([.input.experiment_name, .status.Complete.output.aux[]]) | unique == [["t", "t", 0], ["u", "u", 1]]' results
  same "$(wc -l <started)" 2
}

@test "with --workdir, the request names the job's folder" {
  make_jobs 20 | roy-exec --persistent --workdir runs -- jq -c --unbuffered '{preds: {}, aux: {dir}}' |
    holds 'all(.dir and .dir == .status.Complete.output.aux.dir) and (map(.dir) | unique | length == 20)'
}

@test "a result does not wait for more input" {
  worker <<<reply
  # shellcheck disable=SC2094 # the input stays open until the results are out
  { make_jobs 50 && eventually has_lines 50 results; } | roy-exec --persistent >results
}

@test "a signal or a reader that leaves ends the workers" {
  worker <<<'[ "$id" != 500 ] || { : >stuck; sleep 300; }; reply'
  make_jobs inf | roy-exec --persistent | head -n 1 >/dev/null
  all_gone started
  rm -f stuck
  make_jobs 600 >queue
  roy-exec --persistent queue >results 3>&- &
  eventually test -e stuck
  kill $!
  wait $! || same $? 143
  all_gone started
  holds 'map(.input.id) == [range(length)] and all(.status.Complete)' results
}
