"""`--baseline`: old warnings stay quiet while the code moves, and new ones show."""

import json
import shutil
import unittest

from harness import BROKEN, DECLARATIONS, ROOT, RULES
from tool_harness import ToolTest, places

STORED = ROOT / "test/end-to-end/baseline-version-1"
HELPER = DECLARATIONS + "static inline void go(void) { open_door(); move(); }\n"
# Only a caller can make this one fail.
INNOCENT = DECLARATIONS + "static inline void go(void) { move(); }\n"


def misuse(*functions: str) -> str:
    return '#include "go.h"\n' + "".join(f"void {name}(void) {{ open_door(); go(); }}\n" for name in functions)


class Baseline(ToolTest):
    def accept(self, sources: dict[str, str]) -> None:
        self.project(sources)
        self.tool("check", "--write-baseline=known.json", status=0)

    def assert_new(self, sources: dict[str, str], *expected: str) -> str:
        self.project(sources)
        run = self.tool("check", "--baseline", "known.json", status=int(bool(expected)))
        self.assertEqual(places(run), list(expected))
        return run.stdout

    def test_a_baseline_of_version_1_still_holds(self) -> None:
        shutil.copytree(STORED, self.folder / "old")
        run = self.tool("check", "lift.cpp", "--strict", "--baseline=known.json", status=0, folder="old")
        self.assertIn("0 new warnings, 4 in the baseline\n", run.stdout)

    def test_what_version_1_wrote_silences_every_faulty_call(self) -> None:
        shutil.copytree(ROOT / "test/end-to-end/reports-version-1", self.folder / "old")
        for name in ("known.json", "report.json", "report.sarif"):
            with self.subTest(name):
                run = self.tool("check", "door.c", "--strict", "--baseline", name, status=0, folder="old")
                self.assertIn("0 new warnings, 1 silenced, 3 in the baseline\n", run.stdout)

    def test_a_new_faulty_call_of_a_helper_is_new(self) -> None:
        for status, flag, name in ((0, "--write-baseline", "known"), (1, "-o", "old.json"), (1, "-o", "old.sarif")):
            with self.subTest(name):
                self.project({"go.h": INNOCENT, "a.c": misuse("a", "b")})
                self.tool("check", flag, name, status=status)
                shutil.copy(self.folder / name, self.folder / "known.json")
                self.assert_new({"a.c": "\n" + misuse("b", "a")})
                self.assert_new({"a.c": misuse("b")})
                output = self.assert_new({"a.c": misuse("a", "c")}, "go.h:2")
                self.assertRegex(output, r"(?s)a.c:3:\d+: note: calling 'go'.*a.c:3:\d+: note: this call is not in")
                self.assertNotIn("a.c:2:", output)
                results = self.report("--baseline=known.json", status=1)["results"]
                self.assertEqual([result["function"] for result in results if result.get("suppressed")], ["a"])

    def test_another_caller_of_an_old_faulty_call(self) -> None:
        source = misuse("a").replace("void a", "static void a") + "void b(void) { a(); }\n"
        self.accept({"go.h": INNOCENT, "a.c": source})
        self.assert_new({"a.c": source.replace("void b", "void c")})

    def test_a_run_on_some_files_keeps_the_faulty_calls_of_the_others(self) -> None:
        sources = {"go.h": INNOCENT, "a.c": misuse("a"), "b.c": misuse("b")}
        self.accept(sources)
        known = json.loads((self.folder / "known.json").read_text())
        for has_calls in (True, False):
            self.tool("check", "a.c", "--write-baseline=known.json", status=0)
            self.assertEqual(json.loads((self.folder / "known.json").read_text()), known)
            if has_calls:
                del known["warnings"][0]["calls"]
                self.write("known.json", json.dumps(known))

    def test_moved_and_reformatted_lines(self) -> None:
        self.accept({"a.c": BROKEN})
        before = (self.folder / "known.json").read_bytes()
        edited = {"a.c": "\n\n" + BROKEN.replace("  move();", "  int x;\n\tmove ( ); // go").replace("\n", "\r\n")}
        self.assertIn("0 new warnings, 1 in the baseline\n", self.assert_new(edited))
        self.accept({"a.c": "\n\n" + BROKEN})
        self.assertEqual((self.folder / "known.json").read_bytes(), before)

    def test_a_moved_checkout_and_another_working_folder(self) -> None:
        self.accept({"old/src/a.c": BROKEN})
        shutil.copytree(self.folder / "old", self.folder / "new")
        self.tool("check", "new/src/a.c", "--baseline=known.json", status=0)
        self.tool("check", "a.c", "--baseline=../../known.json", status=0, folder="new/src")

    def test_a_reworded_rule(self) -> None:
        self.accept({"a.c": BROKEN})
        self.write(".pathverify", "root;" + RULES.replace("it moves while open", "shut it first"))
        self.assert_new({"a.c": BROKEN})

    def test_a_message_that_quotes_other_names(self) -> None:
        self.accept({"a.c": BROKEN})
        self.write(".pathverify", "root;" + RULES.replace("it moves while open", "'move' follows 'open'"))
        self.assert_new({"a.c": BROKEN})
        self.assert_new({"a.c": BROKEN.replace("  open_door();", "  (open_door());")}, "a.c:4")

    def test_a_lambda_that_moves(self) -> None:
        source = DECLARATIONS + "auto go = [] { open_door(); move(); };\n"
        self.accept({"a.cpp": source})
        self.assert_new({"a.cpp": "\n" + source})

    def test_another_caller_of_an_old_defect(self) -> None:
        self.accept({"go.h": HELPER, "b.c": '#include "go.h"\nvoid b(void) { go(); }\n'})
        self.assert_new({"a.c": '#include "go.h"\nvoid a(void) { go(); }\n'})

    def test_the_same_mistake_in_another_function_is_new(self) -> None:
        self.accept({"a.c": BROKEN})
        self.assert_new({"a.c": BROKEN.replace("bad", "other") + BROKEN}, "a.c:4")
        self.assertIn("1 of the baseline not seen", self.assert_new({"a.c": BROKEN.replace("bad", "other")}, "a.c:4"))

    def test_the_same_mistake_in_a_file_of_the_same_name_is_new(self) -> None:
        self.accept({"b/util.c": BROKEN})
        self.assert_new({"a/util.c": BROKEN, "b/util.c": BROKEN}, "a/util.c:4")
        self.assert_new({"a/util.c": BROKEN, "b/util.c": BROKEN.replace("move();", "")}, "a/util.c:4")

    def test_of_two_equal_lines_the_added_one_is_new(self) -> None:
        def source(*tests: str) -> dict[str, str]:
            branches = "".join(f"if ({test}) {{ open_door();\nmove();\nreturn; }}\n" for test in tests)
            return {"a.c": DECLARATIONS + f"void f(int a, int b) {{\n{branches}}}\n"}

        self.accept(source("a"))
        self.assert_new(source("b", "a"), "a.c:4")

    def test_a_report_serves_as_a_baseline_and_marks_what_is_known(self) -> None:
        self.write("go.h", HELPER)
        self.project({f"{name}.c": f'#include "go.h"\nvoid {name}(void) {{ go(); }}\n' for name in "ab"})
        for name in ("old.json", "old.sarif"):
            with self.subTest(name):
                self.tool("check", "-o", name, status=1)
                report = self.report("--baseline", name, status=0)
                self.assertEqual([warning["status"] for warning in report["warnings"]], ["known"])
                self.assertEqual([result["suppressed"] for result in report["results"]], [True, True])

    def test_a_silenced_warning_is_not_accepted(self) -> None:
        for arguments in (["--write-baseline=known.json"], ["-o", "known.json"], ["--format=sarif", "-o=known.json"]):
            with self.subTest(arguments):
                self.project({"a.c": BROKEN.replace("move();", "move(); // NOLINT")})
                self.tool("check", *arguments, status=0)
                self.assert_new({"a.c": BROKEN}, "a.c:4")

    def known_files(self) -> list[str]:
        return [each["file"] for each in json.loads((self.folder / "known.json").read_text())["warnings"]]

    def test_a_run_on_some_files_keeps_the_entries_of_the_others(self) -> None:
        user = '#include "../go.h"\nvoid f(void) { go(); }\n'
        sources = {"go.h": HELPER, "one/util.c": BROKEN, "one/b.c": BROKEN, "two/util.c": BROKEN, "two/c.c": user}
        for reading in (["--baseline=known.json"], []):
            self.accept(sources)
            before = (self.folder / "known.json").read_bytes()
            for part in (["one"], ["--disable=door"]):
                self.tool("check", *part, *reading, "--write-baseline=known.json", status=0)
                self.assertEqual((self.folder / "known.json").read_bytes(), before)
            self.write("one/b.c", "")
            self.tool("check", "one", *reading, "--write-baseline=known.json", status=0)
            self.assertEqual(self.known_files(), ["go.h", "one/util.c", "two/util.c"])
        self.accept({"one/util.c": BROKEN})
        self.assertEqual(self.known_files(), ["one/util.c"])

    def test_a_lookalike_takes_the_entry_of_a_file_only_if_that_has_moved(self) -> None:
        self.accept({"two/util.c": BROKEN})
        self.tool("check", self.write("one/util.c", BROKEN), "--write-baseline=known.json", status=0)
        self.assertEqual(self.known_files(), ["one/util.c", "two/util.c"])
        (self.folder / "one").rename(self.folder / "three")
        self.tool("check", "three/util.c", "--write-baseline=known.json", status=0)
        self.assertEqual(self.known_files(), ["three/util.c", "two/util.c"])

    def test_a_sarif_log_without_its_known_warnings_is_still_a_whole_baseline(self) -> None:
        self.accept({"é 1/a.c": BROKEN})
        sources = {"é 1/a.c": BROKEN, "é 2/b.c": BROKEN}
        self.project(sources)
        self.database(*(self.entry(name, ["cc", name]) for name in sources))
        self.tool("check", "--baseline=known.json", "-o", "new.sarif", status=1)
        self.tool("check", "--baseline=new.sarif", status=0)
        self.tool("check", "é 1", "--baseline=new.sarif", "--write-baseline=known.json", status=0)
        self.assertEqual(self.known_files(), list(sources))

    def test_a_baseline_as_windows_saves_it(self) -> None:
        self.accept({"é.c": BROKEN, "b.c": BROKEN})
        path = self.folder / "known.json"
        clean = path.read_bytes()
        path.write_bytes(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"))
        self.assert_new({"é.c": BROKEN, "b.c": BROKEN})
        self.tool("check", "b.c", "--write-baseline=known.json", status=0)
        self.assertEqual(path.read_bytes(), clean)

    def test_a_failed_run_leaves_the_baseline_alone(self) -> None:
        self.accept({"a.c": BROKEN})
        self.write("a.c", "#error no\n")
        self.assertIn("cannot write 'known.json'", self.tool("check", "--write-baseline=known.json", status=2).stderr)
        self.assert_new({"a.c": BROKEN})

    def test_what_is_no_baseline_is_refused(self) -> None:
        self.project({"a.c": BROKEN})
        self.assertIn("cannot read the baseline 'none'", self.tool("check", "--baseline=none", status=2).stderr)
        for document, words in (
            ({"version": 2, "warnings": []}, "expected version 1"),
            ({"version": 1, "results": []}, "warnings"),
            ({"version": 1, "warnings": [{"fingerprint": 7}]}, "warnings[0].fingerprint"),
            ({"runs": [{"results": [{}]}]}, "expected a fingerprint"),
            ({"runs": [{"results": [], "properties": {"omittedWarnings": 9}}]}, "too large to hold all its warnings"),
        ):
            with self.subTest(words):
                self.write("known.json", json.dumps(document))
                self.assertIn(words, self.tool("check", "--baseline=known.json", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
