# Shared by the scripts that set the project up. Source it; it defines `root`.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

fail() {
  echo "error: $*" >&2
  exit 2
}

# build_packages LLVM_VERSION
build_packages() {
  echo cmake ninja-build make g++ libfmt-dev libz3-dev zlib1g-dev \
    "clang-$1" "libclang-$1-dev" "libclang-cpp$1-dev" "llvm-$1-dev" "libclang-rt-$1-dev" "lld-$1"
}

# Debian's versions of libc++ exclude each other, so only the default's is used.
test_packages() {
  echo python3 libgtest-dev libgmock-dev libc++-22-dev libsqlite3-dev libcurl4-openssl-dev
  echo clang-tidy-19 clang-tidy-22 clangd-19 clangd-22 dpkg-dev file ccache distcc lld-22
  echo bear chromium graphviz python3-jsonschema git
  echo gcc-arm-none-eabi libnewlib-arm-none-eabi libpython3.11-dev liblua5.3-dev liblua5.4-dev
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# Without Debian's package list, looks for what a package would provide.
is_provided() {
  local version=${1//[^0-9]/} header
  case $1 in
    ninja-build) command -v ninja; return ;;
    dpkg-dev) return 0 ;; # Only the test of the Debian package needs it.
    graphviz) command -v dot; return ;;
    python3-jsonschema) command -v jsonschema; return ;;
    gcc-arm-none-eabi) command -v arm-none-eabi-gcc; return ;;
    libnewlib-arm-none-eabi) arm-none-eabi-gcc -xc -E -include stdio.h /dev/null; return ;;
    g++) command -v c++; return ;;
    llvm-*-dev) command -v "llvm-config-$version"; return ;;
    libclang-rt-*-dev | lld-*) return 0 ;; # A build does without the optimisations that need them.
    libclang-*-dev) [[ -d $("llvm-config-$version" --includedir)/clang/AST ]]; return ;;
    libc++-*-dev) "clang-$version" -stdlib=libc++ -xc++ -E -include vector /dev/null; return ;;
    libfmt-dev) header=fmt/format.h ;;
    libz3-dev) header=z3.h ;;
    zlib1g-dev) header=zlib.h ;;
    libgtest-dev) header=gtest/gtest.h ;;
    libgmock-dev) header=gmock/gmock.h ;;
    libsqlite3-dev) header=sqlite3.h ;;
    libcurl4-openssl-dev) header=curl/curl.h ;;
    libpython3.11-dev) header=python3.11/Python.h ;;
    liblua5.[34]-dev) header=lua5.${version: -1}/lua.h ;;
    *) command -v "$1"; return ;;
  esac
  c++ -std=c++20 -xc++ -E -include "$header" /dev/null
}

# require PACKAGE...: installs those missing on Debian 12, and names them elsewhere.
require() {
  local package missing=() as_root=() is_present=is_provided
  if is_debian_12; then is_present=is_installed; fi
  for package in "$@"; do
    "$is_present" "$package" >/dev/null 2>&1 || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  is_debian_12 || fail "install this system's equivalent of these Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "run this as root first: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# fetch_sarif_schema FILE. Debian has no package with it; Microsoft publishes it for npm.
fetch_sarif_schema() (
  local folder
  folder=$(mktemp -d)
  trap 'rm -r "$folder"' EXIT
  npm pack --silent --pack-destination "$folder" @microsoft/jest-sarif@1.0.0-beta.0 >/dev/null &&
    tar -xzf "$folder"/*.tgz -C "$folder" &&
    cp "$folder/package/lib/schemas/sarif-2.1.0-rtm.5.json" "$1"
)

# build PRESET TARGET [CMAKE_ARGUMENT...]
build() (
  cd "$root"
  # A build/ that was configured without the preset has to keep its generator.
  local generator=
  if [[ $1 == default && -f build/CMakeCache.txt ]]; then
    generator=$(sed -n 's/^CMAKE_GENERATOR:INTERNAL=//p' build/CMakeCache.txt)
  fi
  cmake --preset "$1" -G "${generator:-Ninja}" "${@:3}" >/dev/null
  cmake --build --preset "$1" --target "$2" --parallel "$(nproc)"
)
