"""pathverify-clangd, over LSP against the real clangd."""

import json
import os
import re
import unittest

from editor import ERROR, WARNING, Editor, Json, notes, place
from harness import BROKEN, BUILD, CLANGD, CLANG_MAJOR, CORRECT, DECLARATIONS, RULES, PluginTest, examples, lines_of
from random_edits import Program

MESSAGE = "It moves while open [pathverify-door]"

GUARD = """\
#pragma once
#include <pathverify.h>
PV_RULES(property held { event take: TAKE(_); event give: GIVE(_); event work: work(); all (take work* give)*; });
void set_level(int), work();
#define TAKE(level) set_level(level)
#define GIVE(level) set_level(-(level))
struct Guard {
  Guard() { TAKE(1); }
  ~Guard() { GIVE(1); }
};
"""

HEADERS = "#include <pthread.h>\n#include <stdio.h>\n"
LOADS = 'void load(%s) {\n  FILE *f = fopen("a", "r");\n  if (!f) return;\n  %s\n}\n'
# In each, `[[this|that]]` is edited, far from the warning that it makes or ends.
FAR_EDITS = {
    "borrower.c": "void show(FILE *), tell(FILE *);\n"
    + LOADS % ("void", "show(f);")
    + "void last(FILE *f, FILE *g) { show([[g|f]]); show(g); tell(f); fclose(f); }\n",
    "starter.c": "static void *run(void *is_hasty) {\n"
    '  FILE *f = fopen("a", "r");\n  if (!f || is_hasty) return 0;\n  fclose(f);\n  return 0;\n}\n'
    "void start(pthread_t *thread) { pthread_create(thread, 0, run, (void *)[[0|1]]); }\n",
    "mirror.c": "pthread_mutex_t m; int is_held, is_busy;\n"
    "void take(void) { pthread_mutex_lock(&m); is_held = 1; }\n"
    "void give(void) { is_held = [[0|1]]; pthread_mutex_unlock(&m); }\n"
    "void work(void) { pthread_mutex_lock(&m); if (is_held) pthread_mutex_lock(&m); pthread_mutex_unlock(&m); }\n",
    "table.c": "static void keep(FILE *f) {}\nstatic void end(FILE *f) { fclose(f); }\n"
    "static void (*const ways[])(FILE *) = {[[end, keep|keep, end]]};\n" + LOADS % ("void", "ways[0](f);"),
    "text.c": 'static const char *mode(void) { return "[[y|n]]"; }\n'
    + LOADS % ("void", "if (mode()[0] == 'y') fclose(f);"),
    "handler.cpp": "struct Base {};\nstruct Other {};\nstruct Fault : [[Base|Other]] {};\n"
    "static void fail() { throw Fault(); }\n"
    + LOADS % ("", "try { fail(); } catch (Base &) { fclose(f); } catch (...) {}"),
    "overrider.cpp": "struct Ender { virtual void end(FILE *f) { fclose(f); } };\n"
    "struct Keeper : Ender { void end(FILE *) override {} };\n"
    "struct Own : [[Ender|Keeper]] {};\n"
    "static void finish(Ender &ender, FILE *f) { ender.end(f); }\n" + LOADS % ("", "Own own; finish(own, f);"),
}


