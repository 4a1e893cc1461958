"""Models are linked as the language links code."""

import unittest

from harness import DECLARATIONS as D
from harness import RULES
from link_harness import CAREFUL_OPENER, MAIN, OPENER, LinkTest, verdicts_in
from tool_harness import places

STDIO = "#include <stdio.h>\n"
PTHREAD = "#include <pthread.h>\n"
ANNOTATIONS = "#include <pathverify.h>\n"


class C(LinkTest):
    def test_a_defect_and_a_proof_need_both_files(self) -> None:
        self.assert_program({"main.c": MAIN, "enter.c": CAREFUL_OPENER}, main="verified", enter="absent")
        self.assert_program({"main.c": MAIN, "enter.c": OPENER}, main="violated")
        run = self.tool("link", "--no-cache", "main.o", "enter.o", status=1)
        self.assertEqual(places(run), ["main.c:3"])
        self.assertRegex(run.stdout, r"enter.c:2:\d+: note: 'open' happens here")

    def test_a_stream_is_opened_used_and_closed_in_three_files(self) -> None:
        parts = {
            "open.c": STDIO + 'FILE *begin(void) { return fopen("a", "w"); }',
            "close.c": STDIO + "void end(FILE *f) { fclose(f); }",
        }
        main = STDIO + "FILE *begin(void); void end(FILE *);\nint main(void) { FILE *f = begin(); if (f) { %s } }"
        for body, verdict in {
            'fputs("", f); end(f);': "verified",
            'end(f); fputs("", f);': "violated",
            "end(f); end(f);": "violated",
        }.items():
            with self.subTest(body):
                self.assert_program({**parts, "main.c": main % body}, main=verdict)

    def test_static_functions_and_variables_of_one_name_stay_apart(self) -> None:
        sources = {
            "a.c": D + "static int on = 1; static void step(void) { if (on) open_door(); } void a(void) { step(); }",
            "b.c": D + "static int on = 0; static void step(void) { if (!on) close_door(); } void b(void) { step(); }",
            "main.c": D + "void a(void), b(void); int main(void) { a(); b(); move(); }",
        }
        self.assert_program(sources, main="verified")

    def test_a_global_is_shared_with_its_initial_value(self) -> None:
        main = D + "extern int wide; void set(void); int main(void) { set(); if (wide) open_door(); move(); }"
        for text, verdict in {
            "int wide = 0; void set(void) {}": "verified",
            "int wide = 1; void set(void) {}": "violated",
            "int wide = 1; void set(void) { wide = 0; }": "verified",
        }.items():
            with self.subTest(text):
                self.assert_program({"main.c": main, "wide.c": text}, main=verdict)

    def test_a_strong_definition_replaces_a_weak_one(self) -> None:
        weak = CAREFUL_OPENER.replace("void enter", "__attribute__((weak)) void enter")
        main, fallback, strong = self.objects({"main.c": MAIN, "weak.c": weak, "strong.c": OPENER})
        self.assert_verdicts([main, fallback], main="verified")
        self.assert_verdicts([main, fallback, strong], main="violated")
        self.assert_verdicts([strong, fallback, main], main="violated")

    def test_two_strong_definitions_are_an_error(self) -> None:
        run = self.tool("link", "--no-cache", *self.objects({"m.c": MAIN, "a.c": OPENER, "b.c": OPENER}), status=2)
        self.assertIn("'enter' is defined in both 'a.o' and 'b.o'", run.stderr)

    def test_a_table_of_functions_is_filled_in_another_file(self) -> None:
        main = D + "extern void (*const steps[])(void); int main(void) { open_door(); steps[%d](); move(); }"
        table = D + "static void shut(void) { close_door(); } static void idle(void) {}\n"
        table += "void (*const steps[])(void) = {shut, idle};"
        self.assert_program({"main.c": main % 0, "table.c": table}, main="verified")
        self.assert_program({"main.c": main % 1, "table.c": table}, main="violated")

    def test_a_lock_that_one_file_makes_recursive(self) -> None:
        main = PTHREAD + "extern pthread_mutex_t m; void inner(void);\n"
        main += "int main(void) { pthread_mutex_lock(&m); inner(); pthread_mutex_unlock(&m); }"
        inner = "#define _GNU_SOURCE\n" + PTHREAD + "pthread_mutex_t m = %s;\n"
        inner += "void inner(void) { pthread_mutex_lock(&m); pthread_mutex_unlock(&m); }"
        self.assert_program({"main.c": main, "m.c": inner % "PTHREAD_MUTEX_INITIALIZER"}, main="violated")
        self.assert_program({"main.c": main, "m.c": inner % "PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP"}, main="verified")

    def test_a_thread_starts_in_one_file_runs_in_another_and_shares_a_lock(self) -> None:
        common = D + PTHREAD + "extern pthread_mutex_t m; extern pthread_t t; void *work(void *); void start(void);\n"
        parts = {
            "start.c": common + "pthread_mutex_t m; pthread_t t; void start(void) { pthread_create(&t, 0, work, 0); }",
            "work.c": common
            + "void *work(void *p) { pthread_mutex_lock(&m); open_door(); close_door(); pthread_mutex_unlock(&m); "
            + "return p; }",
        }
        for body, verdict in {
            "move(); pthread_join(t, 0);": "violated",
            "pthread_join(t, 0); move();": "verified",
            "pthread_mutex_lock(&m); move(); pthread_mutex_unlock(&m); pthread_join(t, 0);": "verified",
        }.items():
            with self.subTest(body):
                files = self.objects({**parts, "main.c": common + f"int main(void) {{ start(); {body} }}"})
                results = self.linked(*files, status=int(verdict == "violated"))["results"]
                found = [r["verdict"] for r in results if (r["function"], r["property"]) == ("main", "door")]
                self.assertEqual(found, [verdict])

    def test_a_thread_uses_a_stream_that_another_file_closes(self) -> None:
        common = STDIO + PTHREAD + "extern FILE *out; extern pthread_t t; void start(void);\n"
        start = common + 'FILE *out; pthread_t t; static void *work(void *p) { fputs("", out); return p; }\n'
        start += "void start(void) { pthread_create(&t, 0, work, 0); }"
        main = common + 'int main(void) { if (!(out = fopen("a", "w"))) return 1; start(); %s }'
        self.assert_program({"start.c": start, "main.c": main % "fclose(out); pthread_join(t, 0);"}, main="violated")
        self.assert_program({"start.c": start, "main.c": main % "pthread_join(t, 0); fclose(out);"}, main="verified")

    def test_a_comment_silences_a_warning_without_the_source(self) -> None:
        files = self.objects({"main.c": MAIN.replace("move(); }", "move(); } // NOLINT"), "enter.c": OPENER})
        (self.folder / "main.c").unlink()
        self.assertTrue(self.linked(*files, status=0)["results"][0]["suppressed"])


