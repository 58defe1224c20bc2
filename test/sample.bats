#!/usr/bin/env bats
load common

# spec INPUT [FIELDS]
spec() { printf '{"name":"t","cmd":["true"],%s"input":%s}' "${2:+$2,}" "$1"; }
samples() { roy-sample -j "$(spec "$1")" "${@:2}" | jq -c .input.sample; }
bad_value() { refuses "$2" roy-sample -j "$(spec "{\"x\":$1}")"; }

@test "a job line has the documented fields, and there are 1000 by default" {
  roy-sample --seed 42 -j "$(spec '{"x":1.5}' '"version":"1","timeout":5,"env":{"A":"b"}')" >out
  holds 'length == 1000 and map(.input.id) == [range(1000)]' out
  head -n 1 out | holds '.[0] | del(.spec, .input.seed) == {kind: "job", version: "1", campaign: 42,
    of: 1000, input: {experiment_name: "t", id: 0, sample: {x: 1.5}, replicate: null},
    run: {cmd: ["true"], cd: "'"$(pwd -P)"'", env: {A: "b"}, timeout: 5}}'
}

@test "cd follows the working directory, @spec the file, and -d sets the default" {
  mkdir -p lab/sub
  echo '{"name":"a","cmd":["x"]}' >lab/a.experiment.json
  echo '{"name":"b","cmd":["x"],"cd":"@spec/sub"}' >lab/b.experiment.json
  echo '{"name":"c","cmd":["x"],"cd":"absent"}' >lab/c.experiment.json
  echo 'not JSON' >lab/notes.json
  local here
  here=$(pwd -P)
  same "$(roy-sample -d lab -n 1 | jq -r .run.cd | xargs)" "$here/lab $here/lab/sub $here/absent"
  same "$(roy-sample lab/a.experiment.json -R 1 | jq -r .run.cd)" "$here"
  same "$(roy-sample -d lab -x c -x a -n 1 | jq -r .input.experiment_name | xargs)" 'a c'
  refuses 'no experiment is named "d"' roy-sample -d lab -x d
  refuses 'also the name of the experiment in' roy-sample -d lab -f lab/a.experiment.json
  refuses '@spec needs' roy-sample -j "$(cat lab/b.experiment.json)"
}

@test "standard input, gzip, a BOM and CRLF give the same jobs" {
  spec '{"x":{"Uniform":[0,1]}}' | jq . >clean.json
  roy-sample --seed 1 clean.json >expected
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' clean.json; } | gzip | roy-sample --seed 1 | cmp - expected
}

@test "long and short forms are one specification" {
  roy-sample --seed 1 -j "$(spec '{"a":3,"b":[1,"x"],"c":{"Uniform":[0,1]},"d":{"UniformInt":[1,6]},
    "e":{"Normal":[0,1]},"f":{"Poisson":3}}')" >short
  roy-sample --seed 1 -j "$(spec '{"a":{"Constant":{"val":3}},"b":{"Choose":{"options":[1,{"Constant":"x"}]}},
    "c":{"Uniform":{"range":[0,1],"seed":-1}},"d":{"UniformInt":{"range":[1,6]}},
    "e":{"Normal":{"sd":1,"mean":0}},"f":{"Poisson":{"mean":3}}}')" | cmp - short
}

@test "the spec hash follows the specification in force, and not the order of its variables" {
  hash() { roy-sample -n 1 -j "$(spec "$1")" "${@:2}" | jq -r .spec; }
  same "$(hash '{"a":1,"b":[2,3]}')" "$(hash '{"b":[2,3],"a":1}')"
  same "$(hash '{"a":5,"b":2}')" "$(hash '{"a":1,"b":2}' --set a=5)"
  same "$(for input in '{"a":1,"b":2}' '{"a":2,"b":1}' '{"a":[1,2]}' '{"a":{"UniformInt":[1,2]}}' \
    '{"a":{"Uniform":[1,2]}}' '{"a":{"Uniform":{"range":[1,2],"seed":1}}}'; do
    hash "$input"
  done | sort -u | wc -l)" 6
}