class ClangdTest(PluginTest):
    def start(self, *arguments: str, flags: str = "", environment: dict[str, str] | None = None) -> Editor:
        self.write("compile_flags.txt", f"-I{BUILD}/include\n{flags}")
        editor = Editor(self.folder, *arguments, server=CLANGD, environment=environment)
        self.addCleanup(editor.quit)
        return editor

    def agreed_warnings(self, editor: Editor, name: str, text: str) -> list[tuple[tuple[int, int], str]]:
        """Those of the text as an edit, which must be the compiler's."""
        shown = [
            (place(each), each["message"].lower().removesuffix(" (fix available)"))
            for each in editor.check(name, text)
            if "[pathverify" in each["message"] or each["severity"] == ERROR
        ]
        compiled = []
        for line in lines_of(self.check(text, "-Wno-unused", name=name), "warning"):
            _, row, column, _, message = line.split(":", 4)
            compiled.append(((int(row), int(column)), message.strip().lower()))
        self.assertEqual(sorted(shown), sorted(compiled), text)
        return compiled

    def only(self, diagnostics: list[Json], severity: int, line: int, pattern: str) -> Json:
        self.assertEqual([(each["severity"], place(each)[0]) for each in diagnostics], [(severity, line)], diagnostics)
        self.assertRegex(diagnostics[0]["message"], pattern)
        return diagnostics[0]