class Summaries(LinkTest):
    """What a self-contained callee does still counts where its caller has the same object in hand."""

    def test_a_callee_takes_a_lock_that_is_held(self) -> None:
        common = PTHREAD + "struct s { int n; pthread_mutex_t m; }; extern struct s *p, g; void inner(void), via(void);"
        section = "pthread_mutex_lock(&%s); %s pthread_mutex_unlock(&%s);"
        for lock in ("g.m", "p->m"):
            with self.subTest(lock):
                sources = {
                    "inner.c": common + f"struct s *p, g; void inner(void) {{ {section % (lock, '', lock)} }}",
                    "via.c": common + "void via(void) { inner(); }",
                    "outer.c": common
                    + f"void held(void) {{ {section % (lock, 'via();', lock)} }}\n"
                    + f"void after(void) {{ {section % (lock, '', lock)} via(); }}",
                }
                self.assert_program(sources, held="violated", after="verified", via="verified")

    def test_a_callee_writes_to_a_stream_that_is_closed(self) -> None:
        common = STDIO + "extern FILE *out; void say(void), via(void);"
        sources = {
            "say.c": common + 'FILE *out; void say(void) { fputs("", out); }',
            "via.c": common + "void via(void) { say(); }",
            "use.c": common
            + 'void late(void) { if ((out = fopen("a", "w"))) { fclose(out); via(); } }\n'
            + 'void early(void) { if ((out = fopen("a", "w"))) { via(); fclose(out); } }\n'
            + "void given(void) { fclose(out); via(); }",
        }
        self.assert_program(sources, late="violated", early="verified", given="violated")

    def test_a_callee_needs_what_the_run_never_does(self) -> None:
        self.write(".pathverify", "root; property dev(d) { event on: on(d); event go: go(d); all (on go*)?; }")
        common = "extern int device; void on(int *), go(int *), run(void);"
        sources = {"run.c": common + "int device; void run(void) { go(&device); }"}
        self.assert_program({**sources, "main.c": common + "int main(void) { run(); }"}, main="violated")
        self.assert_program({**sources, "main.c": common + "int main(void) { on(&device); run(); }"}, main="verified")

    def test_a_cycle_of_calls_through_two_files(self) -> None:
        common = PTHREAD + "extern pthread_mutex_t m; int more(void); void ping(void), pong(void);"
        sources = {
            "ping.c": common + "pthread_mutex_t m; void ping(void) { if (more()) pong(); }",
            "main.c": common + "int main(void) { ping(); }",
        }
        pong = common + "void pong(void) { pthread_mutex_lock(&m); %s }"
        self.assert_program({**sources, "pong.c": pong % "pthread_mutex_unlock(&m); ping();"}, main="verified")
        files = self.objects({**sources, "pong.c": pong % "ping(); pthread_mutex_unlock(&m);"})
        self.assertEqual(verdicts_in(self.linked(*files, status=1)), {"main": "violated"})

    def test_a_helper_that_is_wrong_alone_is_judged_with_its_callers(self) -> None:
        head = PTHREAD + "extern pthread_mutex_t m; void job(void);"
        helper = "static void step(int again) { pthread_mutex_lock(&m); if (again) pthread_mutex_lock(&m);"
        job = head + "pthread_mutex_t m;" + helper + "pthread_mutex_unlock(&m); } void job(void) { step(%d); }"
        main = head + "int main(void) { job(); }"
        self.assert_program({"job.c": job % 0, "main.c": main}, main="verified", step="absent")
        self.assert_program({"job.c": job % 1, "main.c": main}, main="violated", step="absent")

    def test_a_logger_that_closes_only_its_own_stream_is_proved_with_its_caller(self) -> None:
        log = """#include <stdio.h>
        void say(const char *path) {
          int plain = !*path;
          FILE *out = plain ? stdout : fopen(path, "a");
          if (!out) return;
          fputs("!", out);
          if (!plain) fclose(out);
        }"""
        files = self.objects({"log.c": log, "main.c": "void say(const char *); int main(int, char **v) { say(v[1]); }"})
        self.assertEqual(verdicts_in(self.linked(*files, status=0)), {"main": "verified"})


