"""`embed`, and what `pathverify link` reads."""

import re
import struct
import unittest

from harness import CLANG, CLANG_MAJOR, DECLARATIONS, ROOT, option
from link_harness import CAREFUL_OPENER, EVENTS, MAIN, OPENER, LinkTest, verdicts_in
from tool_harness import places

SOURCES = {"main.c": MAIN, "enter.c": OPENER, "events.c": EVENTS}
UNUSED = DECLARATIONS + "void unused(void) { open_door(); move(); }\n"
MAGIC = b"PVMODEL\n"


class Inputs(LinkTest):
    def test_the_model_is_never_loaded_and_changes_no_code(self) -> None:
        self.succeed(CLANG, *self.objects(SOURCES, "-O2"), "-Wl,--build-id=none", "-o", "with")
        self.succeed(CLANG, "-O2", *SOURCES, "-Wl,--build-id=none", "-o", "without")
        for name in ("with", "without"):
            self.succeed("objcopy", "-O", "binary", name, f"{name}.image")
        self.assertIn(MAGIC, (self.folder / "with").read_bytes())
        self.assertEqual((self.folder / "with.image").read_bytes(), (self.folder / "without.image").read_bytes())

    def test_the_same_source_gives_the_same_object(self) -> None:
        source = {"a.cpp": "#include <mutex>\n#include <string>\nstd::mutex m; void f() { std::lock_guard g(m); }"}
        first, second = ((self.folder / self.objects(source)[0]).read_bytes() for _ in range(2))
        self.assertEqual(first, second)

    def test_an_archive_gives_only_the_members_that_are_needed(self) -> None:
        main, *members = self.objects({**SOURCES, "unused.c": UNUSED})
        for flags in ("rcs", "rcsT"):
            self.succeed("ar", flags, f"lib{flags}.a", *members)
            self.assert_verdicts([main, f"lib{flags}.a"], main="violated", unused="absent")
            self.assert_verdicts([f"lib{flags}.a"], unused="violated")
        self.succeed(CLANG, main, "librcs.a", "-o", "program")
        self.assert_verdicts(["program"], main="violated", unused="absent")

    def test_an_executable_after_garbage_collection_and_link_time_optimisation(self) -> None:
        linkers = ["-fuse-ld=bfd", "-fuse-ld=gold", "-fuse-ld=lld-22"]
        builds = [["-ffunction-sections", "-Wl,--gc-sections", linker] for linker in linkers]
        builds += [["-O2", lto, "-Wl,--gc-sections", "-fuse-ld=lld-22"] for lto in ("-flto", "-flto=thin")]
        for flags in builds:
            for enter, verdict in ((OPENER, "violated"), (CAREFUL_OPENER, "verified")):
                with self.subTest(flags=flags, verdict=verdict):
                    files = self.objects({**SOURCES, "enter.c": enter + UNUSED}, *flags)
                    self.succeed(CLANG, *flags, *files, "-o", "program")
                    self.assert_verdicts(["program"], main=verdict, unused="absent")

    def test_bitcode_objects_and_an_archive_of_them(self) -> None:
        main, *members = self.objects(SOURCES, "-flto")
        self.succeed(f"llvm-ar-{CLANG_MAJOR}", "rcs", "lib.a", *members)
        self.assert_verdicts([main, *members], main="violated")
        self.assert_verdicts([main, "lib.a"], main="violated")

    def test_a_shared_library_with_and_without_its_program(self) -> None:
        main, *library = self.objects(SOURCES, "-fPIC")
        self.succeed(CLANG, "-shared", *library, "-o", "libdoor.so")
        self.succeed(CLANG, main, "./libdoor.so", "-o", "program")
        self.assert_verdicts(["program", "libdoor.so"], main="violated")
        self.assert_verdicts(["libdoor.so"], enter="verified")
        [alone] = self.linked("program", status=0)["results"]
        self.assertIn("functions with no visible body emit no event, such as 'enter'", alone["assumptions"])

    def test_a_stripped_executable_and_a_partial_link(self) -> None:
        files = self.objects(SOURCES)
        self.succeed(CLANG, "-s", *files, "-o", "program")
        self.succeed("ld", "-r", *files, "-o", "all.o")
        self.assert_verdicts(["program"], main="violated")
        self.assert_verdicts(["all.o"], main="violated")

    def test_a_call_that_the_linker_may_redirect_proves_nothing(self) -> None:
        wrapper = DECLARATIONS + "void __real_enter(void);\nvoid __wrap_enter(void) { __real_enter(); open_door(); }\n"
        apart = DECLARATIONS + "void apart(void) { move(); }\n"
        files = self.objects({**SOURCES, "enter.c": CAREFUL_OPENER, "wrap.c": wrapper, "apart.c": apart})
        self.succeed(CLANG, *files, "-Wl,--wrap=enter", "-o", "program")
        self.succeed(CLANG, *files, "-Wl,--wrap=enter", "-s", "-o", "stripped")
        for inputs in (["program"], ["stripped"], files):
            self.assert_verdicts(inputs, main="inconclusive", apart="verified")
        result = self.linked("program", status=0)["results"][0]
        self.assertIn("--wrap may redirect the calls of 'enter'", result["reason"])

    def test_a_linker_script_stands_for_the_files_that_it_names(self) -> None:
        main, *members = self.objects(SOURCES)
        self.write("lib/libdoor.so", "\ufeff/* INPUT(no.o) */\r\nGROUP ( AS_NEEDED ( -lreal, libdoor.so ) -labsent )")
        self.succeed("ar", "rcs", "lib/libreal.a", *members)
        layout = self.write("board.ld", "MEMORY { ROM : ORIGIN = 0, LENGTH = 1K }\nSECTIONS { .text : { *(.text) } }")
        libc = self.execute(CLANG, "-print-file-name=libc.so").stdout.strip()
        self.assert_verdicts([main, "lib/libdoor.so", layout, libc], main="violated")
        self.assertIn("'-labsent'", self.tool("link", "--no-cache", main, "lib/libdoor.so", status=1).stderr)

    def test_an_archive_with_members_that_are_no_objects(self) -> None:
        main, *members = self.objects(SOURCES)
        self.succeed("ar", "rcs", "--record-libdeps=-lm", "lib.a", *members, self.write("NOTICE", "Ours."))
        self.assert_verdicts([main, "lib.a"], main="violated")

    def test_a_truncated_archive_is_an_error(self) -> None:
        main, *members = self.objects(SOURCES)
        self.succeed("ar", "rcs", "lib.a", *members)
        whole = (self.folder / "lib.a").read_bytes()
        last = whole.rindex(b"events.o/")
        for length in (20, 80, whole.index(b"\x7fELF") + 100, last, last + 30, len(whole) - 100):
            (self.folder / "cut.a").write_bytes(whole[:length])
            errors = self.tool("link", "--no-cache", main, "cut.a", status=2).stderr
            self.assertRegex(errors, r"\Apathverify: error: cannot read 'cut.a': it is truncated[a-z ]*\n\Z", length)

    def test_the_advice_after_llvm_strip_helps(self) -> None:
        self.succeed(CLANG, *self.objects(SOURCES), "-o", "program")
        self.succeed(f"llvm-strip-{CLANG_MAJOR}", "program", "-o", "stripped")
        [flag] = re.findall(r"--keep-section=[.\w]+", self.tool("link", "stripped", status=2).stderr)
        self.succeed(f"llvm-strip-{CLANG_MAJOR}", flag, "program", "-o", "stripped")
        self.assert_verdicts(["stripped"], main="violated")

    def test_a_module_that_is_built_in_one_step_or_two(self) -> None:
        self.write("door.h", DECLARATIONS)
        self.write("m.cppm", 'module;\n#include "door.h"\nexport module m;\nexport void enter() { open_door(); }\n')
        main = {"main.cpp": '#include "door.h"\nimport m;\nint main() { enter(); move(); }\n'}
        for steps in ([["-c", "-fmodule-output", "m.cppm"]], [["--precompile", "m.cppm"], ["-c", "m.pcm"]]):
            with self.subTest(steps):
                for step in steps:
                    self.assertEqual(self.clang("-std=c++20", option("embed"), *step).returncode, 0)
                files = self.objects(main, "-std=c++20", "-fmodule-file=m=m.pcm")
                self.assertEqual((self.folder / files[0]).read_bytes().count(MAGIC), 1)
                self.assert_verdicts(["m.o"], enter="verified")
                self.assert_verdicts([*files, "m.o"], main="violated")

    def test_a_macro_event_in_a_precompiled_module_is_not_proved_away(self) -> None:
        self.write("door.h", "extern int gate;\nvoid move();\n#define open_door() (gate = 1)\n")
        self.write("m.cppm", 'module;\n#include "door.h"\nexport module m;\nexport void go() { open_door(); move(); }')
        for step in (["--precompile", "m.cppm"], ["-c", "m.pcm"]):
            self.assertEqual(self.clang("-std=c++20", option("embed"), *step).returncode, 0)
        self.assert_verdicts(["m.o"], go="inconclusive")

    def test_code_without_a_model_is_named(self) -> None:
        files = self.objects(SOURCES)
        self.succeed(CLANG, "-c", "enter.c")
        run = self.tool("link", "--no-cache", *files, status=0)
        self.assertIn("'enter.o' was built without 'embed' and is unseen code", run.stderr)
        self.succeed(CLANG, *files, "-o", "program")
        self.assertRegex(self.tool("link", "--no-cache", "program", status=0).stderr, "'program'.*unseen code: enter")
        self.assertIn("no model in 'enter.o'", self.tool("link", "--no-cache", "enter.o", status=2).stderr)

    def test_every_format(self) -> None:
        files = self.objects(SOURCES)
        for name in ("text", "json", "sarif", "html"):
            run = self.tool("link", "--no-cache", f"--format={name}", *files, status=1)
            self.assertIn("it moves while open", run.stdout)

    def test_another_kind_of_object_file_is_refused(self) -> None:
        run = self.clang("-c", "--target=x86_64-windows-msvc", option("embed"), self.write("a.c", MAIN))
        self.assert_one(run, "error", "'embed' needs a target whose object files are ELF")


