#!/usr/bin/env bats
# roy-exec --resume and --retries.
# shellcheck disable=SC2016,SC2154 # the jobs' shells expand these; bats sets stderr

load common
load exec/helpers

setup() {
  enter_scratch
  script <<'EOF'
echo "$ROY_ID" >>ran
[ ! -e "hang$ROY_ID" ] || { echo $$ >stuck; exec sleep 300; }
[ ! -e "break$ROY_ID" ] || exit 1
echo "{\"preds\":{\"ok\":false},\"aux\":{\"x\":$ROY_IN_x}}"
EOF
  make_jobs 10 >queue
  roy-exec queue >unbroken
  rm ran
}

# leaves_alone PART ARGUMENT...: resuming from "kept" is refused, and changes nothing.
leaves_alone() {
  cp kept before
  refuses "$1" roy-exec --resume kept "${@:2}"
  cmp kept before
}

@test "stored jobs are skipped, counted, and written in job order with the new ones" {
  sed -n '8p; 2,4p' unbroken | tac >kept
  roy-exec --resume kept queue 2>log | cmp - unbroken
  same "$(<log)" 'roy-exec: reused 4 results from kept'
  same "$(sort -n ran | paste -sd ' ')" '0 4 5 6 8 9'
  sort kept | cmp - <(sort unbroken)
}

@test "a file cut at any byte resumes to the same results" {
  length=$(head -n 1 unbroken | wc -c)
  for bytes in 0 1 9 100 $((length - 2)) $((length - 1)) "$length" $((length + 1)) 2000 \
    $(($(wc -c <unbroken) - 1)); do
    head -c "$bytes" unbroken >kept
    roy-exec -q --resume kept queue | cmp - unbroken
    cmp kept unbroken
  done
  { head -c 700 unbroken && head -c 4096 /dev/zero; } >kept
  roy-exec -q --resume kept queue >/dev/null
  cmp kept unbroken
}

@test "kill -9, again and again, loses and repeats nothing" {
  worker <<<reply
  make_jobs 20000 '.persistent = true' >queue
  roy-exec queue >unbroken
  for lines_wanted in 1 3000 9000; do
    roy-exec -q --resume kept queue >/dev/null 3>&- &
    eventually has_lines "$lines_wanted" kept
    kill -9 $! || true
    wait $! || true
  done
  roy-exec -q --resume kept queue | cmp - unbroken
  cmp kept unbroken
  eventually all_gone started
}

@test "results that finish ahead of a slow job survive kill -9" {
  touch hang0
  { head -n 1 queue && sleep 2.2 && tail -n +2 queue; } | roy-exec -j 2 --resume kept 3>&- &
  eventually has_lines 9 kept.ahead
  kill -9 $!
  eventually all_gone stuck
  rm hang0 ran
  roy-exec --resume kept queue 2>log | cmp - unbroken
  contains "$(<log)" 'reused 9 results'
  same "$(<ran)" 0
  cmp kept unbroken
  [[ ! -e kept.ahead ]]
}

@test "a job that dies of the signal that stops the run is not recorded as an error" {
  touch hang3
  roy-exec --resume kept queue >/dev/null 3>&- &
  eventually has_lines 3 kept
  eventually test -s stuck
  kill "$(<stuck)" $!
  wait $! || same $? 143
  rm hang3
  roy-exec -q --resume kept queue | cmp - unbroken
}

@test "a campaign can be extended" {
  roy-exec --resume kept queue >/dev/null
  make_jobs 15 >longer
  roy-exec -q --resume kept longer | cmp - <(roy-exec longer)
  same "$(wc -l <kept)" 15
}

@test "a file of another campaign, specification, version, experiment or command is left alone" {
  head -c 1000 unbroken >kept
  leaves_alone 'give roy-sample --seed 1' <(make_jobs 10 . --seed 2)
  leaves_alone 'another input specification' <(make_jobs 10 '.input.y = 1')
  leaves_alone 'version "1", not "2"' <(make_jobs 10 '.version = "2"')
  leaves_alone 'experiment "t", not "u"' <(make_jobs 10 '.name = "u"')
  leaves_alone 'another command' <(make_jobs 10 '.cmd += ["-v"]')
  leaves_alone 'another command' --exit-code queue
  leaves_alone 'another input for job 0' <(jq -c '.input.sample.x = 7' queue)
  leaves_alone 'no input.id' <(jq -c 'del(.input.id)' queue)
  [[ ! -e ran ]]
}

