#!/usr/bin/env bats
load common

# completes SHELL SETUP
completes() {
  local typed expected
  mkdir specs
  echo '{"name":"wet road","cmd":["x"]}' >specs/road.experiment.json
  while IFS=$'\t' read -r typed expected; do
    python3 "$ROOT/test/press_tab.py" "$1" "$2" "$typed" </dev/null
    same "$(sed 's,/|$,|,' words)" "$expected"
  done <<'END'
roy-sample --sha	roy-sample|--shard|
roy-mcti --format nd	roy-mcti|--format|ndjson|
roy-mcti --format=nd	roy-mcti|--format=ndjson|
roy-sample -d sp	roy-sample|-d|specs|
roy-sample specs/ro	roy-sample|specs/road.experiment.json|
roy-sample -d specs -x we	roy-sample|-d|specs|-x|wet road|
END
}

@test "bash completes options, values, files and experiment names" {
  completes bash "source '$ROOT/completions/roy.bash'"
}

@test "zsh completes options, values, files and experiment names" {
  completes zsh "bindkey -e; fpath=('$ROOT/completions' \$fpath); autoload compinit; compinit -u"
}

@test "fish completes options, values, files and experiment names" {
  completes fish "source '$ROOT/completions/roy.fish'"
}

@test "the scripts cover every command" {
  # shellcheck source=../completions/roy.bash
  source "$ROOT/completions/roy.bash"
  local program
  for program in "$ROY_BUILD"/bin/*; do
    complete -p "${program##*/}"
    fish --no-config -c "source '$ROOT/completions/roy.fish'; complete -C '${program##*/} --he'" | grep -q -- --help
  done
}
