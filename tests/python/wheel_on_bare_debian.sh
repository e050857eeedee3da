#!/usr/bin/env bash
# usage: wheel_on_bare_debian.sh WHEEL PIP PLUG_IN
# Installs the wheel into a fresh virtual environment, in a new Debian that has only Python, and
# maps reads there. It then runs the plug-in of examples/edit_distance, which uses another copy of
# oneTBB than the wheel's. It needs root, for debootstrap, unshare and chroot.
set -euo pipefail
source=$(dirname "${BASH_SOURCE[0]}")/../..
as_root=()
((EUID == 0)) || as_root=(sudo)
work=$(mktemp -d)
trap '"${as_root[@]}" rm -rf --one-file-system "$work"' EXIT
root=$work/root

# The new system is of this one's release, and comes from the same mirror.
suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
# shellcheck disable=SC2016  # apt fills in the field
mirror=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $suite" 'Origin: Debian' | sed -n 1p)
"${as_root[@]}" debootstrap --variant=minbase --include=python3-venv "$suite" "$root" "$mirror" >/dev/null

"$2" download --quiet --disable-pip-version-check --dest "$work/files" "$1"
cp "$source"/data/lambda/* "$work/files"
cp "$source/examples/edit_distance/edit_distance.design" "$work/files"
mkdir "$work/files/build"
ldd "$3" | awk '/lib(hwy|tbb|fmt)/ { print $3 }' | xargs cp -t "$work/files/build" "$3"
cat >"$work/files/check.sh" <<'END'
set -eu
cd /files
if dpkg-query -W 'libhts*' 'libhwy*' 'libtbb*' 'libfmt*' 'libisal*' 2>/dev/null | grep .; then exit 1; fi
python3 -m venv /venv
. /venv/bin/activate
pip install --quiet --no-index --find-links . weft
python - <<'PYTHON'
import gzip, subprocess, weft

reads = gzip.open("reads_1.fq.gz", "rt").read().splitlines()[1::4]
rows = weft.Aligner("ref.fa.gz").map(reads)
sam = subprocess.check_output(["gpualign", "-q", "--db", "ref.fa.gz", "reads_1.fq.gz"], text=True)
records = [line.split("\t") for line in sam.splitlines() if not line.startswith("@")]
starts = [int(record[3]) - 1 for record in records if not int(record[1]) & 0x900]
assert rows.start.tolist() == starts and rows.mapped.mean() > 0.9
print(f"the wheel mapped {rows.mapped.sum()} of {len(reads)} reads, as its gpualign does")
PYTHON
tuner verify sort.design --items 100 >/dev/null
LD_LIBRARY_PATH=build python - <<'PYTHON'
import os, weft
from concurrent.futures import ThreadPoolExecutor

design = weft.Design("edit_distance.design")
patterns, texts = ["ACGT" * 16] * 20_000, ["ACGT" * 1000] * 20_000


def threads_started(**options):
    before = set(os.listdir("/proc/self/task"))
    seen = set()
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(design.run, patterns, texts, **options)
        while not call.done():
            seen.update(os.listdir("/proc/self/task"))
        assert (call.result() == 4000 - 64).all()
    return len(seen - before)


# Any call takes two threads here: the pool's, and the one that does the work.
assert threads_started(threads=1) == 2
assert threads_started() > 2 or len(os.sched_getaffinity(0)) == 1
PYTHON
END
"${as_root[@]}" mv "$work/files" "$root"
"${as_root[@]}" unshare --mount-proc="$root/proc" \
  chroot "$root" env -i PATH=/usr/bin:/bin sh /files/check.sh
