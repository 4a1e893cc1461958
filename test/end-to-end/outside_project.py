"""The CMake project of docs/cmake.md, in a scratch folder."""

import os
import shutil
from pathlib import Path

from harness import CLANG, ROOT, PluginTest, Run, examples

PROJECT, ENABLE_WITH_ARGUMENTS, ENABLE_WHOLE_PROGRAM, FETCH, LIBRARY_PROJECT = examples("cmake.md", "cmake")
[FINDING] = examples("cmake.md", "text")
FIND = "find_package(pathverify REQUIRED)"


class OutsideProjectTest(PluginTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copy(ROOT / "docs/examples/save.c", self.folder)

    def try_to_configure(self, project: str, *arguments: str) -> Run:
        self.write("CMakeLists.txt", project)
        return self.execute("cmake", "-B", "build", f"-DCMAKE_C_COMPILER={CLANG}", *arguments)

    def configure(self, project: str, *arguments: str) -> None:
        self.output_of(self.try_to_configure(project, *arguments))

    def build(self) -> str:
        return self.output_of(self.execute("cmake", "--build", "build"))

    def output_of(self, run: Run) -> str:
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout + run.stderr

    def edit(self, name: str, text: str) -> None:
        """Makes the file newer than every object, however coarse the clock is."""
        path = self.folder / self.write(name, text)
        newest = max(each.stat().st_mtime_ns for each in Path(self.folder, "build").rglob("*.o"))
        if path.stat().st_mtime_ns <= newest:
            os.utime(path, ns=(newest + 1, newest + 1))
