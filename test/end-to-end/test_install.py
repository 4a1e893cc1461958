"""The installed tree and the Debian package, used from outside the checkout."""

import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

from editor import Editor
from harness import BROKEN, BUILD, CLANG_MAJOR, DECLARATIONS, ROOT, RULES, TIDY, WARNING, examples
from outside_project import (
    ENABLE_WHOLE_PROGRAM,
    ENABLE_WITH_ARGUMENTS,
    FINDING,
    LIBRARY_PROJECT,
    PROJECT,
    OutsideProjectTest,
)

INSTALLS = """\
add_subdirectory(lib)
foreach(name whole plain)
  add_executable(${name} main.c)
  target_link_libraries(${name} store)
endforeach()
add_library(parts OBJECT main.c)
pathverify_enable(parts WHOLE_PROGRAM)
pathverify_enable(whole WHOLE_PROGRAM)
install(TARGETS whole plain COMPONENT programs)
install(TARGETS store COMPONENT library)
"""


class MovedTree(OutsideProjectTest):
    tree: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        installed = Path(folder.name, "installed")
        subprocess.run(["cmake", "--install", BUILD, "--prefix", installed], check=True, stdout=subprocess.DEVNULL)
        cls.tree = installed.rename(installed.with_name("moved elsewhere"))

    def setUp(self) -> None:
        super().setUp()
        self.prefix = f"-DCMAKE_PREFIX_PATH={self.tree}"

    def test_it_has_what_the_manual_lists_and_names_no_build_folder(self) -> None:
        table = [line for line in (ROOT / "docs/installing.md").read_text().splitlines() if line.startswith("| `")]
        listed = [name for line in table for name in line.split("|")[1].split("`")[1::2]]
        self.assertIn("lib/libpathverify.so", listed)
        self.assertEqual([name for name in listed if not (self.tree / name).exists()], [])
        for script in [*(self.tree / "lib/cmake").rglob("*.cmake"), self.tree / "bin/pathverify-clangd"]:
            self.assertNotIn(f"{BUILD}/", script.read_text())
            self.assertNotIn(f"{ROOT}/", script.read_text())

    def test_every_front_runs(self) -> None:
        source = self.write("a.c", BROKEN)
        self.assertIn(WARNING, self.execute(self.tree / "bin/pathverify", "check", source, "--").stdout)
        module = self.tree / "lib/libpathverify-tidy.so"
        self.assertIn(WARNING, self.execute(TIDY, f"-load={module}", "-checks=-*,pathverify-*", source, "--").stdout)
        (self.folder / "clangd").symlink_to(self.tree / "bin/pathverify-clangd")
        editor = Editor(self.folder, server=self.folder / "clangd")
        self.addCleanup(editor.quit)
        self.assertEqual([each["message"].lower() for each in editor.check(source, BROKEN)], [WARNING])

    def test_a_project_gets_its_warning_and_an_edited_rule_rebuilds_it(self) -> None:
        for generator in ("Ninja", "Unix Makefiles"):
            with self.subTest(generator):
                shutil.rmtree(self.folder / "build", ignore_errors=True)
                self.write(".pathverify", "root;")
                self.configure(PROJECT, self.prefix, "-G", generator)
                self.assertIn(FINDING, self.build())
                self.assertNotIn("Building", self.build())
                self.edit(".pathverify", "root; disable stdio;")
                output = self.build()
                self.assertIn("Building", output)
                self.assertNotIn("warning", output)

    def test_arguments_and_annotations(self) -> None:
        self.write(".pathverify", "root;")
        self.write("rules/save.pv", RULES)
        self.write("save.c", "#include <pathverify.h>\n" + BROKEN)
        project = PROJECT.replace("pathverify_enable(save)", ENABLE_WITH_ARGUMENTS)
        self.configure(project.replace("add_executable", "add_library"), self.prefix, "-DCMAKE_C_FLAGS=-Werror")
        self.assertIn(f"warning: {WARNING}", self.build())

    def test_a_whole_program_is_verified_once_it_is_linked(self) -> None:
        self.write("save.c", DECLARATIONS + "void enter(void);\nint main(void) { enter(); move(); }\n")
        events = DECLARATIONS + "void open_door(void) {}\nvoid close_door(void) {}\nvoid move(void) {}\n"
        self.write("store.c", events + "void enter(void) { open_door(); }\n")
        self.configure(PROJECT.replace("pathverify_enable(save)", ENABLE_WHOLE_PROGRAM), self.prefix, "-G", "Ninja")
        for _ in range(2):
            run = self.execute("cmake", "--build", "build")
            self.assertNotEqual(run.returncode, 0)
            self.assertRegex(run.stdout, r"save.c:3:\d+: warning: it moves while open")
        self.edit("store.c", events + "void enter(void) { open_door(); close_door(); }\n")
        self.assertIn("2 files checked", self.build())

    def test_nothing_that_is_installed_holds_a_model(self) -> None:
        self.write("lib/store.c", "int store(void) { return 0; }\n")
        self.write("main.c", "int store(void);\nint main(void) { return store(); }\n")
        self.write("lib/CMakeLists.txt", "add_library(store store.c)\npathverify_enable(store WHOLE_PROGRAM)\n")
        self.configure(PROJECT.split("add_executable")[0] + INSTALLS, self.prefix, "-G", "Ninja")
        self.build()
        self.assertIn(b"PVMODEL", (self.folder / "build/plain").read_bytes())
        self.output_of(self.execute("cmake", "--install", "build", "--prefix", "all of it"))
        staging = ["env", f"DESTDIR={self.folder}/all of it/staged", "cmake", "--install", "build"]
        self.output_of(self.execute(*staging, "--component", "programs"))
        installed = [path for path in (self.folder / "all of it").rglob("*") if path.is_file()]
        self.assertEqual(sorted(path.name for path in installed), ["libstore.a", "plain", "plain", "whole", "whole"])
        self.assertEqual([path for path in installed if b"PVMODEL" in path.read_bytes()], [])
        self.output_of(self.execute("all of it/bin/whole"))

        self.output_of(self.execute("cmake", "build", "-DCMAKE_C_FLAGS=-flto"))
        self.output_of(self.execute("cmake", "--build", "build", "--target", "store"))
        run = self.execute("cmake", "--install", "build", "--prefix", "bitcode", "--component", "library")
        self.assertIn("cannot be removed", " ".join(run.stderr.split()))
        self.assertEqual((run.returncode, list(self.folder.glob("bitcode/**/*.a"))), (1, []))

    def test_an_edited_or_added_rule_file_applies_under_ccaches_defaults(self) -> None:
        (self.folder / "bin").mkdir()
        disguise = self.folder / f"bin/clang-{CLANG_MAJOR}"
        disguise.symlink_to(shutil.which("ccache") or "")
        self.write("src/save.c", (self.folder / "save.c").read_text())
        plain = PROJECT.replace("save.c", "src/save.c")
        older_way = "set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE ccache)\n"
        environment = {name: value for name, value in os.environ.items() if not name.startswith("CCACHE_")}
        environment["CCACHE_CONFIGPATH"] = str(self.folder / self.write("ccache.conf", ""))
        for number, (project, setting) in enumerate((
            (plain, "-DCMAKE_C_COMPILER_LAUNCHER=ccache"),
            (plain, f"-DCMAKE_C_COMPILER={disguise}"),
            (plain + older_way, "-DCMAKE_BUILD_TYPE="),
        )):
            environment["CCACHE_DIR"] = str(self.folder / f"ccache{number}")
            with self.subTest(setting), mock.patch.dict(os.environ, environment, clear=True):
                shutil.rmtree(self.folder / "build", ignore_errors=True)
                self.write(".pathverify", "root;")
                (self.folder / "src/.pathverify").unlink(missing_ok=True)
                self.configure(project, self.prefix, setting, "-G", "Ninja")
                # ccache keeps nothing that is made from a brand-new file.
                time.sleep(1.1)
                self.assertIn(FINDING, self.build())
                self.output_of(self.execute("ccache", "--zero-stats"))
                self.assertIn(FINDING, self.output_of(self.execute("cmake", "--build", "build", "--clean-first")))
                self.assertIn("direct_cache_hit\t1", self.execute("ccache", "--print-stats").stdout)
                self.edit(".pathverify", "root; disable stdio;")
                self.assertNotIn("warning", self.build())
                self.write("src/.pathverify", "use stdio;")
                self.assertIn(FINDING, self.build())

    def test_only_the_compilers_in_use_have_to_fit(self) -> None:
        project = PROJECT.replace("project(save C)", "project(save C CXX)")
        self.configure(project, self.prefix, "-DCMAKE_CXX_COMPILER=g++")
        run = self.try_to_configure(project + f"target_sources(save PRIVATE {self.write('later.cpp', '')})")
        self.assertNotEqual(run.returncode, 0)
        self.assertRegex(" ".join(run.stderr.split()), rf"CXX compiler is GNU .*COMPILER=clang\+\+-{CLANG_MAJOR}")

    def test_the_library(self) -> None:
        self.write("audit.cpp", examples("cmake.md", "cpp")[0])
        self.configure(LIBRARY_PROJECT, self.prefix, "-DCMAKE_CXX_COMPILER=g++")
        self.build()
        run = self.execute("build/audit", "save.c")
        self.assertEqual((run.returncode, run.stdout), (0, "main:9: 'log' is used after it is closed\n"), run.stderr)
        self.write("bad/.pathverify", "use nothing;")
        for source, error in (
            ("absent.c", "absent.c"),
            (self.write("a.c", "int i = missing;"), "a.c:1:9: error: use of undeclared identifier"),
            (self.write("bad/a.c", BROKEN), ".pathverify:1:5: error: unknown pack"),
        ):
            run = self.execute("build/audit", source)
            self.assertEqual((run.returncode, run.stdout), (2, ""))
            self.assertIn(error, run.stderr)


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's packaging tools")
class DebianPackage(OutsideProjectTest):
    def test_it_names_its_dependencies_and_serves_a_project(self) -> None:
        quickly = "CPACK_DEBIAN_COMPRESSION_TYPE=zstd"
        self.output_of(self.execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "out", "-D", quickly))
        [package] = self.folder.glob("out/pathverify_*.deb")
        depends = self.output_of(self.execute("dpkg-deb", "--field", package, "Depends"))
        self.assertLessEqual(
            {f"clang-{CLANG_MAJOR}", f"libclang-cpp{CLANG_MAJOR}", f"libllvm{CLANG_MAJOR}", "libz3-4"},
            {each.split()[0] for each in depends.split(",")},
        )
        self.output_of(self.execute("dpkg-deb", "--extract", package, "root"))
        self.configure(PROJECT, f"-DCMAKE_PREFIX_PATH={self.folder}/root/usr")
        self.assertIn(FINDING, self.build())


if __name__ == "__main__":
    unittest.main()
