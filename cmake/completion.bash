# Completes the commands and flags of gpualign and tuner, from what --help says of them.
_weft_complete() {
  local program=$1 word=$2 command=() commands='index mem merge minimap2' words
  [[ $program != *tuner ]] || commands=$("$program" --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]*\) .*/\1/p')
  [[ " ${commands//$'\n'/ } " != *" ${COMP_WORDS[1]} "* ]] || command=("${COMP_WORDS[1]}")
  if [[ $word == -* ]]; then
    words=$("$program" "${command[@]}" --help | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , ' ')
  elif ((COMP_CWORD == 1)); then
    words=$commands
  fi
  mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$word")
}
complete -o default -F _weft_complete gpualign tuner
