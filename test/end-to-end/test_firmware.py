"""`--query-driver`, with Debian's `arm-none-eabi-gcc` and newlib."""

import shutil
import unittest

from harness import BROKEN, CLOSES_TWICE, CORRECT
from tool_harness import ToolTest, places

GCC = shutil.which("arm-none-eabi-gcc")
QUERY = "--query-driver=/**/arm-none-eabi-*"

TOOLCHAIN = """\
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_CXX_COMPILER arm-none-eabi-g++)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
"""
PROJECT = """\
cmake_minimum_required(VERSION 3.25)
project(board C CXX)
add_library(board main.c types.cpp)
target_compile_options(board PRIVATE -mthumb -mcpu=cortex-m0plus.small-multiply --specs=nano.specs)
"""
# GCC compiles these too, so the assertions are its own view.
MAIN = f"""\
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
enum mode {{ Off, On }};
_Static_assert(sizeof(enum mode) == 1 && (char)-1 > 0 && CHAR_MIN == 0, "");
_Static_assert(_Generic((uint32_t)0, unsigned long: 1) && _Generic(UINT32_C(0), unsigned long: 1), "");
_Static_assert(sizeof(int_fast8_t) == 4 && sizeof PRIu32 == sizeof "lu", "");
#if defined _NANO_FORMATTED_IO && defined __ARM_ARCH_6M__
void bad(void) {{ {CLOSES_TWICE} }}
#endif
"""
TYPES = "#include <stdint.h>\nvoid send(int) {}\nvoid send(int32_t) {}\n"


class Firmware(ToolTest):
    def test_a_project_for_a_microcontroller(self) -> None:
        for name, text in (("CMakeLists.txt", PROJECT), ("main.c", MAIN), ("types.cpp", TYPES)):
            self.write(name, text)
        settings = ["--toolchain", self.write("arm.cmake", TOOLCHAIN), "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        for arguments in (["-B", "build", *settings], ["--build", "build"]):
            run = self.execute("cmake", *arguments)
            self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        for mode in ([], ["--whole-program", "--no-cache"]):
            run = self.tool("check", "-p", "build", QUERY, *mode, status=1)
            self.assertEqual((places(run), run.stderr), (["main.c:10"], ""))
        errors = self.tool("check", "-p", "build", status=2).stderr
        self.assertRegex(errors, f"'inttypes.h' file not found.*--query-driver={GCC}")

    def test_the_flags_of_each_command_reach_the_compiler(self) -> None:
        self.write("a.c", 'enum e { E };\n_Static_assert(sizeof(enum e) == SIZE, "");\n' + BROKEN)
        for flags in ("-DSIZE=1", "-DSIZE=4 -fno-short-enums"):
            self.database(self.entry("a.c", f"nice -n 5 arm-none-eabi-gcc {flags} -c a.c"))
            self.tool("check", QUERY, status=1)


class Drivers(ToolTest):
    def script(self, name: str, text: str) -> None:
        (self.folder / self.write(name, f"#!/bin/sh\necho {name} >>'{self.folder}/ran'\n{text}\n")).chmod(0o755)

    def ran(self) -> set[str]:
        return set((self.folder / "ran").read_text().split()) if (self.folder / "ran").exists() else set()

    def test_only_a_compiler_that_matches_is_run(self) -> None:
        for name in ("sdk/bin/my-gcc", "other/my-gcc", "launch", "other/cc1"):
            self.script(name, f'exec {GCC} "$@"')
        self.write("own.specs", f"*cpp:\n-wrapper {self.folder}/launch\n")
        flags = "-B other -wrapper ./launch --specs=own.specs -specs ./own.specs -fplugin=./launch"
        self.database(
            self.entry(self.write("a.c", CORRECT), f"./launch sdk/bin/my-gcc {flags} -c a.c"),
            self.entry(self.write("b.c", CORRECT), "sdk/../other/my-gcc -c b.c"),
        )
        for glob in ("", f"{self.folder}/*-gcc", f"{self.folder}/sdk", f"{self.folder}/sdk/*", "my-gcc"):
            self.tool("check", *[f"--query-driver={glob}"] * bool(glob), status=0)
            self.assertEqual(self.ran(), set(), glob)
        results = self.report(f"--query-driver=/none,{self.folder}/sdk/**", status=0)["results"]
        self.assertEqual(self.ran(), {"sdk/bin/my-gcc"})
        self.assertEqual([result["verdict"] for result in results], ["verified", "inconclusive"])

    def test_a_compiler_that_fails_fails_its_files(self) -> None:
        self.script("cc", "echo 'error: no licence' >&2; exit 1")
        self.database(self.entry(self.write("a.c", CORRECT), "./cc -c a.c"))
        self.assertRegex(self.tool("check", "--query-driver=**", status=2).stderr, "a.c: error: cannot ask .*licence")

    def test_a_target_that_clang_lacks_gives_no_verdict(self) -> None:
        self.script("cc", f'case "$*" in *-dumpmachine) echo or1k-elf ;; *) exec {GCC} "$@" ;; esac')
        self.database(self.entry(self.write("a.c", CORRECT), "./cc -c a.c"))
        [result] = self.report("--query-driver=**", status=0)["results"]
        self.assertEqual(result["reason"], "Clang does not know the target 'or1k-elf'")

    def test_the_compilers_of_this_machine(self) -> None:
        self.write("a.c", "#include <limits.h>\n#include <stdatomic.h>\n#include <stdint.h>\n" + BROKEN)
        self.write("b.cpp", "#include <cstdlib>\n#include <cstdint>\n" + BROKEN)
        self.database(self.entry("a.c", "gcc -c a.c"), self.entry("b.cpp", "g++ -c b.cpp"))
        self.assertEqual(places(self.tool("check", "--query-driver=**", status=1)), ["a.c:7", "b.cpp:6"])


if __name__ == "__main__":
    unittest.main()
