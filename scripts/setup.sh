# shellcheck shell=bash
# What the scripts beside this file share: installing, configuring and building. It prints only to
# standard error and never reads standard input, which belong to the program that runs afterwards.
#
# PIVOTRY_PRESET chooses a preset of CMakePresets.json; the default is "default".
# PIVOTRY_INSTALL=0 installs nothing, for those who have the dependencies from elsewhere.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
preset=${PIVOTRY_PRESET:-default}
build=$root/build
[[ $preset == default ]] || build+=-$preset
venv=$root/build/venv
export CCACHE_BASEDIR=$root # So that the build folders share their objects.
export CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_INODECACHE=1 # For precompiled headers.
if [[ $preset == sanitize ]]; then
  # Tests ask for impossible amounts of memory, and expect a refusal.
  export ASAN_OPTIONS=allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1
  export LSAN_OPTIONS=suppressions=$root/tests/support/leaks.supp:print_suppressions=0
  # No other build can share these objects, so ccache need not preprocess each source to find them.
  export CCACHE_DEPEND=1
fi

if ! command -v nvcc >/dev/null && [[ -x /usr/local/cuda/bin/nvcc ]]; then
  PATH+=:/usr/local/cuda/bin
fi

say() {
  echo "pivotry: $*" >&2
}

# Ends the script, with the command's exit code for "could not finish".
die() {
  say "$@"
  exit 3
}

# quietly COMMAND...: shows the output only if the command fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  echo "$output" >&2
  return 1
}

# install_packages NAME...: installs those of Debian's packages that are missing. Elsewhere it notes
# the names, for the message that follows a failure to configure.
unchecked_packages=()
install_packages() {
  if [[ ${PIVOTRY_INSTALL:-1} == 0 ]] || ! command -v apt-get >/dev/null; then
    unchecked_packages+=("$@")
    return
  fi
  local installed name missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null) || true
  for name in "$@"; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $name"$'\n'* ]] || missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0

  say "installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
  # One unreachable source fails the update, yet the packages may well be in the others.
  quietly "${apt[@]}" update || true
  quietly "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" ||
    die "could not install them; as root, run: apt-get install ${missing[*]}" \
      "(or, if you have them from elsewhere, set PIVOTRY_INSTALL=0)"
}

install_build_packages() {
  install_packages g++ cmake ninja-build libopenblas-openmp-dev libhwy-dev libfmt-dev \
    libmpfr-dev libqd-dev libcli11-dev nlohmann-json3-dev zlib1g-dev libarchive-dev libicu-dev \
    libfast-float-dev libmetis-dev libsuitesparse-dev
}

install_test_packages() {
  install_packages libgtest-dev libgmock-dev liblapacke-dev libm4ri-dev xz-utils ccache \
    libopenmpi-dev openmpi-bin
  [[ $preset != sanitize ]] || install_packages clang-22 libclang-rt-22-dev libomp-22-dev llvm-22
}

install_benchmark_packages() {
  install_packages libbenchmark-dev liblapacke-dev libm4ri-dev libopenmpi-dev openmpi-bin
}

# Leaves in PIVOTRY_PYTHON an interpreter with the benchmarks' peers, SciPy and HiGHS.
install_python_peers() {
  export PIVOTRY_PYTHON=${PIVOTRY_PYTHON:-python3}
  "$PIVOTRY_PYTHON" -c 'import highspy, scipy' 2>/dev/null </dev/null && return
  install_python_tools
  PIVOTRY_PYTHON=$venv/bin/python
}

# Makes $venv, with what scripts/requirements.txt lists.
install_python_tools() {
  install_packages python3-dev python3-venv git
  local list=$root/scripts/requirements.txt
  ! cmp -s "$list" "$venv/requirements.txt" || ! "$venv/bin/pip" --version &>/dev/null || return 0
  say "installing the Python tools in $venv"
  if ! quietly "${PIVOTRY_PYTHON:-python3}" -m venv --clear "$venv" ||
    ! quietly "$venv/bin/pip" install -r "$list"; then
    die "could not install them; Pivotry needs Python 3.10 or later"
  fi
  cp "$list" "$venv"
}

