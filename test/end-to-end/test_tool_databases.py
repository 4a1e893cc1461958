"""Compilation databases, as CMake and Bear write them for GCC and Clang."""

import json
import os
import shutil
import tempfile
import unittest
from unittest import mock

from harness import BROKEN, CLANG, CORRECT, DECLARATIONS, PLUGIN, RULES, option
from tool_harness import ToolTest, places

# It has its defect only if the command's flags arrive.
NEEDS_FLAG = "#if FLAG\n" + BROKEN + "#endif\n"

CMAKE_PROJECT = """\
cmake_minimum_required(VERSION 3.25)
project(lift C CXX ASM)
add_library(lift "src dir/a.c" b.cpp start.S)
target_compile_definitions(lift PRIVATE FLAG=1 [[TEXT="a 'b' c"]])
target_compile_options(lift PRIVATE -Wall -Werror $<$<C_COMPILER_ID:GNU>:-Wlogical-op -fconserve-stack>)
target_include_directories(lift PRIVATE include)
target_precompile_headers(lift PRIVATE include/first.h)
"""


class Commands(ToolTest):
    def assert_flags_arrive(self, command: str | list[str]) -> str:
        self.write("a.c", NEEDS_FLAG)
        self.database(self.entry("a.c", command))
        before = self.files()
        run = self.tool("check", "-p", "build", status=1)
        self.assertEqual(places(run), ["a.c:5"])
        self.assertEqual(self.files(), before)
        return run.stderr

    def test_forms_of_a_command(self) -> None:
        self.write("flags.rsp", '\ufeff"-DFLAG=(1 + 1)"\r\n@more.rsp')
        self.write("more.rsp", "-c a.c")
        self.write("other.c", "#error not this one\n")
        self.assertEqual(self.assert_flags_arrive(["gcc", "-D", "FLAG", "-c", "-o", "a.o", "a.c"]), "")
        for command in (
            "gcc '-DFLAG=(2 - 1)' -c a.c",
            "gcc @flags.rsp",
            "gcc -DFLAG @not-built-yet.modmap -c a.c",
            "ccache distcc gcc-12 -DFLAG -c a.c",
            "/usr/bin/env CCACHE_DIR=x icecc /opt/bin/cc -DFLAG -c a.c",
            "gcc -DFLAG other.c a.c x.o -lm -Wl,-z,now -o program",
            "clang -DFLAG -c -- a.c",
            "gcc -DFLAG -MD -MP -MT a.o -MF a.d -Wp,-MMD,.a.d -save-temps -v -H -S a.c",
            "clang -DFLAG -MJ a.json --serialize-diagnostics a.dia -ftime-trace --coverage -gsplit-dwarf -c a.c",
            "gcc -Wp,-DFLAG -Wall -Werror -Werror=unknown-to-clang -pedantic-errors -c a.c",
            f"clang -DFLAG -fplugin={PLUGIN} {option('json=out.json')} -fplugin=absent.so -c a.c",
        ):
            with self.subTest(command):
                self.assertEqual(self.assert_flags_arrive(command), "")

    def test_words_are_split_as_a_shell_splits_them(self) -> None:
        self.write("a.c", '_Static_assert(sizeof X == 2 && X[0] == 10, "");\n#if FLAG\n' + BROKEN + "#endif\n")
        self.database(self.entry("a.c", """g++ '-DX="\\n"' -I "" -DFLAG\t-c a.c\n"""))
        self.assertEqual(places(self.tool("check", status=1)), ["a.c:6"])

    def test_flags_for_the_preprocessor_arrive_beside_a_dependency_file(self) -> None:
        for flags in (
            "-Wp,-MD,dep.d,-DFLAG",
            "-Wp,-DFLAG,-MMD,dep.d,-MT,a.o,-MP",
            "-Xpreprocessor -MD -Xpreprocessor dep.d -Xpreprocessor -DFLAG",
        ):
            with self.subTest(flags):
                self.assertEqual(self.assert_flags_arrive(f"gcc {flags} -c a.c"), "")

    def test_the_standard_of_the_other_language_is_ignored(self) -> None:
        for name, command, test, ignored in (
            ("k.cpp", "g++ -std=gnu11", "defined __cplusplus", "-std=gnu11"),
            ("k.c", "g++ -std=c++11 -std=c99", "__cplusplus == 201103", "-std=c99"),
            ("k.c", "gcc -std=c99 -std=c++17", "__STDC_VERSION__ == 199901", "-std=c++17"),
        ):
            with self.subTest(command):
                self.database(self.entry(self.write(name, f"#if {test}\n{BROKEN}#endif\n"), f"{command} -c {name}"))
                self.assertIn(f"ignored: {ignored}\n", self.tool("check", status=1).stderr)

    def test_a_processor_that_only_gcc_knows(self) -> None:
        self.assertIn("ignored: -march=eden-x2", self.assert_flags_arrive("gcc -DFLAG -march=eden-x2 -c a.c"))
        for command in (
            "arm-none-eabi-gcc -mthumb -mcpu=cortex-m0plus.small-multiply -DFLAG=__ARM_ARCH_6M__",
            "aarch64-linux-gnu-gcc -mcpu=cortex-a72.cortex-a53+crc -DFLAG=__ARM_FEATURE_CRC32",
            "mips-elf-gcc -march=24kc -DFLAG=__mips__",
        ):
            with self.subTest(command):
                self.assert_flags_arrive(f"{command} -c a.c")

    def test_the_compiler_is_found_behind_any_launcher(self) -> None:
        for launcher in ("nice -n 5", "cmake -E env X=1 CC=gcc", "icecc env -u X", "time -o gcc", "flock -x l ccache"):
            with self.subTest(launcher):
                said = self.assert_flags_arrive(f"{launcher} arm-none-eabi-gcc -DFLAG=__arm__ -c a.c")
                self.assertNotIn("ignored", said)
        self.assert_flags_arrive("./compile.sh -DFLAG -I arm-none-eabi-gcc -c a.c")

    def test_a_target_that_clang_lacks_gives_no_verdict(self) -> None:
        self.write("a.c", "#ifdef __or1k__\n" + BROKEN.replace("bad", "good") + "#else\n" + CORRECT + "#endif\n")
        self.database(self.entry("a.c", "or1k-elf-gcc -c a.c"))
        for mode in ([], ["--whole-program", "--no-cache"]):
            [result] = self.report(*mode, status=0)["results"]
            self.assertEqual(result["verdict"], "inconclusive")
            self.assertIn("the target of 'or1k-elf-gcc' is not known", result["reason"])
        self.assertEqual(self.report("--", "--target=riscv32", status=0)["results"][0]["verdict"], "verified")

    def test_nothing_is_written_into_the_build(self) -> None:
        self.write("module.modulemap", 'module flag { header "flag.h" export * }')
        self.write("flag.h", "#define FLAG 1\n")
        cache = tempfile.TemporaryDirectory()
        self.addCleanup(cache.cleanup)
        with mock.patch.dict(os.environ, CLANG_MODULE_CACHE_PATH=cache.name):
            for flags in (
                "-DFLAG -gen-cdb-fragment-path fragments",
                f"-include flag.h -I. -fmodules -fmodules-cache-path={self.folder}/cache",
                f"-include flag.h -I. -fmodules -Xclang -fmodules-cache-path={self.folder}/cache",
            ):
                with self.subTest(flags):
                    self.assert_flags_arrive(f"clang {flags} -c a.c")

    def test_flags_of_gcc_alone_are_named_once_and_ignored(self) -> None:
        flags = "-fconserve-stack -fanalyzer -mindirect-branch=thunk -fsanitize=bounds-strict -mtune=intel"
        more = "-flto=4 -fprofile-use=none -mfpmath=both --param max-inline-insns-single=9 -specs=hardened -gz=zlib-gnu"
        errors = self.assert_flags_arrive(f"gcc -DFLAG {flags} {more} -c a.c")
        self.assertRegex(errors, r"\Apathverify: note: flags .* ignored: .*-fconserve-stack.*\n\Z")

    def test_code_that_only_gcc_lets_pass(self) -> None:
        self.project({"a.c": BROKEN + "old(p) { int *q = p; return undeclared(q); }\n"})
        self.tool("check", status=1)

    def test_the_compilers_name_gives_the_language_and_the_target(self) -> None:
        self.write("a.c", "#if defined __cplusplus && defined __aarch64__\n" + BROKEN + "#endif\n")
        self.database(self.entry("a.c", "ccache /opt/bin/aarch64-linux-gnu-g++-12 -c a.c"))
        self.tool("check", status=1)

    def test_a_precompiled_header_is_read_as_text(self) -> None:
        self.write("first.h", "#define FLAG 1\n")
        for name in ("first.h.gch", "first.h.pch"):
            self.write(name, "another compiler's bytes")
        for flags in (
            "-Winvalid-pch -include first.h",
            "-include-pch first.h.pch",
            "-Xclang -include-pch -Xclang unbuilt/first.h.pch -Xclang -include -Xclang first.h",
        ):
            with self.subTest(flags):
                self.assert_flags_arrive(f"cc {flags} -c a.c")

    def test_the_builds_options_for_the_plugin_apply(self) -> None:
        self.write(".pathverify", "root;")
        self.write("door.pv", RULES)
        self.assert_flags_arrive(f"clang -DFLAG {option('rules=door.pv')} -c a.c")

    def test_commands_that_cannot_be_used_fail_their_own_file(self) -> None:
        for name in "abcd":
            self.write(f"{name}.c", BROKEN)
        self.database(
            self.entry("a.c", "cc @gone.rsp -c a.c"),
            self.entry("../b.c", folder="gone"),
            self.entry("c.c", "cl.exe /DX /c c.c"),
            self.entry("d.c"),
            self.entry("gone.c"),
        )
        failures = self.report(status=2)["failures"]
        self.assertEqual([failure["file"] for failure in failures], ["a.c", "b.c", "c.c", "gone.c"])
        for failure, words in zip(failures, ("gone.rsp", "cannot enter", "MSVC", "gone.c")):
            self.assertIn(words, failure["reason"])

    def test_a_command_that_hides_its_flags_fails_its_file(self) -> None:
        self.write("a.c", NEEDS_FLAG)
        for command in ('sh -c "cc -DFLAG -c a.c"', "cc -DFLAG -c a.c".replace(" ", "\u00a0"), " "):
            with self.subTest(command):
                self.database(self.entry("a.c", command), self.entry(self.write("b.c", BROKEN)))
                run = self.tool("check", status=2)
                self.assertEqual(places(run), ["b.c:4"])
                self.assertIn("a.c: error: its command names no file to compile", run.stderr)
        (self.folder / "link").symlink_to(".")
        self.assert_flags_arrive("cc -DFLAG -c link/a.c")


