"""Runs a batch of programs, verifies them, and compares the two."""

import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from program import Batch, Program, Property

PRELUDE = """#include <stdbool.h>
#include <stdint.h>
#ifdef __cplusplus
#define NOTHROW noexcept
#else
#define NOTHROW
#endif
struct res { int state; };
typedef HANDLE H;
H res_open(void) NOTHROW;
void res_take(H) NOTHROW, res_use(H) NOTHROW, res_close(H) NOTHROW, work(void) NOTHROW;
#define EVENTS(program) void a##program(void), b##program(void), c##program(void);
#ifdef RECORDING
#include "recorder.h"
// Each run of an entry finds its static once flags unset.
#define RESET(flag) memset((void *)&flag, 0, sizeof flag)
#else
#define RESET(flag)
#define EMIT(event, program) event##program()
#endif
"""
SOURCE_STEM = "programs"
FAULTS = ("WRONGLY VERIFIED", "false alarm", "false trace")


class Step(NamedTuple):
    line: int
    what: str
    object: int


Run = list[Step]
# In a trace: any steps may come here.
GAP = Step(0, "", 0)


@dataclass
class Compiler:
    clang: str
    plugin: Path
    folder: Path
    precompiled: dict[tuple[str, ...], Path] = field(default_factory=dict)

    def compile(self, source: Path, *flags: str) -> None:
        language = ["--driver-mode=g++", "-std=c++20"] * (source.suffix != ".c")
        subprocess.run([self.clang, *language, "-w", *flags, source], check=True)

    def header_flags(self, batch: Batch) -> list[str]:
        """Parsing the C++ library takes longer than all the programs of a file, so it is done once."""
        if batch.suffix == ".c":
            return []
        if batch.headers not in self.precompiled:
            header = self.folder / f"library{len(self.precompiled)}.hpp"
            header.write_text(includes_of(batch))
            self.precompiled[batch.headers] = header.with_suffix(".pch")
            self.compile(header, "-fpch-instantiate-templates", "-o", str(self.precompiled[batch.headers]))
        return ["-include-pch", str(self.precompiled[batch.headers])]


class Outcome(NamedTuple):
    # One of FAULTS, or else "proved", "found", "found in part", "unconfirmed", "undecided" or "no events".
    kind: str
    property: Property
    detail: str


def includes_of(batch: Batch) -> str:
    return "".join(f"#include <{header}>\n" for header in batch.headers)


def source_of(batch: Batch) -> str:
    head = includes_of(batch) + PRELUDE.replace("HANDLE", batch.handle_type)
    texts = ("\n".join(program.lines()).replace("@", str(index)) for index, program in enumerate(batch.programs))
    return head + batch.helpers + "\n".join(texts) + "\n"


def runs_of(batch: Batch, source: Path, compiler: Compiler) -> list[list[Run]]:
    call = "(*current)(input & 1, input & 2, input >> 2);"
    main = source.with_stem("main")
    main.write_text(f"""#include "{source.name}"
static void (*cases[])(bool, bool, unsigned char) = {{{"".join(f"case{i}, " for i in range(len(batch.programs)))}0}};
static void (**current)(bool, bool, unsigned char);
static void run(int input) {{ {f"try {{ {call} }} catch (...) {{}}" if batch.suffix == ".cpp" else call} }}
int main(void) {{ for (current = cases; *current; current++) print_runs(run, {4 * batch.values_of_n}); }}
""")
    program = compiler.folder / "program"
    flags = ["-DRECORDING", "-D_GNU_SOURCE", f"-I{Path(__file__).parent}", *compiler.header_flags(batch)]
    compiler.compile(main, *flags, "-o", str(program))
    printed = subprocess.run([program], check=True, capture_output=True, text=True, timeout=600).stdout
    return [
        [[Step(int(a), b, int(c)) for a, b, c in re.findall(r"(\d+):(.):(\d+)", run)] for run in part.split(";")[:-1]]
        for part in printed.split("end\n")[:-1]
    ]


def views_of(run: Run) -> list[Run]:
    """The run as each object sees it: its own events, and every branch."""
    objects = {step.object for step in run if step.what.islower()} or {0}
    return [[step for step in run if step.what.isupper() or step.object == seen] for seen in objects]


def word_of(view: Run) -> str:
    return "".join(step.what for step in view if step.what.islower())


def breaks(view: Run, rule: Property) -> bool:
    word = word_of(view)
    if rule.forbidden and rule.forbidden in word:
        word = word[: word.index(rule.forbidden) + len(rule.forbidden) - 1]
    return not rule.accepts(word)