class Typing(ClangdTest):
    def test_a_finding_follows_the_unsaved_text(self) -> None:
        editor = self.start()
        self.assertEqual(editor.check(self.write("a.c", CORRECT), CORRECT), [])
        [finding] = editor.check("a.c", BROKEN)
        self.assertEqual((finding["severity"], place(finding), finding["message"]), (WARNING, (4, 3), MESSAGE))
        self.assertIn(("a.c", 3, "'open' happens here"), notes(finding))
        self.only(editor.check("a.c", "\n" + BROKEN), WARNING, 5, "It moves")
        self.assertEqual(editor.check("a.c", BROKEN.replace("  move();", "  close_door(); move();")), [])
        self.assertEqual(editor.check("a.c", BROKEN.replace("move();", "move(); // NOLINT(pathverify-door)")), [])

    def test_an_edit_reaches_the_roots_that_it_bears_on(self) -> None:
        text = (
            "#include <fcntl.h>\n#include <pthread.h>\n#include <stdio.h>\n#include \"limit.h\"\n"
            "static const int early[] = {0};\n"
            "static pthread_mutex_t a, b;\n"
            "static int is_ready(void) { return 1; }\n"
            "static void finish(FILE *f) { fclose(f); }\n"
            "void load(void) {\n"
            '  FILE *f = fopen("a", "r");\n'
            "  if (!f || !is_ready() || early[0] || limits[0]) return;\n"
            "  finish(f);\n"
            "}\n"
            "#define BOTH(x, y) pthread_mutex_lock(&x), pthread_mutex_lock(&y), \\\n"
            "  pthread_mutex_unlock(&y), pthread_mutex_unlock(&x)\n"
            "void one(void) { BOTH(a, b); }\n"
            "void two(void) { BOTH(a, b); }\n"
        )
        self.write("limit.h", "static const int limits[] = {0};\n")
        self.write("other.h", "static const int limits[] = {1};\n")
        editor = self.start()
        edits = [
            ("return 1;", "return 0;"),
            ("{ fclose(f); }", "{ fflush(f); }"),
            ("{ fclose(f); }", "{ fclose(f); fclose(f); }"),
            ("early[] = {0}", "early[] = {1}"),
            ("limit.h", "other.h"),
            ("two(void) { BOTH(a, b)", "two(void) { BOTH(b, a)"),
        ]
        for old, new in edits:
            with self.subTest(new):
                self.assertEqual(editor.check("a.c", text) and editor.diagnostics("a.c"), [])
                edited = text.replace(old, new)
                # With new headers, the first answer may still be for the old ones.
                [finding] = editor.check("a.c", edited) or editor.diagnostics("a.c")
                [moved] = editor.check("a.c", edited.replace("static pthread", "\nstatic pthread"))
                self.assertEqual((moved["message"], place(moved)[0]), (finding["message"], place(finding)[0] + 1))

    def test_an_edit_that_changes_no_summary_may_still_lose_a_stream(self) -> None:
        text = (
            "#include <stdio.h>\nFILE *open_log(void);\nint is_quiet;\n"
            "static void note(void) { FILE *f = open_log(); if (!f) return; fclose(f); }\n"
            "void work(void) { note(); }\n"
        )
        editor = self.start()
        self.assertEqual(editor.check("a.c", text), [])
        self.only(editor.check("a.c", text.replace("if (!f)", "if (!f || is_quiet)")), WARNING, 4, "never closed")

    def test_an_edit_far_from_a_warning_gives_what_the_compiler_does(self) -> None:
        editor = self.start(flags="-Wno-unused")
        for name, text in FAR_EDITS.items():
            with self.subTest(name):
                counts = [
                    len(self.agreed_warnings(editor, name, HEADERS + re.sub(r"\[\[(.*)\|(.*)\]\]", choice, text)))
                    for choice in (r"\1", r"\2", r"\1")
                ]
                self.assertEqual([count > 0 for count in counts], [False, True, False])

    def test_random_edits_give_what_the_compiler_does(self) -> None:
        editor = self.start(flags="-Wno-unused")
        for seed in (0, 16, 25):
            program = Program(seed)
            for edits in range(12):
                # clangd does not answer to the same text twice.
                self.agreed_warnings(editor, "a.c", program.files(1)["part0.c"] + f"// {edits}\n")
                program.edit()

    def test_a_fix_it_is_a_code_action(self) -> None:
        editor = self.start()
        text = '#include <stdio.h>\nvoid f(void) {\n  FILE *f = fopen("a", "r");\n  if (!f) return;\n}\n'
        [finding] = editor.check("a.c", text)
        asked = {"textDocument": {"uri": editor.uri("a.c")}, "range": finding["range"]}
        actions = editor.request("textDocument/codeAction", {**asked, "context": {"diagnostics": [finding]}})
        self.assertIn("fclose(f);", str(actions))

    def test_every_keystroke_is_survived(self) -> None:
        editor = self.start()
        for length in range(len(DECLARATIONS), len(BROKEN) - 1):
            self.assertNotIn("pathverify", str(editor.check("a.c", BROKEN[:length])))
        self.only(editor.check("a.c", BROKEN), WARNING, 4, "It moves")

    def test_open_files_keep_their_own_findings(self) -> None:
        editor = self.start("-j=4")
        names = [f"{number}.c" for number in range(8)]
        for broken in (0, 1, 0):
            for number, name in enumerate(names):
                editor.type(name, "\n" * number + (BROKEN if number % 2 == broken else CORRECT))
            for number, name in enumerate(names):
                lines = [place(each)[0] for each in editor.diagnostics(name)]
                self.assertEqual(lines, [number + 4] * (number % 2 == broken))

    def test_the_rest_of_clangd_works(self) -> None:
        self.write("door.h", DECLARATIONS)
        editor = self.start()
        editor.check("a.c", '#include "door.h"\nvoid f(void) {\n  open_door();\n}\n')
        at = {"textDocument": {"uri": editor.uri("a.c")}, "position": {"line": 2, "character": 6}}
        self.assertEqual(editor.request("textDocument/definition", at)[0]["uri"], editor.uri("door.h"))
        self.assertIn("open_door", str(editor.request("textDocument/completion", at)))
        self.assertEqual(editor.request("workspace/symbol", {"query": "pathverify"}), [])

    def test_the_flags_of_the_file_are_obeyed(self) -> None:
        self.write("quiet/compile_flags.txt", "-w")
        editor = self.start(flags="-Werror")
        self.only(editor.check("a.c", BROKEN), ERROR, 4, "It moves")
        self.assertEqual(editor.check("quiet/a.c", BROKEN), [])


