"""Scratch programs of several files, built with embedded models."""

import json
from typing import Any

from harness import DECLARATIONS, option
from tool_harness import ToolTest

EVENTS = "void open_door(void) {}\nvoid close_door(void) {}\nvoid move(void) {}\n"
# Neither file is wrong by itself.
OPENER = DECLARATIONS + "void enter(void) { open_door(); }\n"
CAREFUL_OPENER = DECLARATIONS + "void enter(void) { open_door(); close_door(); }\n"
MAIN = DECLARATIONS + "void enter(void);\nint main(void) { enter(); move(); }\n"


def verdicts_in(report: dict[str, Any]) -> dict[str, str]:
    return {result["function"]: result["verdict"] for result in report["results"]}


class LinkTest(ToolTest):
    def succeed(self, *command: str) -> None:
        run = self.execute(*command)
        self.assertEqual(run.returncode, 0, run.stderr)

    def objects(self, sources: dict[str, str], *flags: str) -> list[str]:
        """Writes the files, and compiles those that are no headers."""
        made = []
        for name, text in sources.items():
            self.write(name, text)
        for name in sources:
            if not name.endswith(".h"):
                made.append(name.rsplit(".", 1)[0] + ".o")
                run = self.clang("-c", "-w", option("embed"), *flags, name, "-o", made[-1])
                self.assertEqual(run.returncode, 0, run.stderr)
        return made

    def linked(self, *arguments: str, status: int) -> dict[str, Any]:
        return dict(json.loads(self.tool("link", "--no-cache", "--format=json", *arguments, status=status).stdout))

    def assert_verdicts(self, files: list[str], **expected: str) -> None:
        found = verdicts_in(self.linked(*files, status=int("violated" in expected.values())))
        self.assertEqual({name: found.get(name, "absent") for name in expected}, expected)

    def assert_program(self, sources: dict[str, str], **expected: str) -> None:
        self.assert_verdicts(self.objects(sources), **expected)
