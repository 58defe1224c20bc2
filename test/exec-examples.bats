#!/usr/bin/env bats
# The Makefile and cron examples. test/cluster/run has those for Slurm and ssh.
# shellcheck disable=SC2154 # bats sets stderr

load common

setup() {
  enter_scratch
  cp -r "$ROOT"/examples/{triangle,pipeline,cron} .
  rm -rf pipeline/out cron/out
}

@test "the Makefile pipeline gates on its claim, and leaves no target after a failure" {
  make -s -C pipeline COUNT=1000 | grep -q ',acute,'
  make -s -C pipeline COUNT=1000 check CLAIM='acute < 0.5'
  run ! make -s -C pipeline COUNT=1000 check CLAIM='acute < 0.1'
  make -s -C pipeline clean
  echo '{' >triangle/triangle.experiment.json
  run ! make -s -C pipeline
  same "$(find pipeline/out -name '*.ndjson' -o -name '*.csv')" ''
}

@test "the cron job is quiet unless its test fails, and runs one at a time" {
  git init -q .
  git add triangle
  git -c user.name=test -c user.email=test@example.org commit -qm test
  nightly() { COUNT=500 cron/nightly triangle/triangle.experiment.json "$1" out --persistent 2>&1; }
  run -0 nightly 'acute < 0.5'
  same "$output" ''
  zcat out/*.ndjson.gz | holds "length == 500 and all(.version == \"$(git describe --always)\")"
  run -1 nightly 'acute < 0.1'
  contains "$output" 'acute < 0.1'
  rm out/*.gz
  run -0 flock out/.lock cron/nightly triangle/triangle.experiment.json 'acute < 0.1' out
  same "$(ls out)" ''
}
