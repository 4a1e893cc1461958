"""`pathverify check`: its options, output, summary and exit status."""

import os
import pty
import re
import shutil
import subprocess
import unittest

from harness import BROKEN, BUILD, CORRECT, DECLARATIONS, RULES, WARNING, option
from tool_harness import TOOL, ToolTest, places

UNDECIDED = """\
#include <stdio.h>
void keep(FILE *);
void {name}(void) {{ FILE *{name}_file = fopen("a", "r"); if ({name}_file) keep({name}_file); }}
"""


class Options(ToolTest):
    def test_the_status_tells_whether_there_are_warnings(self) -> None:
        self.assertEqual(self.tool("check", self.write("good.c", CORRECT), status=0).stderr, "")
        run = self.tool("check", self.write("bad.c", BROKEN), status=1)
        self.assertIn(f"bad.c:4:3: warning: {WARNING}\n  move();\n  ^\nbad.c:3:3: note: ", run.stdout)

    def test_results_are_those_of_the_plugin(self) -> None:
        self.check(BROKEN + UNDECIDED.format(name="f"), option("json=out.json"))
        self.assertEqual(self.report("a.c", status=1)["results"], self.results())

    def test_flags_follow_two_dashes(self) -> None:
        self.write("a.c", DECLARATIONS + "namespace n { void f() { open_door(); STEP; } }\n")
        self.tool("check", "a.c", "--", "-x", "c++", "-DSTEP=", status=0)
        self.tool("check", "a.c", "--", "-x", "c++", "-DSTEP=move()", status=1)

    def test_strict_and_remarks(self) -> None:
        self.write("a.c", UNDECIDED.format(name="f"))
        self.tool("check", "a.c", status=0)
        self.assertIn("remark: 'stdio' is inconclusive", self.tool("check", "a.c", "--remarks", status=0).stdout)
        self.assertEqual(places(self.tool("check", "a.c", "--strict", status=1)), ["a.c:3"])

    def test_each_folder_has_its_own_options_and_the_command_line_wins(self) -> None:
        self.project({"lax/a.c": UNDECIDED.format(name="f"), "strict/b.c": UNDECIDED.format(name="g")})
        self.write("strict/.pathverify", "option strict;")
        self.assertEqual(places(self.tool("check", status=1)), ["strict/b.c:3"])
        self.tool("check", "--strict=false", status=0)

    def test_every_option_of_the_plugin_is_there(self) -> None:
        known = re.search("the options are ([^[\n]*)", self.check("", option("unknown")).stderr)
        assert known
        names = set(re.findall(r"[\w-]+", known[1])) - {"and", "json", "embed"}
        self.assertLessEqual(names, set(re.findall(r"--([\w-]+)", self.tool("check", "--help", status=0).stdout)))

    def test_values_may_follow_a_space_or_an_equals_sign(self) -> None:
        self.write("a.c", CORRECT)
        for arguments in (["--method", "paths", "-j", "1"], ["--method=paths", "-j1"]):
            self.assertEqual(self.report("a.c", *arguments, status=0)["results"][0]["method"], "finite-paths")

    def test_a_rule_file_is_named_from_where_the_tool_runs(self) -> None:
        self.write(".pathverify", "root;")
        self.write("door.pv", RULES)
        self.write("src/a.c", BROKEN)
        self.database(self.entry("../src/a.c", folder="build"))
        self.assertEqual(places(self.tool("check", "--rules=door.pv", status=1)), ["src/a.c:4"])

    def test_the_output_file_gives_the_format_and_the_summary_stays_in_view(self) -> None:
        run = self.tool("check", self.write("a.c", BROKEN), "-o", "out.json", status=1)
        self.assertEqual((run.stdout, self.results()[0]["verdict"]), ("", "violated"))
        self.assertIn("1 file checked; 1 warning\n", run.stderr)
        self.tool("check", "a.c", "-o", "out.json", "--format", "text", status=1)
        self.assertIn(WARNING, (self.folder / "out.json").read_text())

    def test_mistakes_on_the_command_line(self) -> None:
        self.write("a.c", CORRECT)
        for line, words in (
            ("", "no command"),
            ("chek", "'chek'"),
            ("check", "nothing to check"),
            ("check b.c", "b.c: error: there is no such file"),
            ("check .pathverify", "neither C nor C++"),
            ("check a.c --strct", "--strict"),
            ("check a.c --method=fast", "not 'fast'"),
            ("check a.c --format=xml", "unknown format 'xml'"),
            ("check a.c --rules=none.pv", "cannot read the rules in 'none.pv'"),
            ("check a.c -j many", "'many'"),
            ("check a.c -o none/out", "there is no folder 'none'"),
            ("check -o a.c a.c", "it is the name of a source file"),
            ("check a.c --json=out", "use --format json"),
            ("check a.c -o /dev/full", "No space left"),
            ("check a.c -- -I", "'-I' lacks its value"),
            ("check -p none", "cannot read the compilation database 'none'"),
        ):
            with self.subTest(line):
                self.assertIn(words, self.tool(*line.split(), status=2).stderr)

    def test_no_control_character_of_the_user_reaches_the_terminal(self) -> None:
        self.write(".pathverify", "root;" + RULES.replace("door {", 'door "\x1b[2J" {').replace("moves", "\x1b[2J"))
        name = self.write("a\x1b[2J.c", BROKEN.replace("move();", "move(); // \x1b[2J\x9b\u202e"))
        failing = self.write("b\x1b[2J.c", '#include "\x1b[2J"\n')
        for status, *command in (
            (2, "check", name, failing),
            (0, "rules"),
            (1, "trace", "--property=door", "open", "move"),
            (1, "paths", name, "--property=door", "--function=bad"),
        ):
            run = self.tool(*command, status=status)
            self.assertIn("\ufffd[2J", run.stdout, command)
            self.assertNotRegex(run.stdout + run.stderr, "[\x1b\x9b\u202e]")

    def test_a_moved_tool_finds_its_headers(self) -> None:
        shutil.copytree(BUILD / "include", self.folder / "moved/include")
        with open(self.folder / "moved/include/pathverify.h", "a") as header:
            header.write("#define MOVED 1\n")
        (self.folder / "moved/bin").mkdir()
        (self.folder / "link").symlink_to(shutil.copy(TOOL, self.folder / "moved/bin"))
        self.write("a.c", "#include <stddef.h>\n#include <pathverify.h>\nsize_t moved = MOVED;\n" + BROKEN)
        self.tool("check", "a.c", status=1, program=self.folder / "link")


