"""Functions that run out of budget leave their callers undecided, and no other function."""

import unittest

from harness import PluginTest, option

RULES = "property held(m) { event enter: enter(m); event leave: leave(m); balanced enter/leave; }"
HEAD = "void enter(int *), leave(int *); int test(int); int a, b;\n"
HOPELESS = "".join(f"if (test({number})) {{ enter(&a); leave(&a); }}" for number in range(1200))
LATER = """
static void paired(int *m) { enter(m); leave(m); }
static void opens(int *m) { enter(m); }
static void closes(int *m) { leave(m); }
static void odd(int n);
static void even(int n) { if (n) odd(n - 1); }
static void odd(int n) { if (n) even(n - 1); else enter(&b); }
void nested(void) { enter(&b); paired(&b); paired(&a); leave(&b); }
void wrapped(void) { opens(&b); paired(&b); closes(&b); }
int forgets(void) { opens(&b); if (test(0)) return -1; paired(&b); closes(&b); return 0; }
void recurses(void) { int m; enter(&m); even(3); leave(&m); }
void trusts(void) { hopeless0(); }
"""


class Strain(PluginTest):
    def test_only_callers_are_affected(self) -> None:
        early = "".join(f"void hopeless{number}(void) {{ HOPELESS }}\n" for number in range(30))
        source = self.write("a.c", f"{HEAD}#define HOPELESS {HOPELESS}\n{early}{LATER}")
        settings = [f"rules={self.write('a.pv', RULES)}", "budget=4000", "json=out.json"]
        self.clang("-fsyntax-only", source, *map(option, settings))
        results = {result["function"]: result for result in self.results()}
        self.assertIn("'hopeless0' ran out of its budget", results["trusts"]["reason"])
        self.assertEqual(results["nested"]["verdict"], "verified")
        self.assertEqual(results["wrapped"]["verdict"], "verified")
        self.assertEqual(results["forgets"]["verdict"], "violated")
        # It takes `b`, which no proof may hide.
        self.assertTrue(results["recurses"]["verdict"] != "verified" or "'b'" in results["recurses"]["contract"])


if __name__ == "__main__":
    unittest.main()
