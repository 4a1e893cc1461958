#!/bin/sh
# usage: check-header.sh COMPILER INCLUDE_DIR SOURCE
# The annotations cause no warning and leave the assembly as it was.
set -eu
compiler=$1 include=$2 source=$3

assembly() {
  "$compiler" -Wall -Wextra -pedantic -Werror -I"$include" -S -o - "$@" "$source"
}

for dialect in "-xc -std=c99" "-xc -std=c17" "-xc++ -std=c++11" "-xc++ -std=c++20"; do
  for level in -O0 -O2; do
    annotated=$(assembly $dialect $level)
    plain=$(assembly $dialect $level -DPLAIN)
    if [ "$annotated" != "$plain" ]; then
      echo "the annotations change the code with $dialect $level" >&2
      exit 1
    fi
  done
done
