#!/usr/bin/env python3
"""Hold a pack against Clang's own check of the same thing, on the same mutants of real projects.

`guarded` removes one declaration of a lock guard at a time, beside -Wthread-safety. It fails if that catches more.
`heap` removes or doubles one call of `free` at a time, beside the analyzer's unix.Malloc.
"""

import argparse
import functools
import random
import re
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from analysis import Compiler, Source, add_arguments, compiler_from, load_sources
from mutants import BYTES, CHANGES, Mutant, find_mutants
from releases import Releases
from source_text import Call, SourceText

ANALYZER = ["--analyze", "--analyzer-no-default-checks", "--analyzer-output", "text", "-o", "/dev/null"]
PEER_FLAGS = {
    "guarded": ["-fsyntax-only", "-Wthread-safety"],
    "heap": [*ANALYZER, "-Xclang", "-analyzer-checker=core,apiModeling,unix.Malloc,unix.cstring.CStringModeling"],
}
PEER_WARNINGS = {
    "guarded": re.compile(r"^(\S+?:\d+):\d+: warning: (.*) \[-Wthread-safety.*\]$", re.MULTILINE),
    "heap": re.compile(r"^(\S+?:\d+):\d+: warning: (.*) \[unix\.Malloc\]$", re.MULTILINE),
}


@dataclass(frozen=True)
class Answer:
    warnings: frozenset[str]
    seconds: float


@dataclass(frozen=True)
class Comparison:
    compiler: Compiler
    pack: str

    def answers(self, source: Source, *flags: str) -> tuple[Answer, Answer] | None:
        """Ours and the peer's; none if the file does not compile."""
        outcome = self.compiler.analyse(source, flags)
        if outcome.failure == "error":
            return None
        start = time.monotonic()
        printed = self.compiler.run(source, [*PEER_FLAGS[self.pack], *flags]).stderr
        theirs = frozenset(": ".join(found) for found in PEER_WARNINGS[self.pack].findall(printed))
        ours = frozenset(str(finding) for finding in outcome.findings() if finding.property == self.pack)
        return Answer(ours, outcome.seconds), Answer(theirs, time.monotonic() - start)

    def answers_to(self, mutant: Mutant) -> tuple[Answer, Answer] | None:
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, mutant.source.file.name)
            copy.write_bytes(next(mutant.spellings()).encode(BYTES))
            remap = ["-Xclang", "-remap-file", "-Xclang", f"{mutant.source.file};{copy}"]
            before = self.compiler.run(mutant.source, ["-E", "-P"]).stdout
            after = self.compiler.run(mutant.source, ["-E", "-P", *remap]).stdout
            return None if before == after else self.answers(mutant.source, *remap)


def removed_guards(source: Source, guard: str) -> Iterator[Mutant]:
    text = SourceText(source.file.read_bytes().decode(BYTES))
    for found in re.finditer(rf"\b{re.escape(guard)}\s+\w+\s*\([^;]*\)(?=;)", text.text):
        yield Mutant(source, text, Call(guard, found.start(), found.end(), False), "removed")


def print_originals(originals: list[tuple[Answer, Answer]]) -> None:
    for name, answers in zip(("pathverify", "Clang"), zip(*originals, strict=True), strict=True):
        warnings = sorted({warning for answer in answers for warning in answer.warnings})
        print(f"{name}: {len(warnings)} warnings in {sum(answer.seconds for answer in answers):.1f} s")
        print(*(f"    {warning}\n" for warning in warnings), sep="", end="")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", choices=PEER_FLAGS)
    add_arguments(parser)
    parser.add_argument("--guard", default="MutexLock", help="the class of the guards (default: MutexLock)")
    parser.add_argument("--count", type=int, default=100, help="mutants to try (default: 100)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sources = load_sources(options.projects)
    if options.pack == "guarded":
        mutants = [mutant for source in sources for mutant in removed_guards(source, options.guard)]
    else:
        mutants = [mutant for source in sources for mutant in find_mutants(source, Releases({"free"}, set()), CHANGES)]
    random.Random(options.seed).shuffle(mutants)
    mutants = sorted(mutants[: options.count], key=str)

    with tempfile.NamedTemporaryFile("w", suffix=".pv") as rules, ThreadPoolExecutor(options.jobs) as pool:
        print(f"use {options.pack};", file=rules, flush=True)
        compiler = compiler_from(options)
        comparison = Comparison(replace(compiler, options=[f"rules={rules.name}", *compiler.options]), options.pack)
        original = functools.cache(comparison.answers)
        print_originals([answers for answers in pool.map(original, sources) if answers])
        caught = []
        for mutant, after in zip(mutants, pool.map(comparison.answers_to, mutants), strict=True):
            if after and (before := original(mutant.source)):
                ours, theirs = (bool(new.warnings - old.warnings) for old, new in zip(before, after, strict=True))
                caught.append((ours, theirs))
                if theirs and not ours:
                    print(f"only Clang catches {mutant}")
    by_us, by_clang = (sum(column) for column in zip(*caught, (False, False), strict=True))
    print(f"of {len(caught)} mutants, pathverify catches {by_us} and Clang {by_clang}")
    return int(options.pack == "guarded" and (False, True) in caught)


if __name__ == "__main__":
    raise SystemExit(main())
