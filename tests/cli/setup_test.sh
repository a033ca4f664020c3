#!/usr/bin/env bash
# Tests how the scripts install packages, against stand-ins for the system's commands.
# shellcheck disable=SC2317  # setup.sh calls the stand-ins.
set -euo pipefail
unset PIVOTRY_INSTALL
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/../../scripts/setup.sh"

apt-get() { :; }
dpkg-query() { echo "installed present"; }
quietly() { return 1; } # Every call of apt fails, as it does without root.

# expect CODE PATTERN PACKAGE...
expect() {
  local code=0 output
  output=$(install_packages "${@:3}" 2>&1) || code=$?
  # shellcheck disable=SC2053  # It is meant as a pattern.
  [[ $code == "$1" && $output == $2 ]] || die "for ${*:3}: exit code $code, and '$output'"
}

expect 0 "" present
expect 3 "pivotry: installing absent*apt-get install absent*PIVOTRY_INSTALL=0*" present absent
PIVOTRY_INSTALL=0 expect 0 "" present absent
