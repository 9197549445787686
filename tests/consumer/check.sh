#!/bin/sh
# Builds and runs the first example as a project of its own, outside the checkout.
#   check.sh installed BUILD_FOLDER [CMAKE_ARGS...]
#   check.sh fetched GIT_REPOSITORY [CMAKE_ARGS...]
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$here/CMakeLists.txt" "$here/../../examples/01_first_program.cpp" "$work"

mode=$1 from=$2
shift 2
if [ "$mode" = installed ]; then
  cmake --install "$from" --prefix "$work/prefix" >/dev/null
  "$work/prefix/bin/grince" --version
  set -- "$@" -Dgrince_ROOT="$work/prefix"
else
  set -- "$@" -DGRINCE_GIT_URL="file://$from" -DGRINCE_GIT_TAG="$(git -C "$from" rev-parse HEAD)"
fi
cd "$work"
cmake -S . -B build --log-level=WARNING "$@"
cmake --build build --parallel "$(getconf _NPROCESSORS_ONLN)"
build/consumer
test -s model.safetensors