class Headers(ClangdTest):
    def test_rules_guards_and_macros_of_a_header(self) -> None:
        self.write("guard.h", GUARD)
        self.write(".pathverify", "root; option strict;")
        editor = self.start()
        source = '#include "guard.h"\nint main() {\n  { Guard guard; work(); }\n  %s\n}\n'
        self.assertEqual(editor.check("a.cpp", source % ""), [])
        finding = self.only(editor.check("a.cpp", source % "work();"), WARNING, 4, r"\[pathverify-held\]")
        self.assertIn(("guard.h", 9, "'give' happens here"), notes(finding))

    def test_guards_of_the_standard_library(self) -> None:
        self.write(".pathverify", "root; option strict;")
        editor = self.start()
        source = "#include <mutex>\nstd::mutex m;\nvoid f() {\n  std::lock_guard<std::mutex> guard(m);\n  %s\n}\n"
        self.assertEqual(editor.check("a.cpp", source % ""), [])
        self.only(editor.check("a.cpp", source % "m.lock();"), WARNING, 5, r"\[pathverify-mutex\]")

    def test_a_finding_in_a_header_stands_at_the_call(self) -> None:
        self.write("go.h", DECLARATIONS + "static inline void go(void) { move(); }\n")
        source = '#include "go.h"\nvoid f(void) {\n  open_door();\n  go();\n}\n'
        finding = self.only(self.start().check("a.c", source), WARNING, 4, "It moves")
        self.assertEqual(notes(finding)[-1], ("go.h", 2, MESSAGE))

    def test_a_finding_of_the_header_alone_is_shown_there(self) -> None:
        header = BROKEN.replace("void bad", "inline void bad")
        editor = self.start()
        self.assertEqual(editor.check("a.cpp", f'#include "{self.write("bad.h", header)}"\nint i = sizeof(&bad);'), [])
        self.only(editor.check("bad.h", header), WARNING, 4, "It moves")

    def test_a_header_of_static_functions_is_checked_when_it_is_open(self) -> None:
        header = BROKEN.replace("void bad", "static inline void bad") + "\n"
        guarded = "#ifndef BAD_H\n#define BAD_H\n" + header + "#endif\n"
        editor = self.start()
        self.only(editor.check("bad.h", header), WARNING, 4, "It moves")
        self.only(editor.check("guarded.h", guarded), WARNING, 6, "It moves")
        self.assertEqual(editor.check("unused.c", header), [])

    def test_a_header_that_is_included_while_typing(self) -> None:
        self.write("guard.h", GUARD)
        editor = self.start()
        self.assertEqual(editor.check("a.cpp", "int main() {}\n"), [])
        source = '#include "guard.h"\nint main() { Guard one, two; }\n'
        self.only(editor.check("a.cpp", source), WARNING, 2, "pathverify-held")

    def test_a_header_with_errors_is_not_checked(self) -> None:
        self.write("go.h", DECLARATIONS + "static inline void go(void) { if (missing) move(); }\n")
        source = '#include "go.h"\nvoid f(void) { open_door(); go(); }\n'
        self.only(self.start().check("a.c", source), ERROR, 1, "undeclared identifier")

    def test_an_edited_header_brings_its_new_rules(self) -> None:
        self.write("guard.h", GUARD)
        editor = self.start()
        source = '#include "guard.h"\nint main() { work(); }\n'
        self.only(editor.check("a.cpp", source), WARNING, 2, "pathverify-held")
        self.write("guard.h", "void work();")
        editor.type("a.cpp", source + "\n")
        # The first answer may rest on the headers as they were.
        self.assertEqual(editor.diagnostics("a.cpp") and editor.diagnostics("a.cpp"), [])


