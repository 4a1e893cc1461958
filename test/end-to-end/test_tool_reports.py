"""The SARIF log and the HTML page of `pathverify check`."""

import json
import os
import re
import unittest
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from harness import BROKEN, BUILD, CORRECT, DECLARATIONS, RULES
from tool_harness import ToolTest

SCHEMA = BUILD / "sarif-schema.json"
UNDECIDED = '#include <stdio.h>\nvoid keep(FILE *);\nvoid f(void) { FILE *f = fopen("a", "r"); if (f) keep(f); }\n'

# What HTML, DOT, JSON, SARIF and format strings would each read as their own.
MARKUP = r"""</style></svg><script>x()</script><img src=x onerror='x()'> &lt; "]; \N \ {0} [a](b) é"""
ODD_NAME = "<b> \"a\" &amp; #1 100% 'é'.c"


class Page(HTMLParser):
    """The elements of a page, and the text within each class."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.elements: list[tuple[str, dict[str, str | None], list[str]]] = []
        self.unclosed: list[list[str]] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.elements.append((tag, dict(attrs), []))
        if tag not in ("meta", "br"):
            self.unclosed.append(self.elements[-1][2])

    def handle_endtag(self, tag: str) -> None:
        self.unclosed.pop()

    def handle_data(self, data: str) -> None:
        for texts in self.unclosed:
            texts.append(data)

    def texts(self, tag_or_class: str) -> list[str]:
        return [
            " ".join(" ".join(texts).split())
            for tag, attributes, texts in self.elements
            if tag_or_class in (tag, attributes.get("class"))
        ]

    def values(self, name: str) -> list[str]:
        return [attributes[name] or "" for _, attributes, _ in self.elements if name in attributes]


class ReportTest(ToolTest):
    def sarif(self, *arguments: str, status: int) -> dict[str, Any]:
        self.tool("check", "-o", "out.sarif", *arguments, status=status)
        [run] = json.loads((self.folder / "out.sarif").read_text())["runs"]
        return dict(run)

    def page(self, *arguments: str, status: int) -> Page:
        self.tool("check", "-o", "out.html", *arguments, status=status)
        return Page((self.folder / "out.html").read_text())

    def project_with_everything(self) -> list[str]:
        """Gives a new, a known, a silenced and a strict warning, a remark, a failure and an unmatched pattern."""
        self.write(".pathverify", "root; property idle { event e: misspelt(); all .*; }" + RULES)
        self.tool("check", self.write("old.c", BROKEN), "--write-baseline=known.json", status=0)
        silenced = BROKEN.replace("move();", "move(); // NOLINT")
        self.project(
            {"old.c": BROKEN, ODD_NAME: BROKEN, "quiet.c": silenced, "good.c": CORRECT, "u.c": UNDECIDED, "x.c": "?"}
        )
        self.database(*(self.entry(path.name, ["cc", "-c", path.name]) for path in self.folder.glob("*.c")))
        return ["--baseline=known.json", "--strict", "--remarks"]


def place_of(location: dict[str, Any]) -> tuple[str, int, int]:
    physical = location["physicalLocation"]
    region = physical["region"]
    return unquote(physical["artifactLocation"]["uri"]), region["startLine"], region["startColumn"]


class Sarif(ReportTest):
    @unittest.skipUnless(SCHEMA.exists(), "tools/test fetches the schema")
    def test_it_is_valid_against_the_schema(self) -> None:
        self.sarif(*self.project_with_everything(), status=2)
        self.tool("check", "good.c", "-o", "clean.sarif", status=0)
        run = self.execute("jsonschema", "-i", "out.sarif", "-i", "clean.sarif", SCHEMA)
        self.assertEqual(run.returncode, 0, run.stderr)

    def test_a_warning_has_its_rule_its_path_and_a_fingerprint(self) -> None:
        run = self.sarif(self.write("src/a.c", BROKEN), status=1)
        [result] = run["results"]
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], "pathverify-door")
        self.assertEqual((result["ruleId"], result["message"]["text"]), ("pathverify-door", "it moves while open"))
        self.assertEqual(place_of(result["locations"][0]), ("src/a.c", 4, 3))
        self.assertEqual(run["originalUriBaseIds"]["SRCROOT"]["uri"], self.folder.as_uri() + "/")
        [thread] = result["codeFlows"][0]["threadFlows"]
        self.assertEqual([place_of(step["location"])[1] for step in thread["locations"]], [3, 4, 4])
        [moved] = self.sarif(self.write("src/a.c", "\n" + BROKEN), status=1)["results"]
        self.assertEqual(moved["partialFingerprints"], result["partialFingerprints"])

    def test_columns_count_utf16_units(self) -> None:
        line = "void f(void) { /* é😀 */ open_door(); move(); }"
        [result] = self.sarif(self.write("a.c", DECLARATIONS + line), status=1)["results"]
        self.assertEqual(place_of(result["locations"][0])[2], line.index("move") + 2)

    def test_only_the_new_warnings_are_results(self) -> None:
        run = self.sarif(*self.project_with_everything(), status=2)
        self.assertEqual(sorted(place_of(each["locations"][0])[0] for each in run["results"]), [ODD_NAME, "u.c"])
        [invocation] = run["invocations"]
        self.assertTrue(invocation["executionSuccessful"])
        self.assertIn("x.c", invocation["toolExecutionNotifications"][0]["message"]["text"])
        self.assertIn("misspelt", invocation["toolConfigurationNotifications"][0]["message"]["text"])
        self.assertFalse(self.sarif("x.c", status=2)["invocations"][0]["executionSuccessful"])


class Html(ReportTest):
    def test_a_finding_is_its_source_with_a_numbered_path_and_the_automaton(self) -> None:
        page = self.page(self.write("a.c", BROKEN), status=1)
        self.assertEqual(page.texts("line taken"), ["3 open_door();"])
        self.assertEqual(page.texts("line failing"), ["4 move();"])
        self.assertEqual(page.texts("note event"), ["1 'open' happens here → ajar", "2 'move' happens here → error"])
        self.assertEqual(page.texts("note failing"), ["3 it moves while open"])
        self.assertEqual((page.texts("arrow taken"), page.texts("arrow failing")), (["open (1)"], ["move (2)"]))

    def test_it_holds_the_whole_run_and_links_only_to_itself(self) -> None:
        page = self.page(*self.project_with_everything(), status=2)
        self.assertIn("door 1 3 0 0", page.texts("tr"))
        self.assertIn("x.c", page.texts("failures")[0])
        self.assertIn("misspelt", page.texts("unmatched")[0])
        for title in ("Warnings in the baseline (1)", "Silenced warnings (1)", "Inconclusive (1)", "Proved (1)"):
            self.assertIn(title, page.texts("summary"))
        targets = ["#" + name for name in page.values("id")]
        self.assertEqual(len(targets), len(set(targets)))
        self.assertLessEqual(set(page.values("href") + page.values("src")), set(targets))
        self.assertEqual(page.unclosed, [])

    def test_a_source_as_windows_saves_it_gives_the_same_page(self) -> None:
        clean = self.page(self.write("a.c", BROKEN), status=1)
        (self.folder / "a.c").write_bytes(("\ufeff" + BROKEN).replace("\n", "\r\n").encode())
        self.assertEqual(self.page("a.c", status=1).elements, clean.elements)


class UsersText(ReportTest):
    def setUp(self) -> None:
        super().setUp()
        quoted = json.dumps(MARKUP, ensure_ascii=False)
        rules = RULES.replace("door {", f"door {quoted} {{").replace('"it moves while open"', quoted)
        self.write(".pathverify", "root;" + rules)
        self.write(ODD_NAME, BROKEN.replace("move();", f"move(); // {MARKUP}"))

    def assert_only_text(self, page: Page) -> None:
        self.assertFalse(page.texts("script") + page.texts("img") + page.values("onerror"))
        self.assertEqual(page.texts("note failing"), [f"3 {MARKUP}"])
        self.assertEqual(page.texts("line failing"), [f"4 move(); // {MARKUP}"])
        self.assertEqual(page.texts("file"), [ODD_NAME])

    def test_in_the_page_as_chromium_reads_it(self) -> None:
        self.assert_only_text(self.page(ODD_NAME, status=1))
        flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking".split()
        flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={self.folder}/profile"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        run = self.execute("chromium", *flags, "--dump-dom", (self.folder / "out.html").as_uri())
        self.assert_only_text(Page(run.stdout))

    def test_in_json_and_sarif(self) -> None:
        [warning] = self.report(ODD_NAME, status=1)["warnings"]
        self.assertEqual((warning["file"], warning["message"]), (ODD_NAME, MARKUP))
        [result] = self.sarif(ODD_NAME, status=1)["results"]
        self.assertRegex(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], r"^[\w%.]+$")
        text = result["message"]["text"]
        self.assertIn(r"{{0}} \[a\](b)", text)
        self.assertEqual(re.sub(r"\\(.)", r"\1", text).format(), MARKUP)

    def test_in_pictures_as_graphviz_reads_them(self) -> None:
        for stage, expected in (("automaton", f"door: {MARKUP}"), ("cfg", f"{ODD_NAME}:4: {MARKUP}")):
            with self.subTest(stage):
                arguments = ["--function=bad", "--property=door", "--stage", stage, "--format=svg"]
                svg = ElementTree.fromstring(self.tool("graph", ODD_NAME, *arguments, status=0).stdout)
                self.assertIn(expected, [text.text for text in svg.iterfind(".//{*}text")])

    def test_bytes_that_are_no_text_are_replaced(self) -> None:
        (self.folder / "a.c").write_bytes(BROKEN.encode().replace(b"move();", b"move(); // \xff\x1b\xe2\x80\xae."))
        self.assertEqual(self.page("a.c", status=1).texts("line failing"), ["4 move(); // \ufffd\ufffd\ufffd."])


if __name__ == "__main__":
    unittest.main()
