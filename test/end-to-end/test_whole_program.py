"""`pathverify check --whole-program`, and the cache."""

import json
import re
import subprocess
import unittest

from harness import DECLARATIONS, RULES, Run
from link_harness import CAREFUL_OPENER, MAIN, OPENER, LinkTest, verdicts_in
from random_edits import Program
from tool_harness import TOOL, places

WHOLE = ("check", "--whole-program", "-p", "build")
STREAM = '#include <stdio.h>\nvoid save%d(void) { FILE *f = fopen("a", "w"); if (f) fclose(f); }\n'


def redone(run: Run) -> list[int]:
    """How many files, verdicts and summaries did not come from the cache."""
    return [int(total) - int(kept) for kept, total in re.findall(r"(\d+) of (\d+) \w+ came", run.stderr)]


class Databases(LinkTest):
    def test_it_finds_what_no_single_file_shows(self) -> None:
        self.project({"main.c": MAIN, "enter.c": OPENER})
        self.tool("check", "-p", "build", status=0)
        self.assertEqual(places(self.tool(*WHOLE, "--no-cache", status=1)), ["main.c:3"])

    def test_each_main_gets_the_files_that_it_needs(self) -> None:
        self.project({"bad/main.c": MAIN, "bad/e.c": OPENER, "good/main.c": MAIN, "good/e.c": CAREFUL_OPENER})
        results = self.report("--whole-program", "--no-cache", status=1)["results"]
        self.assertEqual(
            [(result["file"], result["verdict"]) for result in results],
            [("bad/main.c", "violated"), ("good/main.c", "verified")],
        )

    def test_a_definition_that_cannot_be_chosen_is_unseen(self) -> None:
        self.project({"one.c": MAIN, "two.c": MAIN, "a.c": OPENER, "b.c": CAREFUL_OPENER})
        self.assertIn("several files define 'enter'", self.tool(*WHOLE, "--no-cache", status=0).stderr)
        self.assertEqual(self.verdict_of_main(status=0), "inconclusive")

    def verdict_of_main(self, status: int) -> str:
        return verdicts_in(self.report("--whole-program", "--no-cache", status=status))["main"]

    def configure(self, main: str, bodies: dict[str, str], *flags: str) -> None:
        """Each function gets a file, which is compiled once with each of the flags."""
        calls = "".join(f"void {name}(void);" for name in bodies) + f"int main(void) {{ {main} }}"
        entries = [self.entry(self.write("main.c", DECLARATIONS + calls))]
        for name, body in bodies.items():
            self.write(f"{name}.c", DECLARATIONS + f"void {name}(void) {{\n#ifdef REAL\n{body}\n#endif\n}}\n")
            entries += [self.entry(f"{name}.c", f"cc {each} -c {name}.c") for each in flags]
        self.database(*entries)

    def test_each_configuration_of_a_file_is_linked(self) -> None:
        for flags in (("-DREAL", "-DMOCK"), ("-DREAL", "-DSTUB")):
            self.configure("enter(); move();", {"enter": "open_door();"}, *flags)
            self.assertEqual(self.verdict_of_main(status=1), "violated")
        self.configure("enter(); leave(); move();", {"enter": "open_door();", "leave": "close_door();"}, "-DREAL", "")
        self.assertEqual(self.verdict_of_main(status=1), "violated")

    def test_too_many_combinations_prove_nothing(self) -> None:
        bodies = {"enter": "open_door();", "leave": "close_door();", "go": "move();", "again": "move();"}
        self.configure("enter(); leave(); move();", bodies, "-DREAL", "-DMOCK")
        self.assertEqual(self.verdict_of_main(status=0), "inconclusive")
        self.configure("leave(); move();", bodies, "-DREAL", "-DMOCK")
        self.assertEqual(self.verdict_of_main(status=0), "verified")
        self.configure("enter(); leave(); move();", bodies, "-DREAL", "-DREAL -fPIC")
        self.assertEqual(self.verdict_of_main(status=0), "verified")

    def test_a_file_that_is_linked_twice_under_two_names(self) -> None:
        self.write("main.c", DECLARATIONS + "void a(void), b(void); int main(void) { a(); b(); }")
        self.write("step.c", DECLARATIONS + "void NAME(void) { STEP(); }")
        flags = ("-DNAME=a -DSTEP=open_door", "-DNAME=b -DSTEP=move")
        self.database(self.entry("main.c"), *(self.entry("step.c", f"cc {each} -c step.c") for each in flags))
        self.assertEqual(self.verdict_of_main(status=1), "violated")

    def test_a_file_that_does_not_parse_leaves_the_others_their_results(self) -> None:
        self.project({"main.c": MAIN, "enter.c": OPENER, "broken.c": "int ("})
        run = self.tool(*WHOLE, "--no-cache", status=2)
        self.assertEqual(places(run), ["main.c:3"])
        self.assertIn("broken.c", run.stderr)


