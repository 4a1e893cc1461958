"""A scratch folder in which tests run the compiler with the plugin."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PATHVERIFY_BUILD", ROOT / "build"))
CLANG = os.environ.get("PATHVERIFY_CLANG", "clang-22")
CLANG_MAJOR = int(os.environ.get("PATHVERIFY_CLANG_MAJOR", "22"))
PLUGIN = BUILD / "lib/libpathverify.so"
CLANGD = BUILD / "bin/pathverify-clangd"
TIDY = f"clang-tidy-{CLANG_MAJOR}"
TIDY_MODULE = BUILD / "lib/libpathverify-tidy.so"

RULES = """\
property door {
  event open: open_door();  event close: close_door();  event move: move();
  automaton {
    start shut;  accept shut, ajar;
    shut -close-> shut;  shut -move-> shut;  shut -open-> ajar;
    ajar -open-> ajar;   ajar -close-> shut;
    ajar -move-> error "it moves while open";
  }
}
"""
# Each begins with one line of declarations, so a test's own code starts on line 2.
DECLARATIONS = "void open_door(void), close_door(void), move(void);\n"
CORRECT = DECLARATIONS + "void good(int x) { if (x) open_door(); if (x) close_door(); move(); }\n"
BROKEN = DECLARATIONS + "void bad(void) {\n  open_door();\n  move();\n}\n"
CLOSES_TWICE = 'FILE *f = fopen("x", "r"); if (!f) return; fclose(f); fclose(f);'
# It breaks the property `door` and then `stdio`.
BROKEN_TWICE = BROKEN + f"#include <stdio.h>\nvoid twice(void) {{ {CLOSES_TWICE} }}\n"
WARNING = "it moves while open [pathverify-door]"

Run = subprocess.CompletedProcess[str]


def option(setting: str) -> str:
    return f"-fplugin-arg-pathverify-{setting}"


def examples(page: str, language: str) -> list[str]:
    """The fenced blocks of one language in a page of the manual."""
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def lines_of(run: Run, level: str) -> list[str]:
    """The diagnostics of one level, without their source excerpts."""
    return re.findall(rf"^(?:\S+: )?{level}: .*", run.stderr, re.MULTILINE)


class PluginTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.write(".pathverify", "root;\n" + RULES)

    def write(self, name: str, text: str) -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name

    def execute(self, *command: str | Path, stdin: str = "") -> Run:
        return subprocess.run(
            command, cwd=self.folder, input=stdin, capture_output=True, text=True, errors="replace", timeout=300
        )

    def clang(self, *arguments: str, stdin: str = "") -> Run:
        run = self.execute(CLANG, f"-I{BUILD}/include", f"-fplugin={PLUGIN}", *arguments, stdin=stdin)
        self.assertIn(run.returncode, (0, 1), run.stderr)
        self.assertNotIn("Stack dump", run.stderr)
        return run

    def check(self, source: str, *flags: str, name: str = "a.c") -> Run:
        return self.clang("-fsyntax-only", self.write(name, source), *flags)

    def results(self, name: str = "out.json") -> list[dict[str, Any]]:
        report = json.loads((self.folder / name).read_bytes().decode("utf-8"))
        self.assertEqual(report["version"], 1)
        return list(report["results"])

    def assert_silent(self, run: Run) -> None:
        self.assertEqual((run.returncode, run.stderr), (0, ""))

    def assert_one(self, run: Run, level: str, pattern: str) -> None:
        """Exactly one diagnostic has this level, and only an error fails the compile."""
        found = lines_of(run, level)
        self.assertEqual(len(found), 1, run.stderr)
        self.assertRegex(found[0], pattern)
        self.assertEqual(run.returncode, int(level == "error"), run.stderr)
