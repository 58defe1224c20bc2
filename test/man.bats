#!/usr/bin/env bats
# PAGES='man/roy-sample.1' narrows the examples that are run.
load common

@test "the examples in the manual and the READMEs run as printed" {
  local page failed=0
  export CPATH=$ROOT/include # as if installed
  for page in ${PAGES:-$(cd "$ROOT" && ls man/* README.md)}; do
    mkdir -p "$page"
    cp -r "$ROOT/examples" "$page/"
    (cd "$page" && python3 "$ROOT/test/man_examples.py" "$ROOT/$page") || failed=1
  done
  same "$failed" 0
}

@test "every command has a page that names all of its options, and a line in roy(7)" {
  local program name option missing=''
  for program in "$ROY_BUILD"/bin/*; do
    name=${program##*/}
    grep -q "Xr $name 1" "$ROOT/man/roy.7" || missing+=" roy.7:$name"
    mandoc -T ascii -O width=1000 "$ROOT/man/$name.1" | sed 's/.\x08//g' >page.txt
    for option in $("$name" --complete -- | cut -f 1 | grep -vxE 'nothing|--help|--version'); do
      grep -qE -- "$option([^a-z-]|\$)" page.txt || missing+=" $name:$option"
    done
  done
  same "$missing" ''
}

@test "every roy page that the manual refers to exists" {
  local page missing=''
  while read -r page; do
    [[ -f $ROOT/man/$page ]] || missing+=" $page"
  done < <(grep -ohE 'Xr roy[a-z-]* [0-9]' "$ROOT"/man/* | awk '{ print $2 "." $3 }' | sort -u)
  same "$missing" ''
}