class Entries(ToolTest):
    def test_each_configuration_of_a_file_is_checked_and_each_defect_shown_once(self) -> None:
        self.write("a.c", NEEDS_FLAG)
        flags = ("-o 1.o", "-DFLAG -o 2.o", "-DFLAG -o 3.o", "-DFLAG -fPIC")
        self.database(*(self.entry("a.c", f"cc {each} -c a.c") for each in flags))
        run = self.tool("check", status=1)
        self.assertEqual(places(run), ["a.c:5"])
        self.assertRegex(run.stdout, r"(?s)door +0 +1 .*1 file checked")

    def test_other_languages_and_inner_commands_are_passed_over(self) -> None:
        self.write("a.inc", CORRECT)
        self.database(
            self.entry("a.inc", "cc -x c -c a.inc"),
            self.entry("a.inc", "clang -cc1 -triple x86_64 -x c a.inc"),
            self.entry("pch.h.c", "cc -x c-header -c pch.h.c"),
            *(self.entry(name) for name in ("b.S", "c.f90", "d.rc", "e.cu")),
        )
        run = self.tool("check", status=0)
        self.assertIn("neither C nor C++: 4", run.stderr)
        self.assertIn("1 file checked", run.stdout)

    def test_files_and_folders_choose_among_the_entries(self) -> None:
        self.project({"a.c": BROKEN, "lib/b.c": BROKEN, "lib/deep/c.c": BROKEN, "library/d.c": BROKEN})
        self.assertEqual(places(self.tool("check", "-p", "build", "a.c", "./a.c", status=1)), ["a.c:4"])
        self.assertEqual(places(self.tool("check", "lib", status=1)), ["lib/b.c:4", "lib/deep/c.c:4"])
        run = self.tool("check", "-p", "build/compile_commands.json", self.write("new.c", BROKEN), status=2)
        self.assertIn("new.c: error: it is not in the compilation database", run.stderr)

    def test_a_changed_file_stands_for_the_sources_that_read_it(self) -> None:
        self.project(
            {
                "a.c": BROKEN,
                "b.c": BROKEN + '#include "outer.h"\n',
                "ruled/c.c": BROKEN + '#include "../table.def"\n#if 0\n#include "../inner.h"\n#endif\n',
                "outer.h": '#include "inner.h"\n',
                "inner.h": "",
                "unused.h": "",
            }
        )
        for name in ("README.md", "table.def", "ruled/.pathverify"):
            self.write(name, "")
        for files, expected in (
            ("a.c inner.h README.md", ["a.c:4", "b.c:4"]),
            ("table.def", ["ruled/c.c:4"]),
            ("ruled/.pathverify", ["ruled/c.c:4"]),
            ("README.md unused.h", []),
        ):
            with self.subTest(files):
                run = self.tool("check", "-p", "build", *files.split(), status=int(bool(expected)))
                self.assertEqual(places(run), expected)
        self.assertIn("no source of the database includes 'unused.h'", run.stderr)

    def test_a_source_that_may_read_a_changed_header_is_not_passed_over(self) -> None:
        self.project({"a.c": '#include "not-generated.h"\n#include "a.h"\n', "a.h": ""})
        self.assertIn("not-generated.h", self.tool("check", "-p", "build", "a.h", status=2).stderr)
        self.tool("check", "-p", "build", self.write("README.md", ""), status=0)

    def test_a_database_is_found_above_and_flags_are_added_to_it(self) -> None:
        self.write("src/a.c", NEEDS_FLAG)
        self.database({"directory": ".", "file": "../src/a.c", "command": "cc -DFLAG -c ../src/a.c"})
        self.assertEqual(places(self.tool("check", "a.c", status=1, folder="src")), ["a.c:5"])
        self.tool("check", "-p", "build", "--", "-UFLAG", status=0)
        self.tool("check", "src/a.c", "--", status=0)

    def test_a_database_and_a_source_as_windows_saves_them(self) -> None:
        self.project({"a.c": BROKEN})
        clean = self.tool("check", status=1).stdout
        for name in ("a.c", "build/compile_commands.json"):
            path = self.folder / name
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(self.tool("check", status=1).stdout, clean)

    def test_a_damaged_database_is_refused_whole(self) -> None:
        good = json.dumps(self.entry(self.write("a.c", CORRECT)))
        for text, words in (
            (f"[{good},\n", "[2:0"),
            (f'[{good}, {{"directory": "/", "command": "cc"}}]', "[1].file"),
            ('[{"directory": "/", "file": "a.c"}]', "'command' or 'arguments'"),
            (good, "expected array"),
            ("[]", "lists no C or C++ source"),
        ):
            with self.subTest(text):
                self.write("compile_commands.json", text)
                self.assertIn(words, self.tool("check", "-p", ".", status=2).stderr)