class Files(LinkTest):
    """What a file shows alone stands, unless the program proves it wrong."""

    LOST = '#include <stdio.h>\nint fails(void);\nvoid load(void) {\nFILE *f = fopen("a", "r");\n'
    LOST += "if (!f || fails()) return;\nfclose(f);\n}\n"
    # With this, `main` is not proved whatever `load` does.
    DOUBTFUL_MAIN = "#include <stdio.h>\nvoid load(void), lend(FILE *);\n"
    DOUBTFUL_MAIN += 'int main(void) { load(); lend(fopen("b", "r")); }\n'

    def warnings(self, fails: str, status: int) -> list[str]:
        self.project({"main.c": self.DOUBTFUL_MAIN, "load.c": self.LOST, "fails.c": fails})
        self.assertEqual(places(self.tool("check", "-p", "build", status=1)), ["load.c:5"])
        return places(self.tool(*WHOLE, "--no-cache", status=status))

    def test_a_defect_behind_a_callee_that_no_search_gets_through(self) -> None:
        body = "unsigned hash = more(); for (int i = 0; i < 1000; i++) hash = hash * 31 + more(); return hash == 7;"
        self.assertEqual(self.warnings(f"unsigned more(void); int fails(void) {{ {body} }}", status=1), ["load.c:5"])

    def test_a_warning_that_another_file_refutes(self) -> None:
        self.assertEqual(self.warnings("int fails(void) { return 0; }", status=0), [])


