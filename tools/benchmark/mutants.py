#!/usr/bin/env python3
"""Remove or double one release call at a time in real projects, and count the mutants that get a new warning.

The release calls are those of the C library and of threads, those that a project's rules name, and those of --release.
A mutant without a new warning is a survivor. The ratchet catches it if a proof is lost or a contract has changed.
The fix-its of a caught mutant are applied, which must add no warning and no error.
The originals are never changed: the compiler is told to read a temporary copy in their place.
"""

import argparse
import fnmatch
import functools
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from analysis import Compiler, Outcome, Source, add_arguments, compiler_from, load_sources
from fixes import kinds_of, with_fixes
from ratchet import slips, verdicts_and_contracts
from releases import Releases, releases_in
from source_text import Call, SourceText

RELEASE_FUNCTIONS = {
    "close", "closedir", "fclose", "pclose",
    "mtx_unlock", "pthread_mutex_unlock", "pthread_rwlock_unlock", "pthread_spin_unlock",
}  # fmt: skip
RELEASE_METHODS = {"unlock", "unlock_shared", "Unlock"}
CHANGES = ["removed", "doubled"]
MAX_SLIPS_SHOWN = 3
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
    line: str  # as it was compiled
    outcome: Outcome
    caught: bool = False
    slips: tuple[str, ...] = ()  # what the ratchet would find
    is_unchanged: bool = False  # in every verdict and contract
    is_mended: bool | None = None  # none without a fix-it


def judge(mutant: Mutant, spelling: str, original: Outcome, outcome: Outcome) -> Trial:
    line = spelling.split("\n")[mutant.text.line_of(mutant.call.start) - 1].strip()
    if original.failure or outcome.failure:
        return Trial(mutant, line, outcome)
    return Trial(
        mutant,
        line,
        outcome,
        caught=bool(outcome.findings() - original.findings()),
        slips=tuple(slips(original.results, outcome.results)),
        is_unchanged=verdicts_and_contracts(original.results) == verdicts_and_contracts(outcome.results),
    )


def releases_of(project: Path, options: argparse.Namespace) -> Releases:
    given = set(options.release)
    if options.only:
        return Releases(given, given)
    named = [option.removeprefix("rules=") for option in options.option if option.startswith("rules=")]
    own = releases_in(project / (named[-1] if named else ".pathverify"))
    return Releases(given | own.functions | RELEASE_FUNCTIONS, given | own.methods | RELEASE_METHODS)


def find_mutants(source: Source, releases: Releases, changes: list[str]) -> Iterator[Mutant]:
    text = SourceText(source.file.read_bytes().decode(BYTES))
    names = text.names()
    functions, methods = (
        {name for glob in globs for name in fnmatch.filter(names, glob)}
        for globs in (releases.functions, releases.methods)
    )
    for call in text.calls(functions | methods):
        if call.name in (methods if call.is_member else functions):
            yield from (Mutant(source, text, call, change) for change in changes)


class Laboratory:
    def __init__(self, compiler: Compiler, is_whole: bool) -> None:
        self.compiler = compiler
        self.analyse = compiler.analyse_whole if is_whole else compiler.analyse
        self.original = functools.cache(self.analyse)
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
                outcome = self.analyse(source, remap)
                if outcome.failure == "error":
                    continue
                trial = judge(mutant, spelling, original, outcome)
                fixed = with_fixes(spelling, outcome, outcome.findings() - original.findings())
                if fixed == spelling:
                    return trial
                copy.write_bytes(fixed.encode(BYTES))
                after = self.analyse(source, remap)
                return replace(trial, is_mended=not after.failure and kinds_of(after) < kinds_of(outcome))
        return "that do not compile"