def steps_of(violation: dict[str, Any], lines: list[str]) -> Run:
    """The events of a warning, and those of its branches that are a whole `if`."""
    steps = []
    for note in violation["trace"]:
        if times := re.search(r"happens (?:(\d+) times )?here", note["note"]):
            steps += [Step(note["line"], note["event"], 0)] * int(times[1] or 1)
        elif note["note"].startswith(("more turns", "more events")):
            steps.append(GAP)
        elif (test := re.fullmatch("'(.*)' is (true|false)", note["note"])) and (
            Path(note["file"]).stem == SOURCE_STEM and lines[note["line"] - 1] == f"if ({test[1]}) {{"
        ):
            steps.append(Step(note["line"], test[2][0].upper(), 0))
    return steps


def produces(view: Run, told: Run) -> bool:
    """Whether the run begins with the events that are told, with the branches that are told in between."""
    anything, branches = "(?:\\d+. )*", "(?:\\d+[TF] )*"
    pattern = "".join(anything if step == GAP else f"{branches}(?:0|{step.line}){step.what} " for step in told)
    return bool(re.match(pattern, "".join(f"{step.line}{step.what} " for step in view)))


def contains(view: Run, told: Run) -> bool:
    """Whether the events that are told happen in that order, perhaps among others."""
    rest = iter(view)
    steps = (step for step in told if step.what.islower())
    return all(any(real.what == step.what and real.line in (0, step.line) for real in rest) for step in steps)


def compare(
    program: Program, views: list[Run], rule: Property, result: dict[str, Any] | None, lines: list[str]
) -> Outcome:
    bad = [view for view in views if breaks(view, rule)]
    if result is None and not any(map(word_of, views)):
        return Outcome("no events", rule, "")
    if result is None or result["verdict"] == "verified":
        return Outcome(FAULTS[0], rule, f"the run '{word_of(bad[0])}'") if bad else Outcome("proved", rule, "")
    if result["verdict"] != "violated":
        return Outcome("undecided", rule, result["reason"])
    kind = "found"
    for violation in result["violations"]:
        told = steps_of(violation, lines)
        # An object whose origin was lost is told from where it is met, if it goes wrong from there on.
        if rule.name == "res" and len(word_of(told)) > 1:
            told.insert(0, GAP)
        if any(produces(view, told) for view in bad):
            continue
        if not program.is_exhaustive:
            kind = "found in part" if bad else "unconfirmed"
            continue
        # What `va_arg` gives is not modelled. A trace has the events under one name, and guesses how the two compare.
        if not program.uses_va_arg or not any(contains(view, told) for view in bad):
            notes = "; ".join(note["note"] for note in violation["trace"])
            return Outcome(FAULTS[2] if bad else FAULTS[1], rule, f"{violation['message']} ({notes})")
        kind = "found in part"
    return Outcome(kind, rule, "")


def rules_of(programs: list[Program], rules: list[Property]) -> str:
    entries = "".join(f"entry case{index};\n" for index, program in enumerate(programs) if program.is_entry)
    texts = dict.fromkeys(rule.rules.replace("@", str(index)) for index, rule in enumerate(rules))
    return "disable stdio, fd, mutex;\n" + entries + "".join(texts)


def try_batch(batch: Batch, compiler: Compiler) -> list[Outcome]:
    source = compiler.folder / f"{SOURCE_STEM}{batch.suffix}"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(source_of(batch))
    views = [[view for run in runs for view in views_of(run)] for runs in runs_of(batch, source, compiler)]
    rules = [p.choose_property(set(map(word_of, seen))) for p, seen in zip(batch.programs, views, strict=True)]
    source.with_suffix(".pv").write_text(rules_of(batch.programs, rules))
    report = source.with_suffix(".json")
    report.unlink(missing_ok=True)
    settings = (f"rules={source.with_suffix('.pv')}", f"json={report}")
    options = [f"-fplugin-arg-pathverify-{setting}" for setting in settings]
    compiler.compile(source, "-fsyntax-only", f"-fplugin={compiler.plugin}", *options, *compiler.header_flags(batch))
    results = {(result["function"], result["property"]): result for result in json.loads(report.read_text())["results"]}
    lines = source.read_text().splitlines()
    return [
        compare(program, views[index], rule, results.get((f"case{index}", rule.name.replace("@", str(index)))), lines)
        for index, (program, rule) in enumerate(zip(batch.programs, rules))
    ]
