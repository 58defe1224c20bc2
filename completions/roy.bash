# Completion for every roy command; each command answers from its own option table.
# shellcheck shell=bash

_roy() {
  local word words=() reply current=${COMP_WORDS[COMP_CWORD]}
  # Bash splits --name=value at the sign.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] || words+=("$word")
  done
  [[ $current == = ]] && current=
  mapfile -t reply < <("$1" --complete "${words[@]}" "$current" 2>/dev/null)

  COMPREPLY=()
  for word in "${reply[@]:1}"; do
    printf -v word %q "${word%%$'\t'*}"
    [[ $word == "$current"* ]] && COMPREPLY+=("$word")
  done
  case ${reply[0]-} in
  files) compopt -o default ;;
  folders) compopt -o dirnames ;;
  esac
}

complete -F _roy roy-{sample,exec,stats,ltl,cover,ast,check,sim,mcti,dot,plot}