@test "adding a variable changes no other" {
  same "$(samples '{"x":{"Uniform":[0,1]}}' --seed 3)" \
    "$(samples '{"new":{"Gamma":[2,1]},"x":{"Uniform":[0,1]}}' --seed 3 | jq -c 'del(.new)')"
}

@test "a variable's own seed overrides the campaign's, and sharing it makes no dependence" {
  local coin='{"Choose":{"options":[0,{"Bernoulli":{"p":0.5,"seed":5}}],"seed":5}}'
  samples "{\"a\":$coin,\"b\":$coin}" -n 8000 --seed 1 >one
  samples "{\"a\":$coin,\"b\":$coin}" -n 8000 --seed 2 | cmp - one
  # Each is 1 a quarter of the time; the bounds are four standard deviations.
  holds '(map(.a) | add - 2000 | fabs < 155) and (map(.a * .b) | add - 500 | fabs < 87)' one
}

@test "without --seed campaigns differ, and the recorded seed repeats one" {
  roy-sample -n 5 -j "$(spec '{"x":{"Uniform":[0,1]}}')" >first
  roy-sample -n 5 -j "$(spec '{"x":{"Uniform":[0,1]}}')" >second
  run ! cmp -s first second
  roy-sample -n 5 -j "$(spec '{"x":{"Uniform":[0,1]}}')" --seed "$(jq -s '.[0].campaign' first)" | cmp - first
}

@test "shards add up to the whole, on any number of processors" {
  spec '{"x":{"Normal":[0,1]}}' >t.json
  roy-sample t.json -n 20000 --seed 9 >whole
  taskset -c "$(taskset -pc $$ | grep -oP ': \K\d+')" roy-sample t.json -n 20000 --seed 9 | cmp - whole
  for shard in 0 1 2; do roy-sample t.json -n 20000 --seed 9 --shard "$shard/3"; done | sort >merged
  sort whole | cmp - merged
  same "$(roy-sample t.json -n 2 --seed 9 --shard 2/3)" ''
  refuses 'needs --seed' roy-sample t.json --shard 0/3
  refuses 'I from 0' roy-sample t.json --seed 1 --shard 3/3
}

@test "an endless campaign interleaves its experiments and ends quietly with its reader" {
  roy-sample -n inf -j '{"name":"a","cmd":["x"]}' -j '{"name":"b","cmd":["x"]}' 2>err | head -n 4 >out
  holds 'map([.input.experiment_name, .input.id, .of]) == [["a",0,null],["b",0,null],["a",1,null],["b",1,null]]' out
  same "$(cat err)" ''
}

@test "64-bit integers keep every digit" {
  run roy-sample -n 1 --seed 18446744073709551615 \
    -j "$(spec '{"a":9007199254740993,"b":{"UniformInt":[9223372036854775807,9223372036854775807]}}')"
  contains "$output" '"campaign":18446744073709551615'
  contains "$output" '{"a":9007199254740993,"b":9223372036854775807}'
}

@test "--set takes JSON or a word, for an input that exists" {
  same "$(samples '{"speed":1,"road":2}' -n 1 --set road=ice --set 'speed=[7]')" '{"speed":7,"road":"ice"}'
  refuses 'did you mean "speed"' roy-sample -j "$(spec '{"speed":1}')" --set sped=2
  refuses 'not valid JSON' roy-sample -j "$(spec '{"speed":1}')" --set speed=1,5
}

