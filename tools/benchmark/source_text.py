"""Find calls and function definitions in C and C++ text, without a parser.

Mistakes are cheap: the compiler rejects a mutant made at a wrong place.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

NOT_CODE = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | ^[ \t]*\#(?:/\*.*?\*/|\\\n|[^\n])*""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
NAME_AND_PARENTHESIS = re.compile(r"(~?\b[A-Za-z_]\w*)\s*\(")
QUALIFIERS = re.compile(r"(?:(?:\b\w+(?:\([^()]*\)|\[[^\[\]]*\])*(?:\.|->|::))+|::)\Z")
BEFORE_BODY = re.compile(r"\s*(?:[\w:][^;{}=]*)?\{")
KEYWORDS = {"if", "for", "while", "switch", "catch", "return", "else", "do", "constexpr", "__attribute__"}
CONTEXT = 200  # characters to look back from a name


@dataclass(frozen=True)
class Call:
    name: str
    start: int  # of its receiver, if it has one
    end: int
    is_member: bool


class SourceText:
    def __init__(self, text: str) -> None:
        self.text = text
        # Comments, literals and directives are blanked; offsets stay the same.
        self.code = NOT_CODE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
        self.definitions = list(self.find_definitions())

    def line_of(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def before(self, offset: int) -> str:
        return self.code[max(0, offset - CONTEXT):offset]

    def end_of_arguments(self, offset: int) -> int:
        depth = 1
        while depth and offset < len(self.code):
            depth += {"(": 1, ")": -1}.get(self.code[offset], 0)
            offset += 1
        return offset

    def follows_type(self, offset: int) -> bool:
        last = re.search(r"(\w+)[\s*&]*\Z|\w>[\s*&]*\Z", self.before(offset).replace("&&", ";"))
        return last is not None and last[1] not in KEYWORDS

    def find_definitions(self) -> Iterator[tuple[int, str]]:
        body = 0
        for match in NAME_AND_PARENTHESIS.finditer(self.code):
            start = match.start()
            if start < body or match[1] in KEYWORDS:
                continue
            head = BEFORE_BODY.match(self.code, self.end_of_arguments(match.end()))
            if head and (self.follows_type(start) or self.before(start).endswith("::") or match[1][0] == "~"):
                body = head.end()
                yield start, match[1]

    def names(self) -> set[str]:
        return set(NAME_AND_PARENTHESIS.findall(self.code))

    def calls(self, names: Collection[str]) -> Iterator[Call]:
        for match in NAME_AND_PARENTHESIS.finditer(self.code):
            if match[1] not in names:
                continue
            qualifiers = QUALIFIERS.search(self.before(match.start()))
            start = match.start() - (len(qualifiers[0]) if qualifiers else 0)
            if not self.follows_type(start):
                is_member = self.before(match.start()).endswith((".", "->"))
                yield Call(match[1], start, self.end_of_arguments(match.end()), is_member)

    def function_at(self, offset: int) -> str:
        return next((name for start, name in reversed(self.definitions) if start < offset), "")

    def callers_of(self, functions: Collection[str]) -> set[str]:
        return {self.function_at(call.start) for call in self.calls(functions)}
