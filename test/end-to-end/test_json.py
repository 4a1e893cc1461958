"""The json option."""

import json
import os
import unittest

from harness import BROKEN, CORRECT, PluginTest, option


class Json(PluginTest):
    def test_a_file_holds_every_result_even_under_w(self) -> None:
        self.check(BROKEN + CORRECT, "-w", option("json=out.json"))
        bad, good = self.results()
        expected = {"property": "door", "function": "bad", "signature": "void (void)", "file": "a.c", "line": 2}
        self.assertEqual({name: bad[name] for name in expected}, expected)
        self.assertEqual((bad["verdict"], bad["method"]), ("violated", "state-propagation"))
        self.assertEqual((good["verdict"], good["violations"]), ("verified", []))
        [violation] = bad["violations"]
        self.assertEqual((violation["line"], violation["column"], violation["message"]), (4, 3, "it moves while open"))
        self.assertIn(("open", 3), [(step["event"], step["line"]) for step in violation["trace"]])

    def test_a_file_without_events_replaces_old_results(self) -> None:
        self.check(BROKEN, option("json=out.json"))
        self.check("int x;", option("json=out.json"))
        self.assertEqual(self.results(), [])
        self.assertEqual(sorted(os.listdir(self.folder)), [".pathverify", "a.c", "out.json"])

    def test_a_folder_gets_one_file_a_source(self) -> None:
        self.check(BROKEN, option("json=out/"), name="x/a.c")
        self.check(BROKEN, option("json=out"), name="./x/a.c")
        self.check(CORRECT, option("json=out"), name="y/a.c")
        found = [self.results(f"out/{name}")[0]["function"] for name in os.listdir(self.folder / "out")]
        self.assertEqual(sorted(found), ["bad", "good"])

    def test_any_bytes_in_a_path_give_valid_json(self) -> None:
        self.check(BROKEN, option("json=out.json"), name=os.fsdecode(b'q"\xff.c'))
        self.assertEqual(self.results()[0]["file"], 'q"\ufffd.c')

    def test_a_link_is_written_through(self) -> None:
        (self.folder / "link").symlink_to("out.json")
        self.check(BROKEN, option("json=link"))
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertEqual(len(self.results()), 1)

    def test_a_dash_is_standard_output(self) -> None:
        self.assertEqual(len(json.loads(self.check(BROKEN, option("json=-")).stdout)["results"]), 1)

    def test_a_path_that_cannot_be_written_is_an_error(self) -> None:
        self.assert_one(self.check(CORRECT, option("json=absent/out.json")), "error", "cannot write .*absent/out.json")


if __name__ == "__main__":
    unittest.main()
