"""Rule files, databases and baselines, as editors and other systems save them."""

import itertools
import json
import unittest
from collections.abc import Iterator

from harness import BROKEN, RULES, lines_of
from tool_harness import ToolTest, places

ACCENTED_RULES = "// Règles\nroot;\n" + RULES.replace("it moves while open", "déjà ouverte")
SOURCE = "é/b ü.c"


def savings(text: str) -> Iterator[bytes]:
    yield ("\ufeff" + text.replace("\n", "\r\n")).encode()
    yield text.replace("\n", "\r").encode()
    yield "".join(line + end for line, end in zip(text.split("\n"), itertools.cycle((" \r\n", "\n")))).encode()
    yield text.rstrip().encode()


def json_savings(text: str) -> Iterator[bytes]:
    yield from savings(text)
    yield json.dumps(json.loads(text), sort_keys=True, separators=(",", ":")).encode()


def json_damages(text: str) -> Iterator[bytes]:
    yield from (text.encode("utf-16"), text.encode("latin-1"))
    for damaged in ("", text[: len(text) // 2], "// ours\n" + text, text.replace("\n", "\n<<<<<<< HEAD\n", 1)):
        yield damaged.encode()


class SavedFiles(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(".pathverify", ACCENTED_RULES)
        self.write(SOURCE, BROKEN)
        entry = self.entry(SOURCE, f"cc -c '{SOURCE}'")
        self.write("compile_commands.json", json.dumps([entry], indent=1, ensure_ascii=False))

    def save(self, name: str, content: bytes) -> None:
        (self.folder / name).write_bytes(content)

    def test_rules(self) -> None:
        def findings() -> tuple[list[str], list[str]]:
            return lines_of(self.check(BROKEN), "warning"), places(self.tool("check", status=1))

        expected = (["a.c:4:3: warning: déjà ouverte [pathverify-door]"], [f"{SOURCE}:4"])
        pasted = ACCENTED_RULES.replace(": ", ":\u00a0").replace("move()", "move\u200b()")
        joined = "\ufeffuse zlib;\n\ufeff" + ACCENTED_RULES
        for content in (*savings(ACCENTED_RULES), pasted.encode(), joined.encode()):
            with self.subTest(content):
                self.save(".pathverify", content)
                self.assertEqual(findings(), expected)

    def test_rules_that_cannot_be_read_prove_nothing(self) -> None:
        for content, error in (
            (ACCENTED_RULES.encode("latin-1"), r":9:24: error: the text is not valid UTF-8"),
            (ACCENTED_RULES.encode("utf-16"), r"\S* error: the text is not valid UTF-8"),
            (ACCENTED_RULES.replace("move()", "“move”()").encode(), r":4:\d+: error: unexpected character U\+201C"),
        ):
            with self.subTest(error):
                self.save(".pathverify", content)
                run = self.check(BROKEN)
                self.assertEqual(run.returncode, 1)
                self.assertRegex(run.stderr, r"\.pathverify" + error)
                self.assertRegex(self.tool("check", status=2).stderr, r"\.pathverify" + error)

    def test_a_database(self) -> None:
        text = (self.folder / "compile_commands.json").read_text()
        clean = self.tool("check", status=1).stdout
        for content in json_savings(text):
            self.save("compile_commands.json", content)
            self.assertEqual(self.tool("check", status=1).stdout, clean, content)
        for content in json_damages(text):
            self.save("compile_commands.json", content)
            self.assertRegex(self.tool("check", status=2).stderr, r"compile_commands.json': \[\d+:\d+", content)

    def test_a_baseline_and_the_reports_that_serve_as_one(self) -> None:
        for status, flag, name in ((0, "--write-baseline", "known"), (1, "-o", "old.json"), (1, "-o", "old.sarif")):
            self.tool("check", flag, name, status=status)
            text = (self.folder / name).read_text()
            for content in json_savings(text):
                self.save(name, content)
                output = self.tool("check", "--baseline", name, status=0).stdout
                self.assertIn("0 new warnings, 1 in the baseline\n", output, content)
            for content in json_damages(text):
                self.save(name, content)
                run = self.tool("check", "--baseline", name, "--write-baseline", name, status=2)
                self.assertRegex(run.stderr, rf"cannot read the baseline '{name}': \[\d+:\d+", content)
                self.assertEqual((self.folder / name).read_bytes(), content)


if __name__ == "__main__":
    unittest.main()
