"""Events under conditions on integers of every width, which wrap around and lose their signs."""

import random

from program import Batch, Program, Property, resource, when
from properties import BALANCED, named

HELPERS = """
static struct res lock;
struct bits { unsigned low : 3; int small : 4; unsigned char byte; };
static unsigned char narrow(unsigned value) { return value; }
static void step(unsigned char *value) { ++*value; }
"""
# No operation on these can overflow an int.
TYPES = ["unsigned char", "signed char", "unsigned short", "short", "unsigned", "unsigned long", "bool"]
CONSTANTS = ["0", "1", "2", "3", "7", "127", "128", "200", "254", "255", "256", "-1", "1u", "65535u", "-2u", "-1ul"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]


class Builder:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.values = ["n"]
        self.declarations = []
        for name in "xy":
            self.declarations.append(f"{rng.choice(TYPES)} {name} = {self.expression()};")
            self.values += [name, name]
        if rng.random() < 0.3:
            self.declarations.append("struct bits f = {n, n, x}; unsigned char *p = a ? &f.byte : &n;")
            self.values += ["f.low", "f.small", "f.byte", "(*p)"]

    def value(self) -> str:
        return self.rng.choice(self.values)

    def expression(self) -> str:
        value, constant = self.value(), self.rng.choice(CONSTANTS)
        small = self.rng.choice([1, 2, 3, 7])
        return self.rng.choice([
            value, value, value, f"{value} + {constant}", f"{value} - {constant}", f"{constant} - {value}",
            f"{value} + {small}", f"{value} - {self.value()}", f"{value} * {small + 1}", f"{value} * 0x1010101u",
            f"{value} / {small}", f"{value} % {small + 1}", f"({value} & {constant})", f"({value} | {small})",
            f"({value} ^ {constant})", f"({value} >> {small})", f"((unsigned){value} << {24 + small})", f"-{value}",
            f"~{value}", f"({self.rng.choice(TYPES)}){value}", f"narrow({value} + {small})",
        ])  # fmt: skip

    def condition(self) -> str:
        right = self.rng.choice([self.value(), self.rng.choice(CONSTANTS), self.rng.choice(CONSTANTS)])
        return f"{self.expression()} {self.rng.choice(COMPARISONS)} {right}"

    def change(self) -> list[str]:
        value, constant = self.value(), self.rng.choice(CONSTANTS)
        return self.rng.choice([
            [f"{value} = {self.expression()};"], [f"{value}++;"], [f"--{value};"], [f"{value} += {constant};"],
            [f"{value} += {constant};", f"{value} -= {constant};"], [f"{value} >>= 1;"], ["step(&n);"], ["work();"],
            [f"for (unsigned char i = 254; i != 1; i++) {value}++;"],
            [f"for (int i = n & 3; i > 0; i--) {value} -= 100;"],
            when(self.condition(), [f"{value} = {constant};"]),
        ])  # fmt: skip

    def changes(self) -> list[str]:
        return [line for _ in range(self.rng.randint(0, 2)) for line in self.change()]

    def unreachable(self) -> list[str]:
        """Right only if the conditions exclude each other."""
        body = ["res_close(&lock);"]
        for _ in range(self.rng.randint(2, 3)):
            body = when(self.condition(), body)
        return self.changes() + body

    def correlated(self) -> list[str]:
        """Two conditions that would agree, if numbers had no ends."""
        left, sign, right = self.value(), self.rng.choice(COMPARISONS), self.rng.choice([*self.values, *CONSTANTS])
        shift = self.rng.choice(CONSTANTS)
        again = self.rng.choice([
            f"{left} {sign} {right}", f"{left} + {shift} {sign} {right} + {shift}", f"{left} - {right} {sign} 0",
            f"({self.rng.choice(TYPES)}){left} {sign} {right}", f"{left} * 2 {sign} {right} * 2",
        ])  # fmt: skip
        taken = when(f"{left} {sign} {right}", ["res_take(&lock);"])
        return [*taken, *self.changes(), *when(again, ["res_close(&lock);"])]

    def counted(self) -> list[str]:
        """A depth is counted near the end of the counter's range."""
        start = self.rng.choice(["0", "0", "125", "252", "-3"])
        self.declarations.append(f"{self.rng.choice(TYPES[:-1])} base = {start}, depth = base;")
        test = self.rng.choice(["depth > base", "depth != base", "depth - base > 0"])
        return [
            "for (int i = 0; i < (n & 7); i++) {", "EMIT(a, @); depth++;", "}",
            *self.changes(),
            f"for (; {test}; depth--) {{", "EMIT(b, @);", "}",
        ]  # fmt: skip


def balanced(_words: set[str]) -> Property:
    return named(BALANCED)


def program(rng: random.Random) -> Program:
    builder = Builder(rng)
    if rng.random() < 0.1:
        return Program(builder.counted(), balanced, ["EVENTS(@)"], builder.declarations)
    return Program(rng.choice([builder.unreachable, builder.correlated])(), resource, [], builder.declarations)


def generate(rng: random.Random, count: int, _seed: int) -> Batch:
    return Batch([program(rng) for _ in range(count)], HELPERS, values_of_n=256)
