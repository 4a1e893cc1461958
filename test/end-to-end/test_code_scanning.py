"""What GitHub's code scanning needs of a SARIF log, and the workflow of the manual."""

import json
import os
import re
import textwrap
import unittest
from typing import Any
from unittest import mock

from harness import BROKEN, BUILD, CORRECT, DECLARATIONS, RULES, examples
from tool_harness import ToolTest

[WORKFLOW] = examples("code-scanning.md", "yaml")
PROJECT = """\
cmake_minimum_required(VERSION 3.25)
project(lift C)
add_library(lift old.c user.c "é b.c" -dash.c)
"""


def line_hash(text: str, line: int) -> str:
    """As the upload action has it, for a line that is like no other."""
    rest = re.sub("[ \t]", "", "\n".join(re.split("\r\n|\r|\n", text)[line - 1:])) + "\uffff" + "\0" * 100
    units = memoryview(rest.encode("utf-16-le")).cast("H")[:100]
    return f"{sum(unit * 37 ** (99 - index) for index, unit in enumerate(units)) % 2**64:x}:1"


class CodeScanning(ToolTest):
    def log(self) -> dict[str, Any]:
        [run] = json.loads((self.folder / "pathverify.sarif").read_text())["runs"]
        return dict(run)

    def scan(self, source: str) -> dict[str, Any]:
        (self.folder / "a.c").write_bytes(source.encode())
        self.tool("check", "a.c", "-o", "pathverify.sarif", status=1)
        return self.log()

    def test_the_required_fields(self) -> None:
        self.write(".pathverify", "root;" + RULES.replace("door {", f'door "{"long " * 300}" {{'))
        run = self.scan(BROKEN)
        for rule in run["tool"]["driver"]["rules"]:
            self.assertIn(f"NOLINT({rule['id']})", rule["help"]["text"])
            for name in ("shortDescription", "fullDescription"):
                self.assertIn(len(rule[name]["text"]), range(1, 1001))
        [result] = run["results"]
        steps = [step["location"] for step in result["codeFlows"][0]["threadFlows"][0]["locations"]]
        self.assertEqual(
            [location["physicalLocation"]["region"] for location in (result["locations"][0], steps[0])],
            [
                {"startLine": 4, "startColumn": 3, "endLine": 4, "endColumn": 7},
                {"startLine": 3, "startColumn": 3, "endLine": 3, "endColumn": 12},
            ],
        )

    def keys(self, source: str) -> list[str]:
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in self.scan(source)["results"]]

    def test_alerts_are_matched_as_the_upload_action_matches_them(self) -> None:
        for source in (BROKEN, BROKEN.replace("\n", "\r\n"), BROKEN + "\t// é😀\n" + CORRECT):
            self.assertEqual(self.keys(source), [line_hash(source, 4)])

    def test_two_warnings_on_a_line_are_two_alerts(self) -> None:
        source = DECLARATIONS + "void f(void) { open_door(); move(); } void g(void) { open_door(); move(); }\n"
        self.assertEqual(len(set(self.keys(source))), 2)

    def commit(self, files: dict[str, str], *removed: str) -> None:
        for name, text in files.items():
            self.write(name, text)
        for name in removed:
            (self.folder / name).unlink()
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        for command in (["init"], ["add", "--", *files, *removed], [*identity, "commit", "-m", "Change"]):
            run = self.execute("git", *command)
            self.assertEqual(run.returncode, 0, run.stderr)

    def run_workflow(self, event: str, status: int = 0) -> list[str]:
        """Gives the files that get alerts."""
        steps = re.findall(r"(?m)^( +)run: \|\n((?:\1 .*\n)+)", WORKFLOW)
        self.assertEqual(len(steps), WORKFLOW.count(" run: "))
        with mock.patch.dict(os.environ, GITHUB_EVENT_NAME=event, PATH=f"{BUILD}/bin:{os.environ['PATH']}"):
            runs = [self.execute("bash", "-eo", "pipefail", "-c", textwrap.dedent(text)) for _, text in steps]
        self.assertEqual([run.returncode for run in runs], [0, status], "".join(run.stderr for run in runs))
        self.assertIn("sarif_file: pathverify.sarif", WORKFLOW)
        self.assertTrue(self.log()["invocations"][0]["executionSuccessful"])
        places = [result["locations"][0]["physicalLocation"] for result in self.log()["results"]]
        return sorted(place["artifactLocation"]["uri"] for place in places)

    def test_the_workflow(self) -> None:
        patch = mock.patch.dict(os.environ, GIT_CONFIG_GLOBAL=str(self.folder / "gitconfig"))
        patch.start()
        self.addCleanup(patch.stop)
        user = DECLARATIONS + '#include "step.h"\nvoid user(void) { STEP(); move(); }\n'
        sources = {"old.c": BROKEN, "user.c": user, "é b.c": "", "-dash.c": "", "gone.c": ""}
        self.commit({"CMakeLists.txt": PROJECT, "step.h": "#define STEP close_door\n", **sources})
        self.assertEqual(self.run_workflow("push"), ["old.c"])
        self.commit({"step.h": "#define STEP open_door\n", "é b.c": BROKEN, "-dash.c": BROKEN, "NEWS": ""}, "gone.c")
        self.assertEqual(self.run_workflow("pull_request"), ["%C3%A9%20b.c", "-dash.c", "user.c"])
        self.commit({"README.md": ""})
        self.assertEqual(self.run_workflow("pull_request"), [])
        self.commit({"not-built.c": "", "old.c": "\n" + BROKEN})
        self.assertEqual(self.run_workflow("pull_request", status=1), ["old.c"])


if __name__ == "__main__":
    unittest.main()
