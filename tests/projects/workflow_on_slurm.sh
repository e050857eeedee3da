#!/bin/bash
# Runs the workflow through mocks of Slurm's commands, and checks what it asks for and what it makes.
# usage: workflow_on_slurm.sh GPUALIGN SNAKEMAKE FLAGS_FOR_SLURM...
set -euo pipefail
gpualign=$(realpath "$1")
source_tree=$(realpath "$(dirname "$0")/../..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
mkdir mocks
touch jobs
export HOME=$folder USER=user PATH=$folder/mocks:$PATH

# Makes a command from the script on standard input.
mock() {
  { echo '#!/bin/bash' && cat; } >"mocks/$1"
  chmod +x "mocks/$1"
}

# A job has ended by the time that sbatch returns.
mock sbatch <<'END'
echo "$*" >>"$HOME/requests"
[[ $* == *--parsable* ]] || printf 'Submitted batch job '
script=${*: -1}
SLURM_JOB_ID=$$ bash -c "${script#--wrap=}" >>"$HOME/log" 2>&1 && state=COMPLETED || state=FAILED
echo "$$|$state" >>"$HOME/jobs"
echo $$
END
mock srun <<'END'
while [[ $1 == -* ]]; do shift; done
exec "$@"
END
mock sacct <<'END'
[[ $* == *Account* ]] || grep "^$(sed -n 's/.*-j \([0-9]*\).*/\1|/p' <<<"$*")" "$HOME/jobs"
END
mock sinfo <<<'printf "PARTITION\nall*\n"'
mock sacctmgr <<<''
mock scontrol <<<''

# The machine may have no GPU, so the CPU does all the mapping.
mock on_the_cpu <<END
exec "$gpualign" "\${@/#both/cpu}"
END

reads=$source_tree/data/lambda
cat >samples.yaml <<END
reference: $reads/ref.fa.gz
samples: {pairs: [$reads/reads_1.fq.gz, $reads/reads_2.fq.gz]}
shards: 2
threads: 1
gpus: 1
gpualign: on_the_cpu
END
"${@:2}" -s "$source_tree/workflow/Snakefile" --configfile samples.yaml --jobs 4 || {
  cat log
  exit 1
}

set -x
[[ $(wc -l <requests) == 5 ]]
[[ $(grep -c -e ' -t 30 ' requests) == 5 ]]
[[ $(sed 's/--wrap.*//' requests | grep -c -E -e '--(gres=gpu:|gpus=)1') == 2 ]]
"$gpualign" -q --sort --mark-duplicates -R '@RG\tID:pairs' --db "$reads"/{ref.fa,reads_1.fq,reads_2.fq}.gz |
  grep -v ^@ | cmp - <(samtools view results/pairs.bam)
