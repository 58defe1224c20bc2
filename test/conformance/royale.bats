#!/usr/bin/env bats
load ../common

@test "Royale's triangle experiment loads unchanged" {
  roy-sample -f "$DATA/royale/triangle.experiment.json" -x triangles -R 200 |
    holds 'length == 200 and all(.run.cmd == ["triangle_executor.py"] and (.run.cd | endswith("/examples"))
      and (.input.sample | length == 6 and all(.[]; . >= 0 and . <= 10)))'
}

@test "Royale's test experiment loads unchanged" {
  roy-sample "$DATA/royale/test.experiment.json" --seed 1 |
    holds '(map(.input.sample.foo) | unique) == [range(1; 9)] and .[0].run.env.PATH == "/bin"'
}
