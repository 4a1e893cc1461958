"""`pathverify graph` and `pathverify paths`, first of all on the worked examples of the method."""

import re
import unittest
from xml.etree import ElementTree

from harness import BROKEN, DECLARATIONS, ROOT
from tool_harness import ToolTest

ELEVATOR = [str(ROOT / "docs/examples/elevator.c"), "--property=elevator"]
STACK = [str(ROOT / "docs/examples/stack.c"), "--property=stack"]
DROPPED = "dropped by the constraint for 'stopped'"


class Drawing:
    """A DOT graph. A node is known by the start of its label: a letter, a number, `start` or `end`."""

    def __init__(self, dot: str) -> None:
        labels = dict(re.findall(r'^ +(n\d+) \[label="(.*?)(?<!\\)"', dot, re.MULTILINE))
        names = {node: re.split(r":|\\n", label)[0] for node, label in labels.items()}
        self.labels = {names[node]: label.split(r"\n") for node, label in labels.items()}
        self.edges = {
            (names[tail], names[head]): label.split(r"\n")
            for tail, head, label in re.findall(r'(n\d+) -> (n\d+) \[label="(.*?)"', dot)
        }
        self.accepting = [names[node] for node in re.findall(r"(n\d+) \[.*peripheries=2", dot)]

    def states(self) -> str:
        return " ".join(name + lines[-1].split()[0] for name, lines in self.labels.items() if name.isupper())


class Graph(ToolTest):
    def draw(self, *arguments: str) -> Drawing:
        return Drawing(self.tool("graph", *arguments, status=0).stdout)

    def test_the_elevators_automaton(self) -> None:
        automaton = self.draw(*ELEVATOR, "--stage=automaton")
        self.assertEqual(automaton.accepting, ["1", "2"])
        self.assertEqual(
            {tail + head: " ".join(events) for (tail, head), events in automaton.edges.items()},
            {"11": "close move", "12": "open", "22": "open", "21": "close", "23": "move"},
        )

    def test_the_elevators_states_without_and_with_the_constraint(self) -> None:
        loose = self.draw(*ELEVATOR, "--function=ride", "--constraints=none")
        self.assertEqual([tail + head for tail, head in loose.edges], "startA AB AC BC CD CE DE Eend".split())
        self.assertEqual(loose.states(), "A{1} B{2} C{1,2} D{1} E{1,3}")
        self.assertEqual(self.draw(*ELEVATOR, "--function=ride").states(), "A{1} B{2} C{1,2} D{1} E{1}")

    def test_refinement_removes_what_has_no_event_and_keeps_the_letters(self) -> None:
        source = "void log_it(void);\nvoid f(int n) { int k = n; while (k--) log_it(); open_door(); move(); }\n"
        arguments = [self.write("a.c", DECLARATIONS + source), "--function=f", "--property=door"]
        whole, refined = (self.draw(*arguments, "--stage", stage) for stage in ("cfg", "rcfg"))
        self.assertEqual(list(refined.edges), [("start", "A"), ("A", "B"), ("B", "end")])
        self.assertLessEqual({"k = n", "k--", "log_it()"}, set(whole.labels))
        self.assertEqual(whole.labels["A"], refined.labels["A"])

    def test_a_callee_with_events_is_drawn_at_each_call(self) -> None:
        source = "static void go(void) { move(); }\nvoid f(void) { go(); open_door(); go(); }\n"
        drawing = self.draw(self.write("a.c", DECLARATIONS + source), "--function=f", "--property=door")
        moves = [lines[-2:] for lines in drawing.labels.values() if "move()" in lines]
        self.assertEqual(moves, [["a.c:2, in go", "{1} shut"], ["a.c:2, in go", "{3} error"]])

    def test_an_object_is_shown_at_its_last_event_and_in_the_state_that_its_caller_must_give(self) -> None:
        source = '#include <stdio.h>\nvoid f(FILE *in) {\nFILE *to = tmpfile();\nfclose(in);\nif (to) fclose(to); }\n'
        dot = self.tool("graph", self.write("a.c", source), "--function=f", "--property=stdio", status=0).stdout
        self.assertIn("'in' is taken to be open at the start", dot)
        self.assertCountEqual(Drawing(dot).labels["C"][-2:], ["'in': {1} closed", "from line 3: {1} closed"])

    def test_a_forgotten_lock_is_judged_with_the_other_functions(self) -> None:
        source = "#include <pthread.h>\nstatic pthread_mutex_t m; int n;\n"
        source += "void f(void) { pthread_mutex_lock(&m); n++; }\n"
        for other, verdict in (("", "violated"), ("void g(void) { f(); pthread_mutex_unlock(&m); }\n", "verified")):
            arguments = [self.write("a.c", source + other), "--function=f", "--property=mutex"]
            self.assertIn(f"'mutex' is {verdict} in 'f'", self.tool("graph", *arguments, status=0).stdout)

    def test_every_kind_of_automaton_is_laid_out(self) -> None:
        for body in (
            "none .* a a .*;",
            "balanced a/b;",
            "automaton { start s; accept s; s -a-> s push A; s -b-> s pop A; }",
            "grammar { S = empty | a S b; }",
            "machine { start p; accept done; p reads a -> q right; q reads b -> done; }",
        ):
            with self.subTest(body):
                self.write(".pathverify", f"root; property p {{ event a, b; {body} }}")
                self.tool("graph", self.write("a.c", ""), "--property=p", "--stage=automaton", "-o", "p.svg", status=0)
                self.assertRegex(" ".join(ElementTree.parse(self.folder / "p.svg").getroot().itertext()), r"\ba\b")

    def test_mistakes(self) -> None:
        self.write("a.cpp", BROKEN + "void twin(int) {}\nvoid twin(char) {}\n")
        for line, words in (
            ("graph a.cpp --property door", "--function"),
            ("graph a.cpp --property gate --function bad", "no property 'gate'"),
            ("graph a.cpp --property door --function absent", "no function 'absent'"),
            ("graph a.cpp --property door --function twin", "twin:6, twin:7"),
            ("graph a.cpp --property door --function bad --stage ast", "'ast'"),
            ("graph a.cpp --property door --function bad -o a.png", "neither .dot nor .svg"),
            ("paths b.cpp --property door --function bad", "no such file"),
            ("paths a.cpp --property door --function bad --loops 65", "at most 64"),
        ):
            with self.subTest(line):
                self.assertIn(words, self.tool(*line.split(), status=2).stderr)