class Cpp(LinkTest):
    def test_inline_functions_and_templates_are_merged(self) -> None:
        header = D + "inline bool &ajar() { static bool is; return is; }\n"
        header += "template <class T> void enter(T) { open_door(); ajar() = true; }\nvoid first();"
        sources = {
            "door.h": header,
            "first.cpp": '#include "door.h"\nvoid first() { enter(1); }',
            "main.cpp": '#include "door.h"\nint main() { first(); if (%s) close_door(); move(); enter(2); }',
        }
        self.assert_program({**sources, "main.cpp": sources["main.cpp"] % "ajar()"}, main="verified")
        self.assert_program({**sources, "main.cpp": sources["main.cpp"] % "!ajar()"}, main="violated")

    def test_a_virtual_call_reaches_a_class_of_another_file(self) -> None:
        header = D + "struct Step { virtual void run() = 0; }; Step *make();"
        main = '#include "step.h"\nint main() { open_door(); make()->run(); move(); }'
        step = '#include "step.h"\nnamespace { struct Mine : Step { void run() override { %s } }; }\n'
        step += "Step *make() { return new Mine; }"
        self.assert_program({"step.h": header, "main.cpp": main, "step.cpp": step % "close_door();"}, main="verified")
        self.assert_program({"step.h": header, "main.cpp": main, "step.cpp": step % "open_door();"}, main="violated")

    def test_an_exception_crosses_files_and_runs_a_destructor(self) -> None:
        header = D + "struct Base {}; struct Guard { Guard(); ~Guard(); }; void fail();"
        parts = {
            "guard.h": header,
            "guard.cpp": '#include "guard.h"\nGuard::Guard() { open_door(); } Guard::~Guard() { close_door(); }',
            "fail.cpp": '#include "guard.h"\nstruct Mine : Base {}; void fail() { throw Mine(); }',
        }
        main = '#include "guard.h"\nint main() { try { %s } catch (Base &) { move(); } }'
        self.assert_program({**parts, "main.cpp": main % "Guard guard; fail();"}, main="verified")
        self.assert_program({**parts, "main.cpp": main % "open_door(); fail(); close_door();"}, main="violated")

    def test_cpp_calls_c(self) -> None:
        self.assert_program({"main.cpp": f'extern "C" {{ {MAIN.replace("int main", "} int main")}', "e.c": OPENER},
                            main="violated")  # fmt: skip


