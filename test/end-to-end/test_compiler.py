"""The plugin leaves the rest of the compiler's work as it was."""

import json
import unittest

from harness import BROKEN, BUILD, CLANG, CLANG_MAJOR, PLUGIN, ROOT, RULES, PluginTest, lines_of, option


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


if __name__ == "__main__":
    unittest.main()
