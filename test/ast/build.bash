# Builds the simulators for the tests and the benchmark of roy-ast.
# shellcheck shell=bash

# build_simulators DIR: NAME.so and NAME, for walk1d, car and zoo.
build_simulators() {
  local source name compile=("${CC:-cc}" -O2 "-I$ROOT/include")
  "${compile[@]}" -c "$ROOT/examples/stress/serve.c" -o "$1/serve.o"
  for source in examples/stress/walk1d examples/stress/car test/ast/zoo; do
    name=$1/${source##*/}
    "${compile[@]}" -fPIC -c "$ROOT/$source.c" -o "$name.o"
    "${compile[@]}" -shared "$name.o" -lm -o "$name.so"
    "${compile[@]}" "$name.o" "$1/serve.o" -lm -o "$name"
  done
}
