#!/bin/bash
# Checks that Picard finds no error, and gives no warning, in each kind of sorted file.
# usage: valid_for_picard.sh GPUALIGN
set -euo pipefail
gpualign=$(realpath "$1")
reads=$(realpath "$(dirname "$0")/../../data/lambda")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
zcat "$reads/ref.fa.gz" >ref.fa
samtools faidx ref.fa
samtools dict ref.fa -o ref.dict

# validate FILE FLAGS...
validate() {
  "$gpualign" -q --db ref.fa "$reads"/reads_[12].fq.gz --sort --mark-duplicates --eqx \
    -R '@RG\tID:a\tSM:s\tLB:l\tPL:ILLUMINA' -o "$@"
  PicardCommandLine ValidateSamFile -I "$1" -R ref.fa >report 2>&1 || true
  grep -x 'No errors found' report || { cat report && false; }
}

validate out.bam
validate out.cram
validate embedded.cram --embed-reference
