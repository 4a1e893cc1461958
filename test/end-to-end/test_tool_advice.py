"""`rules --lint` and `suggest`."""

import json
import re
import unittest

from tool_harness import ToolTest

HEADER = """\
typedef struct db db;
db *db_connect(const char *name);
int db_query(db *, const char *text), db_ping(db *);
void db_close(db *), db_finish(db *), fatal(const char *why);
struct table { void *latch; int rows; };
extern struct { void (*take)(void *), (*give)(void *); } hooks;
#define LATCH_ACQUIRE(l) do { if (l) hooks.take(l); } while (0)
#define LATCH_RELEASE(l) do { if (l) hooks.give(l); } while (0)
#define TABLE_LOCK(t) LATCH_ACQUIRE((t)->latch)
#define TABLE_UNLOCK(t) LATCH_RELEASE((t)->latch)
"""
USER = """\
void read@(void) { db *d = db_connect("a"); if (!d) fatal("no"); db_query(d, "q"); db_close(d); }
void grow@(struct table *t) { TABLE_LOCK(t); t->rows++; TABLE_UNLOCK(t); }
"""
LIBRARY = """\
#include <stdlib.h>
void fatal(const char *why) { abort(); }
void db_finish(db *d) { db_ping(d); db_close(d); }
"""


class Project(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("db.h", HEADER)
        self.write("a.c", '#include "db.h"\n' + "".join(USER.replace("@", str(n)) for n in range(4)))
        self.write("b.c", '#include "db.h"\n' + LIBRARY)
        self.write("c.c", '#include "db.h"\nvoid quits(db *d) { db_finish(d); }\n')
        entries = [{"directory": str(self.folder), "file": f, "arguments": ["cc", f]} for f in ("a.c", "b.c", "c.c")]
        self.write("compile_commands.json", json.dumps(entries))


class Lint(Project):
    def problems(self, rules: str) -> list[str]:
        self.write(".pathverify", f"root;\n{rules}")
        run = self.tool("rules", "--lint", "-p", ".", status=1)
        return re.findall(r"^\.pathverify:(\d+):\d+: warning: (.*)", run.stdout, re.MULTILINE)

    def test_right_rules_are_silent(self) -> None:
        self.write(
            ".pathverify",
            'root; entry read0, "grow*"; noreturn fatal; exclude "c.c";\n'
            'property db(d) { event open: d = db_connect(_); event use: "db_* !db_close !db_connect"(d, ...);\n'
            "  event close: db_close(d); all (open use* close)?; }\n"
            "property latch(l) { event lock: LATCH_ACQUIRE(l); event unlock: LATCH_RELEASE(l); all (lock unlock)*; }\n",
        )
        self.assertEqual(self.tool("rules", "--lint", "-p", ".", status=0).stdout, "")

    def test_dead_patterns(self) -> None:
        rules = (
            "property db(d) {\n"
            "  event open: d = db_conect(_);\n"
            "  event use: db_query(d);\n"
            '  event close: "sql_*"(d);\n'
            "  borrows db_pong(d);\n"
            "  all .*; }\n"
        )
        expected = [
            ("3", "no function or macro is called 'db_conect'; did you mean 'db_connect'?"),
            ("4", "'db_query' takes 2 arguments, but the pattern has 1"),
            ("5", "no function or macro matches 'sql_*'"),
            ("6", "no function or macro is called 'db_pong'; did you mean 'db_ping'?"),
        ]
        self.assertEqual(self.problems(rules), expected)

    def test_a_glob_that_overlaps(self) -> None:
        rules = 'property db(d) { event use: "db_*"(d, ...); event close: db_close(d); all .*; }'
        ((_, text),) = self.problems(rules)
        self.assertIn("'db_close' is the event 'close', and by this glob also 'use'", text)
        self.assertIn('"db_* !db_close"', text)

    def test_unknown_names(self) -> None:
        expected = [
            ("2", "no function with a body is called 'quit'; did you mean 'quits'?"),
            ("3", "no function or macro is called 'fatall'; did you mean 'fatal'?"),
            ("4", "this excludes no file of the project"),
        ]
        self.assertEqual(self.problems('entry quit;\nnoreturn fatall;\nexclude "deps/**";\n'), expected)

    def test_check_needs_its_entries_only_in_the_whole_project(self) -> None:
        self.write(".pathverify", "root; entry quit;")
        run = self.tool("check", "-p", ".", status=2)
        self.assertIn(".pathverify:1:13: error: no function with a body", run.stderr)
        run = self.tool("check", "-p", ".", "--whole-program", "--no-cache", status=2)
        self.assertIn(".pathverify:1:13: error: no function with a body", run.stderr)
        self.tool("check", "-p", ".", "a.c", status=0)
        self.write(".pathverify", "root; entry quits;")
        self.tool("check", "-p", ".", status=0)
        self.tool("check", "-p", ".", "--whole-program", "--no-cache", status=0)


class Suggest(Project):
    def suggest(self) -> str:
        self.tool("suggest", "-p", ".", "-o", "found.pv", status=0)
        return (self.folder / "found.pv").read_text()

    def test_it_finds_what_the_code_follows(self) -> None:
        self.write(".pathverify", "root;")
        rules = self.suggest()
        for part in (
            "event connect: x = db_connect(...) when result != 0;",
            "event close: db_close(x);",
            "| db_ping(x);",
            "takes db_finish(x);",
            "event acquire: LATCH_ACQUIRE(x);",
            "noreturn fatal;",
        ):
            self.assertIn(part, rules)
        self.assertNotIn("TABLE_LOCK", rules)
        self.tool("rules", "--lint", "-p", ".", "--rules=found.pv", status=0)

    def test_its_rules_catch_a_later_fault(self) -> None:
        self.write(".pathverify", "root;")
        self.suggest()
        self.write("c.c", '#include "db.h"\nvoid leaks(void) { db *d = db_connect("a"); if (d) db_query(d, "q"); }\n')
        self.assertIn("c.c:2:", self.tool("check", "-p", ".", "--rules=found.pv", status=1).stdout)

    def test_it_counts_the_places_that_break_a_rule(self) -> None:
        self.write(".pathverify", "root;")
        self.write("c.c", '#include "db.h"\nvoid leaks(void) { db *d = db_connect("a"); if (d) db_query(d, "q"); }\n')
        self.assertRegex(self.suggest(), r"Places that break it: 1\.\n//   c\.c:2:")

    def test_it_leaves_out_what_the_rules_say(self) -> None:
        self.write(".pathverify", "root;")
        self.write(".pathverify", "root;\n" + self.suggest())
        self.assertEqual(self.suggest(), "// No rules were found.\n")


if __name__ == "__main__":
    unittest.main()
