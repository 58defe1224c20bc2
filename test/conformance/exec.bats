#!/usr/bin/env bats
# Royale's own experiment files, run as they are.

load ../common

@test "Royale's triangle experiment runs, and its interval holds the exact probability" {
  mkdir examples
  cp "$ROOT/examples/triangle/triangle.py" examples/triangle_executor.py
  roy-sample "$DATA/royale/triangle.experiment.json" -n 20000 --seed 1 | roy-exec --persistent |
    roy-stats | holds '.[0] | .n == 20000 and .lo < 0.2747935 and 0.2747935 < .hi'
}

@test "Royale's test experiment, which runs ls, is bad output unless judged by its exit code" {
  roy-sample "$DATA/royale/test.experiment.json" -n 3 >queue
  roy-exec queue | holds 'length == 3 and all(.status.Error.BadOutput)'
  roy-exec --exit-code queue | holds 'length == 3 and all(.status.Complete.output.preds.ok)'
}
