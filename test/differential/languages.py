"""Three events in random control flow, against a random property that the runs keep or nearly keep."""

import random
from collections.abc import Callable
from functools import partial

from program import Batch, Program, Property, when
from properties import CLASSES, LETTERS, Body, Undecided, named, safety

CONDITIONS = ["a", "b", "a != b", "(n & 3) > 1", "n & 1"]
CANDIDATES = 12


class Builder:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.file_scope = ["EVENTS(@)"]

    def event(self) -> str:
        return f"EMIT({self.rng.choice(LETTERS)}, @);"

    def block(self, depth: int) -> list[str]:
        return [line for _ in range(self.rng.randint(1, 2)) for line in self.statement(depth)]

    def statement(self, depth: int) -> list[str]:
        if depth == 0:
            return [self.event()]
        condition, inner = self.rng.choice(CONDITIONS), self.block(depth - 1)
        loop = f"for (int i = 0; i < {self.rng.choice(['(n & 3)', '2', 'a + b'])}; i++) {{"
        jump = when(condition, [self.rng.choice(["break;", "continue;"])])
        match self.rng.randrange(9):
            case 0:
                return [*when(condition, inner), *when(f"!({condition})", [self.event()])]
            case 1:
                return [loop, *inner, "}"]
            case 2:
                return [loop, self.event(), *jump, self.event(), "}"]
            case 3:
                return [loop, "EMIT(a, @);", "}", *inner, loop, "EMIT(b, @);", "}"]
            case 4:
                return [*when(condition, ["EMIT(a, @);"]), *inner, *when(condition, ["EMIT(b, @);"])]
            case 5:
                name = f"walk@_{len(self.file_scope)}"
                steps = [self.rng.choice(["EMIT(a, @);", self.event()]), *when("left > 0", [f"{name}(left - 1);"])]
                self.file_scope += [f"static void {name}(int left) {{", *steps, "EMIT(b, @);", "}"]
                return [f"{name}(n & 3);"]
            case 6:
                cases = f"case 0: {self.event()} case 2: {self.event()} break; default: {self.event()}"
                return [f"switch (n & 3) {{ {cases} }}"]
            case 7:
                return [*inner, *when(condition, ["return;"])]
        return ["EMIT(a, @);", *inner, "EMIT(b, @);"]


def closest(seed: float, kind: Callable[[random.Random], Body], words: set[str]) -> Property:
    """The candidate that rejects fewest words, since a defect on a single path is the easiest to miss."""
    rng = random.Random(seed)
    ranked: list[tuple[int, Body]] = []
    wanted = rng.randint(0, 1)
    while len(ranked) < CANDIDATES and all(distance for distance, _ in ranked):
        body = kind(rng)
        try:
            ranked.append((abs(sum(not body[1](word) for word in words) - wanted), body))
        except Undecided:
            continue
    body = min(ranked, key=lambda candidate: candidate[0])[1]
    forbidden = "".join(rng.choices(LETTERS, k=2)) if kind is safety else ""
    return named(body, forbidden, constraint_first=rng.random() < 0.5)


def program(rng: random.Random) -> Program:
    builder = Builder(rng)
    body = [*builder.statement(rng.randint(1, 2)), *builder.statement(rng.randint(0, 1))]
    return Program(body, partial(closest, rng.random(), rng.choice(CLASSES)), builder.file_scope)


def generate(rng: random.Random, count: int, _seed: int) -> Batch:
    return Batch([program(rng) for _ in range(count)])
