"""pathverify inside another project's build, through FetchContent."""

import os
import subprocess
import unittest

from harness import CLANG_MAJOR, PLUGIN, ROOT
from outside_project import FETCH, FIND, FINDING, PROJECT, OutsideProjectTest

LLVM = f"-DPATHVERIFY_LLVM={CLANG_MAJOR}"
CHECKOUT = f"-DFETCHCONTENT_SOURCE_DIR_PATHVERIFY={ROOT}"
FETCHING_PROJECT = PROJECT.replace(FIND, FETCH.replace(" URL ", f" {ROOT.as_uri()} "))


class Subproject(OutsideProjectTest):
    def test_only_the_plugin_is_built_first_and_with_its_own_flags(self) -> None:
        project = FETCHING_PROJECT.replace("include(", "add_compile_options(-DTHEIRS)\nenable_testing()\ninclude(")
        self.configure(project, "-GNinja", LLVM, CHECKOUT, "-DCMAKE_CXX_FLAGS=-fno-rtti")

        def commands(target: str) -> list[str]:
            return self.output_of(self.execute("ninja", "-C", "build", "-t", "commands", target)).splitlines()

        *before, last = commands("CMakeFiles/save.dir/save.c.o")
        self.assertRegex(last, rf"-DTHEIRS .*-fplugin=\S+/{PLUGIN.name} ")
        self.assertRegex("\n".join(before), rf"-O2 .* -o \S+/{PLUGIN.name} ")
        self.assertNotRegex("\n".join(before), "THEIRS|no-rtti")
        self.assertEqual(len(commands("all")), len(before) + 2, "only the compile and the link of 'save' are added")
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.folder / "build/CMakeCache.txt").read_text())
        self.assertIn("Total Tests: 0", self.execute("ctest", "--test-dir", "build", "-N").stdout)

    def test_a_missing_llvm_is_named_and_no_other_is_taken(self) -> None:
        run = self.try_to_configure(FETCHING_PROJECT, CHECKOUT, "-DPATHVERIFY_LLVM=99")
        self.assertNotEqual(run.returncode, 0)
        self.assertIn("apt-get install llvm-99-dev", " ".join(run.stderr.split()))

    @unittest.skipUnless(os.environ.get("PATHVERIFY_SLOW_TESTS"), "takes minutes; set PATHVERIFY_SLOW_TESTS=1")
    def test_a_project_gets_its_warning_from_a_git_url(self) -> None:
        commit = self.output_of(self.execute("git", "-C", ROOT, "rev-parse", "HEAD")).strip()
        self.configure(FETCHING_PROJECT.replace("GIT_TAG main", f"GIT_TAG {commit}"), "-GNinja", LLVM)
        build = subprocess.run(["cmake", "--build", self.folder / "build"], capture_output=True, text=True)
        self.assertIn(FINDING, self.output_of(build))


if __name__ == "__main__":
    unittest.main()