class Rules(ClangdTest):
    def test_an_edit_takes_effect_at_the_next_parse(self) -> None:
        editor = self.start()
        self.only(editor.check("src/a.c", BROKEN), WARNING, 4, "It moves")
        self.write(".pathverify", "root;" + RULES.replace("it moves while open", "100%0 <new>"))
        self.only(editor.check("src/a.c", BROKEN + "\n"), WARNING, 4, "^100%0 <new>")
        self.write("src/.pathverify", "disable door;")
        self.assertEqual(editor.check("src/a.c", BROKEN), [])

    def test_a_broken_file_is_an_error_until_it_is_mended(self) -> None:
        editor = self.start()
        self.write(".pathverify", "root;\n\nuse nothing;\n")
        mistake = self.only(editor.check("a.c", BROKEN), ERROR, 1, r"/\.pathverify:3:5: unknown pack 'nothing'")
        self.assertEqual([note[:2] for note in notes(mistake)], [(".pathverify", 3)])
        for number, garbage in enumerate((b"property p {", b"\x80\xfe\0\0", b'use "absent";', b"(" * (1 << 21))):
            (self.folder / ".pathverify").write_bytes(garbage)
            self.only(editor.check("a.c", f"{BROKEN}// {number}"), ERROR, 1, r"\[pathverify\]")
        (self.folder / ".pathverify").write_bytes(("\ufeffroot;\n" + RULES).replace("\n", "\r\n").encode())
        self.only(editor.check("a.c", BROKEN), WARNING, 4, "It moves")

    def test_mistakes_in_inline_rules(self) -> None:
        broken = "#include <pathverify.h>\nPV_RULES(use nothing;);\n"
        self.write("rules.h", broken)
        editor = self.start()
        self.only(editor.check("a.c", broken), ERROR, 2, "^Unknown pack")
        self.only(editor.check("b.c", '#include "rules.h"\n'), ERROR, 1, r"rules\.h:2:14: unknown pack")

    def test_options_come_from_the_rules_but_no_file_is_written(self) -> None:
        self.write(".pathverify", f'root; {RULES} option remarks; option json="out.json";')
        self.only(self.start().check("a.c", CORRECT), WARNING, 2, "^Remark: 'door' is verified in 'good'")
        self.assertFalse((self.folder / "out.json").exists())

    def test_the_options_of_the_manual(self) -> None:
        self.write(".pathverify", f"root; {RULES} option constraints=none;" + examples("editors.md", "pv")[0])
        self.only(self.start().check("a.c", CORRECT), WARNING, 2, "'door' is inconclusive")


class Launcher(ClangdTest):
    def test_the_manual_gives_editors_this_program(self) -> None:
        [for_code] = json.loads(examples("editors.md", "json")[0]).values()
        [for_neovim] = re.findall(r"cmd = \{ '(.*)' \}", examples("editors.md", "lua")[0])
        for program in (for_code, for_neovim):
            self.assertIn("clangd version", self.execute(BUILD / "bin" / program, "--version").stdout)

    def test_the_arguments_are_clangds(self) -> None:
        run = self.execute(BUILD / "bin/pathverify-clangd", "--version")
        self.assertEqual((run.returncode, run.stdout), (0, self.execute(f"clangd-{CLANG_MAJOR}", "--version").stdout))

    def test_a_queried_driver_runs_in_the_users_environment(self) -> None:
        self.write("sdk/door.h", DECLARATIONS)
        driver = self.folder / self.write(
            "cross-gcc", f'#!/bin/sh\necho "$LD_PRELOAD" >>"$LOG"\nexec gcc -isystem "{self.folder}/sdk" "$@"\n'
        )
        driver.chmod(0o755)
        source = BROKEN.replace(DECLARATIONS, "#include <door.h>\n")
        entry = {"directory": str(self.folder), "file": self.write("a.c", source), "arguments": [str(driver), "a.c"]}
        self.write("compile_commands.json", json.dumps([entry]))
        for preloaded in ("", "libm.so.6"):
            with self.subTest(preloaded):
                log = self.folder / f"{preloaded}.log"
                environment = {**os.environ, "LD_PRELOAD": preloaded, "LOG": str(log)}
                editor = self.start(f"--query-driver={driver}", environment=environment)
                self.only(editor.check("a.c", source), WARNING, 4, "It moves")
                self.assertEqual(set(log.read_text().splitlines()), {preloaded})


if __name__ == "__main__":
    unittest.main()
