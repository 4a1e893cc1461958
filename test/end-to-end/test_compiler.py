"""The plugin leaves the rest of the compiler's work as it was."""

import json
import unittest

from harness import (
    BROKEN, BROKEN_TWICE, BUILD, CLANG, CLANG_MAJOR, CLOSES_TWICE, CORRECT, DECLARATIONS, PLUGIN, ROOT, RULES,
    PluginTest, lines_of, option,
)

MODULE = f"""\
module;
#include <stdio.h>
export module m;
const int limit = sizeof(FILE);
export inline void good() {{ if (FILE *f = fopen("x", "r")) {{ if (limit) fputc(limit, f); fclose(f); }} }}
export void bad() {{ {CLOSES_TWICE} }}
"""


class Compiler(PluginTest):
    def test_object_files_are_identical(self) -> None:
        for name in ("core/elevator.c", "core/default_packs.c", "real-shapes/guards.cpp"):
            for level in ("-O0", "-O2"):
                with self.subTest(name=name, level=level):
                    flags = ["-c", "-g", level, str(ROOT / "test/cases" / name)]
                    flags += ["-std=c++20"] * name.endswith(".cpp")
                    self.assertIn("[pathverify-", self.clang(*flags, "-o", "with.o").stderr)
                    self.execute(CLANG, f"-I{BUILD}/include", *flags, "-o", "without.o")
                    self.assertTrue((self.folder / "with.o").read_bytes() == (self.folder / "without.o").read_bytes())

    def assert_same_outputs(self, outputs: list[str], *flags: str) -> str:
        """Gives what the plugin says."""
        plain = self.execute(CLANG, f"-I{BUILD}/include", *flags)
        self.assertEqual(plain.returncode, 0, plain.stderr)
        without = [(self.folder / name).read_bytes() for name in outputs]
        run = self.clang(*flags, option("remarks"))
        self.assertEqual(run.returncode, 0, run.stderr)
        for name, expected in zip(outputs, without):
            self.assertTrue((self.folder / name).read_bytes() == expected, name)
        return run.stderr

    def test_modules_with_warnings_are_identical_and_can_be_imported(self) -> None:
        flags = ["-std=c++20", self.write("m.cppm", MODULE)]
        importer = ["-std=c++20", "-c", "-fmodule-file=m=m.pcm", self.write("u.cpp", "import m; void u() { good(); }")]
        for outputs, *more in (
            (["m.pcm", "m.o"], "-c", "-fmodule-output"),
            (["m.pcm"], "--precompile"),
        ):
            with self.subTest(more):
                self.assertEqual(self.assert_same_outputs(outputs, *flags, *more).count("closed twice"), 1)
                self.assert_silent(self.execute(CLANG, *importer))
        self.assert_one(self.clang(*flags, "-c", "-fmodule-output", "-Werror"), "error", "closed twice")

    def test_precompiled_headers_and_dependency_files_are_identical(self) -> None:
        (self.folder / ".pathverify").unlink()
        self.write("a.h", f"#include <stdio.h>\nstatic inline void bad(void) {{ {CLOSES_TWICE} }}\n")
        self.assert_same_outputs(["a.pch", "a.d"], "-xc-header", "a.h", "-MD", "-o", "a.pch")
        self.write("b.c", "void b(void) { bad(); }")
        said = self.assert_same_outputs(["b.o", "b.d"], "-include-pch", "a.pch", "-MD", "-c", "b.c")
        self.assertIn("closed twice", said)

    def test_fatal_errors_stop_at_the_first_finding(self) -> None:
        run = self.check(BROKEN_TWICE, "-Werror", "-Wfatal-errors")
        self.assertEqual((run.returncode, len(lines_of(run, "fatal error")), lines_of(run, "error")), (1, 1, []))
        self.assertIn("'open' happens here", run.stderr)

    def test_in_clangs_own_sarif_a_rule_has_the_name_of_its_check(self) -> None:
        for flag, status, level in (("-Wall", 0, "warning"), ("-Werror", 1, "error")):
            run = self.check(BROKEN_TWICE, flag, "-fdiagnostics-format=sarif", "-Wno-sarif-format-unstable")
            [log] = json.JSONDecoder().raw_decode(run.stderr[run.stderr.index("{"):])[0]["runs"]
            found = [
                (each["ruleId"], each["locations"][0]["physicalLocation"]["region"]["startLine"])
                for each in log["results"]
                if each["level"] == level
            ]
            self.assertEqual((run.returncode, found), (status, [("pathverify-door", 4), ("pathverify-stdio", 7)]))

    def test_code_with_errors_gets_nothing_more(self) -> None:
        for mistake in ("int f(void) { move(); return missing; }", '#include "absent.h"', "void f(void) { if ("):
            with self.subTest(mistake):
                run = self.check(BROKEN + mistake, option("remarks"), option("json=out.json"))
                self.assertEqual(run.stderr, self.execute(CLANG, "-fsyntax-only", "a.c").stderr)
                self.assertFalse((self.folder / "out.json").exists())

    def test_a_warning_made_an_error_does_not_stop_the_check(self) -> None:
        run = self.check(BROKEN + "static int unused;", "-Wall", "-Werror")
        self.assertEqual([line.split(":")[1] for line in lines_of(run, "error")], ["6", "4"])

    def test_preprocessing_is_silent(self) -> None:
        run = self.clang("-E", self.write("a.c", BROKEN), option("json=out.json"))
        self.assert_silent(run)
        self.assertEqual(run.stdout, self.execute(CLANG, "-E", "a.c").stdout)
        self.assertFalse((self.folder / "out.json").exists())

    def test_standard_input(self) -> None:
        self.assert_one(self.clang("-fsyntax-only", "-xc", "-", stdin=BROKEN), "warning", "^<stdin>:4:3")

    def test_a_precompiled_header_brings_its_rules_and_bodies(self) -> None:
        header = """\
#include <pathverify.h>
PV_RULES(property once { event fire; all fire?; });
PV_EVENT(fire) void fire(void);
static inline void twice(void) { fire(); fire(); }
"""
        self.assert_silent(self.clang("-xc-header", self.write("a.h", header), "-o", "a.pch"))
        run = self.check("void f(void) { twice(); }", "-include-pch", "a.pch")
        self.assert_one(run, "warning", r"a.h:4:42: .*\[pathverify-once\]")

    def test_a_macro_event_in_a_precompiled_header_is_not_proved_away(self) -> None:
        header = """\
#include <pathverify.h>
PV_RULES(property once { event fire: FIRE(_); all fire?; });
#define FIRE(n) ((void)(n))
static inline void twice(void) { FIRE(1); FIRE(2); }
"""
        self.assert_silent(self.clang("-xc-header", self.write("a.h", header), "-o", "a.pch"))
        run = self.check("void f(void) { twice(); }", "-include-pch", "a.pch", "-fplugin-arg-pathverify-strict")
        self.assert_one(run, "warning", "'FIRE' in a precompiled header")

    def test_rule_files_are_dependencies(self) -> None:
        self.write(".pathverify", 'root; use "my rules/door.pv";')
        self.write("my rules/door.pv", RULES)
        self.write("src/.pathverify", "")
        for flag in ("-MD", "-MMD"):
            with self.subTest(flag):
                self.clang("-c", flag, "-MP", "-MF", "a.d", self.write("src/a.c", BROKEN))
                rule, *phony = (self.folder / "a.d").read_text().replace("\\\n", "").splitlines()
                for name in (".pathverify", "my\\ rules/door.pv", "src/.pathverify"):
                    self.assertIn(f" {self.folder}/{name}", rule)
                    self.assertIn(f"{self.folder}/{name}:", phony)

    def test_with_save_temps_the_dependency_file_is_clangs_own(self) -> None:
        """Clang writes it in a step that runs no plugin."""
        said = self.assert_same_outputs(["a.d"], "-c", "-save-temps", "-MMD", self.write("a.c", BROKEN))
        self.assertIn("it moves while open", said)

    def test_the_stages_appear_in_a_time_trace(self) -> None:
        self.clang("-c", "-ftime-trace", "-ftime-trace-granularity=0", self.write("a.c", BROKEN))
        names = {event["name"] for event in json.loads((self.folder / "a.json").read_text())["traceEvents"]}
        stages = ("rules", "extract", "verify", "root", "lower", "propagate", "confirm", "report")
        self.assertLessEqual({f"pathverify {stage}" for stage in stages}, names)

    def test_another_clang_gets_one_line(self) -> None:
        other = 19 if CLANG_MAJOR == 22 else 22
        run = self.execute(f"clang-{other}", "-fsyntax-only", f"-fplugin={PLUGIN}", self.write("a.c", BROKEN))
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stderr, rf"\Aerror: .* Clang {CLANG_MAJOR}\.\d.* Clang {other}\.\d.*\n\Z")


