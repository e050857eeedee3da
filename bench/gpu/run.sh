#!/usr/bin/env bash
# Tests and measures Weft on this machine's GPUs, in under 8 minutes, and prints one table.
# usage: ./run [FOLDER]    the logs go there, or to a new temporary one
# WEFT_GENOME_BASES sets the size of the generated genome. At 3.1e9 it takes 30 GB of memory, and
# 20 GB in the temporary folder.
set -uo pipefail
bundle=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
logs=${1:-$(mktemp -d)}
mkdir -p "$logs" || exit
deadline=$((SECONDS + 460))
failed=0
rows=$(printf 'case\tunit\tours\tpeer\ttheirs\tratio\t')

add_row() { rows+=$'\n'$(printf '%s\t\t%s\t\t\t\t%s' "$1" "$2" "${3:-}"); }

# attempt NAME SECONDS COMMAND...: its output is NAME.log, and its outcome is a row.
attempt() {
  local name=$1 limit=$(($2 < deadline - SECONDS ? $2 : deadline - SECONDS)) status=124
  local log=$logs/$name.log
  echo "run: $name" >&2
  : >"$log"
  if ((limit > 0)); then
    timeout --kill-after 5 "$limit" "${@:3}" >"$log" 2>&1
    status=$?
  fi
  if ((status == 0)); then
    add_row "$name" ok
  elif grep -qE 'libcu(fft|blas).*cannot open' "$log"; then
    add_row "$name" skipped "no cuFFT or cuBLAS"
  else
    failed=1
    ((status != 124)) || echo "out of time" >>"$log"
    add_row "$name" FAILED "$(tail -n 1 "$log" | tr '\t|' '  ')"
  fi
  return $status
}

# measure NAME SECONDS COMMAND...: the same, with the rows that the command prints.
measure() {
  attempt "$@"
  rows+=$'\n'$(grep $'\t' "$logs/$1.log")
}

sample=(--db "$bundle/data/lambda/ref.fa.gz" "$bundle"/data/lambda/reads_[12].fq.gz)
attempt sample-on-cpu 20 "$bundle/bin/gpualign" --device cpu -o "$logs/cpu.sam" "${sample[@]}"
if attempt sample-on-gpu 30 "$bundle/bin/gpualign" --device gpu -o "$logs/gpu.sam" "${sample[@]}"; then
  attempt same-records 10 cmp <(grep -v ^@PG "$logs/cpu.sam") <(grep -v ^@PG "$logs/gpu.sam")
fi
# Without a GPU the tests would all be skipped, and seem to pass.
if ! grep -q 'there is no GPU' "$logs/sample-on-gpu.log"; then
  attempt tests 120 "$bundle/bin/gpu_tests"
  # The folder goes even if the benchmark is stopped.
  genome=$(mktemp -d) || exit
  trap 'rm -rf "$genome"' EXIT
  TMPDIR=$genome measure large-genome 200 "$bundle/bin/bench-gpu" --genome "${WEFT_GENOME_BASES:-3.1e9}"
  for program in "$bundle"/bin/bench-{gpu,cub,cufft,cublas}; do
    measure "${program##*/}" 200 "$program"
  done
  for tool in memcheck racecheck; do
    if command -v compute-sanitizer >/dev/null; then
      attempt $tool 60 compute-sanitizer --tool $tool --error-exitcode 1 "$bundle/bin/gpu_tests" \
        --gtest_filter='*Global*:*Packed*:*LongPair*:*Modules*:*Mapping*:*Exhaustive*:*Ragged*'
    else
      add_row $tool skipped "no compute-sanitizer"
    fi
  done
fi

while IFS='|' read -r -a cells; do
  ((${#cells[@]} == 0)) || printf '%-28s %-10s %9s  %-10s %9s %6s  %s\n' "${cells[@]:0:7}"
done <<<"${rows//$'\t'/|}"
echo "run: the logs are in $logs" >&2
exit $failed