@test "a bad value is an error that names its path" {
  bad_value '{"Unifrom":[0,1]}' '.input.x.Unifrom: unknown distribution; did you mean "Uniform"?'
  bad_value '{"Uniform":{"rnage":[0,1]}}' '.input.x.Uniform.rnage: unknown key; did you mean "range"?'
  bad_value '{"Uniform":[2,1]}' '.input.x.Uniform: the range is reversed'
  bad_value '{"UniformInt":[2,1]}' '.input.x.UniformInt: the range is reversed'
  bad_value '[1,[]]' '.input.x[1]: there is nothing to choose from'
  bad_value '{"Uniform":[0,"1"]}' '.input.x.Uniform[1]: expected a number, found a string'
  bad_value '{"Uniform":[[0],1]}' '.input.x.Uniform[0]: expected a number'
  bad_value '{"UniformInt":[0,1.5]}' '.input.x.UniformInt[1]: 1.5 is not an integer'
  bad_value '{"UniformInt":[0,1e19]}' 'too large to hold exactly'
  bad_value '18446744073709551616' '.input.x: 18446744073709551616 is too large to hold exactly'
  bad_value 'true' '.input.x: a constant is a number or a string'
  bad_value 'NaN' '.input.x: NaN is not finite'
  bad_value '{"Choose":{"options":[1,2],"weights":[1]}}' '1 weights for 2 options'
  bad_value '{"Choose":{"options":[1],"weights":[0]}}' 'above 0'
  bad_value '{"Normal":[0,-1]}' 'sd may not be negative'
  bad_value '{"Normal":3}' 'expected [mean, sd]'
  bad_value '{"Normal":{"mean":0}}' '"sd" is missing'
  bad_value '{"Normal":{"mean":0,"sd":1,"range":[50,60]}}' 'standard deviations'
  bad_value '{"Bernoulli":1.5}' 'p must be from 0 to 1'
  bad_value '{"LogUniform":[0,1]}' 'above 0'
  bad_value '{"Triangular":[0,2,1]}' 'min <= mode <= max'
  bad_value '{"Uniform":{"range":[0,1],"seed":-2}}' '.input.x.Uniform.seed'
  bad_value '{"Uniform":[0,1],"seed":2}' 'expected one key'
}

@test "a bad experiment is an error with its file and line" {
  printf '{"name": "t",\n "cmd": ["x"],\n "timeuot": 5}' >t.json
  refuses 'roy-sample: t.json:3: .timeuot: unknown key; did you mean "timeout"?' roy-sample t.json
  printf '{"name": "t",\n "name": "u"}' >t.json
  refuses 't.json:2: .name: this key is given twice' roy-sample t.json
  printf '{"name": "t",\n "cmd": ["x",]\n}' >t.json
  refuses 't.json:2: not valid JSON' roy-sample t.json
  printf '{"name": "t",\n "cd": "x\n}' >t.json
  refuses 't.json:2: not valid JSON: a string is not closed' roy-sample t.json
  refuses '.cmd: expected an array, found a string' roy-sample -j '{"name":"t","cmd":"./sim -v"}'
  refuses '.cmd: expected a program' roy-sample -j '{"name":"t","cmd":[]}'
  refuses '.env.A: expected a string' roy-sample -j "$(spec '{}' '"env":{"A":1}')"
  refuses '.timeout: must be above 0' roy-sample -j "$(spec '{}' '"timeout":-1')"
  refuses 'absent.json: No such file' roy-sample absent.json
}

@test "parameters that could draw an infinity are refused, and a sliver of a Normal is flat" {
  draw() { roy-sample --seed 1 -j "{\"name\":\"a\",\"cmd\":[\"x\"],\"input\":{\"v\":$1}}"; }
  refuses ".input.v.LogNormal: some values would be too large for a number: mu and sigma are the logarithm's" \
    draw '{"LogNormal":[1200,100]}'
  for spec in '{"Weibull":[0.001,1]}' '{"Exponential":1e-308}' '{"Gamma":[1e200,1e200]}' '{"Normal":[0,1e308]}'; do
    refuses 'too large for a number' draw "$spec"
  done
  refuses 'at least 1e-300' draw '{"Beta":[1e-320,1e-320]}'
  draw '{"Normal":{"mean":0,"sd":1e20,"range":[0,1]}}' |
    holds 'map(.input.sample.v) | (unique | length) == 1000 and (add / 1000 - 0.5 | fabs) < 0.04'
}
