#!/usr/bin/env python3
"""Spread the functions of a generated C file over several files, and compare the whole program's verdicts with its own.

The file is one that a generator in oracle/ wrote. Its helpers and variables stop being static, and each goes to a file
picked at random. Every verdict has to stay the same.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path

FILES = 6
FUNCTION = re.compile(
    r"^(?:static )?(\w[^\n;{]*?\))(?: /\*[^\n{]*\*/)? \{(?:\n.*?^|[^\n]*)\}\n", re.MULTILINE | re.DOTALL
)
VARIABLES = re.compile(r"^static ([^(\n]*;\n)", re.MULTILINE)

Verdicts = dict[tuple[str, str], str]


def split(text: str, rng: random.Random, folder: Path) -> list[Path]:
    functions = list(FUNCTION.finditer(text))
    rest = FUNCTION.sub("", text)
    header = VARIABLES.sub(lambda line: "extern " + re.sub(r" = \w+", "", line[1]), rest)
    (folder / "all.h").write_text(header + "".join(f"{function[1]};\n" for function in functions))
    parts = ['#include "all.h"\n'] * FILES
    for definition in [*VARIABLES.findall(rest), *(function[0].removeprefix("static ") for function in functions)]:
        parts[rng.randrange(FILES)] += definition
    # With a main, the program is closed, and the helpers are no roots, as when they were static.
    parts[rng.randrange(FILES)] += "int main(void) { return 0; }\n"
    files = [folder / f"part{index}.c" for index in range(FILES)]
    for file, part in zip(files, parts, strict=True):
        file.write_text(part)
    return files


def verdicts(build: Path, rules: Path, *arguments: str | Path) -> Verdicts:
    command = [build / "bin/pathverify", "check", "--format=json", f"--rules={rules}", *arguments, "--"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if done.returncode not in (0, 1):
        raise SystemExit(done.stderr)
    results = json.loads(done.stdout)["results"]
    return {(r["function"], r["property"]): r["verdict"] for r in results if re.fullmatch(r"case\d+_?", r["function"])}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rules = options.source.with_suffix(".pv")
    expected = verdicts(options.build, rules, options.source)
    changes = 0
    with tempfile.TemporaryDirectory() as folder:
        files = split(options.source.read_text(), random.Random(options.seed), Path(folder))
        found = verdicts(options.build, rules, "--whole-program", "--no-cache", *files)
    for root in sorted(expected.keys() | found.keys()):
        if expected.get(root) != found.get(root):
            changes += 1
            print(*root, f"is {found.get(root)}, and in one file {expected.get(root)}")
    print(f"{len(expected)} verdicts, {changes} changed")
    return 1 if changes or not expected else 0


if __name__ == "__main__":
    raise SystemExit(main())
