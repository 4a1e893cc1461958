"""Input past a limit, under caps on time and memory; and rule files as editors save them."""

import unittest

from harness import BROKEN, CLANG, DECLARATIONS, PLUGIN, RULES, WARNING, PluginTest, Run, option

# The time is processor time, with room for a build that is not optimised.
CAPS = ("prlimit", "--cpu=120", f"--as={2 << 30}")
LOCATED = r"^\S*\.pathverify:\d+:\d+: error: .*"


class LimitsTest(PluginTest):
    def capped(self, source: str = BROKEN) -> Run:
        plugin = (f"-fplugin={PLUGIN}", option("json=out.json"))
        run = self.execute(*CAPS, CLANG, "-fsyntax-only", *plugin, self.write("a.c", source))
        self.assertNotIn("Stack dump", run.stderr)
        return run

    def with_body(self, body: str) -> Run:
        self.write(".pathverify", f"root;\nproperty p {{ event a: move(); event b: open_door(); {body} }}")
        return self.capped()

    def test_deep_parentheses_are_refused(self) -> None:
        nested = "(" * 200_000 + "{}" + ")" * 200_000
        for body in (f"all {nested.format('a')};", f"event c: f() when {nested.format('result')}; all a;"):
            self.assert_one(self.with_body(body), "error", LOCATED + "64")

    def test_an_automaton_that_explodes_is_refused(self) -> None:
        self.assert_one(self.with_body("all .* a .{40};"), "error", LOCATED + "4,?096")

    def test_a_huge_rule_file_is_refused(self) -> None:
        self.assert_one(self.with_body("all " + "a " * 600_000 + ";"), "error", "1 MiB")

    def test_files_that_use_each_other_are_read_once(self) -> None:
        self.write(".pathverify", 'root; use "one.pv";')
        self.write("one.pv", 'use "sub/two.pv"; use "one.pv";')
        self.write("sub/two.pv", 'use "../one.pv"; use "../.pathverify";' + RULES)
        self.assert_one(self.capped(), "warning", "it moves while open")

    def test_a_long_chain_of_files_is_refused(self) -> None:
        self.write(".pathverify", 'root; use "0.pv";')
        for index in range(40):
            self.write(f"{index}.pv", f'use "{index + 1}.pv";')
        self.assert_one(self.capped(), "error", r"\d+\.pv:1:\d+: error: .*32")

    def test_a_defect_at_the_end_of_50000_lines_is_found(self) -> None:
        lines = "".join(f"  total += x * {index};\n" for index in range(50_000))
        run = self.capped(f"{DECLARATIONS}int total;\nvoid f(int x) {{\n  open_door();\n{lines}  move();\n}}\n")
        self.assert_one(run, "warning", "^a.c:50005:3: warning: it moves while open")

    def test_50000_lines_of_branches_are_inconclusive(self) -> None:
        lines = "".join(f"  if (x[{i}]) open_door(); if (x[{i}]) close_door(); move();\n" for i in range(50_000))
        self.assert_silent(self.capped(f"{DECLARATIONS}void f(const int *x) {{\n{lines}}}\n"))
        (result,) = self.results()
        self.assertEqual(result["verdict"], "inconclusive")
        self.assertEqual(result["reason"], "a function of this size is not modelled (a.c:2)")

    def test_rules_read_alike_however_they_are_saved(self) -> None:
        clean = self.capped().stderr
        self.assertIn(WARNING, clean)
        text = "root; // la fenêtre\n/* déjà\n vu */ " + RULES
        for saved in (text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode(), text.encode("latin-1")):
            (self.folder / ".pathverify").write_bytes(saved)
            self.assertEqual(self.capped().stderr, clean)


if __name__ == "__main__":
    unittest.main()
