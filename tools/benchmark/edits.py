#!/usr/bin/env python3
"""Time from an edit to its diagnostics, in pathverify-clangd and in plain clangd.

Each edit adds a statement to a random function of the file: in turn one that stays within the function, and a call of
unseen code. The two servers take turns.
"""

import argparse
import random
import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from analysis import ROOT
from editor import ERROR, Editor

BODY_START = re.compile(r"^\w[^;={}#]*\)\s*(?:const\s*)?\{", re.MULTILINE)


def edited_texts(text: str, count: int, seed: int) -> Iterator[str]:
    chance = random.Random(seed)
    for number in range(count):
        place = chance.choice(list(BODY_START.finditer(text))).end()
        statement = "extern void edited(int); edited(0);" if number % 2 else "volatile int edited = 0; (void)edited;"
        text = f"{text[:place]}\n{{ {statement} }}{text[place:]}"
        yield text


def seconds_for(editor: Editor, name: str, text: str) -> float:
    start = time.monotonic()
    diagnostics = editor.check(name, text)
    seconds = time.monotonic() - start
    if errors := [each["message"] for each in diagnostics if each["severity"] == ERROR]:
        raise SystemExit(f"error: {name} does not compile: {errors[0]}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="files that a compile_commands.json above them names")
    parser.add_argument("--server", type=Path, default=ROOT / "build/bin/pathverify-clangd")
    parser.add_argument("--clangd", type=Path, default=Path("clangd-22"))
    parser.add_argument("--edits", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| File | Plain clangd | Median, times that | Mean, times that | Slowest | Opening, times that |")
    print("|---|---|---|---|---|---|")
    servers = options.clangd, options.server.absolute()
    for file in (each.resolve() for each in options.files):
        text = file.read_text()
        editors = [Editor(file.parent, "--background-index=0", server=server) for server in servers]
        opening, *turns = (
            [seconds_for(editor, file.name, version) for editor in editors]
            for version in [text, *edited_texts(text, options.edits, options.seed)]
        )
        for editor in editors:
            editor.quit()
        plain, ours = zip(*turns, strict=True)
        print(
            f"| {file.name} | {statistics.median(plain) * 1000:.0f} ms"
            f" | {statistics.median(ours) / statistics.median(plain):.2f} | {sum(ours) / sum(plain):.2f}"
            f" | {max(ours) * 1000:.0f} ms | {opening[1] / opening[0]:.2f} |"
        )


if __name__ == "__main__":
    main()