class ManyFiles(ToolTest):
    def test_a_file_that_fails_is_named_and_the_others_are_checked(self) -> None:
        self.project({"a.c": "int broken(\n", "b.c": BROKEN, "c.c": "#pragma clang __debug crash\n", "d.c": BROKEN})
        run = self.tool("check", status=2)
        self.assertEqual(places(run), ["b.c:4", "d.c:4"])
        self.assertRegex(run.stderr, r"a\.c:1:\d+: error: ")
        self.assertRegex(run.stdout, r"not checked:\n  a\.c \(a\.c:1:.*\n  c\.c \(.*crashed")
        self.assertIn("2 files checked, 2 failed; 2 warnings", run.stdout)
        self.assertEqual([failure["file"] for failure in self.report(status=2)["failures"]], ["a.c", "c.c"])

    def test_a_mistake_in_the_rules_is_shown_once(self) -> None:
        self.project({"a.c": BROKEN, "b.c": BROKEN})
        self.write(".pathverify", "root;\nuse nothing;\n")
        self.assertEqual(self.tool("check", status=2).stderr.count(".pathverify:2:5: error: unknown pack"), 1)

    def test_output_is_the_same_at_any_number_of_jobs(self) -> None:
        entries = []
        for number in range(8):
            self.write(f"d{number}/own.h", "\n" * number + (BROKEN if number % 3 else "#error no\n"))
            self.write(f"d{number}/a.c", "#include <stdio.h>\n" * (number % 2) + "#include <own.h>\n")
            entries.append(self.entry("a.c", "cc -I. -c a.c", f"d{number}"))
        self.database(*entries)
        for form in ("text", "json"):
            one, many = (self.tool("check", "--remarks", "--format", form, jobs, status=2) for jobs in ("-j1", "-j8"))
            self.assertEqual((one.stdout, one.stderr), (many.stdout, many.stderr))
        expected = [f"d{number}/own.h:{number + 4}" for number in range(8) if number % 3]
        self.assertEqual(places(self.tool("check", "-j8", status=2)), expected)

    def test_deep_code_fits_a_thread_under_a_small_stack_limit(self) -> None:
        self.write("a.c", BROKEN + "int sum(int x) { return x" + " + x" * 20000 + "; }\n")
        run = self.execute("sh", "-c", 'ulimit -s 512; exec "$0" check -j2 a.c', TOOL)
        self.assertEqual((run.returncode, places(run)), (1, ["a.c:4"]))

    def test_a_terminal_shows_progress(self) -> None:
        self.project({"a.c": CORRECT, "b.c": CORRECT})
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run([TOOL, "check", "-j1"], cwd=self.folder, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        os.write(terminal, b"$")
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(screen, 1000)
        self.assertEqual(shown, b"\r[1/2] a.c\x1b[K\r[2/2] b.c\x1b[K\r\x1b[K$")

    def test_a_defect_in_a_header_is_shown_once(self) -> None:
        header = DECLARATIONS + "static inline void go(void) { open_door(); move(); }\n"
        self.write("include/go.h", header)
        (self.folder / "alias").symlink_to("include")
        self.project(
            {
                "a.c": '#include "include/go.h"\nvoid a(void) { go(); }\n',
                "b/b.c": '#include "../include/go.h"\nvoid b(void) { go(); }\n',
                "c.c": '#include "alias/go.h"\nvoid c(void) { go(); }\n',
            }
        )
        self.assertEqual(places(self.tool("check", status=1)), ["include/go.h:2"])
        self.assertEqual([result["function"] for result in self.report(status=1)["results"]], ["a", "b", "c"])

    def test_a_root_in_a_header_has_one_result_with_the_worst_verdict(self) -> None:
        header = DECLARATIONS + "inline void go() { open_door(); STEP; }\n"
        self.write("go.h", header)
        self.project({"a.cpp": '#define STEP\n#include "go.h"\n', "b.cpp": '#define STEP move()\n#include "go.h"\n'})
        self.assertEqual([result["verdict"] for result in self.report(status=1)["results"]], ["violated"])

    def test_excluded_files_neither_warn_nor_fail(self) -> None:
        self.project({"a.c": CORRECT, "deps/b.c": BROKEN, "deps/c.c": "#error no\n"})
        self.write(".pathverify", 'root; exclude "deps/**";' + RULES)
        self.assertEqual([result["function"] for result in self.report(status=0)["results"]], ["good"])

    def test_a_silenced_warning_is_counted_but_not_shown(self) -> None:
        self.write("a.c", BROKEN.replace("move();", "move(); // NOLINT(pathverify-door)"))
        self.assertIn("0 warnings, 1 silenced", self.tool("check", "a.c", status=0).stdout)
        self.assertEqual([warning["status"] for warning in self.report("a.c", status=0)["warnings"]], ["silenced"])

    def test_any_kind_of_line_end_ends_a_comment(self) -> None:
        calls = ("move(); // NOLINT\n", "// NOLINTNEXTLINE\nmove();", "// NOLINTNEXTLINE\n\nmove();")
        source = DECLARATIONS + "".join(f"void f{n}(void) {{ open_door();\n{call} }}\n" for n, call in enumerate(calls))
        for end in ("\n", "\r\n", "\r"):
            with self.subTest(end):
                self.write(".pathverify", f"root; // doors\n{RULES}".replace("\n", end))
                run = self.tool("check", self.write("a.c", source.replace("\n", end)), status=1)
                self.assertEqual(places(run), ["a.c:11"])
                self.assertIn(".pathverify:3:42: the pattern 'close_door'", run.stdout)


class Summary(ToolTest):
    def test_verdicts_are_counted_and_reasons_grouped(self) -> None:
        self.project({"a.c": CORRECT, "b.c": BROKEN, "c.c": UNDECIDED.format(name="f") + UNDECIDED.format(name="g")})
        output = self.tool("check", status=1).stdout
        self.assertRegex(output, r"proved +violated +tested +inconclusive\ndoor +1 +1 +0 +0\nstdio +0 +0 +0 +2")
        self.assertRegex(output, r"'stdio' is inconclusive:\n +2  '...' is handed to '...', [^(]*\n\n")

    def test_without_results_there_is_no_table(self) -> None:
        self.write(".pathverify", "root;")
        self.assertRegex(self.tool("check", self.write("a.c", ""), status=0).stdout, r"\Ano results: fd, ")

    def test_tested_results_are_counted(self) -> None:
        self.write("a.c", DECLARATIONS + "void f(int n) { while (n--) { open_door(); close_door(); } }\n")
        self.assertRegex(self.tool("check", "a.c", "--method=test", status=0).stdout, r"door +0 +0 +1 +0\n")

    def test_a_pattern_is_listed_only_if_no_file_matches_it(self) -> None:
        self.write(
            ".pathverify",
            """root;
            property p { event e: in_a() | in_b() | MACRO(_) | misspelt() | wrong_arity(_); event emitted, unbound;
                         all .*; }
            extend stdio(f) { event close: my_close(f); }
            constraint c { event e: absent(); all .*; }""",
        )
        self.project(
            {
                "a.c": "void in_a(void), wrong_arity(void);\nvoid a(void) { in_a(); wrong_arity(); }\n",
                "b.c": "#include <pathverify.h>\n#define MACRO(x) (void)(x)\nvoid in_b(void);\n"
                "void b(void) { in_b(); MACRO(1); PV_EMIT(emitted); }\n",
            }
        )
        unmatched = {
            row["property"]: [each["pattern"] or each["event"] for each in row["unmatched"]]
            for row in self.report(status=0)["summary"]
            if row["unmatched"]
        }
        expected = {"c": ["absent"], "p": ["unbound", "misspelt", "wrong_arity"], "stdio": ["my_close"]}
        self.assertEqual(unmatched, expected)
        line = ".pathverify:2:64: the pattern 'misspelt' of event 'e' never matched"
        self.assertIn(line, self.tool("check", status=0).stdout)


if __name__ == "__main__":
    unittest.main()
