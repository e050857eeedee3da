#compdef gpualign tuner
_gnu_generic "$@"
