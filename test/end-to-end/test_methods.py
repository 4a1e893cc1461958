"""Wherever more than one method applies, they agree."""

import re
import sys
import unittest

from harness import ROOT, PluginTest, option

GRAMMAR = "grammar { S = empty | put S get | S S; }"


class Methods(PluginTest):
    def setUp(self) -> None:
        super().setUp()
        generator = ROOT / "test/oracle/sequential.py"
        made = self.execute(sys.executable, generator, ".", "--family", "stack", "--seed", "3", "--count", "60")
        self.assertEqual(made.returncode, 0, made.stderr)
        source = (self.folder / "stack.c").read_text()
        self.labels = dict(re.findall(r"(\w+)\(.*expect stack (\w+)", source))

    def verdicts(self, method: str, rules: str = "stack.pv") -> dict[str, str]:
        settings = [f"rules={rules}", f"method={method}", "json=out.json"]
        self.clang("-fsyntax-only", "stack.c", *map(option, settings))
        return {result["function"]: result["verdict"] for result in self.results()}

    def assert_agrees(self, verdicts: dict[str, str], expected: set[str]) -> None:
        """Each decision is the label's, and every kind of verdict in `expected` occurs."""
        decided = {name: verdict for name, verdict in verdicts.items() if verdict in ("verified", "violated")}
        self.assertEqual(decided, {name: self.labels[name] for name in decided})
        self.assertLessEqual(expected, set(verdicts.values()))

    def test_propagation(self) -> None:
        self.assert_agrees(self.verdicts("propagate"), {"verified", "violated"})

    def test_finite_paths_leave_loops_open(self) -> None:
        self.assert_agrees(self.verdicts("paths"), {"verified", "violated", "inconclusive"})

    def test_path_testing_proves_nothing(self) -> None:
        verdicts = self.verdicts("test")
        self.assert_agrees(verdicts, {"tested", "violated"})
        self.assertNotIn("verified", verdicts.values())

    def test_a_grammar_means_the_same(self) -> None:
        rules = (self.folder / "stack.pv").read_text().replace("balanced put/get;", GRAMMAR)
        self.assert_agrees(self.verdicts("auto", self.write("grammar.pv", rules)), {"verified", "violated"})


if __name__ == "__main__":
    unittest.main()