def run_trials(
    mutants: list[Mutant], group_of: Callable[[Mutant], object], laboratory: Laboratory, count: int, jobs: int
) -> list[Trial]:
    """Tries mutants in order until `count` of them count, so that `jobs` does not change the sample.

    The groups get equal shares. What one cannot fill goes to the others.
    """
    trials: list[Trial] = []
    skipped: Counter[str] = Counter()
    waiting: dict[object, list[Mutant]] = {}
    for mutant in reversed(mutants):
        waiting.setdefault(group_of(mutant), []).append(mutant)

    def next_batch() -> Iterator[Mutant]:
        shares = Counter(group_of(trial.mutant) for trial in trials)
        while shares.total() < count and any(waiting.values()):
            group = min((group for group in waiting if waiting[group]), key=shares.__getitem__)
            shares[group] += 1
            yield waiting[group].pop()

    with ThreadPoolExecutor(jobs) as pool:
        while batch := list(next_batch()):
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
                f"{result['function']} [{result['property']}]: {result['verdict']} "
                f"{result.get('reason') or result.get('contract', '')}".strip()
                for result in found
            ]
        functions |= callers


def print_trial(trial: Trial) -> None:
    print(f"{trial.mutant} in {trial.mutant.text.function_at(trial.mutant.call.start)}")
    lines = [] if trial.caught else verdicts_around(trial) or [trial.outcome.failure or "no result"]
    if trial.is_unchanged and not trial.caught:
        lines.insert(0, f"> {trial.line}")
    else:
        lines += [f"ratchet: {slip}" for slip in trial.slips[:MAX_SLIPS_SHOWN] or ["nothing"]]
    if len(trial.slips) > MAX_SLIPS_SHOWN:
        lines.append(f"ratchet: {len(trial.slips) - MAX_SLIPS_SHOWN} more")
    for line in lines:
        print(f"    {line}")


def print_trials(trials: list[Trial]) -> None:
    survivors = [trial for trial in trials if not trial.caught]
    for heading, listed in (
        ("Caught by a warning", [trial for trial in trials if trial.caught]),
        ("Survivors that the ratchet catches", [trial for trial in survivors if trial.slips]),
        ("Other survivors", [trial for trial in survivors if not trial.slips and not trial.is_unchanged]),
        ("Survivors whose verdicts and contracts are unchanged", [trial for trial in survivors if trial.is_unchanged]),
    ):
        print(f"\n{heading}: {len(listed)}")
        for trial in listed:
            print_trial(trial)


def print_rate(name: str, trials: list[Trial]) -> None:
    if not trials:
        print(f"{name}: no mutants")
        return
    caught = sum(trial.caught for trial in trials)
    held = sum(trial.caught or bool(trial.slips) for trial in trials)
    print(
        f"{name}: {caught} of {len(trials)} caught ({caught / len(trials):.1%}), "
        f"{held} with the ratchet ({held / len(trials):.1%})"
    )


def print_fixes(trials: list[Trial]) -> None:
    removed = [trial for trial in trials if trial.caught and trial.mutant.change == "removed"]
    print(f"fix-its: for {sum(trial.is_mended is not None for trial in removed)} of {len(removed)} caught removals")
    for trial in trials:
        if trial.is_mended is False:
            print(f"a fix-it does not mend {trial.mutant}")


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
    parser.add_argument("--even", action="store_true", help="draw as many from each project, as far as it has them")
    parser.add_argument("--whole-program", action="store_true", help="judge each mutant with all its project")
    options = parser.parse_args()
    laboratory = Laboratory(compiler_from(options), options.whole_program)

    sources = load_sources(options.projects)
    changes = [options.change] if options.change else CHANGES
    projects = sorted(project.resolve() for project in options.projects)
    releases = {project: releases_of(project, options) for project in projects}
    mutants = [mutant for source in sources for mutant in find_mutants(source, releases[source.project], changes)]
    random.Random(options.seed).shuffle(mutants)
    trials = run_trials(
        mutants, lambda mutant: options.even and mutant.source.project, laboratory, options.count, options.jobs
    )
    if not trials:
        raise SystemExit("error: there is no release call to mutate")
    trials.sort(key=lambda trial: (trial.mutant.source.name, trial.mutant.call.start, trial.mutant.change))

    print_trials(trials)
    print()
    for project in releases:
        print_rate(project.name, [trial for trial in trials if trial.mutant.source.project == project])
    print_rate("all", trials)
    print_fixes(trials)
    return 1 if any(trial.is_mended is False for trial in trials) else 0


if __name__ == "__main__":
    raise SystemExit(main())
