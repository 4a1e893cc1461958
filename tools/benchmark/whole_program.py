#!/usr/bin/env python3
"""Measure what checking a project as a whole program costs, and what it gains over checking its files one by one."""

import argparse
import json
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from analysis import Compiler, Result, Source, add_arguments, compiler_from, load_sources
from cost import Cost, measure
from edits import BODY_START, edited_texts

MEGABYTE = 1024 * 1024


class Benchmark:
    """Works on a copy of the project, because it edits files."""

    def __init__(self, project: Path, scratch: Path, compiler: Compiler, jobs: int) -> None:
        self.scratch, self.compiler, self.jobs = scratch, compiler, jobs
        self.project = scratch / project.name
        shutil.copytree(project, self.project, symlinks=True)
        database = self.project / "compile_commands.json"
        database.write_text(database.read_text().replace(str(project), str(self.project)))
        self.sources = load_sources([self.project])

    def check(self, *arguments: str) -> tuple[Cost, list[Result]]:
        report = self.scratch / "report.json"
        command = [str(self.compiler.tool), "check", "-p", ".", f"-j{self.jobs}", f"-o={report}", *arguments]
        cost = measure([*command, *(f"--{option}" for option in self.compiler.options)], self.project, statuses=(0, 1))
        return cost, json.loads(report.read_text())["results"]

    def check_whole(self) -> tuple[Cost, list[Result]]:
        return self.check("--whole-program", f"--cache={self.scratch}/cache")

    def parse_seconds(self) -> float:
        command = [self.compiler.clang, "-fsyntax-only", "-Wno-everything"]
        return sum(measure([*command, *source.flags], source.directory).seconds for source in self.sources)

    def compile(self, source: Source, *flags: str) -> Path:
        output = self.scratch / f"{self.sources.index(source)}.o"
        done = self.compiler.run(source, ["-c", "-o", str(output), *flags])
        if done.returncode:
            raise SystemExit(done.stderr)
        return output

    def sizes(self, source: Source) -> tuple[int, int]:
        """Of its object with and without the model."""
        plugin = [f"-fplugin={self.compiler.plugin}", "-fplugin-arg-pathverify-embed"]
        output = self.compile(source, "-O2", "-g", *plugin)
        size = output.stat().st_size
        subprocess.run(["objcopy", "--remove-section", ".pathverify", output], check=True)
        return size, output.stat().st_size

    def functions_of(self, source: Source) -> set[str]:
        """Those that it defines for other files."""
        command = ["nm", "--demangle", "--defined-only", "--extern-only", str(self.compile(source))]
        symbols = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return set(re.findall(r"^\w+ T ([^(\n]+)", symbols, re.MULTILINE))

    def edit_seconds(self, source: Source) -> float:
        """Every line of the file moves, it gets a new function, and one of its functions calls unseen code."""
        number, text = self.sources.index(source), source.file.read_bytes().decode("latin-1")
        if BODY_START.search(text):
            *_, text = edited_texts(text, 2, seed=number)
        source.file.write_bytes(f"\n{text}\nint added_to_file_{number}(void) {{ return 0; }}\n".encode("latin-1"))
        return self.check_whole()[0].seconds


def root_of(result: Result) -> tuple[str, str, str]:
    return result["file"], result["function"], result["property"]


def warnings_in(results: list[Result]) -> set[str]:
    return {f"{v['file']}:{v['line']}: {v['message']}" for result in results for v in result["violations"]}


def compare(benchmark: Benchmark, apart: list[Result], whole: list[Result]) -> None:
    with ThreadPoolExecutor(benchmark.jobs) as pool:
        defined = dict(zip(benchmark.sources, pool.map(benchmark.functions_of, benchmark.sources), strict=True))

    def blames_other_file(result: Result) -> bool:
        named = set(re.findall(r"'([^']+)'", result.get("reason", "")))
        file = (benchmark.project / result["file"]).resolve()
        return any(named & functions for source, functions in defined.items() if source.file != file)

    for name, results in (("file by file", apart), ("whole program", whole)):
        counts = ", ".join(f"{n} {verdict}" for verdict, n in sorted(Counter(r["verdict"] for r in results).items()))
        print(f"  {name}: {counts}; {sum(map(blames_other_file, results))} reasons name a function of another file")
    verdicts = {root_of(result): result["verdict"] for result in whole}
    fates = Counter(verdicts.get(root_of(result), "no root") for result in apart if blames_other_file(result))
    print("  those roots are now:", ", ".join(f"{count} {fate}" for fate, count in sorted(fates.items())) or "none")
    for sign, first, second in (("+", whole, apart), ("-", apart, whole)):
        for warning in sorted(warnings_in(first) - warnings_in(second)):
            print(f"  {sign} {warning}")


def report(benchmark: Benchmark, options: argparse.Namespace) -> None:
    parsing = benchmark.parse_seconds()
    cold, whole = benchmark.check_whole()
    print(f"  parsing: {parsing:.1f} s")
    print(f"  cold run: {cold.seconds:.1f} s, {cold.seconds / parsing:.1f} times that; {cold.megabytes:.0f} MB")
    print(f"  nothing changed: {benchmark.check_whole()[0].seconds / cold.seconds:.1%} of a cold run")
    compare(benchmark, benchmark.check()[1], whole)
    chosen = random.Random(options.seed).sample(benchmark.sources, min(options.edits, len(benchmark.sources)))
    if shares := [(benchmark.edit_seconds(source) / cold.seconds, source.name) for source in chosen]:
        median = statistics.median(share for share, _ in shares)
        print(f"  one file edited: median {median:.1%} of a cold run, at worst {max(shares)[0]:.1%} ({max(shares)[1]})")
    if options.sizes:
        with ThreadPoolExecutor(benchmark.jobs) as pool:
            embedded, plain = map(sum, zip(*pool.map(benchmark.sizes, benchmark.sources), strict=True))
        print(f"  embedding adds {embedded / plain - 1:.1%} to {plain / MEGABYTE:.1f} MB of objects at -O2 -g")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--edits", type=int, default=15, help="files to edit, one after the other (default: 15)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sizes", action="store_true", help="also compile with -O2 -g, which is slow")
    options = parser.parse_args()
    compiler = compiler_from(options)
    for project in options.projects:
        print(project.name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            report(Benchmark(project.resolve(), Path(scratch).resolve(), compiler, options.jobs), options)


if __name__ == "__main__":
    main()