class RealWriters(ToolTest):
    def test_cmake(self) -> None:
        self.write("CMakeLists.txt", CMAKE_PROJECT)
        self.write("include/first.h", DECLARATIONS)
        self.write("src dir/a.c", NEEDS_FLAG + '_Static_assert(sizeof TEXT == 8, "");\n')
        self.write("b.cpp", "void b() { open_door(); move(); }\n")
        self.write("start.S", "")
        for c, cpp, generator in (("gcc", "g++", "Unix Makefiles"), (CLANG, CLANG, "Ninja")):
            with self.subTest(c):
                shutil.rmtree(self.folder / "build", ignore_errors=True)
                settings = [f"C_COMPILER={c}", f"CXX_COMPILER={cpp}", "EXPORT_COMPILE_COMMANDS=ON"]
                settings += ["C_USE_RESPONSE_FILE_FOR_INCLUDES=ON", "TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"]
                run = self.execute("cmake", "-B", "build", "-G", generator, *(f"-DCMAKE_{each}" for each in settings))
                self.assertEqual(run.returncode, 0, run.stderr)
                self.assertEqual(places(self.tool("check", "-p", "build", status=1)), ["b.cpp:1", "src dir/a.c:5"])

    def test_ninja_with_all_its_targets(self) -> None:
        self.write("a.c", NEEDS_FLAG)
        rules = "rule cc\n  command = cc -DFLAG -c $in\nrule ar\n  command = ar rc $out $in\n"
        self.write("build.ninja", rules + "build a.o: cc a.c\nbuild liba.a: ar a.o\nbuild all: phony liba.a\n")
        self.write("compile_commands.json", self.execute("ninja", "-t", "compdb").stdout)
        self.assertEqual(places(self.tool("check", "-p", ".", status=1)), ["a.c:5"])

    def test_bear(self) -> None:
        self.write("src/a.c", NEEDS_FLAG)
        self.write("src/Makefile", "CFLAGS = -DFLAG -O2 -MMD\na.o:\n")
        for compiler in ("gcc", CLANG):
            with self.subTest(compiler):
                run = self.execute("bear", "--", "make", "-B", "-C", "src", f"CC={compiler}")
                self.assertEqual(run.returncode, 0, run.stderr)
                self.assertEqual(places(self.tool("check", "-p", ".", status=1)), ["src/a.c:5"])


if __name__ == "__main__":
    unittest.main()
