"""An inconclusive result says where its doubt lies, and how to settle it."""

import json
import re
import unittest

from harness import option
from tool_harness import ToolTest

SOURCE = """\
#include <stdio.h>
void parse(FILE *);
void load(void) {
  FILE *file = fopen("a", "r");
  if (file)
    parse(file);
}
"""


class Doubts(ToolTest):
    def results(self, source: str) -> list[dict]:
        self.check(source, option("json=out.json"), name="a.c")
        return json.loads((self.folder / "out.json").read_text())["results"]

    def test_the_doubtful_path_is_shown(self) -> None:
        [result] = self.results(SOURCE)
        self.assertEqual(result["verdict"], "inconclusive")
        self.assertEqual([(step["line"], step["event"]) for step in result["trace"]], [(4, "open"), (7, "")])
        self.write("a.c", SOURCE)
        run = self.tool("check", "--remarks", "a.c", "--", status=0)
        self.assertIn("a.c:4:16: note: 'open' happens here", run.stdout)

    def test_the_rule_in_the_reason_decides_it(self) -> None:
        [result] = self.results(SOURCE)
        self.write(".pathverify", "root; " + re.findall(r"add '(.*)'", result["reason"])[0])
        [result] = self.results(SOURCE)
        self.assertEqual(result["verdict"], "violated")

    def test_the_doubts_about_a_lock_have_rules_too(self) -> None:
        head = "#include <pthread.h>\nstruct job { pthread_mutex_t m; };\nvoid die(void), visit(struct job *);\n"
        lock, unlock = "pthread_mutex_lock(&j->m)", "pthread_mutex_unlock(&j->m)"
        bodies = {
            f"if ({lock}) die(); {unlock};": "verified",
            f"{lock}; {unlock}; visit(j); {unlock};": "violated",
        }
        for body, verdict in bodies.items():
            with self.subTest(body):
                source = f"{head}void work(struct job *j) {{ {body} }}\n"
                self.write(".pathverify", "root;")
                [result] = self.results(source)
                self.write(".pathverify", "root; " + re.findall(r"add '(.*)'", result["reason"])[0])
                [result] = self.results(source)
                self.assertEqual(result["verdict"], verdict)

    def test_the_summary_keeps_the_names(self) -> None:
        self.write("a.c", SOURCE)
        run = self.tool("check", "a.c", "--", status=0)
        self.assertIn("'parse' in 1", run.stdout + run.stderr)

    def test_a_property_that_cannot_fail_has_no_result(self) -> None:
        source = '#include <fcntl.h>\n#include <unistd.h>\nvoid f(void) { close(open("a", 0)); }\n'
        self.assertEqual([result["property"] for result in self.results(source)], ["fd"])


if __name__ == "__main__":
    unittest.main()