class Paths(ToolTest):
    def listing(self, *arguments: str, status: int) -> str:
        return self.tool("paths", *arguments, status=status).stdout

    def verdicts(self, listing: str) -> dict[str, str]:
        return dict(re.findall(r"^  ([A-Z.]+) .*?  (accepted|rejected|dropped by .*)", listing, re.MULTILINE))

    def test_the_path_sets_of_the_stack(self) -> None:
        self.assertEqual(
            re.findall(r"L\(.*", self.listing(*STACK, "--function=shuffle", status=0)),
            ["L(A) = {A}", "L(B) = {AB}", "L(C) = {ABC, AC}", "L(D) = {ABCD, ACD}", "L(E) = {ABCDE, ACDE, ABCE, ACE}"],
        )

    def test_the_constraint_drops_both_rejected_paths(self) -> None:
        for constraints, status, bad in (("none", 1, "rejected"), ("auto", 0, DROPPED)):
            self.assertEqual(
                self.verdicts(self.listing(*STACK, "--function=shuffle", "--constraints", constraints, status=status)),
                {"ABCDE": "accepted", "ACDE": bad, "ABCE": bad, "ACE": "accepted"},
            )

    def test_small_loops_and_their_insertion(self) -> None:
        listing = self.listing(*STACK, "--function=cycle", "--loops=2", status=0)
        sets = re.findall(r"X\(.*", listing)
        self.assertEqual(sets, ["X(B) = {BCDB}", "X(C) = {BC}", "X(D) = {BCD}", "X(E) = {BCE}"])
        self.assertEqual(self.verdicts(listing), dict.fromkeys(["ABCE", "ABCDBCE", "ABCDBCDBCE"], "accepted"))

    def test_only_the_path_that_can_run_is_rejected(self) -> None:
        proved = self.verdicts(self.listing(*ELEVATOR, "--function=ride", status=0))
        self.assertEqual(proved["ABCE"], DROPPED)
        refuted = self.verdicts(self.listing(*ELEVATOR, "--function=ride_on_timer", status=1))
        self.assertEqual([path for path, verdict in refuted.items() if verdict != "accepted"], ["ABCE"])

    def test_a_users_constraint_is_named(self) -> None:
        self.write("sub/.pathverify", "constraint calm { event e: alarm() when result != 0; none .* e .*; }")
        self.write("sub/a.c", DECLARATIONS + "int alarm(void);\nvoid f(void) { if (alarm()) open_door(); move(); }\n")
        verdicts = self.verdicts(self.listing("sub/a.c", "--function=f", "--property=door", status=0))
        self.assertCountEqual(verdicts.values(), ["accepted", "dropped by the constraint 'calm'"])

    def test_a_violation_beyond_the_listed_paths_sets_the_status(self) -> None:
        source = "void f(int n) { for (int i = 0; i < n; i++) { move(); if (i == 2) open_door(); } }\n"
        arguments = [self.write("a.c", DECLARATIONS + source), "--function=f", "--property=door"]
        self.assertRegex(self.listing(*arguments, status=1), r" 0 rejected.*\n'door' is violated")
        self.assertIn("rejected", self.verdicts(self.listing(*arguments, "--loops=4", status=1)).values())

    def test_a_long_loop_without_events_is_no_part_of_a_path(self) -> None:
        source = "void f(void) { for (int i = 0; i < 1000; i++) {} open_door(); move(); }\n"
        arguments = [self.write("a.c", DECLARATIONS + source), "--function=f", "--property=door"]
        self.assertEqual(self.verdicts(self.listing(*arguments, status=1)), {"AB": "rejected"})
        self.assertEqual(Drawing(self.tool("graph", *arguments, status=0).stdout).states(), "A{2} B{3}")

    def test_a_long_jump_may_pass_a_callees_own_buffer(self) -> None:
        source = str(ROOT / "test/cases/cpp/long_jumps.cpp")
        listing = self.listing(source, "--function=passes_the_inner_buffer", "--property=mutex", status=1)
        self.assertRegex(listing, r"lock lock unlock +rejected: 'big' is locked while it is already held")

    def test_a_listing_is_cut_short_and_says_so(self) -> None:
        body = "".join(f"if (x[{index}]) move();\n" for index in range(11))
        self.write("a.c", DECLARATIONS + f"void f(int *x) {{\n{body}}}\n")
        listing = self.listing("a.c", "--function=f", "--property=door", status=0)
        self.assertIn("1000 paths: 1000 accepted, 0 rejected, 0 dropped; there are more than are listed", listing)


if __name__ == "__main__":
    unittest.main()
