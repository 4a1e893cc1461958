"""`--ratchet`: what was proved stays proved, and under the same contract."""

import json
import re
import shutil
import unittest

from harness import ROOT, RULES
from link_harness import LinkTest
from tool_harness import places

# Its own code starts on line 4.
HEAD = "#include <stdio.h>\nvoid keep(FILE *);\n\n"
TIDY = 'void tidy(void) { FILE *f = fopen("x", "r"); if (f) fclose(f); }\n'
UNSURE = TIDY.replace("fclose", "keep")
FINISH = "void finish(FILE *f) { fclose(f); }\n"
USES = FINISH.replace("fclose", "fgetc")
IDLE = FINISH.replace("fclose(f);", "")
READ = ("--ratchet", "--baseline=known.json")
WRITE = ("--ratchet", "--write-baseline=known.json")


class Ratchet(LinkTest):
    def code(self, sources: dict[str, str]) -> None:
        self.project({name: HEAD + text for name, text in sources.items()})

    def accept(self, sources: dict[str, str], *arguments: str) -> None:
        self.code(sources)
        self.tool("check", *arguments, *WRITE, status=0)

    def assert_slips(self, sources: dict[str, str], *expected: str, arguments: tuple[str, ...] = ()) -> str:
        """Each of `expected` is a pattern for `FILE:LINE MESSAGE`."""
        self.code(sources)
        output = self.tool("check", *arguments, *READ, status=int(bool(expected))).stdout
        found = [" ".join(parts) for parts in re.findall(r"(?m)^(.+:\d+):\d+: warning: (.*)", output)]
        self.assertEqual(len(found), len(expected), output)
        for warning, pattern in zip(found, expected):
            self.assertRegex(warning, pattern)
        return output

    def recorded(self) -> list[str]:
        proofs = json.loads((self.folder / "known.json").read_text())["proofs"]
        return [f"{proof['file']}:{proof['function']}" for proof in proofs if proof.get("proved", True)]

    def test_a_proof_is_one_line_that_stays_when_code_moves(self) -> None:
        self.accept({"a.c": TIDY + FINISH + UNSURE.replace("tidy", "unsure")})
        before = (self.folder / "known.json").read_text()
        self.assertRegex(before, r'\n  {"file": "a.c", "function": "finish", .*"contract": "needs .*"},\n.*"tidy"')
        self.assertEqual(self.recorded(), ["a.c:finish", "a.c:tidy"])
        self.assert_slips({"a.c": "\n" + FINISH + "\n" + TIDY})
        self.accept({"a.c": "\n" + FINISH + "\n" + TIDY})
        self.assertEqual((self.folder / "known.json").read_text(), before)

    def test_a_lost_proof_and_a_changed_contract(self) -> None:
        self.accept({"a.c": TIDY + FINISH})
        self.assert_slips(
            {"a.c": UNSURE + USES},
            r"a.c:4 'stdio' is no longer proved in 'tidy': .*'keep'.* \[pathverify-stdio\]",
            "a.c:5 the contract of 'finish' has changed from \".*closed\" to ",
        )
        self.tool("check", "--baseline=known.json", status=0)
        self.tool("check", *READ, "--no-error=stdio", status=0)
        self.tool("check", *READ, "--disable=stdio", status=0)
        self.tool("check", *READ, "--write-baseline=known.json", status=0)
        self.assertEqual(json.loads((self.folder / "known.json").read_text())["warnings"], [])
        self.assert_slips({"a.c": UNSURE + USES})

    def test_a_function_that_has_lost_its_events(self) -> None:
        self.accept({"a.c": TIDY + FINISH})
        self.assert_slips(
            {"a.c": "void tidy(void) {}\n" + IDLE},
            "a.c:4 'tidy' no longer reaches an event of 'stdio', which was proved",
            "a.c:5 'finish' no longer reaches an event of 'stdio'; its contract was",
        )
        self.tool("check", *READ, "--no-error=stdio", status=0)
        self.tool("check", *READ, "--write-baseline=known.json", status=0)
        self.assertEqual(self.recorded(), [])

    def test_a_rule_that_no_longer_matches(self) -> None:
        self.accept({"a.c": "void move(void);\nvoid ride(void) { move(); }\n"})
        self.write(".pathverify", "root;" + RULES.replace("move()", "mvoe()"))
        self.assert_slips({"a.c": "void move(void);\nvoid ride(void) { move(); }\n"}, "a.c:5 'ride' no longer reaches")

    def test_a_function_that_is_deleted_renamed_excluded_or_not_judged(self) -> None:
        self.accept({"a.c": TIDY + FINISH})
        self.assertIn("2 proofs not seen\n", self.assert_slips({"a.c": UNSURE.replace("tidy", "other")}))
        for rule in ('exclude "a.c";', "disable stdio;"):
            self.write(".pathverify", "root;" + rule)
            self.assert_slips({"a.c": UNSURE + IDLE})

    def test_a_proof_follows_its_function(self) -> None:
        self.accept({"a.c": TIDY})
        self.assert_slips({"a.c": UNSURE.replace("(void)", "(int x)")}, "a.c:4 .* no longer proved")
        self.assert_slips({"a.c": "", "b.c": UNSURE}, "b.c:4 .* no longer proved")
        (self.folder / "a.c").unlink()
        self.assert_slips({"src/a.c": "void tidy(void) {}\n"}, "src/a.c:4 .* no longer reaches")

    def test_overloads_templates_and_lambdas(self) -> None:
        other = UNSURE.replace("(void)", "(int)")
        self.accept({"a.cpp": TIDY + other + "void tidy(long) {}\n"})
        self.assert_slips({"a.cpp": other + "void tidy(long) {}\n"})
        self.assert_slips({"a.cpp": other + UNSURE}, "a.cpp:5 ")
        template = "template <class T> {}template void tidy<int>(); template void tidy<long>();\n"
        self.accept({"a.cpp": template.format(TIDY)})
        self.assert_slips({"a.cpp": template.format(UNSURE)}, "a.cpp:4 ")
        callback = "void (*callback)(FILE *) = [](FILE *f) { fclose(f); };\n"
        self.accept({"a.cpp": callback})
        self.assert_slips({"a.cpp": "\n" + callback})
        self.assert_slips({"a.cpp": "\n" + callback.replace("fclose", "fgetc")}, "a.cpp:5 the contract")

    def test_statics_of_one_name(self) -> None:
        def static(text: str) -> str:
            return "__attribute__((used)) static " + text

        self.accept({"a.c": static(TIDY), "b.c": static(UNSURE), "c.c": static(TIDY)})
        self.assert_slips({"a.c": "", "b.c": static(UNSURE), "c.c": static(TIDY)})
        self.assert_slips({"a.c": static(TIDY), "b.c": static(TIDY), "c.c": static(UNSURE)}, "c.c:4 ")
        self.assert_slips({"d.c": static(UNSURE)}, arguments=("d.c",))

    def test_one_cause_gives_one_warning(self) -> None:
        self.accept({"a.c": TIDY})
        leak = TIDY.replace("fclose", "fgetc")
        self.assert_slips({"a.c": leak}, "never closed")
        self.assert_slips({"a.c": leak.replace("}", "} // NOLINT")})
        self.assert_slips({"a.c": UNSURE}, "is inconclusive", arguments=("--strict",))

    def test_a_function_that_comes_to_reach_a_known_warning(self) -> None:
        known = 'static void leak(void) { fopen("x", "r"); }\nvoid old(void) { leak(); }\n'
        self.accept({"a.c": known + TIDY})
        self.assert_slips({"a.c": known + TIDY.replace("}", "leak(); }")}, r"a.c:6 .* a known warning \(a.c:4\)")

    def test_a_comment_at_the_function_silences_it(self) -> None:
        self.accept({"a.c": TIDY + FINISH})
        for finish in (USES, IDLE):
            source = (UNSURE + finish).replace("\n", " // NOLINT(pathverify-stdio)\n")
            for arguments in ((), ("--whole-program", "--no-cache")):
                self.assertIn("2 silenced", self.assert_slips({"a.c": source}, arguments=arguments))

    def test_a_run_on_some_files(self) -> None:
        self.accept({"a.c": TIDY, "b.c": FINISH})
        output = self.assert_slips({"a.c": UNSURE, "b.c": USES}, "b.c:4 ", arguments=("b.c",))
        self.assertNotIn("not seen", output)
        self.accept({"a.c": UNSURE, "b.c": ""}, "b.c")
        self.assertEqual(self.recorded(), ["a.c:tidy"])
        self.accept({"a.c": UNSURE}, "--disable=stdio")
        self.assertEqual(self.recorded(), ["a.c:tidy"])

    def test_a_function_of_a_header_is_compared_in_the_source_that_proved_it(self) -> None:
        header = "void finish(FILE *);\ninline void wrap(FILE *f) { finish(f); }\n"
        sources = {"w.h": header, "a.cpp": '#include "w.h"\n' + FINISH, "b.cpp": '#include "w.h"\n'}
        self.accept(sources)
        before = (self.folder / "known.json").read_text()
        self.assert_slips(sources, arguments=("b.cpp",))
        self.accept(sources, "b.cpp")
        self.assertEqual((self.folder / "known.json").read_text(), before)
        sources["w.h"] = header.replace("finish(f);", "")
        self.assert_slips(sources, "w.h:5 'wrap' no longer reaches", arguments=("w.h",))

    def test_a_baseline_without_proofs(self) -> None:
        self.code({"a.c": TIDY})
        self.assertIn("needs --baseline or", self.tool("check", "--ratchet", status=2).stderr)
        self.tool("check", "--write-baseline=known.json", status=0)
        self.assertIn("records no proofs", self.tool("check", *READ, status=2).stderr)
        self.tool("check", *READ, "--write-baseline=known.json", status=0)
        self.code({"a.c": UNSURE})
        self.tool("check", "--write-baseline=known.json", status=0)
        self.assert_slips({"a.c": UNSURE}, "no longer proved")
        self.write("known.json", '{"version": 1, "warnings": [], "proofs": [{"file": "a.c"}]}')
        self.assertIn("proofs[0].function", self.tool("check", *READ, status=2).stderr)

    def test_every_format(self) -> None:
        self.accept({"a.c": TIDY + FINISH})
        self.code({"a.c": UNSURE + IDLE})
        for name in ("out.json", "out.sarif", "out.html"):
            self.assertIn("2 new warnings", self.tool("check", *READ, "-o", name, status=1).stderr)
        slips = [("tidy", "lost-proof"), ("finish", "changed-contract")]
        report = json.loads((self.folder / "out.json").read_text())
        found = [(report["results"][each["result"]]["function"], each["ratchet"]) for each in report["warnings"]]
        self.assertEqual(found, slips)
        results = json.loads((self.folder / "out.sarif").read_text())["runs"][0]["results"]
        self.assertEqual([(each["properties"]["function"], each["properties"]["ratchet"]) for each in results], slips)
        self.assertRegex((self.folder / "out.html").read_text(), "(?s)no longer proved.*no longer reaches")
        for arguments in (["--baseline=out.json", "--ratchet"], ["--baseline=out.sarif"]):
            self.assertIn("; 0 new warnings\n", self.tool("check", *arguments, status=0).stdout)

    def test_linked_programs_with_and_without_the_cache(self) -> None:
        caller = HEAD + "void finish(FILE *);\nvoid outer(FILE *f) { finish(f); }\n"
        objects = self.objects({"a.c": caller, "b.c": HEAD + FINISH})
        self.tool("link", "--cache=cache", *objects, *WRITE, status=0)
        self.tool("link", "--cache=cache", *objects, *READ, status=0)
        for finish in (USES, IDLE):
            self.objects({"b.c": HEAD + finish})
            for _ in range(2):
                run = self.tool("link", "--cache=cache", *objects, *READ, status=1)
                self.assertEqual(places(run), ["a.c:5", "b.c:4"])
        self.tool("link", "--cache=cache", *objects, *WRITE, status=0)
        self.assertEqual(self.recorded(), [])

    def test_a_json_report_of_version_1_has_its_proofs(self) -> None:
        shutil.copytree(ROOT / "test/end-to-end/reports-version-1", self.folder / "old")
        arguments = ("check", "door.c", "--ratchet", "--baseline=report.json")
        self.tool(*arguments, status=0, folder="old")
        self.write("old/door.c", (self.folder / "old/door.c").read_text().replace("fclose", "fgetc"))
        self.assertEqual(places(self.tool(*arguments, status=1, folder="old")), ["door.c:40"])


if __name__ == "__main__":
    unittest.main()
