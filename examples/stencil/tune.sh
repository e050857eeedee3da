#!/bin/sh
# Tunes stencil.c through its compiler. Any arguments go to tuner explore, such as --budget 24.
set -eu
cd "$(dirname "$0")"

# Without fused multiply-adds, every way to compile it gives the same bits.
compile="${CC:-cc} -O3 -ffp-contract=off stencil.c"

reference=$(mktemp)
$compile -o "$reference"
checksum=$("$reference" | grep checksum)
rm "$reference"

exec tuner explore stencil.params \
  --build "$compile -DTILE_X={tile_x} -DTILE_Y={tile_y} -DUNROLL={unroll} -o {build_dir}/stencil" \
  --run '{build_dir}/stencil' \
  --check "grep -qx '$checksum'" \
  --measure 'sweeps (\S+) ms' "$@"
