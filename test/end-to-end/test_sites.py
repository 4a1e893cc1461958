"""Each call that opens or locks has the worst verdict of the objects that begin there."""

import json
import unittest

from harness import option
from tool_harness import ToolTest

HEAD = "#include <pthread.h>\n#include <stdio.h>\nint fails(void); void adopt(FILE *);\n"


class Sites(ToolTest):
    def verdicts(self, source: str, name: str = "a.c") -> dict[int, str]:
        """By line, counted from the first of `source`."""
        self.check(HEAD + source, option("json=out.json"), name=name)
        sites = json.loads((self.folder / "out.json").read_text())["sites"]
        return {site["line"] - HEAD.count("\n"): site["verdict"] for site in sites}

    def test_handles_are_told_apart(self) -> None:
        source = (
            "void copy(void) {\n"
            '  FILE *a = fopen("a", "r"); if (a) fclose(a);\n'
            '  FILE *b = fopen("b", "r"); if (b && fails()) fclose(b);\n'
            '  FILE *c = fopen("c", "r"); if (c) adopt(c);\n'
            "}\n"
        )
        self.assertEqual(self.verdicts(source), {2: "verified", 3: "violated", 4: "inconclusive"})

    def test_locks_are_told_apart(self) -> None:
        source = (
            "static pthread_mutex_t a, b; static pthread_cond_t c;\n"
            "void twice(void) {\n"
            "  pthread_mutex_lock(&a);\n"
            "  pthread_cond_wait(&c, &a); pthread_mutex_unlock(&a);\n"
            "  pthread_mutex_lock(&b); pthread_mutex_unlock(&b); pthread_mutex_unlock(&b);\n"
            "}\n"
        )
        self.assertEqual(self.verdicts(source), {3: "verified", 5: "violated"})

    def test_a_lost_lock_casts_doubt_on_its_field(self) -> None:
        source = (
            "#include <stdarg.h>\n"
            "struct node { int key; pthread_mutex_t lock; }; static pthread_mutex_t table;\n"
            "void visit(struct node *first, va_list rest) {\n"
            "  pthread_mutex_lock(&table); pthread_mutex_unlock(&table);\n"
            "  pthread_mutex_lock(&first->lock); pthread_mutex_unlock(&first->lock);\n"
            "  struct node *next = va_arg(rest, struct node *);\n"
            "  pthread_mutex_lock(&next->lock); pthread_mutex_unlock(&next->lock);\n"
            "}\n"
        )
        self.assertEqual(self.verdicts(source), {4: "verified", 5: "inconclusive", 7: "inconclusive"})

    def test_the_worst_root_counts(self) -> None:
        source = (
            'static FILE *get(void) { return fopen("a", "r"); }\n'
            "void good(void) { FILE *f = get(); if (f) fclose(f); }\n"
        )
        self.assertEqual(self.verdicts(source), {1: "verified"})
        self.assertEqual(self.verdicts(source + "void bad(void) { get(); }\n"), {1: "violated"})

    def test_a_guard_counts_where_it_is_made(self) -> None:
        source = "#include <mutex>\nstd::mutex m;\nvoid f() {\n  std::lock_guard<std::mutex> guard(m);\n}\n"
        self.assertEqual(self.verdicts(source, "a.cpp"), {4: "verified"})

    def test_the_summary_counts_by_folder_and_leaves_out_what_is_excluded(self) -> None:
        good = HEAD + 'void @(void) { FILE *f = fopen("a", "r"); if (f) fclose(f); }\n'
        self.write(".pathverify", 'root; exclude "deps";')
        self.write("deps/open.h", HEAD + 'static inline FILE *get(void) { return fopen("a", "r"); }\n')
        uses = '#include "../deps/open.h"\nvoid uses(void) { FILE *f = get(); if (f) fclose(f); }\n'
        bad = HEAD + 'void bad(void) { fopen("a", "r"); }\n'
        self.project({"io/a.c": good.replace("@", "a"), "io/b.c": uses, "ui/c.c": bad})
        table = (
            "sites  proved  violated  undecided\n"
            "io          1         0          0\n"
            "ui          0         1          0\n"
        )
        for flags in ((), ("--whole-program",)):
            self.assertIn(table, self.tool("check", *flags, status=1).stdout)


if __name__ == "__main__":
    unittest.main()
