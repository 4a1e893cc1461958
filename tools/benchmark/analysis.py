"""Run the plugin on the entries of a compilation database."""

import argparse
import json
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
OUTPUT_FLAGS = {"-c", "-MD", "-MMD", "-MP"}
OUTPUT_FLAGS_WITH_VALUE = {"-o", "-MF", "-MT", "-MQ"}

Result = dict[str, Any]


@dataclass(frozen=True)
class Source:
    """One entry of a compilation database."""

    project: Path
    directory: Path
    file: Path
    flags: tuple[str, ...]  # with the file itself, without the compiler and its outputs

    @property
    def name(self) -> str:
        inside = self.file.is_relative_to(self.project)
        return f"{self.project.name}/{self.file.relative_to(self.project if inside else self.file.anchor)}"


@dataclass(frozen=True, order=True)
class Finding:
    """A warning. It has no column, which an edit to its line would move."""

    file: str
    line: int
    property: str
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message} [{self.property}]"


@dataclass
class Outcome:
    source: Source
    failure: str  # empty, "timeout", "crash" or "error"
    seconds: float
    diagnostics: str
    results: list[Result] = field(default_factory=list)

    def path(self, file: str) -> Path:
        return (self.source.directory / file).resolve()

    def findings(self) -> set[Finding]:
        return {
            Finding(str(self.path(violation["file"])), violation["line"], result["property"], violation["message"])
            for result in self.results
            for violation in result["violations"]
            if not violation.get("suppressed")
        }


def input_flags(command: list[str]) -> tuple[str, ...]:
    flags = []
    arguments = iter(command[1:])
    for argument in arguments:
        if argument in OUTPUT_FLAGS_WITH_VALUE:
            next(arguments, None)
        elif argument not in OUTPUT_FLAGS:
            flags.append(argument)
    return tuple(flags)


def load_sources(projects: Sequence[Path]) -> list[Source]:
    """Each file once, in a fixed order."""
    sources: dict[Path, Source] = {}
    for project in projects:
        database = project / "compile_commands.json"
        try:
            for entry in json.loads(database.read_text()):
                directory = Path(entry["directory"])
                file = (directory / entry["file"]).resolve()
                flags = input_flags(entry.get("arguments") or shlex.split(entry["command"]))
                sources.setdefault(file, Source(project.resolve(), directory, file, flags))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise SystemExit(f"error: cannot read {database}: {error}")
    return sorted(sources.values(), key=lambda source: source.name)


@dataclass(frozen=True)
class Compiler:
    clang: str
    plugin: Path
    options: Sequence[str]
    timeout: float

    @property
    def include(self) -> Path:
        return self.plugin.parents[1] / "include"

    @property
    def plugin_flags(self) -> list[str]:
        settings = [f"-fplugin-arg-pathverify-{option}" for option in [*self.options, "no-error"]]
        return [f"-fplugin={self.plugin}", f"-I{self.include}", *settings]

    def command(self, source: Source, flags: Sequence[str]) -> list[str]:
        return [self.clang, *source.flags, "-fno-crash-diagnostics", *flags]

    def run(self, source: Source, flags: Sequence[str]) -> subprocess.CompletedProcess[str]:
        command = self.command(source, ["-Wno-everything", *flags])
        return subprocess.run(
            command, cwd=source.directory, capture_output=True, text=True, errors="replace", timeout=self.timeout
        )

    def analyse(self, source: Source, flags: Sequence[str] = ()) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder, "results.json")
            plugin = [*self.plugin_flags, f"-fplugin-arg-pathverify-json={report}"]
            start = time.monotonic()
            try:
                done = self.run(source, ["-fsyntax-only", *plugin, *flags])
            except subprocess.TimeoutExpired:
                return Outcome(source, "timeout", self.timeout, "")
            seconds = time.monotonic() - start
            if done.returncode or not report.exists():
                crashed = done.returncode not in (0, 1) or "Stack dump" in done.stderr
                return Outcome(source, "crash" if crashed else "error", seconds, done.stderr)
            return Outcome(source, "", seconds, done.stderr, json.loads(report.read_text())["results"])

    @property
    def tool(self) -> Path:
        return self.plugin.parents[1] / "bin/pathverify"

    def analyse_whole(self, source: Source, flags: Sequence[str] = ()) -> Outcome:
        """The results of all its project as one program. Only `source` gets the flags."""
        entries = [
            {
                "directory": str(each.directory),
                "file": str(each.file),
                "arguments": [self.clang, *each.flags, *(flags if each == source else ())],
            }
            for each in load_sources([source.project])
        ]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "compile_commands.json").write_text(json.dumps(entries))
            command = [str(self.tool), "check", "-p", folder, "--whole-program", "--no-cache", "--format=json", "-j1"]
            command += [f"--{option}" for option in self.options]
            start = time.monotonic()
            try:
                done = subprocess.run(command, cwd=source.project, capture_output=True, text=True, timeout=self.timeout)
            except subprocess.TimeoutExpired:
                return Outcome(source, "timeout", self.timeout, "")
        seconds = time.monotonic() - start
        if done.returncode not in (0, 1):
            return Outcome(source, "error" if done.returncode > 0 else "crash", seconds, done.stderr)
        return Outcome(source, "", seconds, done.stderr, json.loads(done.stdout)["results"])


def add_compiler_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plugin", type=Path, default=ROOT / "build/lib/libpathverify.so")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--option", action="append", default=[], help="a plugin option, as NAME or NAME=VALUE")
    parser.add_argument("--timeout", type=float, default=120, help="seconds a file (default: 120)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("projects", nargs="+", type=Path, help="folders that hold a compile_commands.json")
    add_compiler_arguments(parser)
    parser.add_argument("-j", "--jobs", type=int, default=2)


def compiler_from(options: argparse.Namespace) -> Compiler:
    if not options.plugin.is_file():
        raise SystemExit(f"error: no plugin at {options.plugin}; build it, or give --plugin")
    return Compiler(options.clang, options.plugin.resolve(), options.option, options.timeout)
