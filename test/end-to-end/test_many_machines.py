"""The manual's recipes for ccache and distcc. The distcc server is the test's own, on the loopback interface."""

import os
import shlex
import shutil
import socket
import subprocess
import time
import unittest
from unittest import mock

from harness import BUILD, CLANG, PLUGIN, RULES, examples
from link_harness import MAIN, OPENER, LinkTest

_, CCACHE, WRAPPER, _ = (
    example.replace("clang-22", CLANG).replace("libpathverify.so", str(PLUGIN))
    for example in examples("whole-programs.md", "sh")
)


class Builds(LinkTest):
    def export(self, **variables: str) -> None:
        patch = mock.patch.dict(os.environ, variables)
        patch.start()
        self.addCleanup(patch.stop)


class Ccache(Builds):
    def build(self) -> int:
        """How many objects have come from the cache so far."""
        for name in ("main", "enter"):
            (self.folder / f"{name}.o").unlink(missing_ok=True)
            self.succeed("env", *shlex.split(CCACHE.replace("main.c", f"{name}.c")))
        counts = dict(line.split("\t") for line in self.execute("ccache", "--print-stats").stdout.splitlines())
        return int(counts["direct_cache_hit"])

    def test_a_cached_object_has_its_model_and_an_edited_rule_is_seen(self) -> None:
        self.export(
            CCACHE_DIR=str(self.folder / "ccache"),
            CCACHE_CONFIGPATH=self.write("ccache.conf", ""),
            CCACHE_SLOPPINESS="include_file_ctime,include_file_mtime",
        )
        os.environ.pop("CCACHE_DISABLE", None)
        self.write("main.c", MAIN)
        self.write("enter.c", OPENER)
        self.assertEqual((self.build(), self.build()), (0, 2))
        self.assert_verdicts(["main.o", "enter.o"], main="violated")
        self.write(".pathverify", "root;" + RULES.replace('error "it moves while open"', "ajar"))
        self.assertEqual(self.build(), 2)
        self.assert_verdicts(["main.o", "enter.o"], main="verified")


class Distcc(Builds):
    def serve(self, wrapper: str) -> None:
        # A server that root starts runs as another user, who may not be able to read the build.
        self.folder.chmod(0o755)
        plugin = shutil.copy(PLUGIN, self.folder)
        program = self.folder / self.write("bin/pathverify-cc", wrapper.replace(str(PLUGIN), str(plugin)))
        program.chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.export(
            PATH=f"{program.parent}:{os.environ['PATH']}",
            DISTCC_CMDLIST=str(self.folder / self.write("commands", f"{program}\n")),
            DISTCC_DIR=str(self.folder),
            DISTCC_HOSTS=f"127.0.0.1:{port}",
            DISTCC_FALLBACK="0",
        )
        command = ["distccd", "--daemon", "--no-detach", "--listen=127.0.0.1", "--allow=127.0.0.1", f"--port={port}"]
        with (self.folder / "server.log").open("w") as log:
            server = subprocess.Popen([*command, "--jobs=1", "--log-stderr", "--log-level=info"], stderr=log)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        while server.poll() is None and "listening on" not in (self.folder / "server.log").read_text():
            time.sleep(0.05)

    def build(self, sources: dict[str, str]) -> list[str]:
        for name, text in sources.items():
            self.succeed("distcc", "pathverify-cc", f"-I{BUILD}/include", "-c", self.write(name, text))
        return [name.replace(".c", ".o") for name in sources]

    def test_models_come_back_and_get_their_rules_when_linked(self) -> None:
        self.serve(WRAPPER)
        files = self.build({"main.c": MAIN, "enter.c": OPENER})
        self.assert_verdicts(files, main="absent")
        self.assert_verdicts([*files, "--rules=.pathverify"], main="violated")
        self.assertEqual(self.linked(*files, "--rules=.pathverify", status=1)["results"][0]["file"], "main.c")

    def macro_verdict(self, wrapper: str, verdict: str) -> None:
        self.serve(wrapper)
        rules = f"#include <pathverify.h>\nPV_RULES({RULES});\n"
        enter = "int gate;\n#define open_door() (gate = 1)\nvoid enter(void) { open_door(); }"
        self.assert_verdicts(self.build({"main.c": rules + MAIN, "enter.c": rules + enter}), main=verdict)

    def test_the_wrapper_keeps_macros(self) -> None:
        self.macro_verdict(WRAPPER, "violated")

    def test_plain_preprocessing_loses_them_and_proves_nothing(self) -> None:
        self.macro_verdict(WRAPPER.replace(" -frewrite-includes", ""), "inconclusive")


if __name__ == "__main__":
    unittest.main()
