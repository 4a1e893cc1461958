"""Find the calls that a project's rules name as releases, without the rule parser.

Mistakes are cheap: a name that is no release only gives mutants that survive, and those are listed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from analysis import ROOT

COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
RELEASE_WORD = re.compile(r"(?:^|_)(?:unlock|release|leave|close|end|pop|free)(?:_|$)")
CALLEE = re.compile(r'\s*(?:\w+\s*=\s*)?(\w+\.)?"?(?:[\w*]*::)*([\w*]+)"?\s*\(')


@dataclass
class Releases:
    """Globs over names."""

    functions: set[str] = field(default_factory=set)
    methods: set[str] = field(default_factory=set)


def rule_text(file: Path) -> str:
    """With the packs that it uses, and without comments."""
    text = COMMENT.sub(lambda match: match[1] or " ", file.read_text(errors="replace"))
    names = [name for listed in re.findall(r"\buse\s+([\w\s,]+);", text) for name in re.findall(r"\w+", listed)]
    packs = [ROOT / "lib/packs" / f"{name}.pv" for name in names]
    return "\n".join([text, *(rule_text(pack) for pack in packs if pack.is_file() and pack != file)])


def release_events(block: str) -> Iterator[tuple[str, str]]:
    """The name and the patterns of each event that closes a bracket, ends a cycle or is named like a release."""
    closers = set(re.findall(r"\ball\s*\([^;]*?(\w+)\s*\)\*\s*;", block))
    for pairs in re.findall(r"\bbalanced\b([^;]*);", block):
        closers.update(re.findall(r"/\s*(\w+)", pairs))
    for name, patterns in re.findall(r"\bevent\s+(\w+)\s*:([^;]*);", block):
        if name in closers or RELEASE_WORD.search(name):
            yield name, patterns


def releases_in(file: Path) -> Releases:
    releases = Releases()
    if not file.is_file():
        return releases
    for block in re.split(r"\b(?:property|extend)\s+\w+", rule_text(file)):
        for event, patterns in release_events(block):
            # Rules name such an event after the macro that code calls in place of its function.
            if event.isupper():
                releases.functions.add(event)
            for pattern in re.split(r"(?<!\|)\|(?!\|)", patterns):
                if callee := CALLEE.match(pattern):
                    (releases.methods if callee[1] else releases.functions).add(callee[2])
    return releases
