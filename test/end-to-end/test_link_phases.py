"""What runs before and after `main` in a linked program, and what an old model does not say of it."""

import unittest

from harness import DECLARATIONS, ROOT
from link_harness import LinkTest

OLD = ROOT / "test/end-to-end/model-version-1/phases"
CXX_DECLARATIONS = "void open_door(), close_door(), move();\n"
JOURNAL = """\
#include <stdio.h>
extern FILE *journal;
void count(void);
int main(void) { count(); journal = fopen("x", "w"); if (journal) fclose(journal); }
"""


def main(body: str) -> str:
    return DECLARATIONS + f"void other(void);\nint main(void) {{ {body} }}\n"


def phase(attribute: str, body: str) -> str:
    return DECLARATIONS + f"__attribute__(({attribute})) static void run(void) {{ {body} }}\n"


class StartUp(LinkTest):
    def test_a_constructor_of_another_file_runs_first(self) -> None:
        opens = phase("constructor", "open_door();")
        self.assert_program({"main.c": main("move();"), "a.c": opens}, main="violated")
        self.assert_program({"main.c": main("close_door(); move();"), "a.c": opens}, main="verified")

    def test_a_global_of_another_file_is_initialised_first(self) -> None:
        opens = CXX_DECLARATIONS + "static struct Opener { Opener() { open_door(); } } opener;\n"
        for body, verdict in (("move();", "violated"), ("close_door(); move();", "verified")):
            with self.subTest(body):
                source = CXX_DECLARATIONS + f"int main() {{ {body} }}\n"
                self.assert_program({"main.cpp": source, "a.cpp": opens}, main=verdict)

    def test_files_start_in_the_order_of_linking(self) -> None:
        sources = {"a.c": phase("constructor", "open_door();"), "b.c": phase("constructor", "close_door();")}
        opens, closes, moves = self.objects({**sources, "main.c": main("move();")})
        self.assert_verdicts([moves, opens, closes], main="verified")
        self.assert_verdicts([moves, closes, opens], main="violated")

    def test_a_proof_lists_that_order(self) -> None:
        files = self.objects({"main.c": main("move();"), "a.c": phase("constructor", "close_door();")})
        [result] = [each for each in self.linked(*files, status=0)["results"] if each["function"] == "main"]
        self.assertIn("files start in the order of linking", " ".join(result["assumptions"]))


class ShutDown(LinkTest):
    def test_a_destructor_of_another_file_runs_last(self) -> None:
        moves = phase("destructor", "move();")
        self.assert_program({"main.c": main("open_door();"), "a.c": moves}, main="violated")
        self.assert_program({"main.c": main("open_door(); close_door();"), "a.c": moves}, main="verified")

    def test_files_end_in_reverse(self) -> None:
        sources = {"a.c": phase("destructor", "move();"), "b.c": phase("destructor", "close_door();")}
        moves, closes, opens = self.objects({**sources, "main.c": main("open_door();")})
        self.assert_verdicts([opens, moves, closes], main="verified")
        self.assert_verdicts([opens, closes, moves], main="violated")

    def test_exit_runs_them_and_abort_does_not(self) -> None:
        for call, verdict in (("exit(1)", "violated"), ("abort()", "verified")):
            with self.subTest(call):
                sources = {
                    "main.c": main("open_door(); other();"),
                    "a.c": phase("destructor", "move();"),
                    "b.c": f"#include <stdlib.h>\nvoid other(void) {{ {call}; }}\n",
                }
                self.assert_program(sources, main=verdict)

    def test_an_exit_handler_runs_only_if_it_is_registered(self) -> None:
        registers = DECLARATIONS + (
            "#include <stdlib.h>\nstatic void bye(void) { move(); }\nvoid other(void) { atexit(bye); }\n"
        )
        self.assert_program({"main.c": main("other(); open_door();"), "a.c": registers}, main="violated")
        self.assert_program({"main.c": main("open_door();"), "a.c": registers}, main="verified")


class FirstVersion(LinkTest):
    def results_of(self, *files: str, status: int) -> dict[tuple[str, str], tuple[str, str]]:
        results = self.linked(*files, status=status)["results"]
        return {(r["function"], r["property"]): (r["verdict"], r.get("reason", "")) for r in results}

    def assert_too_old(self, result: tuple[str, str]) -> None:
        self.assertEqual(result[0], "inconclusive")
        self.assertIn("compiled by an older version", result[1])

    def test_a_destructor_leaves_only_its_own_property_open(self) -> None:
        [program] = self.objects({"main.c": JOURNAL})
        found = self.results_of(program, str(OLD / "shutdown.model"), status=0)
        self.assert_too_old(found["main", "stdio"])
        self.assertEqual(found["main", "mutex"][0], "verified")

    def test_a_cleanup_handler_leaves_only_its_own_function_open(self) -> None:
        found = self.results_of(str(OLD / "cleanup.model"), status=0)
        self.assertEqual(found["quits_closing_twice", "stdio"][0], "inconclusive")
        self.assertEqual(found["plain", "stdio"][0], "verified")

    def test_compiling_again_decides_both(self) -> None:
        sources = {name: (OLD / name).read_text() for name in ("shutdown.c", "cleanup.c")}
        found = self.results_of(*self.objects({**sources, "main.c": JOURNAL}), status=1)
        self.assertEqual(found["main", "stdio"][0], "violated")
        self.assertEqual(found["quits_closing_twice", "stdio"][0], "violated")


if __name__ == "__main__":
    unittest.main()
