#!/usr/bin/env python3
"""Remove or double one release call at a time in real projects, and count the mutants that get a new warning.

The originals are never changed: the compiler is told to read a temporary copy in their place.
"""

import argparse
import fnmatch
import functools
import itertools
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from analysis import Compiler, Outcome, Source, add_arguments, compiler_from, load_sources
from source_text import Call, SourceText

RELEASE_FUNCTIONS = {
    "close", "closedir", "fclose", "pclose",
    "mtx_unlock", "pthread_mutex_unlock", "pthread_rwlock_unlock", "pthread_spin_unlock",
}  # fmt: skip
RELEASE_METHODS = {"unlock", "unlock_shared", "Unlock"}
CHANGES = ["removed", "doubled"]
BYTES = "latin-1"  # gives back any file exactly as it was


@dataclass(frozen=True)
class Mutant:
    source: Source
    text: SourceText
    call: Call
    change: str  # "removed" or "doubled"

    def spellings(self) -> Iterator[str]:
        """The whole file, in the forms to try in turn. No line moves."""
        text, start, end = self.text.text, self.call.start, self.call.end
        call = text[start:end]
        if self.change == "removed":
            forms = ["0" + "\n" * call.count("\n")]
        else:
            # The second form suits a macro that expands to a statement.
            copy = " ".join(call.splitlines())
            forms = [f"({copy}, {call})", f"do {{ {copy}; {call}; }} while (0)"]
        return (text[:start] + form + text[end:] for form in forms)

    def __str__(self) -> str:
        return f"{self.source.file}:{self.text.line_of(self.call.start)}: {self.call.name} {self.change}"


@dataclass(frozen=True)
class Trial:
    mutant: Mutant
    outcome: Outcome
    caught: bool


def find_mutants(source: Source, wrappers: list[str], only_wrappers: bool, changes: list[str]) -> Iterator[Mutant]:
    text = SourceText(source.file.read_bytes().decode(BYTES))
    own = {name for pattern in wrappers for name in fnmatch.filter(text.names(), pattern)}
    functions, methods = (own, own) if only_wrappers else (own | RELEASE_FUNCTIONS, own | RELEASE_METHODS)
    for call in text.calls(functions | methods):
        if call.name in (methods if call.is_member else functions):
            yield from (Mutant(source, text, call, change) for change in changes)


class Laboratory:
    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.original = functools.cache(compiler.analyse)
        self.original_tokens = functools.cache(self.tokens)

    def tokens(self, source: Source, *flags: str) -> str:
        fixed_time = ['-D__TIME__=""', '-D__DATE__=""', '-D__TIMESTAMP__=""']
        include = f"-I{self.compiler.include}"
        return self.compiler.run(source, ["-E", "-P", include, *fixed_time, *flags]).stdout

    def run(self, mutant: Mutant) -> Trial | str:
        """A trial, or the reason why the mutant does not count."""
        source = mutant.source
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, source.file.name)
            remap = ["-Xclang", "-remap-file", "-Xclang", f"{source.file};{copy}"]
            for spelling in mutant.spellings():
                copy.write_bytes(spelling.encode(BYTES))
                if self.tokens(source, *remap) == self.original_tokens(source):
                    return "preprocessed away"
                original = self.original(source)
                if original.failure == "error":
                    return "in a file that does not compile"
                outcome = self.compiler.analyse(source, remap)
                if outcome.failure != "error":
                    caught = not original.failure and bool(outcome.findings() - original.findings())
                    return Trial(mutant, outcome, caught)
        return "that do not compile"


def run_trials(mutants: list[Mutant], laboratory: Laboratory, count: int, jobs: int) -> list[Trial]:
    """Tries mutants in order until `count` of them count, so that `jobs` does not change the sample."""
    trials: list[Trial] = []
    skipped: Counter[str] = Counter()
    waiting = iter(mutants)
    with ThreadPoolExecutor(jobs) as pool:
        while batch := list(itertools.islice(waiting, count - len(trials))):
            for answer in pool.map(laboratory.run, batch):
                if isinstance(answer, Trial):
                    trials.append(answer)
                else:
                    skipped[answer] += 1
    print(f"{len(mutants)} candidates", *(f"skipped {n} {why}" for why, n in sorted(skipped.items())), sep=", ")
    return trials


def verdicts_around(trial: Trial) -> list[str]:
    """The verdicts of the mutated function or, if it is no root, of the nearest roots that call it."""
    text = trial.mutant.text
    functions = {text.function_at(trial.mutant.call.start)}
    while True:
        found = [result for result in trial.outcome.results if result["function"].split("::")[-1] in functions]
        callers = text.callers_of(functions) - functions
        if found or not callers:
            return [
                f"{result['function']} [{result['property']}]: {result['verdict']} {result.get('reason', '')}".strip()
                for result in found
            ]
        functions |= callers


def print_survivor(trial: Trial) -> None:
    print(f"{trial.mutant} in {trial.mutant.text.function_at(trial.mutant.call.start)}")
    for line in verdicts_around(trial) or [trial.outcome.failure or "no result"]:
        print(f"    {line}")


def print_rate(name: str, trials: list[Trial]) -> None:
    caught = sum(trial.caught for trial in trials)
    print(f"{name}: {caught} of {len(trials)} caught ({caught / len(trials):.1%})")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--count", type=int, default=200, help="mutants to judge (default: 200)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--release", action="append", default=[], metavar="GLOB", help="also mutate calls to these functions or macros"
    )
    parser.add_argument("--only", action="store_true", help="mutate nothing but what --release names")
    parser.add_argument("--change", choices=CHANGES, help="make only this kind of mutant")
    options = parser.parse_args()
    laboratory = Laboratory(compiler_from(options))

    sources = load_sources(options.projects)
    changes = [options.change] if options.change else CHANGES
    mutants = [mutant for source in sources for mutant in find_mutants(source, options.release, options.only, changes)]
    random.Random(options.seed).shuffle(mutants)
    trials = run_trials(mutants, laboratory, max(0, options.count), options.jobs)
    if not trials:
        raise SystemExit("error: there is no release call to mutate")
    trials.sort(key=lambda trial: (trial.mutant.source.name, trial.mutant.call.start, trial.mutant.change))

    print("\nSurvivors:")
    for trial in trials:
        if not trial.caught:
            print_survivor(trial)
    print()
    for project, group in itertools.groupby(trials, lambda trial: trial.mutant.source.project.name):
        print_rate(project, list(group))
    print_rate("all", trials)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