class Cache(LinkTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("include/wide.h", "enum { Wide = 0 };")
        self.sources = {
            "main.c": MAIN,
            "enter.c": DECLARATIONS + '#include "wide.h"\nvoid enter(void) { if (Wide) open_door(); }\n',
            **{f"save{index}.c": STREAM % index for index in range(3)},
        }
        self.project(self.sources)

    def rerun(self, status: int, *options: str) -> tuple[int, int]:
        """How many files and verdicts were redone. The report has to be that of a run without a cache."""
        arguments = (*WHOLE, "--format=json", *options)
        run = self.tool(*arguments, "--cache=cache", "--cache-stats", "--", "-Iinclude", status=status)
        cold = self.tool(*arguments, "--no-cache", "-j1", "--", "-Iinclude", status=status)
        self.assertEqual(run.stdout, cold.stdout)
        self.verdicts = verdicts_in(json.loads(run.stdout))
        files, verdicts, self.summaries = redone(run)
        return files, verdicts

    def test_only_what_a_change_reaches_is_redone(self) -> None:
        self.assertEqual(self.rerun(0), (5, 4))
        self.assertEqual(self.rerun(0), (0, 0))
        self.write("save1.c", self.sources["save1.c"] + "// A comment.\n")
        self.assertEqual(self.rerun(0), (1, 0))
        self.write("save1.c", "\n" + self.sources["save1.c"])
        self.assertEqual(self.rerun(0), (1, 1))
        self.write("save1.c", self.sources["save1.c"].replace("fclose(f)", 'fputs("", f)'))
        self.assertEqual(self.rerun(1), (1, 1))
        self.assertEqual(self.verdicts["save1"], "violated")

    def test_an_edited_header_reaches_a_caller_in_another_file(self) -> None:
        self.rerun(0)
        self.write("include/wide.h", "enum { Wide = 1 };")
        self.assertEqual(self.rerun(1), (1, 1))

    def test_a_new_header_hides_an_old_one(self) -> None:
        self.rerun(0)
        self.write("wide.h", "enum { Wide = 1 };")
        self.assertEqual(self.rerun(1), (1, 1))

    def test_an_initial_value_in_another_file(self) -> None:
        self.write("include/wide.h", "extern int Wide;")
        for value in (0, 1, 0):
            self.project({**self.sources, "wide.c": f"int Wide = {value};"})
            self.rerun(value)

    def test_a_summary_that_changes_reaches_the_callers(self) -> None:
        common = "#include <pthread.h>\nextern pthread_mutex_t a, b; void inner(void), via(void);"
        section = "pthread_mutex_lock(&%s); %s pthread_mutex_unlock(&%s);"
        for lock, status in (("b", 0), ("a", 1), ("b", 0)):
            self.project(
                {
                    "inner.c": common + f"void inner(void) {{ {section % (lock, '', lock)} }}",
                    "via.c": common + "void via(void) { inner(); }",
                    "outer.c": common + f"void outer(void) {{ {section % ('a', 'via();', 'a')} }}",
                }
            )
            self.rerun(status)

    def test_an_edit_goes_up_only_as_far_as_it_changes_summaries(self) -> None:
        chain = "".join(f"void f{index + 1}(void) {{ f{index}(); }}\n" for index in range(20))
        callers = "void f0(void);\n" + chain + "void enter(void) { f20(); }"
        for status, body, most in (
            (0, "open_door(); close_door();", 99),
            (0, "\nopen_door(); close_door();", 0),
            (0, "int n = 0; open_door(); n++; close_door();", 4),
            (1, "open_door();", 99),
        ):
            self.project({"main.c": MAIN, "enter.c": callers, "f0.c": DECLARATIONS + f"void f0(void) {{ {body} }}"})
            self.rerun(status)
            self.assertIn(self.summaries, range(20 if most == 99 else 0, most + 1))

    def test_a_summary_is_not_kept_past_an_initial_value(self) -> None:
        enter = DECLARATIONS + "const int *mode(void); void enter(void) { if (*mode()) open_door(); }"
        mode = "extern const int wide; const int *mode(void) { return &wide; }"
        for value in (0, 1, 0):
            self.project({"main.c": MAIN, "enter.c": enter, "mode.c": mode, "wide.c": f"const int wide = {value};"})
            self.rerun(value)

    def test_a_summary_is_not_kept_when_a_callback_gets_events(self) -> None:
        enter = "void later(void (*)(void)), hook(void); void enter(void) { later(hook); }"
        seen = []
        for body in ("", "open_door();"):
            hook = DECLARATIONS + f"static void deep(void) {{ {body} }} void hook(void) {{ deep(); }}"
            self.project({"main.c": MAIN, "enter.c": enter, "hook.c": hook})
            self.rerun(0)
            seen.append(self.verdicts["main"])
        self.assertEqual(seen, ["verified", "inconclusive"])

    def test_random_edits_give_the_report_of_a_cold_run(self) -> None:
        for seed in range(3):
            program = Program(seed)
            for edits in range(12):
                self.project(program.files(3))
                warm, cold = (
                    self.execute(str(TOOL), *WHOLE, "--format=json", cache) for cache in ("--cache=cache", "--no-cache")
                )
                self.assertIn(cold.returncode, (0, 1), cold.stderr)
                self.assertEqual(warm.stdout, cold.stdout, f"seed {seed}, after {edits} edits")
                program.edit()

    def test_a_new_caller_that_holds_the_guard(self) -> None:
        shared = (
            'struct __attribute__((capability("mutex"))) mutex { int word; };\n'
            "void take(struct mutex *m) __attribute__((acquire_capability(m)));\n"
            "void give(struct mutex *m) __attribute__((release_capability(m)));\n"
            "extern struct mutex lock; extern int hits __attribute__((guarded_by(lock))); void bump(void);\n"
        )
        bump = shared + "struct mutex lock; int hits; void bump(void) { hits++; }"
        for status, call in ((0, "bump();"), (1, ""), (0, "bump();")):
            count = shared + f"void count(void) {{ take(&lock); {call} give(&lock); }}"
            self.project({"bump.c": bump, "count.c": count})
            self.rerun(status)

    def test_a_function_that_only_a_table_names(self) -> None:
        table = DECLARATIONS + "void step(void); void (*const steps[])(void) = {step};"
        enter = "extern void (*const steps[])(void); void enter(void) { steps[0](); }"
        for status, body in ((0, "open_door(); close_door();"), (1, "open_door();")):
            step = DECLARATIONS + f"void step(void) {{ {body} }}"
            self.project({**self.sources, "enter.c": enter, "table.c": table, "step.c": step})
            self.rerun(status)

    def test_an_override_in_another_file(self) -> None:
        base = DECLARATIONS + "struct Base { virtual void enter() = 0; }; Base *make();"
        derived = base + "struct Own : Base { void enter() { open_door(); %s } }; Base *make() { return new Own; }"
        main = base + "int main() { make()->enter(); move(); }"
        for status, rest in ((0, "close_door();"), (1, "")):
            self.project({"main.cpp": main, "own.cpp": derived % rest})
            self.rerun(status)

    def test_a_lock_that_another_root_stops_releasing(self) -> None:
        common = "#include <pthread.h>\nextern pthread_mutex_t m; extern int count; void work(void);"
        begin = common + "void begin(void) { pthread_mutex_lock(&m); count++; work(); }"
        begin += "void use(void) { pthread_mutex_lock(&m); count++; pthread_mutex_unlock(&m); }"
        for status, body in ((0, "pthread_mutex_unlock(&m);"), (1, ""), (0, "pthread_mutex_unlock(&m);")):
            self.project({"begin.c": begin, "end.c": common + f"void end(void) {{ {body} }}"})
            redone = self.rerun(status)
        self.assertEqual(redone, (1, 0))

    def test_what_is_excluded_or_disabled_is_not_judged(self) -> None:
        self.assertEqual(self.rerun(0, "--disable=std*"), (5, 1))
        self.write(".pathverify", 'root; exclude "save0.c"; exclude "save1.c";' + RULES)
        self.assertEqual(self.rerun(0), (5, 2))
        self.assertEqual(list(self.verdicts), ["main", "save2"])

    def test_rules_and_options_are_part_of_the_key(self) -> None:
        self.rerun(0)
        self.assertEqual(self.rerun(0, "--method=test"), (0, 4))
        self.assertEqual(self.verdicts["main"], "tested")
        self.write(".pathverify", "root;" + RULES.replace("shut -move-> shut;", ""))
        self.assertEqual(self.rerun(1), (5, 4))

    def test_a_damaged_cache_costs_only_time(self) -> None:
        self.rerun(0)
        entries = sorted((self.folder / "cache").glob("llvmcache-*"))
        contents = [entry.read_bytes() for entry in entries]
        for damaged in (
            [content[: len(content) // 2] for content in contents],
            [content[:-1] + bytes([content[-1] ^ 1]) for content in contents],
            contents[1:] + contents[:1],
            [b""] * len(contents),
        ):
            for entry, content in zip(entries, damaged, strict=True):
                entry.write_bytes(content)
            self.assertEqual(self.rerun(0), (5, 4))

    def test_runs_that_are_killed_or_share_the_cache(self) -> None:
        command = [str(TOOL), *WHOLE, "--cache=cache", "--", "-Iinclude"]
        runs = [subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) for _ in range(3)]
        while runs[0].poll() is None and not any(self.folder.glob("cache/*")):
            pass
        runs[0].kill()
        self.assertEqual([run.wait() for run in runs][1:], [0, 0])
        self.assertEqual(self.rerun(0), (0, 0))

    def test_a_cache_that_cannot_be_written_is_only_mentioned(self) -> None:
        run = self.tool(*WHOLE, "--cache=main.c/cache", "--", "-Iinclude", status=0)
        self.assertIn("cannot write to the cache", run.stderr)


if __name__ == "__main__":
    unittest.main()
