#!/usr/bin/env python3
"""Run the plugin over whole projects and summarise its verdicts, failures, times and warnings."""

import argparse
import json
import re
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from analysis import Outcome, Result, add_arguments, compiler_from, load_sources

VERDICTS = ("verified", "violated", "tested", "inconclusive")


def save(outcome: Outcome, folder: Path) -> None:
    stem = folder / outcome.source.name
    stem.parent.mkdir(parents=True, exist_ok=True)
    Path(f"{stem}.txt").write_text(outcome.diagnostics)
    report = Path(f"{stem}.json")
    if outcome.failure:
        report.unlink(missing_ok=True)
    else:
        report.write_text(json.dumps({"version": 1, "results": outcome.results}, indent=1))


def distinct_results(outcomes: list[Outcome]) -> list[tuple[Outcome, Result]]:
    """A root in a header counts once for each verdict it gets, however many files include it."""
    distinct: dict[tuple[object, ...], tuple[Outcome, Result]] = {}
    for outcome in outcomes:
        for result in outcome.results:
            fields = (result[name] for name in ("line", "function", "signature", "property", "verdict"))
            distinct.setdefault((outcome.source.project, outcome.path(result["file"]), *fields), (outcome, result))
    return list(distinct.values())


def print_row(project: str, name: str, counts: Counter[str]) -> None:
    decided = (counts["verified"] + counts["violated"]) / max(1, counts.total())
    print(f"{project:<12}{name:<20}" + "".join(f"{counts[verdict]:>13}" for verdict in VERDICTS) + f"{decided:>10.1%}")


def print_verdicts(results: list[tuple[Outcome, Result]]) -> None:
    table: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for outcome, result in results:
        table[outcome.source.project.name][result["property"]][result["verdict"]] += 1
    print(f"{'project':<12}{'property':<20}" + "".join(f"{verdict:>13}" for verdict in VERDICTS) + f"{'decided':>10}")
    for project, properties in sorted(table.items()):
        for name, counts in sorted(properties.items()):
            print_row(project, name, counts)
        print_row(project, "(all)", sum(properties.values(), Counter()))
    print_row("(all)", "(all)", Counter(result["verdict"] for _, result in results))


def print_reasons(results: list[tuple[Outcome, Result]], limit: int) -> None:
    """Groups the reasons that differ only in names, places and numbers."""
    examples: dict[str, list[str]] = defaultdict(list)
    for outcome, result in results:
        if result["verdict"] == "inconclusive":
            reason = result.get("reason", "")
            kind = re.sub(r"'[^']*'|[^\s(]+:\d+(:\d+)?|\b\d+\b", "_", reason)
            examples[kind].append(f"{outcome.source.name} {result['function']} [{result['property']}]: {reason}")
    print("\nCommonest reasons for inconclusive:")
    for kind, found in sorted(examples.items(), key=lambda item: -len(item[1]))[:limit]:
        print(f"{len(found):>6}  {kind}\n          {found[0]}")


def print_files(outcomes: list[Outcome], limit: int) -> None:
    failed = [outcome for outcome in outcomes if outcome.failure]
    print(f"\nFailures: {len(failed)} of {len(outcomes)} files")
    for outcome in failed:
        print(f"  {outcome.failure}: {outcome.source.name}")
    print(f"\nSlowest files, of {sum(outcome.seconds for outcome in outcomes):.1f} s in all:")
    for outcome in sorted(outcomes, key=lambda outcome: -outcome.seconds)[:limit]:
        print(f"{outcome.seconds:>8.2f} s  {outcome.source.name}")


def print_warnings(outcomes: list[Outcome]) -> None:
    findings = sorted({finding for outcome in outcomes for finding in outcome.findings()})
    print(f"\nDistinct warnings: {len(findings)}")
    for finding in findings:
        print(f"  {finding}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("-o", "--out", type=Path, required=True, help="folder for each file's JSON and diagnostics")
    parser.add_argument("--top", type=int, default=10, help="how many reasons and slow files to list")
    options = parser.parse_args()
    compiler = compiler_from(options)

    outcomes = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(compiler.analyse, load_sources(options.projects)):
            save(outcome, options.out)
            outcomes.append(outcome)

    results = distinct_results(outcomes)
    print_verdicts(results)
    print_reasons(results, options.top)
    print_files(outcomes, options.top)
    print_warnings(outcomes)
    return 1 if any(outcome.failure for outcome in outcomes) else 0


if __name__ == "__main__":
    raise SystemExit(main())
