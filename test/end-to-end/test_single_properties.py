"""`disable=` and `no-error=`, in every front."""

import json
import re
import unittest

from editor import ERROR, WARNING, Editor, place
from harness import BROKEN, BROKEN_TWICE, CLANGD, RULES, TIDY, TIDY_MODULE, Run, examples, option
from link_harness import LinkTest
from tool_harness import places


def levels(run: Run) -> list[str]:
    """The level and the property of each finding."""
    found = re.findall(r": (warning|error|remark): .*?\[pathverify-(\w+)", run.stdout + run.stderr)
    return [" ".join(each) for each in found]


class SingleProperties(LinkTest):
    def rule(self, text: str) -> None:
        self.write(".pathverify", f"root; {RULES} {text}")

    def test_the_plugin(self) -> None:
        for flags, status, expected in (
            ([option("disable=std*")], 1, ["error door"]),
            ([option("disable=stdio"), option("disable=door")], 0, []),
            ([option("no-error=door")], 1, ["warning door", "error stdio"]),
            ([option("no-error=door"), option("no-error=s*")], 0, ["warning door", "warning stdio"]),
            ([option("no-error=false")], 1, ["error door", "error stdio"]),
            (["-Wno-unknown-warning-option", "-Wno-error=pathverify-stdio", "-Wno-pathverify-door"], 0,
             ["warning stdio"]),
        ):
            with self.subTest(flags):
                run = self.check(BROKEN_TWICE, "-Werror", *flags)
                self.assertEqual((run.returncode, levels(run)), (status, expected))
        for setting in ("disable", "disable=a,b", "no-error="):
            self.assert_one(self.check("", option(setting)), "error", "takes one property or glob")

    def test_rules_and_arguments_add_up(self) -> None:
        self.rule('option no-error = "d*";')
        self.assertEqual(levels(self.check(BROKEN_TWICE, "-Werror", option("disable=stdio"))), ["warning door"])

    def test_the_tool(self) -> None:
        objects = self.objects({"a.c": BROKEN_TWICE}, option("disable=stdio"))
        for command in (["check", "a.c"], ["check", "--whole-program", "a.c"], ["link", *objects]):
            with self.subTest(command):
                run = self.tool(*command, "--no-cache", "--disable=d*", "--disable", "mutex*", status=1)
                self.assertEqual(levels(run), ["warning stdio"])
                self.assertNotRegex(run.stdout, "door|mutex")
                self.tool(*command, "--no-cache", "--no-error=door", "--no-error", status=1)
                run = self.tool(*command, "--no-cache", "--no-error=door", "--no-error=stdio", status=0)
                self.assertEqual(levels(run), ["warning door", "warning stdio"])
        self.assertIn("disabled: door", self.tool("rules", "--disable=door", status=0).stdout)

    def test_in_a_program_one_folder_does_not_speak_for_another(self) -> None:
        self.project({"a.c": BROKEN, "lax/b.c": "int b;"})
        self.write("lax/.pathverify", "option disable = door;")
        self.assertEqual(places(self.tool("check", "--whole-program", "--no-cache", status=1)), ["a.c:4"])
        self.rule("option no-error = door;")
        self.assertEqual(places(self.tool("check", "--whole-program", "--no-cache", status=0)), ["a.c:4"])
        self.rule("option disable = door;")
        self.assertEqual(places(self.tool("check", "--whole-program", "--no-cache", status=0)), [])

    def test_clang_tidy(self) -> None:
        self.write("a.c", BROKEN_TWICE)
        for name, value, status, expected in (
            ("disable", "fd, stdio", 1, ["error door"]),
            ("no-error", "door;stdio", 0, ["remark door", "remark stdio"]),
        ):
            settings = {"Checks": "-*,pathverify-*", "WarningsAsErrors": "*"}
            config = json.dumps({**settings, "CheckOptions": {f"pathverify-protocol.{name}": value}})
            run = self.execute(TIDY, f"-load={TIDY_MODULE}", f"-config={config}", "a.c", "--")
            self.assertEqual((run.returncode, levels(run)), (status, expected))

    def test_clangd(self) -> None:
        self.write("compile_flags.txt", "-Werror")
        self.write("lax/.pathverify", "option no-error = door;")
        self.write("off/.pathverify", "option disable = door;")
        self.write("named/.clangd", examples("editors.md", "yaml")[0])
        editor = Editor(self.folder, server=CLANGD)
        self.addCleanup(editor.quit)
        for folder, expected in (("lax", [(4, WARNING), (7, ERROR)]), ("off", [(7, ERROR)]), ("named", [(4, ERROR)])):
            shown = [(place(each)[0], each["severity"]) for each in editor.check(f"{folder}/a.c", BROKEN_TWICE)]
            self.assertEqual(shown, expected, folder)


if __name__ == "__main__":
    unittest.main()