@test "a later experiment is checked before an earlier one's results are appended" {
  jq '.name = "u"' spec.json >other.json
  roy-sample spec.json other.json -n 2 --seed 1 | roy-exec >kept
  jq '.name = "u" | .version = "2"' spec.json >changed.json
  late() { roy-sample spec.json -n 4 --seed 1 && eventually has_lines 2 kept.ahead &&
    roy-sample changed.json -n 4 --seed 1; }
  leaves_alone 'version "1", not "2"' <(late)
  roy-sample spec.json other.json -n 4 --seed 1 >queue
  roy-exec -q --resume kept queue >results
  roy-exec queue | cmp - results
  same "$(jq -cs 'map(del(.of)) | sort' kept)" "$(jq -cs 'map(del(.of)) | sort' results)"
}

@test "a file that does not hold results is left alone" {
  printf 'my thesis' >kept
  leaves_alone 'kept:1: not valid JSON' queue
  cp queue kept
  leaves_alone 'kept:1: not a result' queue
  sed '2s/..$//' unbroken >kept
  leaves_alone 'kept:2: not valid JSON' queue
  gzip <unbroken >kept
  leaves_alone 'unpack it first' queue
  refuses 'not a regular file' roy-exec --resume /dev/null queue
  refuses 'standard output too' bash -c 'roy-exec --resume new queue >>new'
}

@test "a file that another run holds is refused" {
  touch hang2
  roy-exec --resume kept queue >/dev/null 3>&- &
  holder=$!
  eventually has_lines 2 kept
  leaves_alone 'another run holds it' queue
  kill "$holder"
}

@test "a full disk is exit 2, and loses nothing that was shown" {
  refuses 'kept: File too large' bash -c 'ulimit -f 1; roy-exec --resume kept queue'
  [[ $(<kept) == "$output"* ]]
  roy-exec -q --resume kept queue | cmp - unbroken
  refuses 'No space left' bash -c 'roy-exec queue >/dev/full'
}

@test "--retries runs errored jobs again, never failed ones, and records the attempts" {
  script <<'EOF'
echo >>"tries$ROY_ID"
[ "$(wc -l <"tries$ROY_ID")" -gt "$ROY_ID" ] && echo '{"preds":{"ok":false}}'
EOF
  for mode in --one-shot --persistent; do
    rm -f tries*
    [[ $mode == --one-shot ]] || worker <<'EOF'
echo >>"tries$id"
[ "$(wc -l <"tries$id")" -gt "$id" ] || exit 1
echo '{"preds":{"ok":false}}'
EOF
    make_jobs 4 | roy-exec "$mode" -j 4 --retries 2 --workdir "runs$mode" >results
    same "$(kinds results)" 'ok ok ok ExitStatus'
    holds 'map(.attempts) == [null, 2, 3, 3]' results
    same "$(find "runs$mode" -mindepth 1 | wc -l)" 4
  done
}

@test "on resume, a retried result takes its error's place in the file" {
  touch break2 break5
  roy-exec --resume kept queue >/dev/null
  chmod 640 kept
  rm break2 ran
  roy-exec --resume kept queue 2>log >/dev/null
  contains "$(<log)" '2 errored, which a higher --retries runs again'
  [[ ! -e ran ]]
  roy-exec -q --resume kept --retries 2 queue >results
  same "$(sort -n ran | paste -sd ' ')" '2 5 5'
  holds '.[2].status.Complete and .[2].attempts == 2 and .[5].status.Error and .[5].attempts == 3' results
  cmp kept results
  same "$(stat -c %a kept) $(echo kept*)" '640 kept'
}

@test "a retried result survives kill -9 before it has replaced its error" {
  touch break2
  head -n 5 queue | roy-exec --resume kept >/dev/null
  rm break2 && touch hang7
  roy-exec --resume kept --retries 1 queue >/dev/null 3>&- &
  eventually has_lines 7 kept
  kill -9 $!
  wait $! || true
  holds 'map(.input.id) == [range(7)]' kept
  rm hang7 ran
  roy-exec -q --resume kept --retries 1 queue >results
  same "$(sort -n ran | paste -sd ' ')" '7 8 9'
  cmp kept results
  holds 'all(.status.Complete)' kept
}
