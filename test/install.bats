#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # each test has its own PATH
load common

# The commands are built already; -o keeps make from looking at them again.
roy_make() { make -s -C "$ROOT" -o all BUILD="$ROY_BUILD" "$@"; }

@test "installed commands and examples run from any folder, and uninstall leaves no file" {
  local prefix="$PWD/my prefix"
  roy_make install PREFIX="$prefix"
  mkdir elsewhere && cd elsewhere
  (
    PATH="$prefix/bin:${PATH#"$ROY_BUILD/bin:"}"
    roy-sample "$prefix/share/roy/examples/triangle/triangle.experiment.json" -n 2000 --seed 1 |
      roy-exec --persistent | roy-stats | holds '.[0] | .lo < 0.2747935 and 0.2747935 < .hi'
  )
  [ -f "$prefix/share/man/man7/roy.7" ] && [ -f "$prefix/share/bash-completion/completions/roy-stats" ]
  contains "$(PKG_CONFIG_PATH="$prefix/share/pkgconfig" pkg-config --cflags roy)" 'prefix/include'
  roy_make uninstall PREFIX="$prefix"
  same "$(find "$prefix" -type f)" ''
}

@test "DESTDIR stages the files without entering them" {
  roy_make install DESTDIR="$PWD/stage" PREFIX=/usr
  [ -x stage/usr/bin/roy-exec ]
  same "$(head -n 1 stage/usr/share/pkgconfig/roy.pc)" prefix=/usr
}

@test "setup installs only what is missing" {
  command -v dpkg-query || skip 'not Debian or Ubuntu'
  mkdir bin
  printf '#!/bin/sh\n%s "$@" | grep -v " libcsv-dev "\n' "$(command -v dpkg-query)" >bin/dpkg-query
  printf '#!/bin/sh\necho "$@" >>calls\n' >bin/apt-get
  printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
  chmod +x bin/*
  PATH=$PWD/bin:$PATH "$ROOT/scripts/setup"
  contains "$(tail -n 1 calls) " ' libcsv-dev '
  run ! grep -w 'libjq-dev\|make' calls
}
