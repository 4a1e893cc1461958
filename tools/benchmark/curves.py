#!/usr/bin/env python3
"""Measure how the plugin's time and memory grow with each dimension of a program."""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Callable
from math import log
from pathlib import Path

from analysis import Compiler, Source, add_compiler_arguments, compiler_from
from cost import Cost, measure, print_table

HEAD = """\
#include <pathverify.h>
#include <pthread.h>
#include <stdio.h>
extern pthread_mutex_t m;
int test(int);
void work(int);
"""
LOCK, UNLOCK = "pthread_mutex_lock(&m);", "pthread_mutex_unlock(&m);"
FACTORS = (1, 2, 5, 10)


def lines(count: int, line: str) -> str:
    return "".join(line.replace("#", str(number)).replace("@", str(number + 1)) + "\n" for number in range(count))


def branches(size: int) -> str:
    body = lines(size, f"if (test(#)) {{ {UNLOCK} if (test(-#)) return; {LOCK} }} else work(#);")
    return f"void f(void) {{ {LOCK}\n{body}{UNLOCK} }}"


def live_objects(size: int) -> str:
    opens = lines(size, 'FILE *f# = fopen("#", "r");')
    return f"void f(void) {{\n{opens}{lines(size, 'if (f#) fclose(f#);')}}}"


def live_flags(size: int) -> str:
    uses = lines(size, f"if (flag#) {LOCK} work(#); if (flag#) {UNLOCK}")
    return f"void f(void) {{\n{lines(size, 'int flag# = test(#);')}{uses}}}"


def call_depth(size: int) -> str:
    calls = lines(size, "static void f@(FILE *s) { if (test(#)) fgetc(s); f#(s); }")
    root = f'void f(void) {{ FILE *s = fopen("a", "r"); if (s) f{size}(s); }}'
    return f"static void f0(FILE *s) {{ fclose(s); }}\n{calls}{root}"


def functions(size: int) -> str:
    return lines(size, f"void f#(int flag) {{ if (flag) {LOCK} work(#); if (flag) {UNLOCK} }}")


def properties(size: int) -> str:
    rules = lines(size, "PV_RULES(property p# { event on: on#(); event off: off#(); all (on off)*; });")
    return rules + lines(size, "void on#(void), off#(void);\nvoid f#(void) { on#(); work(#); off#(); }")


# Each with the size that is usual in real code, or somewhat more.
DIMENSIONS: dict[str, tuple[Callable[[int], str], int]] = {
    "branches": (branches, 200),
    "live objects": (live_objects, 20),
    "live flags": (live_flags, 10),
    "call depth": (call_depth, 50),
    "functions": (functions, 300),
    "properties": (properties, 20),
}


def run(compiler: Compiler, text: str, repeats: int) -> tuple[Cost, Counter[str]]:
    """What the plugin adds to the parse of `text`, and its verdicts."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "grown.c").write_text(HEAD + text + "\n")
        source = Source(folder, folder, folder / "grown.c", ("grown.c", "-fsyntax-only", f"-I{compiler.include}"))
        flags = [*compiler.plugin_flags, "-fplugin-arg-pathverify-json=results.json"]
        commands = [compiler.command(source, []), compiler.command(source, flags)]
        turns = [[measure(command, folder, compiler.timeout) for command in commands] for _ in range(repeats)]
        parse, plugin = (min(costs) for costs in zip(*turns))
        results = [] if plugin.was_stopped else json.loads((folder / "results.json").read_text())["results"]
    added = Cost(plugin.seconds - parse.seconds, plugin.megabytes - parse.megabytes)
    return added, Counter(result["verdict"] for result in results)


def curve(compiler: Compiler, name: str, scale: float, repeats: int) -> list[str]:
    grow, usual = DIMENSIONS[name]
    size = max(1, round(usual * scale))
    points = [run(compiler, grow(size * factor), repeats) for factor in FACTORS]
    first, last = (max(points[at][0].seconds, 1e-3) for at in (0, -1))
    return [
        name,
        str(size),
        *(f"{cost.seconds * 1000:.0f} ms, {cost.megabytes:.1f} MB" for cost, _ in points),
        f"{log(last / first, FACTORS[-1]):.1f}",
        ", ".join(f"{count} {verdict}" for verdict, count in sorted(points[-1][1].items())) or "timeout",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_compiler_arguments(parser)
    parser.add_argument("--only", action="append", choices=DIMENSIONS, help="one dimension; may be repeated")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--repeats", type=int, choices=range(1, 100), metavar="N", default=5, help="of each parse")
    options = parser.parse_args()
    compiler = compiler_from(options)
    rows = [curve(compiler, name, options.scale, options.repeats) for name in options.only or DIMENSIONS]
    print_table(["Dimension", "N", *(f"{factor} N" for factor in FACTORS), "Exponent", "Verdicts at 10 N"], rows)


if __name__ == "__main__":
    main()
