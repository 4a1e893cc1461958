"""The plugin, clang-tidy, clangd and the tool give the same findings."""

import re
import unittest

from editor import Editor, notes, place
from harness import BUILD, CLANGD, ROOT, TIDY, TIDY_MODULE, PluginTest

# The line, column and message, and the file, line and text of each note.
Finding = tuple[int, int, str, list[tuple[str, int, str]]]

FLAGS = [f"-I{BUILD}/include", "-DLEVEL=1"]
HEADER = """\
#include <pathverify.h>
PV_RULES(property held { event take: TAKE(_); event give, work; all (take work* give)*; });
#define TAKE(level) ((void)(level))
PV_EVENT(work) void work();
struct Guard {
  Guard() { TAKE(LEVEL); }
  ~Guard() { PV_EMIT(give); }
};
"""
GUARDED = """\
#include "guard.h"
PV_ENTRY void right() { Guard guard; work(); }
PV_ENTRY void silenced() { work(); } // NOLINT(pathverify-held)
PV_ENTRY void wrong(bool late) {
  { Guard guard; }
  if (late) work();
}
"""


def parse(output: str) -> list[Finding]:
    findings: list[Finding] = []
    for name, line, column, level, text in re.findall(r"([\w.]+):(\d+):(\d+): (warning|note): (.*)", output):
        if level == "warning":
            findings.append((int(line), int(column), text.removesuffix(" [pathverify-protocol]"), []))
        else:
            findings[-1][3].append((name, int(line), text))
    return findings


def as_clangd_words(finding: Finding) -> Finding:
    def capital(text: str) -> str:
        return text[0].upper() + text[1:]

    line, column, text, path = finding
    return line, column, capital(text), [(name, at, capital(note)) for name, at, note in path]


class Fronts(PluginTest):
    def test_every_front_shows_the_same_warning_and_path(self) -> None:
        self.write("guard.h", HEADER)
        self.write("compile_flags.txt", "\n".join(FLAGS))
        editor = Editor(self.folder, server=CLANGD)
        self.addCleanup(editor.quit)
        for name, source, line, tag in (
            ("elevator.c", (ROOT / "docs/examples/elevator.c").read_text(), 32, "elevator"),
            ("save.c", (ROOT / "docs/examples/save.c").read_text(), 9, "stdio"),
            ("guarded.cpp", GUARDED, 6, "held"),
        ):
            with self.subTest(name):
                [finding] = parse(self.check(source, *FLAGS, name=name).stderr)
                self.assertEqual((finding[0], finding[2].split()[-1]), (line, f"[pathverify-{tag}]"))
                self.assertGreater(len(finding[3]), 1)

                tidy = self.execute(TIDY, f"-load={TIDY_MODULE}", "-checks=-*,pathverify-*", name, "--", *FLAGS)
                self.assertEqual(parse(tidy.stdout), [finding])
                tool = self.execute(BUILD / "bin/pathverify", "check", name, "--", *FLAGS)
                self.assertEqual((tool.returncode, parse(tool.stdout)), (1, [finding]))
                shown = [(*place(each), each["message"], notes(each)) for each in editor.check(name, source)]
                self.assertEqual(shown, [as_clangd_words(finding)])


if __name__ == "__main__":
    unittest.main()
