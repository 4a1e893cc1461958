"""Follows pages of the manual from top to bottom, as a reader would.

A block that begins with `// NAME` is saved as that file, and a `diff` block edits one. In a `console` block, each
command after `$ ` must print the lines below it, where `...` stands for any number of lines.
"""

import re
import shutil
import unittest

from harness import BUILD, CLANG_MAJOR, ROOT, PluginTest


class Manual(PluginTest):
    maxDiff = None

    def follow(self, page: str) -> None:
        self.write(".pathverify", "root;")
        shutil.copytree(ROOT / "docs/examples", self.folder / "docs/examples")
        self.status = commands = 0
        for language, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text()):
            if name := re.match(r"// (\S+)\n", text):
                self.write(name[1], text)
            elif language == "diff":
                self.edit(text)
            elif language == "console":
                for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
                    self.type(command, expected)
                    commands += 1
        self.assertGreater(commands, 0)

    def edit(self, diff: str) -> None:
        header, *lines = diff.splitlines(keepends=True)
        name = header.split()[1]
        old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        text = (self.folder / name).read_text()
        self.assertEqual(text.count(old), 1, diff)
        self.write(name, text.replace(old, new))

    def type(self, command: str, expected: str) -> None:
        command = re.sub(r"\b(clang|clang-tidy)-22\b", rf"\1-{CLANG_MAJOR}", command)
        script = f'exec 2>&1; PV=$0; PATH=$PV/bin:$PATH; (exit {self.status}); {command}'
        run = self.execute("bash", "-c", script, BUILD)
        self.status = run.returncode
        pattern = "".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in expected.splitlines(True))
        if not re.fullmatch(pattern, run.stdout):
            self.assertEqual(run.stdout, expected, command)

    def test_threads(self) -> None:
        self.follow("threads.md")

    def test_firmware(self) -> None:
        self.follow("firmware.md")

    def test_lock_order(self) -> None:
        self.follow("packs/lock_order.md")

    def test_tutorial(self) -> None:
        self.follow("tutorial.md")

    def test_tool(self) -> None:
        self.follow("tool.md")

    def test_cookbook(self) -> None:
        self.follow("cookbook.md")

    def test_advice(self) -> None:
        self.follow("advice.md")

    def test_reports(self) -> None:
        self.follow("reports.md")

    def test_graphs_and_paths(self) -> None:
        self.follow("graphs.md")


if __name__ == "__main__":
    unittest.main()
