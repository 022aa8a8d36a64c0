# shellcheck shell=bash
# The steps that ./dev and tools/release.sh share. They run in the project's root.

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
if command -v ccache >/dev/null; then
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache
fi
if [[ -n ${RANKFIT_CORPUS:-} ]]; then
  RANKFIT_CORPUS=$(cd "$OLDPWD" && realpath -e "$RANKFIT_CORPUS")
fi

# The test programs that need no launcher, driver or real machine.
# shellcheck disable=SC2034
core_tests=(core job matching node order simulated)

# configure PRESET [CMAKE OPTIONS...]
configure() {
  cmake --preset "$@" -DRANKFIT_CORPUS="${RANKFIT_CORPUS:-}" --log-level=WARNING >/dev/null
}

# check BUILD_DIR [CTEST OPTIONS...]
check() {
  ctest --test-dir "$@" --output-on-failure --no-tests=error --parallel "$jobs"
}

# sources PATTERN...: the project's files, separated by NULs.
sources() {
  git ls-files -z --cached --others --exclude-standard -- "$@"
}
