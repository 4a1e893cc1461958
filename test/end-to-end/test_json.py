"""The json option."""

import json
import os
import subprocess
import unittest

from harness import BROKEN, CLANG, CORRECT, PLUGIN, PluginTest, option


class Json(PluginTest):
    def test_a_file_holds_every_result_even_under_w(self) -> None:
        self.check(BROKEN + CORRECT, "-w", option("json=out.json"))
        bad, good = self.results()
        expected = {"property": "door", "function": "bad", "signature": "void (void)", "file": "a.c", "line": 2}
        self.assertEqual({name: bad[name] for name in expected}, expected)
        self.assertEqual((bad["verdict"], bad["method"]), ("violated", "state-propagation"))
        self.assertEqual((good["verdict"], good["violations"]), ("verified", []))
        [violation] = bad["violations"]
        self.assertEqual((violation["line"], violation["column"], violation["message"]), (4, 3, "it moves while open"))
        self.assertIn(("open", 3), [(step["event"], step["line"]) for step in violation["trace"]])

    def test_a_range_designator_with_side_effects_is_not_proved(self) -> None:
        # This is no case, since Clang cannot compile it into an object file.
        body = "int both[2] = {[0 ... 1] = dup(0)}; close(both[0]); close(both[1]);"
        self.check(f"#include <unistd.h>\nvoid f(void) {{ {body} }}\n", option("json=out.json"))
        self.assertEqual([each["verdict"] for each in self.results() if each["property"] == "fd"], ["inconclusive"])

    def test_a_function_that_only_other_rules_name_is_assumed_to_have_no_events(self) -> None:
        rules = "#include <pathverify.h>\nPV_RULES(property job { event run: run(); all run*; });\nvoid run(void);\n"
        source = rules + "#include <stdio.h>\nvoid f(FILE *log) { fclose(log); run(); }\n"
        self.check(source, option("json=out.json"))
        assumed = {each["property"]: each["assumptions"] for each in self.results()}
        self.assertIn("functions with no visible body emit no event", assumed["stdio"])
        self.assertNotIn("functions with no visible body emit no event", assumed["job"])

    def test_a_proof_that_pairs_two_tests_of_a_global_assumes_that_it_stays(self) -> None:
        body = 'FILE *log = fopen("a", "r"); if (!log) return; if (early) fclose(log); if (!early) fclose(log);'
        self.check(f"#include <stdio.h>\nint early;\nvoid f(void) {{ {body} }}\n", option("json=out.json"))
        [result] = self.results()
        self.assertIn("no other thread changes a tested value", " ".join(result["assumptions"]))

    def test_a_file_without_events_replaces_old_results(self) -> None:
        self.check(BROKEN, option("json=out.json"))
        self.check("int x;", option("json=out.json"))
        self.assertEqual(self.results(), [])
        self.assertEqual(sorted(os.listdir(self.folder)), [".pathverify", "a.c", "out.json"])

    def test_a_folder_gets_one_file_a_source(self) -> None:
        self.check(BROKEN, option("json=out/"), name="x/a.c")
        self.check(BROKEN, option("json=out"), name="./x/a.c")
        self.check(CORRECT, option("json=out"), name="y/a.c")
        found = [self.results(f"out/{name}")[0]["function"] for name in os.listdir(self.folder / "out")]
        self.assertEqual(sorted(found), ["bad", "good"])

    def test_a_folder_gets_one_file_for_each_set_of_flags(self) -> None:
        source = "#if defined MOCK || __has_include(<mock.h>)\n" + CORRECT + "#else\n" + BROKEN + "#endif\n"
        self.write("mocks/mock.h", "")
        for flags in ([], ["-DMOCK"], ["-Imocks"], ["-DMOCK", "-Wall", "-g"]):
            self.check(source, option("json=out/"), *flags)
        found = [self.results(f"out/{name}")[0]["function"] for name in os.listdir(self.folder / "out")]
        self.assertEqual(sorted(found), ["bad", "good", "good"])

    def test_a_file_is_refused_to_another_compile(self) -> None:
        into = ["-c", "-w", option("json=out.json")]
        self.assert_silent(self.clang(*into, self.write("a.c", BROKEN)))
        for other in ([self.write("b.c", CORRECT)], ["a.c", "-Dmove=close_door", "-o", "mock.o"]):
            self.assert_one(self.clang(*into, *other), "error", "'out.json': it holds the results for 'a.[co]'.*folder")
            self.assertEqual(self.results()[0]["verdict"], "violated")
        self.assert_silent(self.clang(*into, "a.c", "-O2"))
        (self.folder / "a.c").rename(self.folder / "renamed.c")
        self.assert_silent(self.clang(*into, "renamed.c"))

    def test_of_parallel_compiles_one_gets_the_file(self) -> None:
        command = [CLANG, "-fsyntax-only", f"-fplugin={PLUGIN}", option("json=out.json")]
        runs = [
            subprocess.Popen([*command, self.write(f"{name}.c", BROKEN)], cwd=self.folder, stderr=subprocess.DEVNULL)
            for name in "abcd"
        ]
        self.assertEqual(sorted(run.wait() for run in runs), [0, 1, 1, 1])

    def test_a_failed_compile_takes_its_own_old_results_away(self) -> None:
        self.write("ruled/.pathverify", 'option json="../out/ruled.json";')
        (self.folder / "out").mkdir()
        for name, *flags in (("a.c", option("json=out/a.json")), ("a.c", option("json=out/")), ("ruled/a.c",)):
            for mistake in ("int i = missing;", '#include "absent.h"', "#include <pathverify.h>\nPV_RULES(use no;);"):
                if flags or "PV_RULES" not in mistake:
                    self.check(CORRECT, *flags, name=name)
                    self.assertEqual(len(os.listdir(self.folder / "out")), 1)
                    self.assertEqual(self.check(CORRECT + mistake, *flags, name=name).returncode, 1)
                    self.assertEqual(os.listdir(self.folder / "out"), [], (flags, mistake))
        self.check(BROKEN, option("json=out.json"))
        self.check("?", option("json=out.json"), name="b.c")
        self.assertEqual(len(self.results()), 1)

    def test_any_bytes_in_a_path_give_valid_json(self) -> None:
        self.check(BROKEN, option("json=out.json"), name=os.fsdecode(b'q"\xff.c'))
        self.assertEqual(self.results()[0]["file"], 'q"\ufffd.c')

    def test_a_link_is_written_through(self) -> None:
        (self.folder / "link").symlink_to("out.json")
        self.check(BROKEN, option("json=link"))
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertEqual(len(self.results()), 1)

    def test_a_dash_is_standard_output(self) -> None:
        self.assertEqual(len(json.loads(self.check(BROKEN, option("json=-")).stdout)["results"]), 1)

    def test_a_path_that_cannot_be_written_is_an_error(self) -> None:
        self.assert_one(self.check(CORRECT, option("json=absent/out.json")), "error", "cannot write .*absent/out.json")


if __name__ == "__main__":
    unittest.main()
