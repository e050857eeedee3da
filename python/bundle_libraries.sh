#!/usr/bin/env bash
# usage: bundle_libraries.sh WHEEL FOLDER
# Writes a copy of the wheel into the folder, with the shared libraries that it needs and their
# licences. auditwheel, patchelf and wheel must be on the PATH.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

auditwheel repair --wheel-dir "$work/repaired" "$1"
wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl
unpacked=$(echo "$work"/unpacked/*)
licences=$(echo "$unpacked"/*.dist-info)/licenses/bundled
mkdir -p "$licences"

if command -v dpkg-query >/dev/null; then
  for library in "$unpacked"/weft.libs/*; do
    # auditwheel has added a digest to the name, as in libhts-1a2b3c4d.so.1.16.
    name=$(basename "$library" | sed -E 's/-[0-9a-f]{8}([.-])/\1/')
    package=$(dpkg-query --search "*/$name" | sed -n '1s/:.*//p')
    cp "/usr/share/doc/$package/copyright" "$licences/$package"
  done
  # Those files refer to these for the full texts.
  cp -rL /usr/share/common-licenses "$licences"
else
  echo "bundle_libraries.sh: there is no dpkg here, so the libraries' licences are left out" >&2
fi
wheel pack --dest-dir "$2" "$unpacked"
