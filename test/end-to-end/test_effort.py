"""Work that is left out changes no warning."""

import re
import unittest

from harness import BUILD, DECLARATIONS, ROOT, PluginTest, lines_of, option

CASES = ROOT / "test/cases"


class OnlyWarnings(PluginTest):
    def test_the_warnings_are_those_of_a_run_that_shows_proofs(self) -> None:
        shown = 0
        folders = ("c", "core", "nesting", "packs")
        for path in sorted(path for folder in folders for path in (CASES / folder).glob("*.c")):
            text = path.read_text()
            flags = [f"-I{BUILD / 'include'}", *" ".join(re.findall(r"^// flags: (.*)", text, re.MULTILINE)).split()]
            flags += map(option, " ".join(re.findall(r"^// options: (.*)", text, re.MULTILINE)).split())
            if path.with_suffix(".pv").exists():
                flags.append(option(f"rules={path.with_suffix('.pv')}"))
            with self.subTest(path.name):
                plain = lines_of(self.clang("-fsyntax-only", *flags, str(path)), "warning")
                full = lines_of(self.clang("-fsyntax-only", *flags, option("remarks"), str(path)), "warning")
                self.assertEqual(plain, full)
                shown += len(plain)
        self.assertGreater(shown, 100)

    def test_helpers_that_need_different_states_are_not_passed_over(self) -> None:
        source = (
            "#include <pthread.h>\n"
            "static pthread_mutex_t m; static pthread_cond_t c;\n"
            "static void takes(void) { pthread_mutex_lock(&m); pthread_mutex_unlock(&m); }\n"
            "static void waits(void) { pthread_cond_wait(&c, &m); }\n"
            "void both(void) { takes(); waits(); }\n"
        )
        self.assert_one(self.check(source), "warning", "pathverify-mutex")


class DearCallee(PluginTest):
    def test_its_callers_own_fault_is_still_found(self) -> None:
        tests = "".join(f"if (x[{n}]) open_door(); else close_door();\n" for n in range(400))
        source = DECLARATIONS + f"void large(int *x) {{\n{tests}}}\n"
        source += "void caller(int *x) { if (*x) { open_door(); move(); } else large(x); }\n"
        run = self.check(source, option("budget=3000"), option("remarks"))
        self.assertRegex(run.stderr, "inconclusive in 'large'")
        self.assert_one(run, "warning", "^a.c:404:")

    def test_a_callee_out_of_budget_hides_no_leak_of_a_handle_that_it_cannot_reach(self) -> None:
        tests = "".join(f"if (x[{n}]) fputs(names[{n}], out); else fflush(out);\n" for n in range(2000))
        source = f"#include <stdio.h>\nchar *names[2000];\nvoid large(int *x, FILE *out) {{\n{tests}}}\n"
        source += 'void leaks(int *x) { FILE *f = fopen("a", "r"); if (f) large(x, stderr); }\n'
        source += 'void lends(int *x) { FILE *f = fopen("a", "w"); if (f) large(x, f); }\n'
        run = self.check(source, option("budget=3000"), option("remarks"))
        self.assertRegex(run.stderr, "inconclusive in 'large'")
        self.assert_one(run, "warning", "^a.c:2005:")


if __name__ == "__main__":
    unittest.main()
