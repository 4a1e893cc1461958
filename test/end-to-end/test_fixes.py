"""Fix-its for a forgotten release."""

import json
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
