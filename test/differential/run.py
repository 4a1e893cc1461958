#!/usr/bin/env python3
"""Generate programs, run each on every input, and hold the plugin's verdicts and traces against the runs.

A wrong proof, a false alarm, or a trace that no run produces is shrunk and printed.
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import aliases
import arithmetic
import foreign
import languages
import libc
import libstdcxx
import threads
import unwinding
from program import Batch, Program
from trial import FAULTS, Compiler, Outcome, try_batch

FAMILIES = {
    "aliases": aliases.generate,
    "arithmetic": arithmetic.generate,
    "foreign": foreign.generate,
    "languages": languages.generate,
    "libc": libc.generate,
    "libstdcxx": libstdcxx.generate,
    "threads": threads.generate,
    "unwinding": unwinding.generate,
}


def smaller(program: Program) -> Iterator[Program]:
    """The program without one of its statements or blocks."""
    body = program.body
    depths = [0, *accumulate(line.count("{") - line.count("}") for line in body)]
    for start in range(len(body)):
        if not body[start].startswith("}"):
            end = depths.index(depths[start], start + 1)
            yield replace(program, body=body[:start] + body[end:])


def shrink(batch: Batch, program: Program, outcome: Outcome, compiler: Compiler) -> tuple[Program, Outcome]:
    program = replace(program, choose_property=lambda _words: outcome.property)
    while candidates := sorted(smaller(program), key=lambda candidate: len(candidate.body)):
        outcomes = try_batch(replace(batch, programs=candidates), compiler)
        failing = [pair for pair in zip(candidates, outcomes) if pair[1].kind == outcome.kind]
        if not failing:
            break
        program, outcome = failing[0]
    return program, outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--family", choices=FAMILIES, action="append")
    parser.add_argument("--seed", type=int, default=1, help="of the first file")
    parser.add_argument("--files", type=int, default=5, help="for each family")
    parser.add_argument("--count", type=int, default=100, help="programs in a file")
    parser.add_argument("--shrink", type=int, default=3, help="faults to shrink in each family")
    parser.add_argument("--keep", type=Path, help="folder in which to leave the last file")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--clang", default="clang-22")
    options = parser.parse_args()
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        plugin = options.build.resolve() / "lib/libpathverify.so"
        compiler = Compiler(options.clang, plugin, options.keep or Path(folder))
        for family in options.family or FAMILIES:
            tally: Counter[str] = Counter()
            for seed in range(options.seed, options.seed + options.files):
                batch = FAMILIES[family](random.Random(f"{family}{seed}"), options.count, seed)
                for program, outcome in zip(batch.programs, try_batch(batch, compiler)):
                    tally[outcome.kind] += 1
                    if outcome.kind not in FAULTS:
                        continue
                    faults += 1
                    if sum(tally[kind] for kind in FAULTS) <= options.shrink:
                        program, outcome = shrink(batch, program, outcome, compiler)
                    print(f"{family}, seed {seed}: {outcome.kind}: {outcome.detail}")
                    rules = "" if outcome.property.name == "res" else outcome.property.rules
                    print(*program.lines(), rules, sep="\n", flush=True)
            print(f"{family}: " + ", ".join(f"{count} {kind}" for kind, count in sorted(tally.items())), flush=True)
    return 1 if faults else 0


if __name__ == "__main__":
    raise SystemExit(main())
