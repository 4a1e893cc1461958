"""Which roots are judged: none that is excluded, and of a header's inline functions only those that are reported."""

import json
import unittest

from harness import DECLARATIONS, RULES, option
from tool_harness import ToolTest, places

BAD = "{ open_door(); move(); }"
HEADER = f"""{DECLARATIONS}
inline void called() {BAD}
inline void indirectly() {BAD}
inline void wrapper() {{ indirectly(); }}
inline void in_table() {BAD}
inline void by_unused() {BAD}
inline void unused() {{ by_unused(); }}
void emitted() {BAD}
struct Made {{ virtual void run() {BAD} }};
struct Unmade {{ virtual void run(); }};
inline void Unmade::run() {BAD}
__attribute__((constructor)) static void at_start() {BAD}
struct Global {{ ~Global() {BAD} }};
"""
SOURCE = """#include "lib.h"
void (*table[])() = {in_table};
Global global;
Made *make() { return new Made; }
inline void own() { called(); wrapper(); }
"""
USED = {"called", "indirectly", "wrapper", "in_table", "emitted", "Made::run", "Global::~Global", "own", "at_start"}
LOCKS = "#include <pthread.h>\nstatic pthread_mutex_t m; extern int count; void work(void);\n"
BEGIN = "void begin(void) { pthread_mutex_lock(&m); count++; work(); }\n"


class Plugin(ToolTest):
    def judged(self, source: str, name: str = "a.cpp") -> set[str]:
        """The roots that the time trace shows."""
        flags = ("-c", "-ftime-trace=trace.json", "-ftime-trace-granularity=0", option("json=out.json"))
        self.clang(self.write(name, source), *flags)
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        return {event["args"]["detail"] for event in events if event["name"] == "pathverify root"}

    def test_only_the_inline_functions_that_the_file_uses_are_judged(self) -> None:
        self.write("lib.h", HEADER)
        self.assertEqual(self.judged(SOURCE), USED)
        self.assertEqual({result["function"] for result in self.results()}, USED)

    def test_an_excluded_root_is_not_judged(self) -> None:
        self.write(".pathverify", 'root; exclude "deps/**";' + RULES)
        self.write("deps/lib.h", DECLARATIONS + f"void theirs(void) {BAD}")
        self.assertEqual(self.judged(f'#include "deps/lib.h"\nvoid ours(void) {BAD}', "a.c"), {"ours"})

    def test_a_root_that_is_passed_over_may_still_release_a_lock(self) -> None:
        self.write(".pathverify", 'root; exclude "deps/**";')
        for header, keyword in (("lib.h", "inline"), ("deps/lib.h", "")):
            source = f'#include "{header}"\n' + BEGIN
            self.write(header, LOCKS)
            self.assert_one(self.check(source, name="a.cpp"), "warning", "no caller of 'begin' can release it")
            self.write(header, LOCKS + keyword + " void end() { pthread_mutex_unlock(&m); }")
            self.assert_silent(self.check(source, name="a.cpp"))


class Tool(ToolTest):
    def test_unused_functions_are_judged_too(self) -> None:
        self.project({"lib.h": HEADER, "a.cpp": SOURCE, "b.cpp": '#include "lib.h"'})
        found = [result["function"] for result in self.report("-p", "build", status=1)["results"]]
        self.assertCountEqual(found, USED | {"by_unused", "unused", "Unmade::run"})

    def test_the_first_file_judges_an_unused_function_however_slow_it_is(self) -> None:
        header = DECLARATIONS + "void step(); inline void unused() { step(); move(); }"
        slow = '#include <regex>\n#include "lib.h"'
        self.project({"lib.h": header, "a.cpp": slow, "b.cpp": '#include "lib.h"\nvoid step() { open_door(); }'})
        for jobs in ("-j1", "-j2"):
            self.assertEqual(places(self.tool("check", "-p", "build", jobs, status=0)), [])

    def test_each_form_of_an_unused_function_is_judged(self) -> None:
        self.write("lib.h", DECLARATIONS + "inline void step() { STEP(); }\ninline void unused() { step(); move(); }")
        entries = [self.entry(self.write("a.cpp", '#include "lib.h"'), "c++ -DSTEP=close_door -c a.cpp")]
        self.database(*entries, self.entry(self.write("b.cpp", '#include "lib.h"'), "c++ -DSTEP=open_door -c b.cpp"))
        self.assertEqual(places(self.tool("check", "-p", "build", status=1)), ["lib.h:3"])
        header = DECLARATIONS + "inline void unused() { STEP(); move(); }"
        source = '#define STEP %s\n#include "lib.h"'
        self.project({"lib.h": header, "a.cpp": source % "close_door", "b.cpp": source % "open_door"})
        self.assertEqual(places(self.tool("check", "-p", "build", status=1)), ["lib.h:2"])


if __name__ == "__main__":
    unittest.main()
