"""What is shown, how often, and at which level."""

import unittest

from harness import BROKEN, CORRECT, DECLARATIONS, ROOT, RULES, WARNING, PluginTest, lines_of, option

UNDECIDED = option("constraints=none")


class Warnings(PluginTest):
    def test_correct_code_is_silent(self) -> None:
        self.assert_silent(self.check(CORRECT))

    def test_a_violation_is_a_warning_with_its_path(self) -> None:
        run = self.check(BROKEN)
        self.assertEqual((run.returncode, lines_of(run, "warning")), (0, [f"a.c:4:3: warning: {WARNING}"]))
        self.assertIn("a.c:3:3: note: 'open' happens here", lines_of(run, "note"))

    def test_a_defect_of_many_roots_shows_once(self) -> None:
        source = BROKEN.replace("void bad", "static void bad") + "void f(void) { bad(); }\nvoid g(void) { bad(); }\n"
        self.assert_one(self.check(source, option("json=out.json")), "warning", "^a.c:4:3")
        self.assertEqual([result["verdict"] for result in self.results()], ["violated", "violated"])

    def test_a_fault_of_a_callee_is_not_repeated_at_its_callers(self) -> None:
        source = """#include <pthread.h>
            struct port { pthread_mutex_t guard; int open; };
            void drain(struct port *p) {
              if (p->open) pthread_mutex_lock(&p->guard);
              pthread_mutex_unlock(&p->guard);
            }
            void hang_up(struct port *p) { drain(p); }
            """
        self.assert_one(self.check(source), "warning", "^a.c:5:")

    def test_a_sleep_after_a_faulty_section_is_not_blamed(self) -> None:
        source = """#include <pathverify.h>
            PV_RULES(use linux;);
            void rcu_read_lock(void), rcu_read_unlock(void), msleep(int);
            void f(int slow) {
              rcu_read_lock();
              if (slow) msleep(1);
              rcu_read_unlock();
              msleep(1);
            }
            """
        self.assert_one(self.check(source), "warning", "^a.c:6:")

    def test_a_defect_of_many_instantiations_shows_once(self) -> None:
        source = BROKEN.replace("void bad", "template <class T> void bad")
        source += "template void bad<int>();\ntemplate void bad<char>();\n"
        self.assert_one(self.check(source, name="a.cpp"), "warning", "^a.cpp:4:3")

    def test_an_object_in_a_macro_has_its_own_name(self) -> None:
        source = """#include <pthread.h>
            pthread_mutex_t m;
            struct pool { union { pthread_mutex_t locks[2]; }; };
            #define UNLOCK() pthread_mutex_unlock(&m)
            #define LEAVE(p) pthread_mutex_unlock(&(p)->locks[1])
            void global(void) { UNLOCK(); UNLOCK(); }
            void member(struct pool *pool) { LEAVE(pool); LEAVE(pool); }
            """
        names = [line.split("'")[1] for line in lines_of(self.check(source), "warning")]
        self.assertEqual(names, ["m", "pool->locks[1]"])

    def test_an_object_is_not_named_by_the_variables_of_a_callee(self) -> None:
        helpers = (
            "#include <pthread.h>\n"
            "struct device { int uses; pthread_mutex_t lock; };\n"
            "struct context { struct device *shared; struct device own; };\n"
            "static void take(struct device *x) { pthread_mutex_t *mtx = &x->lock; pthread_mutex_lock(mtx); }\n"
            "static void take_shared(struct context *x) { struct device *d; d = x->shared; take(d); }\n"
        )
        for call, name in (("take(&c->own)", "c->own.lock"), ("take_shared(c)", "c->shared->lock")):
            with self.subTest(call):
                twice = self.check(f"{helpers}void f(struct context *c) {{ {call}; {call}; }}")
                self.assert_one(twice, "warning", f"'{name}' is locked while")
        wrapper = self.check(
            helpers + "static void hold(struct device *x) { pthread_mutex_lock(&x->lock); }\n"
            "void f(struct context *c) { hold(&c->own); }",
            option("remarks"),
        )
        self.assertIn("needs 'c->own.lock' free", wrapper.stderr)

    def test_the_users_text_is_not_a_format(self) -> None:
        text = "100% %0 %s %select{a|b}1 %"
        self.write(".pathverify", RULES.replace("it moves while open", text))
        self.assertEqual(lines_of(self.check(BROKEN), "warning"), [f"a.c:4:3: warning: {text} [pathverify-door]"])

    def test_the_example_has_one_proof_and_one_warning(self) -> None:
        run = self.check((ROOT / "docs/examples/elevator.c").read_text(), option("remarks"))
        self.assert_one(run, "warning", r"the car moves with its doors open \[pathverify-elevator\]")
        self.assertIn("remark: 'elevator' is verified in 'ride' ", run.stderr)