class Rules(LinkTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(".pathverify", "root;")

    def test_the_rules_of_one_file_hold_in_all(self) -> None:
        self.assert_program({"main.c": MAIN + ANNOTATIONS + f"PV_RULES({RULES});", "e.c": OPENER}, main="violated")

    def test_rules_are_added_when_linking(self) -> None:
        files = self.objects({"main.c": MAIN, "enter.c": OPENER})
        self.assert_verdicts(files, main="absent")
        self.assert_verdicts([*files, "--rules", self.write("door.pv", RULES)], main="violated")

    def test_an_annotation_on_a_definition_reaches_callers_in_other_files(self) -> None:
        rules = "PV_RULES(property once { event go; none go go .*; });"
        sources = {
            "go.c": ANNOTATIONS + rules + "PV_EVENT(go) void run(void) {}",
            "main.c": "void run(void); int main(void) { run(); run(); }",
        }
        self.assert_program(sources, main="violated")

    def test_conflicting_rules_name_both_places(self) -> None:
        rule = ANNOTATIONS + "PV_RULES(property p { event go: go(); %s });"
        files = self.objects({"a.c": rule % "none go;", "b.c": "\n" + rule % "all go;"})
        self.assertRegex(self.tool("link", "--no-cache", *files, status=2).stderr, r"b.c:3:.*'p' conflicts.*a.c:2")

    def test_conflicting_annotations_name_both_places(self) -> None:
        self.write(".pathverify", "root; property p { event on, off; all (on off)*; }")
        files = self.objects(
            {
                "a.c": ANNOTATIONS + "PV_EVENT(on) void flip(void) {}",
                "b.c": ANNOTATIONS + "PV_EVENT(off) void flip(void); void b(void) { flip(); }",
            }
        )
        self.assertRegex(self.tool("link", "--no-cache", *files, status=2).stderr, r"b.c:2:.*'flip' conflicts.*a.c:2")

    def test_a_macro_that_was_expanded_without_its_rule_proves_nothing(self) -> None:
        enter = "int gate;\n#define open_door() (gate = 1)\nvoid enter(void) { open_door(); }"
        files = self.objects({"main.c": MAIN + ANNOTATIONS + f"PV_RULES({RULES});", "enter.c": enter})
        [result] = self.linked(*files, status=0)["results"]
        self.assertEqual(result["verdict"], "inconclusive")
        self.assertEqual(result["reason"], "'enter.c' was compiled without the rule that names 'open_door'")


if __name__ == "__main__":
    unittest.main()
