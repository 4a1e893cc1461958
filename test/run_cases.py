#!/usr/bin/env python3
"""Run C and C++ cases through the plugin and compare its verdicts with the marked ones.

  /* expect PROPERTY WORD */   on the line of a function's name; WORD is a verdict, or
                               quiet (anything but violated) or unproved (anything but verified)
  /* when linked WORD */       after it: WORD is what to expect of the embedded model instead
  /* here */                   a violation must be reported on this line
  // options: A=B ...          plugin options for the file
  // flags: -X ...             compiler flags for the file
A file NAME.pv beside NAME.c holds its rules.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

WORST_FIRST = ("violated", "inconclusive", "tested", "verified")
ALLOWED = {
    "quiet": {"verified", "tested", "inconclusive", "absent"},
    "unproved": {"violated", "tested", "inconclusive"},
}


def directive(case: Path, name: str) -> list[str]:
    return " ".join(re.findall(rf"^// {name}: (.*)", case.read_text(), re.MULTILINE)).split()


def link(model: Path, report: Path, build: Path, options: list[str]) -> None:
    """Replaces the plugin's report with that of the tool, from the embedded model alone."""
    report.unlink()
    settings = [f"--{option}" for option in options if not option.startswith("rules=")]
    command = [f"{build}/bin/pathverify", "link", "--no-cache", str(model), "-o", str(report), *settings]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if not report.exists():
        raise RuntimeError(done.stderr)


def analyse(case: Path, build: Path, clang: str, flags: list[str], is_linked: bool) -> list[dict[str, Any]]:
    options = directive(case, "options")
    if case.with_suffix(".pv").exists():
        options.append(f"rules={case.with_suffix('.pv')}")
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "results.json")
        model = Path(folder, "model.o")
        command = [clang, f"-I{build}/include", f"-fplugin={build}/lib/libpathverify.so", str(case)]
        command += ["-c", "-o", str(model), "-fplugin-arg-pathverify-embed"] if is_linked else ["-fsyntax-only"]
        command += ["-std=c++20"] * (case.suffix == ".cpp") + flags + directive(case, "flags")
        command += [f"-fplugin-arg-pathverify-{option}" for option in [*options, f"json={report}"]]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        if done.returncode or not report.exists():
            raise RuntimeError(next((line for line in done.stderr.splitlines() if "error" in line), "no results"))
        if is_linked:
            link(model, report, build, options)
        results: list[dict[str, Any]] = json.loads(report.read_text())["results"]
        return results


def verdict_of(results: list[dict[str, Any]], function: str, name: str) -> str:
    """The worst verdict among the properties NAME and NAME_*. A mark leaves out the function's scopes."""
    own = [r for r in results if r["function"] == function]
    own = own or [r for r in results if r["function"].endswith(f"::{function}")]
    found = {r["verdict"] for r in own if f"{r['property']}_".startswith(f"{name}_")}
    return next((verdict for verdict in WORST_FIRST if verdict in found), "absent")


def fault(expected: str, verdict: str) -> str | None:
    if verdict in ALLOWED.get(expected, {expected}):
        return None
    if verdict == "verified":
        return "WRONGLY VERIFIED"
    if verdict == "violated":
        return "false alarm"
    return "missed" if expected == "violated" else "undecided"


def score(case: Path, results: list[dict[str, Any]], tally: Counter[str], is_linked: bool) -> None:
    violations = [violation for result in results for violation in result.get("violations", [])]
    reported = {violation["line"] for violation in violations if Path(violation["file"]).name == case.name}
    for number, line in enumerate(case.read_text().splitlines(), 1):
        for name, expected in re.findall(r"/\* expect (\w+) (\w+) \*/", line):
            function = re.findall(r"(~?\w+)\(", line)[0]
            if is_linked and (other := re.search(r"/\* when linked (\w+) \*/", line)):
                expected = other[1]
            verdict = verdict_of(results, function, name)
            problem = fault(expected, verdict)
            tally[problem or "right"] += 1
            if problem:
                print(f"{case}:{number}: {problem}: {function} is {verdict} for {name}, expected {expected}")
        if "/* here */" in line and number not in reported:
            tally["misplaced"] += 1
            print(f"{case}:{number}: no violation is reported on this line")


def find_cases(paths: list[Path], suffixes: set[str]) -> list[Path]:
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return [file for file in files if file.suffix in suffixes]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, help="case files or folders")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--libc++", dest="libcxx", action="store_true", help="run the C++ cases only, with libc++")
    parser.add_argument("--linked", action="store_true", help="judge the model that is embedded in an object file")
    options = parser.parse_args()
    flags = ["-stdlib=libc++"] if options.libcxx else []
    tally: Counter[str] = Counter()
    for case in find_cases(options.paths, {".cpp"} if options.libcxx else {".c", ".cpp", ".m"}):
        try:
            outcome = analyse(case, options.build.resolve(), options.clang, flags, options.linked)
            score(case, outcome, tally, options.linked)
        except (RuntimeError, subprocess.TimeoutExpired) as error:
            tally["not run"] += max(1, case.read_text().count("/* expect "))
            print(f"{case}: {error}")
    right = tally.pop("right", 0)
    print(", ".join([f"{right} right", *(f"{count} {kind}" for kind, count in sorted(tally.items()))]))
    return 1 if tally or not right else 0


if __name__ == "__main__":
    raise SystemExit(main())
