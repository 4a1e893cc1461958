"""Threads: the method's two-task example, the methods, the notes, and large systems."""

import itertools
import re
import sys
import unittest

from harness import CLANG, PLUGIN, ROOT, lines_of, option
from test_tool_pictures import Drawing
from tool_harness import ToolTest

TWO_TASKS = [str(ROOT / "test/cases/threads/rendezvous.c"), "--function=main", "--property=twelve_runs"]
PRELUDE = """\
#include <pathverify.h>
#include <pthread.h>
#include <semaphore.h>
PV_RULES(property queue { event put, get; balanced put/get; });
static sem_t items;
static void *producer(void *unused) { REPEAT { PV_EMIT(put); sem_post(&items); } return 0; }
static void *consumer(void *unused) { REPEAT { WAIT; PV_EMIT(get); } return 0; }
int main(void) {
  pthread_t a, b;
  sem_init(&items, 0, 0);
  pthread_create(&a, 0, producer, 0);
  pthread_create(&b, 0, consumer, 0);
  pthread_join(a, 0);
  pthread_join(b, 0);
}
"""
WAITS = "-DWAIT=sem_wait(&items)"


class TwoTasks(ToolTest):
    def test_the_graph_has_exactly_its_nodes_and_edges(self):
        drawing = Drawing(self.tool("graph", *TWO_TASKS, "--stage=tfg", status=0).stdout)
        names = {node: lines[0].split(": ")[-1] for node, lines in drawing.labels.items()}
        names = {node: "synch" if "synch" in name else name for node, name in names.items()}
        self.assertCountEqual(names.values(), "start end u v w x y z synch".split())
        flow = ["start u synch v w end", "start x synch y z end"]
        expected = {edge for task in flow for edge in itertools.pairwise(task.split())}
        for first, second in [("u", "x"), *itertools.product("vw", "yz")]:
            expected |= {(first, second), (second, first)}
        self.assertEqual({(names[tail], names[head]) for tail, head in drawing.edges}, expected)

    def test_there_are_exactly_twelve_runs(self):
        listing = self.tool("paths", *TWO_TASKS, status=0).stdout
        runs = [run.replace(" ", "") for run in re.findall(r"(?m)^  [A-Z]+ +([u-z ]+?) +accepted$", listing)]
        ends = ["vwyz", "vywz", "vyzw", "yvwz", "yvzw", "yzvw"]
        self.assertCountEqual(runs, [start + end for start in ("ux", "xu") for end in ends])
        self.assertIn("12 paths: 12 accepted", listing)

    def test_the_runs_that_break_a_property_are_rejected(self):
        listing = self.tool("paths", *TWO_TASKS[:2], "--property=v_before_y", status=1).stdout
        self.assertIn("2 paths: 1 accepted, 1 rejected", listing)


class SharedVariables(ToolTest):
    def test_the_graph_has_no_node_for_each_value(self):
        arguments = [str(ROOT / "test/cases/threads/flags.c"), "--function=tickets", "--property=section"]
        self.assertLess(len(Drawing(self.tool("graph", *arguments, status=0).stdout).labels), 30)


class Methods(ToolTest):
    def outcome(self, *flags):
        self.check(PRELUDE, option("json=out.json"), option("budget=20000"), *flags)
        [result] = [r for r in self.results() if r["function"] == "main" and r["property"] != "lock_order"]
        return result["verdict"], result["method"]

    def test_each_method_without_loops(self):
        for method, expected in {
            "auto": ("verified", "finite-paths"),
            "propagate": ("verified", "state-propagation"),
            "paths": ("verified", "finite-paths"),
            "test": ("tested", "path-testing"),
        }.items():
            with self.subTest(method):
                self.assertEqual(self.outcome("-DREPEAT=", WAITS, option(f"method={method}")), expected)
                self.assertEqual(self.outcome("-DREPEAT=", "-DWAIT=", option(f"method={method}"))[0], "violated")

    def test_a_stack_without_a_bound_is_tested(self):
        self.assertEqual(self.outcome("-DREPEAT=for(;;)", WAITS), ("tested", "path-testing"))
        self.assertEqual(self.outcome("-DREPEAT=for(;;)", WAITS, option("method=paths"))[0], "inconclusive")

    def test_every_step_names_its_thread(self):
        run = self.check(PRELUDE, "-DREPEAT=", "-DWAIT=", option("json=out.json"))
        self.assertIn("thread 2 (consumer): 'get' happens here", lines_of(run, "note")[-1])
        [violation] = [v for r in self.results() if r["function"] == "main" for v in r["violations"]]
        self.assertEqual([step["thread"] for step in violation["trace"]], ["main", "thread 2 (consumer)"])


class LargeSystems(ToolTest):
    def test_they_are_decided_both_ways(self):
        script = ROOT / "tools/benchmark/interleavings.py"
        run = self.execute(sys.executable, script, f"--plugin={PLUGIN}", f"--clang={CLANG}", "--beside-spin")
        self.assertEqual(re.findall(r"verified|violated", run.stdout), ["verified", "violated"] * 3, run.stderr)


if __name__ == "__main__":
    unittest.main()
