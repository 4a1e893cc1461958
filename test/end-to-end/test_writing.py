"""Every file is replaced whole or left alone, on a full disk and when the writer is killed."""

import os
import resource
import signal
import subprocess
import unittest
from pathlib import Path

from harness import BROKEN, CLANG, PLUGIN, Run, option
from tool_harness import TOOL, ToolTest

OLD = '{"version": 1, "warnings": [], "results": []}\n'
# The status with which each fails, and its command.
WRITERS: list[tuple[int, list[str | Path]]] = [
    (2, [TOOL, "check", "a.c", "--write-baseline=disk/out"]),
    *((2, [TOOL, "check", "a.c", f"--format={name}", "-o", "disk/out"]) for name in ("text", "json", "sarif", "html")),
    (2, [TOOL, "check", "a.c", "--write-baseline=link"]),
    (2, [TOOL, "graph", "a.c", "--property=door", "--function=bad", "-o", "disk/out"]),
    (1, [CLANG, "-fsyntax-only", "-fno-crash-diagnostics", f"-fplugin={PLUGIN}", option("json=disk/out"), "a.c"]),
]
ON_A_FULL_DISK = """\
mount -t tmpfs -o size=8k none disk && cp old disk/out || exit 100
cat /dev/zero >disk/filling 2>/dev/null
"$@"
status=$?
rm disk/filling && cp -r disk after && exit $status
"""


class Writing(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.c", BROKEN)
        self.write("old", OLD)
        self.write("disk/out", OLD)
        (self.folder / "link").symlink_to("disk/out")

    def on_a_full_disk(self, *command: str | Path) -> Run:
        """Leaves a copy of the disk in `after`."""
        if self.execute("unshare", "-rm", "mount", "-t", "tmpfs", "none", "disk").returncode:
            self.skipTest("this system lets no test mount a disk of its own")
        self.execute("rm", "-rf", "after")
        return self.execute("unshare", "-rm", "sh", "-c", ON_A_FULL_DISK, "sh", *command)

    def with_small_files(self, command: list[str | Path], is_killed: bool) -> Run:
        """The write of a file's 65th byte fails, or brings a fatal signal."""

        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.pthread_sigmask(signal.SIG_UNBLOCK if is_killed else signal.SIG_BLOCK, [signal.SIGXFSZ])

        environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
        return subprocess.run(
            command, cwd=self.folder, env=environment, preexec_fn=limit, capture_output=True, text=True, timeout=300
        )

    def assert_left_alone(self, folder: str) -> None:
        self.assertEqual({path.name: path.read_text() for path in (self.folder / folder).iterdir()}, {"out": OLD})

    def test_a_full_disk(self) -> None:
        for status, command in WRITERS:
            with self.subTest(command[1:]):
                run = self.on_a_full_disk(*command)
                self.assertEqual(run.returncode, status, run.stderr)
                self.assertRegex(run.stderr, "error: cannot write '(disk/out|link)': No space left")
                self.assert_left_alone("after")

    def test_a_cache_on_a_full_disk_costs_only_time(self) -> None:
        run = self.on_a_full_disk(TOOL, "check", "--whole-program", "--cache=disk", "a.c")
        self.assertEqual(run.returncode, 1, run.stderr)
        self.assertIn("it moves while open", run.stdout)
        self.assertIn("note: cannot write to the cache", run.stderr)
        self.assertEqual(list(self.folder.glob("after/llvmcache-*")), [])

    def test_a_write_that_fails_half_way(self) -> None:
        for status, command in WRITERS:
            with self.subTest(command[1:]):
                run = self.with_small_files(command, is_killed=False)
                self.assertEqual(run.returncode, status, run.stderr)
                self.assertRegex(run.stderr, "error: cannot write '(disk/out|link)'")
                self.assert_left_alone("disk")

    def test_a_writer_that_is_killed_half_way(self) -> None:
        for _, command in WRITERS:
            with self.subTest(command[1:]):
                self.assertNotEqual(self.with_small_files(command, is_killed=True).returncode, 0)
                self.assert_left_alone("disk")

    def test_a_replaced_file_keeps_its_links_and_permissions(self) -> None:
        (self.folder / "disk/out").chmod(0o600)
        self.tool("check", "a.c", "--write-baseline=link", status=0)
        self.assertIn("it moves", (self.folder / "disk/out").read_text())
        self.assertEqual((self.folder / "disk/out").stat().st_mode & 0o777, 0o600)

    def test_an_open_file_is_written_where_it_is(self) -> None:
        with (self.folder / "log").open("w+") as log:
            command = [str(TOOL), "check", "a.c", "-o", "/dev/stdout"]
            subprocess.run(command, cwd=self.folder, stdout=log, stderr=subprocess.DEVNULL)
            self.assertIn("it moves", log.read())

    def test_a_full_standard_output_is_an_error_of_the_compile(self) -> None:
        command = [CLANG, "-fsyntax-only", "-w", f"-fplugin={PLUGIN}", option("json=-"), "a.c"]
        run = self.execute("sh", "-c", '"$@" >/dev/full', "sh", *command)
        self.assert_one(run, "error", "cannot write 'standard output'")


if __name__ == "__main__":
    unittest.main()
