"""`pathverify rules` and `pathverify trace`."""

import unittest

from harness import CORRECT, RULES
from tool_harness import ToolTest

INLINE = "#include <pathverify.h>\nPV_RULES(property stack { event put, get; balanced put/get; });\n"


class Rules(ToolTest):
    def test_the_rules_of_a_folder(self) -> None:
        self.write("sub/.pathverify", 'use zlib; disable stdio_dir; entry boot; noreturn die; exclude "x/**";')
        outer, inner = (self.tool("rules", status=0, folder=name).stdout for name in (".", "sub"))
        self.assertIn("property door\n  from .pathverify:2:10\n", outer)
        self.assertIn("  events: open, close, move\n    open: open_door\n", outer)
        self.assertIn("from the pack stdio", outer)
        self.assertNotIn("zlib", outer)
        for words in ("property door", "pack zlib", "disabled: stdio_dir", "entries: boot", "die", "excluded: x/**"):
            self.assertIn(words, inner)
        self.assertIn("pack zlib", self.tool("rules", "sub", status=0).stdout)

    def test_a_rule_file_replaces_the_search(self) -> None:
        self.write("other.pv", RULES.replace("property door", "property gate"))
        for argument in ("other.pv", "--rules=other.pv"):
            listing = self.tool("rules", argument, status=0).stdout
            self.assertIn("property gate", listing)
            self.assertNotIn("property door", listing)

    def test_a_source_brings_its_own_rules(self) -> None:
        self.assertIn("property stack\n  from a.c:2:", self.tool("rules", self.write("a.c", INLINE), status=0).stdout)

    def test_a_database_shows_each_set_of_rules_once(self) -> None:
        self.project({"a.c": CORRECT, "b.c": CORRECT, "c.c": INLINE})
        listing = self.tool("rules", "-p", "build", status=0).stdout
        self.assertRegex(listing, r"(?s)== a.c and 1 more\n.*== c.c\n.*stack")

    def test_mistakes_are_located(self) -> None:
        self.write("a.c", INLINE + "PV_EVENT(pop) void pop(void);\n")
        self.assertRegex(self.tool("rules", "a.c", status=2).stderr, r"a.c:3:\d+: error: .*'pop'")
        self.write(".pathverify", "root;\nproperty p { event a; all b; }\n")
        self.assertRegex(self.tool("rules", status=2).stderr, r"\.pathverify:2:27: error: .*\nproperty p .*\n {26}\^")


class Trace(ToolTest):
    def verdict(self, line: str, status: int) -> str:
        return self.tool("trace", "--property", *line.split(), status=status).stdout.splitlines()[-1]

    def test_each_step_shows_its_state(self) -> None:
        run = self.tool("trace", "--property=door", "open", "close", status=0)
        self.assertEqual(run.stdout.split(), "(start) shut 1 open ajar 2 close shut accepted".split())

    def test_a_rejection_has_the_rules_own_words(self) -> None:
        self.assertEqual(self.verdict("door open move close", 1), "rejected at event 2, 'move': it moves while open")
        self.assertRegex(self.verdict("stdio open", 1), "rejected at the end: .*'f'")
        self.assertEqual(self.verdict("door", 0), "accepted")

    def test_every_kind_of_body(self) -> None:
        for body in (
            "all (a b)*;",
            "balanced a/b;",
            "grammar { S = empty | a S b; }",
            "machine { start p; accept done; p reads a -> q right; q reads b -> done; }",
        ):
            with self.subTest(body):
                self.write(".pathverify", f"root; property p {{ event a, b; {body} }}")
                self.assertEqual(self.verdict("p a b", 0), "accepted")
                self.assertRegex(self.verdict("p a", 1), "^rejected")
                self.assertRegex(self.verdict("p b a", 1), "^rejected")

    def test_a_machine_that_never_stops_is_undecided(self) -> None:
        self.write(".pathverify", "property p { event a; machine { start q; accept z; q reads a, blank -> q right; } }")
        self.assertRegex(self.verdict("p a", 2), "^undecided")

    def test_traits_impossible_events_and_inline_rules(self) -> None:
        self.assertRegex(self.verdict("mutex lock lock", 1), "^rejected at event 2")
        self.assertEqual(self.verdict("mutex --trait recursive lock lock unlock unlock", 0), "accepted")
        self.assertRegex(self.verdict("mutex lock try_lock", 0), "^impossible at event 2")
        self.assertEqual(self.verdict(f"stack --at {self.write('a.c', INLINE)} put get", 0), "accepted")

    def test_unknown_names_list_the_known_ones(self) -> None:
        for line, words in (
            ("--property gate open", "unknown property 'gate'; .*door"),
            ("--property door open move jump", "unknown event 'jump'; 'door' has open, close, move"),
            ("--property door --trait heavy", "unknown trait 'heavy'; 'door' has none"),
            ("open", "--property"),
        ):
            with self.subTest(line):
                self.assertRegex(self.tool("trace", *line.split(), status=2).stderr, words)


if __name__ == "__main__":
    unittest.main()
