"""The check `pathverify-protocol`, in the real clang-tidy."""

import json
import re
import shlex
import unittest

from harness import (
    BROKEN, BROKEN_TWICE, BUILD, CLANG_MAJOR, CORRECT, DECLARATIONS, ROOT, RULES, TIDY, TIDY_MODULE, WARNING,
    PluginTest, Run, examples,
)


def findings(run: Run) -> list[str]:
    """The diagnostics, with the file's name for its path."""
    return re.findall(r"^(?:\S*/)?((?:\S+: )?(?:error|warning|remark|note): .*)", run.stdout, re.MULTILINE)


class TidyTest(PluginTest):
    def setUp(self) -> None:
        super().setUp()
        self.configure()

    def configure(self, more: str = "", **options: str) -> None:
        own = {f"pathverify-protocol.{name}": value for name, value in options.items()}
        self.write(".clang-tidy", f"Checks: -*,pathverify-*\nCheckOptions: {json.dumps(own)}\n{more}\n")

    def tidy(self, source: str, *flags: str) -> Run:
        return self.execute(TIDY, f"-load={TIDY_MODULE}", self.write("a.c", source), "--", *flags)

    def assert_first(self, run: Run, status: int, pattern: str) -> None:
        self.assertEqual(run.returncode, status, run.stderr)
        self.assertRegex("\n".join(findings(run)), rf"\A.*{pattern}")


class Findings(TidyTest):
    def test_the_module_adds_one_check(self) -> None:
        run = self.execute(TIDY, f"-load={TIDY_MODULE}", "-list-checks")
        self.assertEqual(run.stdout.split(), ["Enabled", "checks:", "pathverify-protocol"])

    def test_a_warning_has_its_path_as_notes(self) -> None:
        run = self.tidy(BROKEN)
        self.assertEqual(run.returncode, 0)
        self.assertEqual(findings(run), [
            f"a.c:4:3: warning: {WARNING} [pathverify-protocol]",
            "a.c:3:3: note: 'open' happens here",
            "a.c:4:3: note: 'move' happens here",
        ])
        self.assertEqual(findings(self.tidy(CORRECT)), [])

    def test_macros_are_events_and_text_stays_text(self) -> None:
        rules = RULES.replace("move: move()", "move: GO(_)").replace("it moves while open", "100%0 %s")
        self.write(".pathverify", "root;" + rules)
        source = BROKEN.replace("move();", "GO(1);")
        self.assert_first(self.tidy(source, "-DGO(n)=(void)n"), 0, r"warning: 100%0 %s \[")

    def test_a_finding_in_a_header_passes_the_header_filter_by_its_path(self) -> None:
        self.configure("HeaderFilterRegex: nothing")
        self.write("go.h", DECLARATIONS + "static inline void go(void) { move(); }\n")
        self.assert_first(self.tidy('#include "go.h"\nvoid f(void) { open_door(); go(); }'), 0, "go.h:2:31: warning")

    def test_comments_silence(self) -> None:
        for name in ("*", "protocol", "door"):
            for lines in (
                "move(); // NOLINT({0})",
                "// NOLINTNEXTLINE({0})\nmove();",
                "// NOLINTBEGIN({0})\nmove();\n// NOLINTEND({0})",
            ):
                silenced = lines.format(f"pathverify-{name}")
                with self.subTest(silenced):
                    run = self.tidy(BROKEN.replace("move();", silenced))
                    self.assertEqual((run.returncode, findings(run)), (0, []))
        self.assert_first(self.tidy(BROKEN.replace("move();", "move(); // NOLINT(pathverify-fd)")), 0, "it moves")

    def test_odd_comments_mean_the_same_as_in_the_plugin(self) -> None:
        for comment in ("NOLINT2", "NOLINT(", "NOLINT(other", "NOLINT_", "NOLINT (other)", "NOLINTED", "NOLINT()"):
            with self.subTest(comment):
                source = BROKEN.replace("move();", f"move(); // {comment}")
                self.assertEqual("it moves" in self.check(source).stderr, "it moves" in self.tidy(source).stdout)

    def test_the_lists_of_checks_take_the_name_of_a_property(self) -> None:
        self.write("a.c", BROKEN_TWICE)
        for checks, errors, status, expected in (
            ("-pathverify-stdio", "", 0, ["4 warning"]),
            ("-*,pathverify-protocol,-pathverify-d*", "", 0, ["7 warning"]),
            ("", "pathverify-stdio", 1, ["4 warning", "7 error"]),
            ("", "*,-pathverify-door", 1, ["4 warning", "7 error"]),
            ("-*,pathverify-protocol", "pathverify-stdio", 1, ["4 warning", "7 error"]),
            ("-*,pathverify-protocol", "pathverify-protocol", 1, ["4 error", "7 error"]),
        ):
            with self.subTest(checks=checks, errors=errors):
                flags = [f"-checks={checks}", f"-warnings-as-errors={errors}"]
                run = self.execute(TIDY, f"-load={TIDY_MODULE}", *flags, "a.c", "--")
                found = [" ".join(each) for each in re.findall(r":(\d+):\d+: (warning|error): ", run.stdout)]
                self.assertEqual((run.returncode, found), (status, expected))

    def test_only_warnings_as_errors_fails_the_run(self) -> None:
        self.assert_first(self.tidy(BROKEN, "-Werror"), 0, "warning: it moves")
        self.configure("WarningsAsErrors: pathverify-*", remarks="true")
        self.assert_first(self.tidy(CORRECT), 0, "remark: 'door' is verified")
        self.configure("WarningsAsErrors: pathverify-*")
        self.assert_first(self.tidy(BROKEN), 1, r"error: it moves .*\[pathverify-protocol,-warnings-as-errors\]")

    def test_code_with_errors_gets_nothing_more(self) -> None:
        self.assertNotIn("pathverify", self.tidy(BROKEN + "int i = missing;").stdout)

    def test_a_mistake_in_the_rules_fails_the_run(self) -> None:
        self.write(".pathverify", "root;\nuse nothing;")
        self.assert_first(self.tidy(CORRECT), 1, r"\.pathverify:2:5: error: unknown pack")

    def test_run_clang_tidy_with_rules_named_from_the_configuration(self) -> None:
        self.write(".pathverify", "root;")
        self.configure("WarningsAsErrors: '*'", rules=self.write("rules/door.pv", RULES))
        sources = [self.write("src/good.c", CORRECT), self.write("src/bad.c", BROKEN), self.write("bad.c", BROKEN)]
        build = str(self.folder / "build")
        database = [{"directory": build, "file": f"../{name}", "command": f"cc -c ../{name}"} for name in sources]
        self.write("build/compile_commands.json", json.dumps(database))
        run = self.execute(f"run-clang-tidy-{CLANG_MAJOR}", "-load", TIDY_MODULE, "-p", build, "-j2", "-quiet")
        self.assertEqual(run.returncode, 1, run.stderr)
        self.assertEqual(sorted(re.findall(r"\.\./(\S+):4:3: error: it moves", run.stdout)), ["bad.c", "src/bad.c"])


