#!/usr/bin/env python3
"""Measure the plugin's processor time and memory beside those of the parse, -O2, -Wthread-safety and the analyzer."""

import argparse
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from analysis import Compiler, Source, add_arguments, compiler_from, load_sources
from cost import Cost, measure, print_table

PARSE = ["-fsyntax-only"]
OPTIMISE = ["-O2", "-c", "-o", "/dev/null"]
ANALYZE = ["--analyze", "--analyzer-no-default-checks", "-o", "/dev/null"]
CHECKERS = ["-Xclang", "-analyzer-checker=core,unix.Stream,alpha.unix.PthreadLock"]
SLOW = ("-O2", "-O2 with plugin", "analyzer")


@dataclass(frozen=True)
class FileCosts:
    source: Source
    has_events: bool
    costs: dict[str, Cost]


def ways_to_compile(compiler: Compiler) -> dict[str, list[str]]:
    return {
        "parse": PARSE,
        "plugin": PARSE + compiler.plugin_flags,
        "-Wthread-safety": [*PARSE, "-Wthread-safety", "-Wno-error"],
        "-O2": OPTIMISE,
        "-O2 with plugin": OPTIMISE + compiler.plugin_flags,
        "analyzer": ANALYZE + CHECKERS,
    }


def measure_file(compiler: Compiler, source: Source, repeats: int, quick: bool) -> FileCosts:
    """The ways take turns, so that a busy moment of the machine does not favour one. Each keeps its best time."""
    outcome = compiler.analyse(source)
    if outcome.failure:
        raise SystemExit(f"{outcome.failure}: {source.name}\n{outcome.diagnostics}")
    samples: dict[str, list[Cost]] = defaultdict(list)
    for turn in range(repeats):
        for way, flags in ways_to_compile(compiler).items():
            if way not in SLOW or (turn == 0 and not quick):
                samples[way].append(measure(compiler.command(source, flags), source.directory, compiler.timeout))
    return FileCosts(source, bool(outcome.results), {way: min(costs) for way, costs in samples.items()})


def seconds(files: list[FileCosts], way: str) -> float:
    return sum(file.costs[way].seconds for file in files)


def time_ratio(files: list[FileCosts], way: str, base: str = "parse") -> str:
    if not files or way not in files[0].costs:
        return ""
    bound = "> " if any(file.costs[way].was_stopped for file in files) else ""
    return f"{bound}{seconds(files, way) / seconds(files, base):.2f}"


def peak(files: list[FileCosts], way: str) -> float:
    return max(file.costs[way].megabytes for file in files)


COLUMNS: dict[str, Callable[[list[FileCosts]], str]] = {
    "Files": lambda files: str(len(files)),
    "Parse": lambda files: f"{seconds(files, 'parse'):.2f} s",
    "**Plugin**": lambda files: time_ratio(files, "plugin"),
    "Files with no events": lambda files: time_ratio([file for file in files if not file.has_events], "plugin"),
    "`-Wthread-safety`": lambda files: time_ratio(files, "-Wthread-safety"),
    "Analyzer": lambda files: time_ratio(files, "analyzer"),
    "`-O2`": lambda files: time_ratio(files, "-O2"),
    "`-O2` with plugin, to `-O2`": lambda files: time_ratio(files, "-O2 with plugin", "-O2"),
    "Peak memory": lambda files: f"{peak(files, 'plugin') / peak(files, 'parse'):.2f}",
}


def print_dearest(files: list[FileCosts], limit: int) -> None:
    print("\nSeconds that the plugin adds to the parse:")
    added = [(seconds([file], "plugin") - seconds([file], "parse"), file.source.name) for file in files]
    for extra, name in sorted(added, reverse=True)[:limit]:
        print(f"{extra:>8.3f}  {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--repeats", type=int, choices=range(1, 100), metavar="N", default=5, help="of each parse")
    parser.add_argument("--quick", action="store_true", help="leave out -O2 and the analyzer")
    parser.add_argument("--top", type=int, default=10, help="how many of the dearest files to list")
    options = parser.parse_args()
    compiler = compiler_from(options)

    sources = load_sources(options.projects)
    if not sources:
        raise SystemExit("error: the compilation databases list no file")
    with ThreadPoolExecutor(options.jobs) as pool:
        files = list(pool.map(lambda source: measure_file(compiler, source, options.repeats, options.quick), sources))

    groups: dict[str, list[FileCosts]] = defaultdict(list)
    for file in files:
        groups[file.source.project.name].append(file)
    groups["**All**"] = files
    rows = [[name, *(column(group) for column in COLUMNS.values())] for name, group in groups.items()]
    print_table(["Project", *COLUMNS], rows)
    print_dearest(files, options.top)


if __name__ == "__main__":
    main()
