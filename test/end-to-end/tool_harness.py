"""A scratch project in which tests run the `pathverify` program."""

import json
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

from harness import BUILD, PluginTest, Run

TOOL = BUILD / "bin/pathverify"


def places(run: Run) -> list[str]:
    """`FILE:LINE` of each warning."""
    return re.findall(r"^(.+:\d+):\d+: warning: ", run.stdout, re.MULTILINE)


class ToolTest(PluginTest):
    def tool(self, *arguments: str, status: int, folder: str = ".", program: Path = TOOL) -> Run:
        run = subprocess.run(
            [program, *arguments], cwd=self.folder / folder, capture_output=True, text=True, timeout=300
        )
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run

    def report(self, *arguments: str, status: int) -> dict[str, Any]:
        return dict(json.loads(self.tool("check", "--format=json", *arguments, status=status).stdout))

    def entry(self, file: str, command: str | list[str] = "", folder: str = ".") -> dict[str, Any]:
        key = "arguments" if isinstance(command, list) else "command"
        return {"directory": str(self.folder / folder), "file": file, key: command or f"cc -c {shlex.quote(file)}"}

    def database(self, *entries: dict[str, Any]) -> None:
        self.write("build/compile_commands.json", json.dumps(entries, indent=1))

    def project(self, sources: dict[str, str]) -> None:
        """Writes the files, and a database of those that are no headers."""
        for name, text in sources.items():
            self.write(name, text)
        self.database(*(self.entry(name) for name in sources if not name.endswith(".h")))

    def files(self) -> set[Path]:
        return set(self.folder.rglob("*"))