class Levels(PluginTest):
    def test_w_hides_warnings_and_their_notes(self) -> None:
        self.assert_silent(self.check(BROKEN, "-w"))
        self.assert_silent(self.check(BROKEN, "-w", "-Werror"))

    def test_werror_fails_the_compile(self) -> None:
        self.assert_one(self.clang("-c", "-Werror", self.write("a.c", BROKEN)), "error", "^a.c:4:3")
        self.assertFalse((self.folder / "a.o").exists())

    def test_no_error_keeps_warnings(self) -> None:
        self.assert_one(self.check(BROKEN, "-Werror", option("no-error")), "warning", "^a.c:4:3")

    def test_remarks_show_proofs_and_never_fail(self) -> None:
        self.assert_one(self.check(CORRECT, "-Werror", option("remarks")), "remark", "'door' is verified in 'good'")

    def test_only_strict_warns_of_what_is_not_proved(self) -> None:
        self.assert_silent(self.check(CORRECT, UNDECIDED))
        self.assert_silent(self.check(CORRECT, option("strict")))
        run = self.check(CORRECT, UNDECIDED, option("strict"))
        self.assert_one(run, "warning", r"^a.c:2:6: warning: 'door' is inconclusive in 'good': .+ \[pathverify-door\]")


class Suppression(PluginTest):
    def test_comments_that_silence(self) -> None:
        for checks in ("", "(*)", "(pathverify-*)", "(pathverify-protocol)", "(other, pathverify-door)"):
            with self.subTest(checks):
                self.assert_silent(self.check(BROKEN.replace("move();", f"move(); // NOLINT{checks}")))
                self.assert_silent(self.check(BROKEN.replace("move();", f"/* NOLINTNEXTLINE{checks} */\n  move();")))

    def test_comments_that_do_not(self) -> None:
        for line in (
            "move(); // NOLINT(pathverify-doors)",
            "move(); // NOLINT(other-*, [)",
            "move(); // NOLINT()",
            "move(); // NOLINTED",
            "move(); // NOLINTNEXTLINE",
            "// NOLINT\n  move();",
            "// NOLINTNEXTLINE\n\n  move();",
        ):
            with self.subTest(line):
                self.assert_one(self.check(BROKEN.replace("move();", line)), "warning", "it moves")

    def test_a_block_needs_a_matching_end(self) -> None:
        for before, after, silenced in (
            ("NOLINTBEGIN", "NOLINTEND", True),
            ("NOLINTBEGIN(other, pathverify-door)", "NOLINTEND(other,pathverify-door)", True),
            ("NOLINTBEGIN(pathverify-*) NOLINTBEGIN(x) NOLINTEND(x)", "NOLINTEND(pathverify-*)", True),
            ("NOLINTBEGIN(other)", "NOLINTEND(other)", False),
            ("NOLINTBEGIN(pathverify-*)", "NOLINTEND", False),
            ("NOLINTBEGIN NOLINTEND", "NOLINTBEGIN NOLINTEND", False),
            ("NOLINTBEGIN", "", False),
        ):
            with self.subTest(before=before, after=after):
                run = self.check(f"// {before}\n{BROKEN}// {after}\n")
                self.assertEqual((run.returncode, "it moves" in run.stderr), (0, not silenced))

    def test_a_comment_at_the_use_of_a_macro(self) -> None:
        source = DECLARATIONS + "#define GO() move()\nvoid f(void) { open_door(); GO(); } // NOLINT\n"
        self.assert_silent(self.check(source))

    def test_a_silenced_result_is_marked_and_keeps_its_verdict(self) -> None:
        self.check(BROKEN.replace("move();", "move(); // NOLINT"), option("json=out.json"))
        [result] = self.results()
        self.assertEqual(result["verdict"], "violated")
        self.assertTrue(result["suppressed"] and result["violations"][0]["suppressed"])

    def test_a_comment_silences_a_strict_warning(self) -> None:
        self.assert_silent(self.check(CORRECT.replace("}\n", "} // NOLINT\n"), UNDECIDED, option("strict")))

    def test_excluded_files_get_no_results(self) -> None:
        self.write(".pathverify", RULES + 'exclude "deps/**";')
        self.assert_silent(self.check(BROKEN, option("json=out.json"), name="deps/x/a.c"))
        self.assertEqual(self.results(), [])
        self.assert_one(self.check(BROKEN, name="src/a.c"), "warning", "^src/a.c:4:3")


if __name__ == "__main__":
    unittest.main()
