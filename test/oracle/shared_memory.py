#!/usr/bin/env python3
"""Write random programs whose threads share flags, pointers, locks and a semaphore.

Each is made twice over, as source text and as code for a tiny machine. The label comes
from running that code in every order.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

# Each property forbids a word, as a factor or with gaps.
FORBIDDEN = {"factor": ("ab", False), "gaps": ("ca", True), "longer": ("bcb", True), "twice": ("cc", False)}
MAX_STATES = 30_000


@dataclass(frozen=True)
class World:
    places: tuple[int, ...]  # -1 before a thread starts
    values: tuple[tuple[str, int], ...]  # in order; what is missing is 0
    matched: tuple[int, ...]  # for each object and property

    def __getitem__(self, name: str) -> int:
        return dict(self.values).get(name, 0)

    def set(self, **changes: int) -> "World":
        return replace(self, values=tuple(sorted(pair for pair in (dict(self.values) | changes).items() if pair[1])))

    def move(self, thread: int, place: int) -> "World":
        return replace(self, places=(*self.places[:thread], place, *self.places[thread + 1:]))

    def emit(self, event: str, target: int) -> "World":
        matched = list(self.matched)
        for index, (word, has_gaps) in enumerate(FORBIDDEN.values(), target * len(FORBIDDEN)):
            done = matched[index]
            if done < len(word):
                matched[index] = done + 1 if word[done] == event else done if has_gaps else int(word[0] == event)
        return replace(self, matched=tuple(matched))


# An instruction gives the worlds after it, each with the distance to the next instruction.
Instruction = Callable[[World], list[tuple[World, int]]]


@dataclass
class Code:
    text: str = ""
    steps: list[Instruction] = field(default_factory=list)

    def __add__(self, other: "Code") -> "Code":
        return Code(self.text + other.text, self.steps + other.steps)


def does(text: str, effect: Callable[[World], World], can: Callable[[World], bool] = lambda _: True) -> Code:
    return Code(text, [lambda world: [(effect(world), 1)] if can(world) else []])


def jump(distance: int) -> Code:
    return Code("", [lambda world: [(world, distance)]])


@dataclass
class Test:
    text: str
    outcomes: Callable[[World], list[tuple[World, bool]]]

    def guarding(self, text: str, length: int) -> Code:
        past = length + 1
        return Code(text, [lambda world: [(after, 1 if holds else past) for after, holds in self.outcomes(world)]])


def branch(test: Test, then: Code, otherwise: Code) -> Code:
    head = test.guarding(f"if ({test.text}) {{ ", len(then.steps) + 1)
    return head + then + jump(len(otherwise.steps) + 1) + Code("} else { ") + otherwise + Code("} ")


def loop(test: Test, body: Code) -> Code:
    head = test.guarding(f"while ({test.text}) {{ ", len(body.steps) + 1)
    return head + body + jump(-len(body.steps) - 1) + Code("} ")


class Writer:
    """One program. All that its threads share lies in `*s`."""

    def __init__(self, rng: random.Random, name: str, is_cpp: bool) -> None:
        self.rng, self.name, self.is_cpp = rng, name, is_cpp
        self.threads = [Code()]
        self.functions: list[str] = []
        self.counters = 0

    def either(self, c: str, cpp: str) -> str:
        return cpp if self.is_cpp else c

    def lock(self, m: str) -> Code:
        text = self.either(f"pthread_mutex_lock(&s->{m}); ", f"s->{m}.lock(); ")
        return does(text, lambda world: world.set(**{m: 1}), lambda world: not world[m])

    def unlock(self, m: str) -> Code:
        return does(self.either(f"pthread_mutex_unlock(&s->{m}); ", f"s->{m}.unlock(); "), lambda w: w.set(**{m: 0}))

    def test(self, local: str) -> Test:
        name, value = self.rng.choice(["x", "y", "z"]), self.rng.randint(0, 2)
        match self.rng.randrange(7):
            case 0:
                return Test("more()", lambda world: [(world, True), (world, False)])
            case 1:
                return Test(f"r == {value}", lambda world: [(world, world[local] == value)])
            case 2:
                text = self.either(f"atomic_exchange(&s->z, {value})", f"s->z.exchange({value})")
                return Test(text, lambda world: [(world.set(z=value), world["z"] != 0)])
            case 3:
                return Test(f"s->{name} != {value}", lambda world: [(world, world[name] != value)])
        return Test(f"s->{name} == {value}", lambda world: [(world, world[name] == value)])

    def simple(self, local: str) -> Code:
        rng = self.rng
        name, value, event, target = rng.choice("xyz"), rng.randint(0, 2), rng.choice("abc"), int(rng.random() < 0.2)
        read = does("", lambda world: world.set(**{f"{local}_object": world["current"]}))
        return rng.choice([
            *[does(f"{event}(&s->objects[{target}]); ", lambda world: world.emit(event, target))] * 4,
            read + does(f"{event}(s->current); ", lambda world: world.emit(event, world[f"{local}_object"])),
            does(f"s->current = &s->objects[{value % 2}]; ", lambda world: world.set(current=value % 2)),
            *[does(f"s->{name} = {value}; ", lambda world: world.set(**{name: value}))] * 3,
            does(f"r = s->{name}; ", lambda world: world.set(**{local: world[name]})),
            does(f"s->{name} = (r + 1) % 3; ", lambda world: world.set(**{name: (world[local] + 1) % 3})),
            does("s->z ^= 1; ", lambda world: world.set(z=world["z"] ^ 1)),
            does(self.either("sem_post(&s->tokens); ", "s->tokens.release(); "), lambda w: w.set(n=w["n"] + 1)),
            does(self.either("sem_wait(&s->tokens); ", "s->tokens.acquire(); "),
                 lambda world: world.set(n=world["n"] - 1), lambda world: world["n"] > 0),
        ])  # fmt: skip

    def counted(self, body: Code) -> Code:
        self.counters += 1
        name, turns = f"i{self.counters}", self.rng.randint(2, 3)
        step = does(f"{name}++; ", lambda world: world.set(**{name: world[name] + 1}))
        test = Test(f"{name} < {turns}", lambda world: [(world, world[name] < turns)])
        return does(f"int {name} = 0; ", lambda world: world.set(**{name: 0})) + loop(test, body + step)

    def called(self, body: Code) -> Code:
        name = f"{self.name}_part{len(self.functions)}"
        self.functions.append(f"static int {name}(struct shared *s, int r) {{ {body.text}return r; }}\n")
        return Code(f"r = {name}(s, r); ", body.steps)

    def locked(self, local: str, depth: int, free: list[str]) -> Code:
        m, body = free[0], self.block(local, depth - 1, free[1:])
        if self.rng.random() < 0.3 and not self.is_cpp:
            wakes = Code(f"pthread_cond_wait(&s->changed, &s->{m}); ", (self.unlock(m) + self.lock(m)).steps)
            body = loop(self.test(local), wakes) + body
        elif self.rng.random() < 0.3:
            text = self.either(f"pthread_mutex_trylock(&s->{m}) == 0", f"s->{m}.try_lock()")
            attempt = Test(text, lambda world: [(world.set(**{m: 1}), not world[m])])
            return branch(attempt, body + self.unlock(m), self.simple(local))
        return self.lock(m) + body + self.unlock(m)

    def statement(self, local: str, depth: int, free: list[str]) -> Code:
        def inner() -> Code:
            return self.block(local, depth - 1, free)

        match self.rng.randrange(14) if depth else -1:
            case 0 | 1:
                return branch(self.test(local), inner(), inner() if self.rng.random() < 0.5 else Code())
            case 2:
                return loop(self.test(local), Code())
            case 3:
                return loop(self.test(local), inner())
            case 4:
                return self.counted(inner())
            case 5:
                return self.called(inner())
            case 6 | 7 | 8 if free:
                return self.locked(local, depth, free)
        return self.simple(local)

    def block(self, local: str, depth: int, free: list[str]) -> Code:
        return sum((self.statement(local, depth, free) for _ in range(self.rng.randint(1, depth + 1))), Code())

    def body(self, thread: int, children: int) -> Code:
        local, locks = f"r{thread}", ["m", "k"]
        code, joins = Code(), []
        for _ in range(children):
            start, join = self.child()
            code += self.maybe(local, locks) + start
            joins.append(join)
        for join in joins:
            code += self.maybe(local, locks) + join
        return Code("int r = 0; ") + code + self.block(local, 1 if children else 2, locks)

    def maybe(self, local: str, locks: list[str]) -> Code:
        return self.block(local, 1, locks) if self.rng.random() < 0.3 else Code()

    def child(self) -> tuple[Code, Code]:
        number = len(self.threads)
        self.threads.append(Code())
        code = self.body(number, int(number < 3 and self.rng.random() < 0.15))
        event = self.rng.choice("abc")
        code = self.threads[number] = code + does(f"{event}(s->objects); ", lambda world: world.emit(event, 0))
        name = f"{self.name}_thread{number}"
        head = f"static void *{name}(void *given) {{ struct shared *s = (struct shared *)given; "
        self.functions.append(f"{head}{code.text}return 0; }}\n")
        in_cpp = self.rng.choice([f"{name}, s", f"[s] {{ {name}(s); }}", f"[&] {{ {name}(s); }}"])
        text = self.either(f"pthread_t t{number}; pthread_create(&t{number}, 0, {name}, s); ",
                           f"std::thread t{number}({in_cpp}); ")  # fmt: skip
        join = self.either(f"pthread_join(t{number}, 0); ", f"t{number}.join(); ")
        return (
            does(text, lambda world: world.move(number, 0)),
            does(join, lambda world: world, lambda world: world.places[number] == len(code.steps)),
        )

    def program(self) -> str:
        self.threads[0] = self.body(0, self.rng.randint(1, 3))
        homes = ["struct shared own = {}, *s = &own; ", "struct shared *s = calloc(1, sizeof *s); "]
        homes.append("static struct shared own, *s; s = &own; s->x = s->y = s->z = 0; ")
        if self.is_cpp:
            homes = ["shared own, *s = &own; ", "auto own = std::make_unique<shared>(); shared *s = own.get(); "]
        setup = self.rng.choice(homes) + "s->current = s->objects; " + self.either("sem_init(&s->tokens, 0, 1); ", "")
        return f"{''.join(self.functions)}void {self.name}(void) EXPECT {{ {setup}{self.threads[0].text}}}\n"


def successors(threads: list[Code], world: World) -> Iterator[World]:
    for thread, (code, place) in enumerate(zip(threads, world.places)):
        if 0 <= place < len(code.steps):
            for after, distance in code.steps[place](world):
                yield after.move(thread, place + distance)


def violated(threads: list[Code]) -> set[str] | None:
    """None if there are too many states."""
    start = World((0,) + (-1,) * (len(threads) - 1), (("n", 1),), (0,) * 2 * len(FORBIDDEN))
    seen, todo = {start}, [start]
    while todo and len(seen) < MAX_STATES:
        fresh = set(successors(threads, todo.pop())) - seen
        seen |= fresh
        todo += fresh
    names = list(FORBIDDEN) * 2
    return None if todo else {n for w in seen for n, done in zip(names, w.matched) if done == len(FORBIDDEN[n][0])}


C_PRELUDE = """\
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
struct shared {
  int x, y; atomic_int z; long objects[2], *current; pthread_mutex_t m, k; pthread_cond_t changed; sem_t tokens;
};
"""
CPP_PRELUDE = """\
#include <atomic>
#include <memory>
#include <mutex>
#include <semaphore>
#include <thread>
struct shared {
  int x = 0, y = 0; std::atomic<int> z{0}; long objects[2], *current; std::mutex m, k;
  std::counting_semaphore<> tokens{1};
};
"""


def rules() -> str:
    events = " ".join(f"event {event}: {event}(o);" for event in "abc")
    words = {name: (" .* " if has_gaps else " ").join(word) for name, (word, has_gaps) in FORBIDDEN.items()}
    return 'entry "case*[0-9]_";\n' + "".join(
        f"property {name}(o) {{ {events} none .* {word} .*; }}\n" for name, word in words.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="folder for the cases and their rules")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=25, help="of each language")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    options.out.mkdir(parents=True, exist_ok=True)
    for suffix, prelude in (("c", C_PRELUDE), ("cpp", CPP_PRELUDE)):
        cases: list[str] = []
        while len(cases) < options.count:
            writer = Writer(rng, f"case{len(cases)}_", suffix == "cpp")
            text = writer.program()
            broken = violated(writer.threads)
            if broken is not None:
                marks = (f"/* expect {name} {'unproved' if name in broken else 'quiet'} */" for name in FORBIDDEN)
                cases.append(text.replace("EXPECT", " ".join(marks)))
        declarations = "void a(long *), b(long *), c(long *); int more(void);\n"
        (options.out / f"shared.{suffix}").write_text(prelude + declarations + "\n".join(cases))
    (options.out / "shared.pv").write_text(rules())


if __name__ == "__main__":
    main()