# Builds the wheel in $build/wheel with the settings of $build, which later builds by pip also get,
# and installs it in $venv.
install_wheel() {
  install_build_packages
  install_python_tools
  configure PIVOTRY_BUILD_COMMAND=ON
  local name
  export CMAKE_ARGS=
  # pip would name the compiler otherwise, and ccache then not find the objects of $build.
  for name in PIVOTRY_CUDA PIVOTRY_WARNINGS_AS_ERRORS CMAKE_CXX_COMPILER \
    CMAKE_{CXX,CUDA}_COMPILER_LAUNCHER; do
    CMAKE_ARGS+=" -D$name=$(cached "$name")"
  done
  say "building the wheel"
  rm -rf "$build/wheel"
  quietly "$venv/bin/pip" wheel --no-build-isolation --no-deps -Cbuild-dir="$build-python" \
    -w "$build/wheel" "$root" || die "the build failed"
  quietly "$venv/bin/pip" install --force-reinstall --no-deps "$build"/wheel/*.whl ||
    die "could not install the wheel"
  if "$venv/bin/python" -c 'import pivotry; exit(pivotry.cuda_device_count() == 0)'; then
    quietly "$venv/bin/pip" install torch cupy-cuda13x || die "could not install PyTorch and CuPy"
  fi
}

# cached NAME: prints a CMake setting of the build folder.
cached() {
  sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

# Whether the build folder has the settings NAME=VALUE..., and was configured to the end.
is_configured() {
  [[ -f $build/build.ninja ]] || return
  local setting
  for setting in "$@"; do
    [[ $(cached "${setting%%=*}") == "${setting#*=}" ]] || return
  done
}

# Prints what a user may change to mend a build that could not have CUDA.
cuda_tools() {
  stat -L -c '%n %s %Y' "$(command -v "${CUDACXX:-nvcc}")" "$(command -v g++)" 2>/dev/null || true
  echo "${CUDACXX-} ${CUDAHOSTCXX-} ${CUDAFLAGS-} ${CUDAARCHS-}"
}

# configure [NAME=VALUE...]: settings that are not named keep their values, so that the scripts can
# take turns in one build folder without recompiling.
configure() {
  local settings=("$@") options=() tried=$build/cuda-tools.txt why
  if command -v ccache >/dev/null; then
    settings+=(CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache)
  fi
  if [[ -f $build/CMakeCache.txt ]]; then
    if ! is_configured "CMAKE_HOME_DIRECTORY=$root"; then
      options+=(--fresh) # The checkout has moved, or the last attempt failed.
    elif [[ $(cached PIVOTRY_WHY_NO_CUDA) && $(cuda_tools) != "$(cat "$tried" 2>&1)" ]]; then
      say "looking for CUDA again"
    elif is_configured "${settings[@]}"; then
      return
    fi
  fi

  say "configuring $build"
  if quietly cmake -S "$root" -B "$build" --preset "$preset" "${options[@]}" "${settings[@]/#/-D}"; then
    cuda_tools >"$tried"
    why=$(cached PIVOTRY_WHY_NO_CUDA)
    [[ -z $why ]] || say "building for the CPU only, because $why"
    return
  fi
  if ((${#unchecked_packages[@]} > 0)); then
    say "install this system's equivalents of these Debian packages: ${unchecked_packages[*]}"
  fi
  die "could not configure; Pivotry needs CMake 3.25 and a C++20 compiler"
}

# with_progress COMMAND...: as quietly, but repeats Ninja's count of steps now and then.
progress_seconds=20
with_progress() (
  set -o pipefail
  show_counts() {
    local line last=$SECONDS
    while IFS= read -r line || [[ $line ]]; do
      echo "$line"
      if [[ $line =~ ^\[([0-9]+)/([0-9]+)\] ]] && ((SECONDS - last >= progress_seconds)); then
        say "built ${BASH_REMATCH[1]} of ${BASH_REMATCH[2]}"
        last=$SECONDS
      fi
    done
  }
  output=$(NINJA_STATUS='[%f/%t] ' "$@" 2>&1 </dev/null | show_counts) && return
  echo "$output" >&2
  return 1
)

# compile TARGET...: is silent if there is nothing to do.
compile() {
  [[ $(ninja -C "$build" -n "$@" 2>&1) != *"no work to do"* ]] || return 0
  say "building $*"
  # On a terminal Ninja shows its progress on a single line.
  if [[ -t 2 ]]; then
    cmake --build "$build" --target "$@" >&2 </dev/null
  else
    with_progress cmake --build "$build" --target "$@"
  fi || die "the build failed"
}

# exclusively COMMAND...: the scripts of a pipeline start together, and must set up in turn.
exclusively() {
  mkdir -p "$build"
  {
    if command -v flock >/dev/null; then flock 9; fi
    "$@"
  } 9>"$build/.lock"
}
