"""The benchmark scripts, on a project small enough to know the answers."""

import json
import re
import sys
import unittest

from harness import CLANG, PLUGIN, ROOT, PluginTest, Run

SOURCE = """\
#include <stdio.h>
#include "local.h"
void tidy(void) {
  FILE *f = fopen(NAME, "r"); // fclose(f);
  if (f)
    fclose(f);
#ifdef NEVER
  fclose(f);
#endif
}
void borrowed(FILE *f) { fclose(f); }
void leaks(void) { FILE *f = fopen(NAME, "r"); }
"""


class Benchmarks(PluginTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("tiny/a.c", SOURCE)
        self.write("tiny/local.h", '#define NAME "x"\n')
        entry = {"directory": str(self.folder / "tiny"), "file": "a.c", "command": "cc -c a.c -o a.o -MD -MF a.d"}
        self.write("tiny/compile_commands.json", json.dumps([entry]))

    def script(self, name: str, *arguments: str) -> Run:
        script = ROOT / "tools/benchmark" / name
        return self.execute(sys.executable, script, "tiny", "--plugin", PLUGIN, "--clang", CLANG, *arguments)

    def test_a_survey_counts_verdicts_and_lists_warnings(self) -> None:
        run = self.script("survey.py", "--out", "out")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertRegex(run.stdout, r"tiny +stdio +2 +1 +0 +0 +100.0%")
        self.assertRegex(run.stdout, r"Distinct warnings: 1\n.*a.c:12: ")
        self.assertIn("leaks", [result["function"] for result in self.results("out/tiny/a.c.json")])

    def test_a_survey_reports_files_that_fail(self) -> None:
        self.write("tiny/a.c", "not C")
        run = self.script("survey.py", "--out", "out")
        self.assertEqual(run.returncode, 1)
        self.assertIn("error: tiny/a.c", run.stdout)

    def test_a_whole_program_is_compared_with_its_files(self) -> None:
        opener = '#include <stdio.h>\nvoid keep(FILE *);\nvoid f(void) { FILE *f = fopen("", ""); if (f) keep(f); }'
        self.write("tiny/a.c", opener)
        self.write("tiny/b.c", "#include <stdio.h>\nvoid keep(FILE *f) {}")
        entries = [{"directory": str(self.folder / "tiny"), "file": f, "command": f"cc -c {f}"} for f in ("a.c", "b.c")]
        self.write("tiny/compile_commands.json", json.dumps(entries))
        run = self.script("whole_program.py", "--sizes")
        self.assertIn("file by file: 1 inconclusive; 1 reasons name", run.stdout, run.stderr)
        self.assertIn("those roots are now: 1 violated\n  + a.c:3: 'f' is never closed", run.stdout)
        self.assertRegex(run.stdout, "one file edited: .*\n  embedding adds")
        self.assertEqual((self.folder / "tiny/a.c").read_text(), opener)

    def test_mutants_are_caught_skipped_or_listed(self) -> None:
        run = self.script("mutants.py")
        self.assertIn("6 candidates, skipped 2 preprocessed away", run.stdout, run.stderr)
        self.assertRegex(run.stdout, r"a.c:11: fclose removed in borrowed\n    no result")
        self.assertIn("no result\n    ratchet: borrowed [stdio] no longer reaches an event\n", run.stdout)
        self.assertIn("all: 3 of 4 caught (75.0%), 4 with the ratchet (100.0%)", run.stdout)
        self.assertIn("fix-its: for 1 of 1 caught removals", run.stdout)
        self.assertEqual((self.folder / "tiny/a.c").read_text(), SOURCE)

    def test_a_whole_program_shows_a_mutant_that_its_file_does_not(self) -> None:
        self.write("tiny/a.c", "#include <stdio.h>\nvoid finish(FILE *f) {\n  fclose(f);\n}\n")
        user = '#include <stdio.h>\nvoid finish(FILE *);\nvoid use() { FILE *f = fopen("a", "r"); if (f) finish(f); }'
        self.write("tiny/b.c", user)
        entries = [{"directory": str(self.folder / "tiny"), "file": f, "command": f"cc -c {f}"} for f in ("a.c", "b.c")]
        self.write("tiny/compile_commands.json", json.dumps(entries))
        self.assertIn("all: 1 of 2 caught", self.script("mutants.py").stdout)
        self.assertIn("all: 2 of 2 caught", self.script("mutants.py", "--whole-program").stdout)

    def test_an_even_sample_has_the_releases_of_each_project_s_rules(self) -> None:
        self.write("own/.pathverify", "root; property p { event a: take(); event b: give(); all (a b)*; }")
        self.write("own/b.c", "void take(void), give(void);\nvoid f(void) {\n  if (0) give();\n  take(); give();\n}\n")
        entry = {"directory": str(self.folder / "own"), "file": "b.c", "command": "cc -c b.c"}
        self.write("own/compile_commands.json", json.dumps([entry]))
        self.write("tiny/a.c", SOURCE + "".join(f"void f{n}(FILE *f) {{ fclose(f); }}\n" for n in range(20)))
        script = ROOT / "tools/benchmark/mutants.py"
        arguments = ["--plugin", str(PLUGIN), "--clang", CLANG, "--even", "--count=5", "--change=doubled"]
        run = self.execute(sys.executable, script, "tiny", "own", *arguments)
        self.assertRegex(run.stdout, r"own: 1 of 2 caught.*\ntiny: 3 of 3 caught", run.stderr)
        self.assertRegex(run.stdout, r"unchanged: 1\n.*b.c:3: give doubled in f\n    > if \(0\) \(give\(\), give")

    def test_the_speed_table_has_every_column_that_applies(self) -> None:
        run = self.script("speed.py", "--repeats=1")
        self.assertRegex(run.stdout, r"\| tiny \| 1 \| [\d.]+ s \| [\d.]+ \|  (\| [\d.]+ ){5}\|", run.stderr)

    def test_the_speed_of_a_file_that_fails_is_not_measured(self) -> None:
        self.write("tiny/a.c", "not C")
        run = self.script("speed.py")
        self.assertEqual((run.returncode, run.stdout), (1, ""))
        self.assertIn("error: tiny/a.c", run.stderr)

    def test_the_programs_behind_the_curves_are_proved(self) -> None:
        script = ROOT / "tools/benchmark/curves.py"
        run = self.execute(sys.executable, script, "--plugin", PLUGIN, "--clang", CLANG, "--scale=0.05", "--repeats=1")
        self.assertEqual(len(re.findall(r"\| \d+ verified \|", run.stdout)), 6, run.stdout + run.stderr)

    def test_each_shape_is_measured_and_held_to_the_limits(self) -> None:
        command = [sys.executable, str(ROOT / "tools/benchmark/shapes.py"), "--plugin", str(PLUGIN), "--clang", CLANG]
        for megabytes, status in (("4000", 0), ("1", 1)):
            run = self.execute(*command, "--scale=1", "--only=chain", "--seconds=600", "--megabytes", megabytes)
            self.assertRegex(run.stdout, r"\| chain.c \| 204 \|( [\d.]+ \|){3} 200 right \|", run.stderr)
            self.assertEqual(run.returncode, status, run.stderr)

    def test_the_sample_depends_on_the_seed_alone(self) -> None:
        first, second = (self.script("mutants.py", "--count=2", "--seed=5", jobs).stdout for jobs in ("-j1", "-j2"))
        self.assertIn(" of 2 caught", first)
        self.assertEqual(first, second)


if __name__ == "__main__":
    unittest.main()