class Options(TidyTest):
    def test_options_override_the_rules(self) -> None:
        self.write(".pathverify", f"root; {RULES} option constraints=none; option strict;")
        self.assert_first(self.tidy(CORRECT), 0, "warning: 'door' is inconclusive")
        for options in ({"strict": "false"}, {"Strict": "false"}, {"constraints": "auto"}):
            with self.subTest(options):
                self.configure(**options)
                run = self.tidy(CORRECT)
                self.assertEqual((run.returncode, findings(run)), (0, []))

    def test_bad_options_fail_the_run(self) -> None:
        for name, value, message in (
            ("method", "guess", "option 'method' takes"),
            ("stritc", "true", "unknown option 'pathverify-protocol.stritc'; the options are rules, "),
            ("rules", "absent.pv", "cannot read the rules in 'absent.pv'"),
        ):
            with self.subTest(name):
                self.configure(**{name: value})
                self.assert_first(self.tidy(CORRECT), 1, f"error: {message}")

    def test_a_dumped_configuration_is_valid_and_means_the_same(self) -> None:
        self.write(".pathverify", f"root; {RULES} option strict;")
        self.configure(constraints="none")
        self.assertEqual(self.execute(TIDY, f"-load={TIDY_MODULE}", "-verify-config").returncode, 0)
        self.write(".clang-tidy", self.execute(TIDY, f"-load={TIDY_MODULE}", "-dump-config").stdout)
        self.assert_first(self.tidy(CORRECT), 0, "warning: 'door' is inconclusive")

    def test_another_clang_tidy_refuses_the_module(self) -> None:
        other = 19 if CLANG_MAJOR == 22 else 22
        run = self.execute(f"clang-tidy-{other}", f"-load={TIDY_MODULE}", self.write("a.c", BROKEN), "--")
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stderr, rf"error: .* Clang {CLANG_MAJOR}\.\d.* Clang {other}\.\d")


class Manual(TidyTest):
    def test_the_command(self) -> None:
        (self.folder / "build").symlink_to(BUILD)
        (self.folder / "docs").symlink_to(ROOT / "docs")
        run = self.execute(TIDY, *shlex.split(examples("clang-tidy.md", "sh")[0])[1:])
        self.assertIn(examples("clang-tidy.md", "text")[0], run.stdout)

    def test_the_configuration(self) -> None:
        self.write(".clang-tidy", examples("clang-tidy.md", "yaml")[0])
        self.write(".pathverify", f"root; {RULES} option constraints=none;")
        self.assert_first(self.tidy(CORRECT), 1, "error: 'door' is inconclusive")


if __name__ == "__main__":
    unittest.main()
