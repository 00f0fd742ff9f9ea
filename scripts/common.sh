# shellcheck shell=bash
# Sourced by the other scripts. Moves to the top of the repository and sets `build` and `jobs`.
set -euo pipefail

build=$(realpath -m "${INLAY_BUILD_DIR:-$(dirname "${BASH_SOURCE[0]}")/../build}")
jobs=${INLAY_JOBS:-$(nproc)}
cd "$(dirname "${BASH_SOURCE[0]}")/.."

configure() {
  scripts/setup build
  # A folder that is configured already keeps its generator.
  CMAKE_GENERATOR=Ninja cmake -S . -B "$build" --log-level=WARNING
}

# Builds the given targets, or all.
build_targets() {
  configure
  cmake --build "$build" --parallel "$jobs" --target "${@:-all}"
}
