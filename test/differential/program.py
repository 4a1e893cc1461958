"""What the generators make. In every text, @ stands for the number of the program."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Property:
    """Rules for pathverify, beside an independent judge of the same words, one letter an event."""

    name: str
    rules: str
    accepts: Callable[[str], bool]
    # What may not happen, if the rules have a constraint. The property then rejects no word for being too short.
    forbidden: str = ""


@dataclass
class Program:
    """A function of `a`, `b` and `n`. It stays valid without any one statement or block of its body."""

    body: list[str]
    # Chosen from the words of the program's runs.
    choose_property: Callable[[set[str]], Property]
    file_scope: list[str] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)
    is_entry: bool = True
    # Whether the recorded runs are all that can happen. If not, they can refute a proof but not a warning.
    is_exhaustive: bool = True

    @property
    def uses_va_arg(self) -> bool:
        return any("last_of(" in line for line in self.body)

    def lines(self) -> list[str]:
        head = "void case@(bool a, bool b, unsigned char n) {"
        return [*self.file_scope, head, *self.declarations, *self.body, "}"]


@dataclass
class Batch:
    """The programs of one file."""

    programs: list[Program]
    helpers: str = ""
    headers: tuple[str, ...] = ()
    handle_type: str = "struct res *"
    suffix: str = ".c"
    # The programs look at no more of `n` than this many values tell apart.
    values_of_n: int = 4


RESOURCE_WORD = re.compile("(ou*c)*")
RESOURCE = Property(
    "res",
    """property res(h) {
  event o: h = res_open() | res_take(h);
  event u: res_use(h);
  event c: res_close(h);
  ignore h == 0;
  all (o u* c)*;
}
""",
    lambda word: bool(RESOURCE_WORD.fullmatch(word)),
)


def resource(_words: set[str]) -> Property:
    return RESOURCE


def fill(rng: random.Random, form: str, **choices: Sequence[str]) -> str:
    """Like `format`, but each use of a field makes a choice of its own."""
    for name, texts in choices.items():
        while (mark := f"{{{name}}}") in form:
            form = form.replace(mark, rng.choice(texts), 1)
    return form.format()


def when(condition: str, body: list[str]) -> list[str]:
    return [f"if ({condition}) {{", *body, "}"]