class Format(LinkTest):
    def test_the_first_version_is_still_read(self) -> None:
        folder = ROOT / "test/end-to-end/model-version-1"
        models = [str(path) for path in sorted(folder.glob("*.model"))]
        found = {(r["function"], r["property"]): r["verdict"] for r in self.linked(*models, status=1)["results"]}
        self.assertEqual(found[("main", "door")], "violated")
        self.assertEqual(found[("main", "stdio")], "verified")
        self.assertEqual(found[("main", "mutex")], "verified")
        self.assertEqual(places(self.tool("link", "--no-cache", *models, status=1)), ["main.cpp:24"])

    def test_a_damaged_section_is_an_error_that_names_its_file(self) -> None:
        main, *_ = self.objects(SOURCES)
        self.succeed("objcopy", "--dump-section", ".pathverify=model", "enter.o")
        model = (self.folder / "model").read_bytes()
        flipped = [model[:at] + bytes([model[at] ^ 16]) + model[at + 1:] for at in (0, 16, 20, 40, len(model) - 1)]
        damages = {
            "truncated": [model[:4], model[:14], model[:-1], model + model[:50]],
            "corrupt": [*flipped, model + b"rubbish"],
            "of version 99, newer": [MAGIC + struct.pack("<I", 99) + b"anything"],
        }
        for message, sections in damages.items():
            for index, section in enumerate(sections):
                with self.subTest(message, index=index):
                    (self.folder / "model").write_bytes(section)
                    self.succeed("objcopy", "--update-section", ".pathverify=model", "enter.o", "bad.o")
                    run = self.tool("link", "--no-cache", main, "bad.o", status=2)
                    self.assertIn(f"cannot read 'bad.o': its model is {message}", run.stderr)
                    self.assertEqual(run.stdout, "")
        self.succeed("ar", "rcs", "lib.a", "bad.o")
        self.assertIn("'lib.a(bad.o)'", self.tool("link", "--no-cache", main, "lib.a", status=2).stderr)

    def test_what_is_no_object_is_an_error(self) -> None:
        main, enter, _ = self.objects(SOURCES)
        (self.folder / "cut.o").write_bytes((self.folder / enter).read_bytes()[:300])
        for name in ("main.c", "missing.o", ".", "cut.o", self.write("empty.o", "")):
            self.assertIn(f"cannot read '{name}'", self.tool("link", "--no-cache", main, name, status=2).stderr)
        self.assertEqual(verdicts_in(self.linked(main, enter, enter, status=1)), {"main": "violated"})


if __name__ == "__main__":
    unittest.main()