class Preprocessed(PluginTest):
    def verdicts(self, *arguments: str) -> dict[str, str]:
        (self.folder / "out.json").unlink(missing_ok=True)
        self.clang("-c", option("json=out.json"), *arguments)
        return {result["function"]: result["verdict"] for result in self.results()}

    def test_a_pattern_that_may_name_a_macro_proves_nothing(self) -> None:
        self.write("a.c", "#define open_door() ((void)0)\n" + BROKEN.replace("open_door(void), ", ""))
        self.assertEqual(self.verdicts("a.c"), {"bad": "violated"})
        self.assertEqual(self.verdicts("-save-temps", "a.c"), {"bad": "inconclusive"})
        self.assertIn("preprocessed text, and 'open_door' may have been a macro", self.results()[0]["reason"])
        for compiler, *flags in ((CLANG,), (CLANG, "-dD"), ("gcc", "-g")):
            self.write("sent.c", self.execute(compiler, *flags, "-E", "a.c").stdout)
            self.assertEqual(self.verdicts("sent.c"), {"bad": "inconclusive"}, compiler)

    def test_a_file_whose_events_are_all_lost_says_so(self) -> None:
        self.write("a.c", "#define move() ((void)0)\nvoid f(void) { move(); }\n")
        self.assertEqual(self.verdicts("-save-temps", "a.c"), {"a.c": "inconclusive"})

    def test_patterns_of_functions_hold_with_the_rules_of_the_real_source(self) -> None:
        self.write("src/.pathverify", "root;" + RULES)
        self.write(".pathverify", "root;")
        self.write("src/a.c", BROKEN + CORRECT.removeprefix(DECLARATIONS))
        self.assertEqual(self.verdicts("-save-temps", "src/a.c"), {"bad": "violated", "good": "verified"})


if __name__ == "__main__":
    unittest.main()
