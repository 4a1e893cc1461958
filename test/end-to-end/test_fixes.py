"""Fix-its for a forgotten release."""

import json
import re
import subprocess
import unittest

from harness import TIDY, TIDY_MODULE
from tool_harness import ToolTest

HEAD = "#include <pthread.h>\n#include <stdio.h>\nint fails(void);\n"
LEAK = (
    "int load(const char *name) {\n"
    '  FILE *f = fopen(name, "r");\n'
    "  if (!f)\n"
    "    return -1;\n"
    "  if (fails()) {\n"
    "    return -2;\n"
    "  }\n"
    "  fclose(f);\n"
    "  return 0;\n"
    "}\n"
)
MENDED = LEAK.replace("    return -2;", "    fclose(f);\n    return -2;")


class Fixes(ToolTest):
    def fixed(self, source: str, name: str = "a.c") -> str:
        (self.folder / name).write_bytes((HEAD + source).encode())
        self.tool("check", "--fix", name, "--", status=1)
        return (self.folder / name).read_bytes().decode().removeprefix(HEAD)

    def assert_mends(self, source: str, mended: str, name: str = "a.c") -> None:
        self.assertEqual(self.fixed(source, name), mended)
        self.tool("check", name, "--", status=0)

    def assert_left(self, source: str) -> None:
        self.assertEqual(self.fixed(source), source)

    def test_the_release_goes_before_the_return(self) -> None:
        self.assert_mends(LEAK, MENDED)

    def test_line_ends_are_kept(self) -> None:
        text = (HEAD + LEAK).replace("\n", "\r\n")
        (self.folder / "a.c").write_bytes(b"\xef\xbb\xbf" + text.encode())
        self.tool("check", "--fix", "a.c", "--", status=1)
        expected = b"\xef\xbb\xbf" + (HEAD + MENDED).replace("\n", "\r\n").encode()
        self.assertEqual((self.folder / "a.c").read_bytes(), expected)

    def test_two_releases_share_new_braces(self) -> None:
        source = (
            'void copy(void) { FILE *in = fopen("a", "r"); if (!in) return;\n'
            '  FILE *out = fopen("b", "w"); if (!out) { fclose(in); return; }\n'
            "  if (fails()) return;\n"
            "  fclose(out); fclose(in); }\n"
        )
        self.assert_mends(source, source.replace("(fails()) return;", "(fails()) { fclose(in); fclose(out); return; }"))

    def test_a_macro_is_spelt_as_elsewhere(self) -> None:
        source = (
            "static pthread_mutex_t m; int count;\n"
            "#define UNLOCK() do { pthread_mutex_unlock(&m); } while (0)\n"
            "void add(void) {\n"
            "\tpthread_mutex_lock(&m);\n"
            "\tif (fails()) { UNLOCK(); return; }\n"
            "\tcount++;\n"
            "}\n"
        )
        self.assert_mends(source, source.replace("count++;\n", "count++;\n\tUNLOCK();\n"))

    def test_a_release_that_the_function_lacks_is_written_anew(self) -> None:
        stream = 'void touch(void) { FILE *f = fopen("a", "w"); if (!f) return; fputs("", f); }\n'
        self.assert_mends(stream, stream.replace("f); }", "f); fclose(f); }"))
        pipe = stream.replace("fopen", "popen")
        self.assert_mends(pipe, pipe.replace("f); }", "f); pclose(f); }"))
        lock = (
            "#include <mutex>\n"
            "static std::mutex m; int n;\n"
            "void add() { m.lock(); n++; }\n"
        )
        self.assert_mends(lock, lock.replace("n++;", "n++; m.unlock();"), "a.cpp")

    def test_a_helper_that_does_more_than_release_is_not_called(self) -> None:
        source = (
            "int closed;\n"
            "static void fopen_end(FILE *f) { closed++; fclose(f); }\n"
            'void one(void) { FILE *f = fopen("a", "r"); if (f) fopen_end(f); }\n'
            'void two(void) { FILE *g = fopen("a", "r"); if (!g) return; fails(); }\n'
        )
        self.assert_mends(source, source.replace("fails(); }", "fails(); fclose(g); }"))

    def test_a_method(self) -> None:
        source = (
            "#include <mutex>\n"
            "struct Counter { std::mutex m; int n; void add(); };\n"
            "void Counter::add() { m.lock(); if (n > 9) return; n++; m.unlock(); }\n"
        )
        self.assert_mends(source, source.replace("9) return;", "9) { m.unlock(); return; }"), "a.cpp")

    def assert_fills(self, marked: str, name: str = "a.c") -> None:
        """What stands between `<<` and `>>` is missing, and is put back."""
        self.assert_mends(re.sub("<<.*?>>", "", marked), marked.replace("<<", "").replace(">>", ""), name)

    def test_a_variable_with_the_name_of_another(self) -> None:
        self.assert_fills(
            'void f(void) { { FILE *f = fopen("a", "r"); if (!f) return; fgetc(f); <<fclose(f); >>}\n'
            "  { FILE *f = stdin; fgetc(f); } }\n"
        )

    def test_the_release_goes_before_an_overwrite(self) -> None:
        self.assert_fills(
            "#include <unistd.h>\n"
            "int make(int ends[2]) {\n"
            "  if (pipe(ends)) return -1;\n"
            "  if (write(ends[1], 0, 0) < 0 || read(ends[0], 0, 0)) {\n"
            "    close(ends[1]); <<close(ends[0]); >>ends[0] = ends[1] = -1; return -1; }\n"
            "  return 0; }\n"
        )

    def test_a_macro_is_spelt_as_in_another_function(self) -> None:
        self.write(".pathverify", "extend mutex(m) { event lock: TAKE(m, _); event unlock: GIVE(m, _); }")
        head = (
            "void take(void *), give(void *); struct q { void *lock; int n; };\n"
            "#define TAKE(m, mode) do { take(m); } while (0)\n"
            "#define GIVE(m, mode) do { void *it = m; give(it); } while (0)\n"
            "void up(struct q *q) { TAKE(q->lock, 0); q->n++; GIVE(q->lock, 0); }\n"
        )
        down = "void down(struct q *q) { TAKE(q->lock, 0); q->n--; <<GIVE(q->lock, 0); >>}\n"
        self.assert_fills(head + down)
        self.assert_left(head + "#undef GIVE\n" + re.sub("<<.*>>", "", down))

    def test_each_way_out_of_the_openers_block(self) -> None:
        self.assert_fills(
            "int probe(int wanted) { FILE *f;\n"
            '  if (wanted) { f = fopen("a", "r"); if (!f) return -1;\n'
            "    if (fgetc(f)) <<{ fclose(f); >>return 1;<< }>>\n"
            "    if (fgetc(f)) { fclose(f); return 2; } <<fclose(f); >>}\n"
            "  return 0; }\n"
        )

    def test_a_handle_that_may_be_null_is_tested(self) -> None:
        for body in (
            'FILE *f = fopen("a", "r"); if (f) fgetc(f);',
            'FILE *f = fopen("a", "r"); if (!f) goto out; fgetc(f); out:',
            'FILE *f = 0; if (fails()) { f = fopen("a", "r"); if (!f) return 1; }',
        ):
            with self.subTest(body):
                self.assert_fills("int load(void) { " + body + " <<if (f) { fclose(f); } >>return 0; }\n")

    def test_a_descriptor_that_may_be_negative_is_tested(self) -> None:
        head = '#include <fcntl.h>\n#include <unistd.h>\nint load(void) { int fd = open("a", O_RDONLY); '
        tail = ">>return -1;<< }>> close(fd); return 0; }\n"
        self.assert_fills(head + "if (fd < 0 || fsync(fd)) <<{ if (fd != -1) { close(fd); } " + tail)
        self.assert_fills(head + "if (fd == -1) return -1; if (fsync(fd)) <<{ close(fd); " + tail)

    def test_a_function_that_takes_success_for_granted_gets_no_test(self) -> None:
        self.assert_fills('int load(void) { FILE *f = fopen("a", "r"); fgetc(f); <<fclose(f); >>return 0; }\n')

    def test_a_handle_that_may_be_the_callers_is_not_closed(self) -> None:
        tail = "if (!f) return -1; fgetc(f); return 0; }\n"
        self.assert_left('int load(FILE *given) { FILE *f = given ? given : fopen("a", "r"); ' + tail)
        self.assert_left('int load(FILE *f) { if (!f) f = fopen("a", "r"); ' + tail)

    def test_the_branch_in_which_it_is_held(self) -> None:
        self.assert_fills(
            "struct q { pthread_mutex_t m; int n; };\n"
            "int up(struct q *q) { if (!pthread_mutex_trylock(&q->m)) { q->n++; <<pthread_mutex_unlock(&q->m); >>}\n"
            "  return 0; }\n"
            "void down(struct q *q) { pthread_mutex_lock(&q->m); q->n--; pthread_mutex_unlock(&q->m); }\n"
        )

    def test_what_a_handle_has_lent_is_not_returned_after_it(self) -> None:
        self.assert_left(
            "#include <dirent.h>\n"
            'char *first(void) { DIR *d = opendir("a"); if (!d) return 0;\n'
            "  struct dirent *e = readdir(d); char *name = e->d_name; return name; }\n"
        )

    def test_each_turn_of_a_loop(self) -> None:
        self.assert_fills(
            "void scan(char **names) { FILE *f;\n"
            '  for (; *names; names++) { if (!(f = fopen(*names, "r"))) continue;\n'
            "    while (fgetc(f)) if (fails()) break;\n"
            "    if (fails()) <<{ fclose(f); >>break;<< }>> <<fclose(f); >>}\n"
            "  fails(); }\n"
        )

    def test_a_closer_that_is_missed_at_the_next(self) -> None:
        self.write(".pathverify", "use imgui;")
        self.assert_fills(
            "namespace ImGui { bool BeginPopup(const char *), BeginMenuBar(); void EndPopup(), EndMenuBar(); }\n"
            'void show() { if (ImGui::BeginPopup("a")) {\n'
            "  if (ImGui::BeginMenuBar()) { fails(); <<ImGui::EndMenuBar(); >>}\n"
            "  fails(); ImGui::EndPopup(); } }\n",
            "a.cpp",
        )

    def test_a_lock_that_the_function_holds_briefly(self) -> None:
        marked = (
            "struct stats { pthread_mutex_t m; int hits, misses; };\n"
            "void count(struct stats *s, int kind) { switch (kind) {\n"
            "  case 0: pthread_mutex_lock(&s->m); s->misses++; <<pthread_mutex_unlock(&s->m); >>break;\n"
            "  case 1: pthread_mutex_lock(&s->m); s->hits++; pthread_mutex_unlock(&s->m); break; }\n"
            "  fails(); }\n"
        )
        self.assert_fills(marked)
        self.assert_left(re.sub("<<.*>>", "", marked).replace("fails();", "s->hits = 0;"))

    def test_a_section_is_not_cut_short(self) -> None:
        head = (
            "#include <dirent.h>\n#include <sys/file.h>\n"
            "static pthread_mutex_t m; int count, waits;\n"
            "void up(void) { pthread_mutex_lock(&m); count++; pthread_mutex_unlock(&m); }\n"
        )
        for body in (
            "if (shared) { pthread_mutex_lock(&m); } count++;",
            "if (shared) { pthread_mutex_lock(&m); waits++; } count++;",
            "if (shared) { pthread_mutex_lock(&m); waits++; } fails();",
            'int fd; if (shared) { fd = open("a", 0); if (fd < 0) return; flock(fd, LOCK_EX); } fails();',
            'struct dirent *e = 0; while (shared--) { DIR *d = opendir("a"); if (!d) return; e = readdir(d); }'
            " if (e) puts(e->d_name);",
        ):
            with self.subTest(body):
                self.assert_left(head + "void f(int shared) { " + body + " }\n")

    def test_nothing_is_read_after_the_release(self) -> None:
        self.assert_left(LEAK.replace("return -2;", "return fgetc(f);"))
        self.assert_left(
            "static pthread_mutex_t m; int count;\n"
            "int get(void) { pthread_mutex_lock(&m); if (count) return count; pthread_mutex_unlock(&m); return 0; }\n"
        )

    def test_a_name_that_means_something_else_there(self) -> None:
        self.assert_left(LEAK.replace("    return -2;", "    int f = 2;\n    return -f;"))

    def test_a_function_with_another_fault_gets_none(self) -> None:
        self.assert_left(LEAK.replace("  fclose(f);\n", "  fclose(f);\n  fclose(f);\n"))

    def test_a_silenced_warning_is_left(self) -> None:
        self.write("a.c", HEAD + LEAK.replace("-2;", "-2; // NO" "LINT(pathverify-stdio)"))
        self.tool("check", "--fix", "a.c", "--", status=0)
        self.assertNotIn("    fclose", (self.folder / "a.c").read_text())

    def test_reports_have_it(self) -> None:
        self.write("a.c", HEAD + LEAK)
        self.assertIn("note: --fix inserts 'fclose(f);' here", self.tool("check", "a.c", "--", status=1).stdout)
        report = json.loads(self.tool("check", "--format=json", "a.c", "--", status=1).stdout)
        (fix,) = (each["fix"] for result in report["results"] for each in result["violations"])
        offset = (HEAD + LEAK).index("return -2")
        self.assertEqual(fix, [{"file": "a.c", "line": 9, "column": 5, "offset": offset, "insert": "fclose(f);\n    "}])
        log = json.loads(self.tool("check", "--format=sarif", "a.c", "--", status=1).stdout)
        (replacement,) = log["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"]
        self.assertEqual(replacement["deletedRegion"], {"byteOffset": offset, "byteLength": 0})

    def test_the_note_stands_where_the_text_goes(self) -> None:
        source = 'void f(int x) { FILE *f;\n  if (x) { f = fopen("a", "r"); if (!f) return; fgetc(f); }\n}\n'
        self.write("a.c", HEAD + source)
        self.assertIn("a.c:5:59: note: --fix inserts 'fclose(f);'", self.tool("check", "a.c", "--", status=1).stdout)

    def test_the_compiler_has_it(self) -> None:
        run = self.check(HEAD + LEAK, "-fdiagnostics-parseable-fixits")
        self.assertIn('fix-it:"a.c":{9:5-9:5}:"fclose(f);\\n    "', run.stderr)

    def test_clang_tidy_applies_it(self) -> None:
        self.write("a.c", HEAD + LEAK)
        command = [TIDY, f"--load={TIDY_MODULE}", "--checks=-*,pathverify*", "--fix", "a.c", "--"]
        subprocess.run(command, cwd=self.folder, capture_output=True, check=True)
        self.assertEqual((self.folder / "a.c").read_text(), HEAD + MENDED)


if __name__ == "__main__":
    unittest.main()
