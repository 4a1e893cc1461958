#!/usr/bin/env python3
"""Measure the compiler's time and peak memory, with the plugin, on each call structure of test/oracle/growth.py."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from analysis import ROOT, Compiler, Source, add_compiler_arguments, compiler_from
from cost import Cost, measure, print_table


def costs(compiler: Compiler, file: Path) -> tuple[Cost, Cost]:
    """Of the parse, and of the parse with the plugin."""
    standard = ["-std=c++20"] if file.suffix == ".cpp" else []
    source = Source(file.parent, file.parent, file, (file.name, "-fsyntax-only", *standard))
    parse, plugin = compiler.command(source, []), compiler.command(source, compiler.plugin_flags)
    return measure(parse, file.parent, compiler.timeout), measure(plugin, file.parent, compiler.timeout)


def check_marks(compiler: Compiler, file: Path) -> tuple[bool, str]:
    """Whether every verdict is the marked one, and the tally."""
    command = [sys.executable, str(ROOT / "test/run_cases.py"), str(file), "--clang", compiler.clang]
    done = subprocess.run([*command, "--build", str(compiler.plugin.parents[1])], capture_output=True, text=True)
    return done.returncode == 0, (done.stdout or done.stderr).splitlines()[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_compiler_arguments(parser)
    parser.add_argument("--only", action="append", default=[], metavar="SHAPE", help="one shape; may be repeated")
    parser.add_argument("--scale", type=int, default=10, help="1 is a usual size")
    parser.add_argument("--seconds", type=float, default=3, help="the most that a file may take")
    parser.add_argument("--megabytes", type=float, default=400, help="likewise")
    options = parser.parse_args()
    compiler = compiler_from(options)

    rows, failed = [], []
    with tempfile.TemporaryDirectory() as folder:
        generator = [sys.executable, str(ROOT / "test/oracle/growth.py"), folder, f"--scale={options.scale}"]
        subprocess.run([*generator, *options.only], check=True)
        files = sorted(Path(folder).iterdir())
        if unknown := set(options.only) - {file.stem for file in files}:
            parser.error(f"there is no shape '{min(unknown)}'")
        for file in files:
            parse, plugin = costs(compiler, file)
            is_right, tally = (False, "timeout") if plugin.was_stopped else check_marks(compiler, file)
            figures = [f"{parse.seconds:.2f}", f"{plugin.seconds:.2f}", f"{plugin.megabytes:.0f}"]
            rows.append([file.name, str(len(file.read_text().splitlines())), *figures, tally])
            if not is_right or plugin.seconds > options.seconds or plugin.megabytes > options.megabytes:
                failed.append(file.name)
    print_table(["Shape", "Lines", "Parse, s", "With the plugin, s", "Peak, MB", "Verdicts"], rows)
    if failed:
        raise SystemExit(f"error: wrong, or past {options.seconds:g} s or {options.megabytes:g} MB: {' '.join(failed)}")


if __name__ == "__main__":
    main()
