"""The installed tree and the Debian package, used from outside the checkout."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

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
