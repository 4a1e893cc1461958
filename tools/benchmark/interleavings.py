#!/usr/bin/env python3
"""Time the plugin beside SPIN on classic concurrent systems, and alone on large ones."""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

from analysis import ROOT
from cost import Cost, measure, print_table

BESIDE_SPIN = ["philosophers:12", "workers:12"]
ALONE = ["philosophers:200", "workers:50", "relay:50"]


def generate(system: str, is_broken: bool, folder: Path) -> str:
    """Returns the stem of the files."""
    family, size = system.split(":")
    script = ROOT / "test/oracle/scaling.py"
    measure([sys.executable, str(script), family, size, ".", *["--broken"] * is_broken], folder)
    return f"{family}{size}{'-broken' * is_broken}"


def run_plugin(options: argparse.Namespace, stem: str, folder: Path) -> tuple[str, Cost]:
    """The cost is that of the whole compiler."""
    settings = [f"-fplugin-arg-pathverify-{setting}" for setting in (f"rules={stem}.pv", f"json={stem}.json")]
    plugin = f"-fplugin={options.plugin.resolve()}"
    cost = measure([options.clang, "-fsyntax-only", plugin, *settings, f"{stem}.c"], folder)
    results = json.loads((folder / f"{stem}.json").read_text())["results"]
    return next(r["verdict"] for r in results if (r["function"], r["property"]) == ("main", "section")), cost


def run_spin(options: argparse.Namespace, stem: str, folder: Path) -> tuple[str, Cost]:
    """The cost is that of the search alone, without generating and compiling the verifier."""
    measure(["spin", "-a", f"{stem}.pml"], folder)
    measure([options.clang, "-O2", "-w", "-DSAFETY", "-o", "pan", "pan.c"], folder)
    cost = measure(["./pan", "-E", "-m10000000"], folder)
    states = re.search(r"(\d+) states, stored", cost.output)
    if not states or "errors: 0" not in cost.output or "too small" in cost.output:
        raise SystemExit(f"error: SPIN gave no proof:\n{cost.output}")
    return states[1], cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plugin", type=Path, default=ROOT / "build/lib/libpathverify.so")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--beside-spin", nargs="*", default=BESIDE_SPIN, metavar="FAMILY:SIZE")
    parser.add_argument("--alone", nargs="*", default=ALONE, metavar="FAMILY:SIZE")
    options = parser.parse_args()
    runs = [(system, False, True) for system in options.beside_spin]
    runs += [(system, is_broken, False) for system in options.alone for is_broken in (False, True)]
    rows: list[list[str]] = []
    with tempfile.TemporaryDirectory() as name:
        for system, is_broken, has_spin in runs:
            stem = generate(system, is_broken, Path(name))
            verdict, own = run_plugin(options, stem, Path(name))
            cells = [system.replace(":", ", ") + ", broken" * is_broken, verdict]
            cells += [f"{own.seconds:.2f}", f"{own.megabytes:.0f}", "", "", ""]
            if has_spin:
                states, spin = run_spin(options, stem, Path(name))
                cells[4:] = [f"{int(states):,}", f"{spin.seconds:.1f}", f"{spin.seconds / own.seconds:.0f}"]
            rows.append(cells)
    print_table(["System", "Verdict", "Seconds", "MB", "SPIN's states", "SPIN's seconds", "Times faster"], rows)


if __name__ == "__main__":
    main()
