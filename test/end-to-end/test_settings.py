"""Where rules and options come from, and how their mistakes are reported."""

import unittest

from harness import BROKEN, CORRECT, RULES, PluginTest, lines_of, option


class Sources(PluginTest):
    def test_rules_are_found_above_the_source_up_to_a_root(self) -> None:
        self.assert_one(self.check(BROKEN, name="x/y/a.c"), "warning", "it moves")
        self.write("x/.pathverify", "root;")
        self.assert_silent(self.check(BROKEN, name="x/y/a.c"))

    def test_a_rules_file_replaces_the_ones_found(self) -> None:
        self.write("other.pv", RULES.replace("it moves", "it drives"))
        self.assert_one(self.check(BROKEN, option("rules=other.pv")), "warning", "it drives")

    def test_rules_set_options_and_arguments_override_them(self) -> None:
        self.write(".pathverify", RULES + "option strict; option constraints=none;")
        self.assert_one(self.check(CORRECT), "warning", "inconclusive")
        self.assert_silent(self.check(CORRECT, option("constraints=auto")))


class Mistakes(PluginTest):
    def test_a_bad_option_is_an_error(self) -> None:
        for setting, named in (("stirct", "stirct"), ("method=guess", "guess"), ("json", "json")):
            with self.subTest(setting):
                self.assert_one(self.check(CORRECT, option(setting)), "error", named)

    def test_a_missing_rules_file_is_an_error(self) -> None:
        self.assert_one(self.check(CORRECT, option("rules=absent.pv")), "error", "absent.pv")

    def test_a_mistake_in_a_rules_file_gets_a_caret(self) -> None:
        self.write("bad.pv", "property p {\n  event a;\n  all a typo;\n}\n")
        run = self.check(CORRECT, "-w", option("no-error"), option("rules=bad.pv"))
        self.assert_one(run, "error", "bad.pv:3:9: error: .*typo")
        self.assertIn("|   all a typo;\n      |         ^\n", run.stderr)

    def test_a_mistake_at_the_end_of_a_rules_file(self) -> None:
        self.write(".pathverify", "property p {")
        self.assert_one(self.check(CORRECT), "error", r"\.pathverify:1:\d+: error")

    def test_a_mistake_in_inline_rules_gets_a_caret(self) -> None:
        run = self.check("#include <pathverify.h>\nPV_RULES(property p {\n  event a;\n  all a typo;\n});\n")
        self.assert_one(run, "error", "^a.c:4:9: error: .*typo")
        self.assertIn("|   all a typo;\n      |         ^\n", run.stderr)

    def test_a_mistake_in_an_annotation_stops_the_verdicts(self) -> None:
        run = self.check(BROKEN + "#include <pathverify.h>\nPV_EVENT(typo) void f(void);\nvoid g(void) { f(); }\n")
        self.assert_one(run, "error", r"^a.c:7:\d+: error: .*typo")
        self.assertEqual(lines_of(run, "warning"), [])


if __name__ == "__main__":
    unittest.main()
