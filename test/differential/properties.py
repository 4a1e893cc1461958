"""Random properties of each class over the events a, b and c, each with a plain judge of its words."""

import random
import re
from collections.abc import Callable
from functools import cache
from math import inf

from program import Property

LETTERS = "abc"
EVENTS = "event a: a@(); event b: b@(); event c: c@();"
# The text of a property's body, and whether it accepts a word.
Body = tuple[str, Callable[[str], bool]]
# Where in a word a match can end, given where it may start. `re` takes exponential time on nested repeats.
Ends = Callable[[str, set[int]], set[int]]
Expression = tuple[str, Ends]
ATOMS = {"a": "a", "b": "b", "c": "c", ".": "abc", "[a b]": "ab", "[^c]": "ab", "[^a]": "bc"}
REPEATS = {"*": (0, inf), "+": (1, inf), "?": (0, 1), "{2}": (2, 2), "{1,3}": (1, 3), "{2,}": (2, inf)}


class Undecided(Exception):
    """A machine does not halt soon."""


def named(body: Body, forbidden: str = "", constraint_first: bool = False) -> Property:
    rules = [f"property p@ {{ {EVENTS} {body[0]} }}\n"]
    if forbidden:
        rules.insert(0 if constraint_first else 1, f"constraint k@ {{ {EVENTS} none .* {' '.join(forbidden)} .*; }}\n")
    return Property("p@", "".join(rules), body[1], forbidden)


def expression(rng: random.Random, depth: int) -> Expression:
    if depth == 0:
        text, letters = rng.choice(list(ATOMS.items()))
        return text, lambda word, starts: {at + 1 for at in starts if at < len(word) and word[at] in letters}
    (left, first), (right, second) = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    repeat = rng.choice(["*", *REPEATS])
    return rng.choice([
        (f"{left} {right}", lambda word, starts: second(word, first(word, starts))),
        (f"({left} | {right})", lambda word, starts: first(word, starts) | second(word, starts)),
        (f"({left}){repeat}", repeated(first, *REPEATS[repeat])),
    ])


def repeated(ends: Ends, least: int, most: float) -> Ends:
    def repeat(word: str, starts: set[int]) -> set[int]:
        for _ in range(least):
            starts = ends(word, starts)
        reached, turns = set(starts), least
        while starts and turns < most:
            starts, turns = ends(word, starts) - reached, turns + 1
            reached |= starts
        return reached

    return repeat


def regular(rng: random.Random) -> Body:
    form = rng.choice(["{}", "({})*", ".* {}", "{} .*"])
    text, inner = expression(rng, rng.randint(1, 2))
    wanted = rng.random() < 0.5

    def matches(word: str) -> bool:
        starts = set(range(len(word) + 1)) if form == ".* {}" else {0}
        ends = (repeated(inner, 0, inf) if form == "({})*" else inner)(word, starts)
        return bool(ends) if form == "{} .*" else len(word) in ends

    return f"{'all' if wanted else 'none'} {form.format(text)};", lambda word: matches(word) == wanted


def safety(rng: random.Random) -> Body:
    """A word is rejected from its first bad event on."""
    first, (text, ends) = rng.choice(LETTERS), expression(rng, 1)

    def accepts(word: str) -> bool:
        return not ends(word, {at + 1 for at, letter in enumerate(word) if letter == first})

    return f"none .* {first} {text} .*;", accepts


def automaton(rng: random.Random, actions: tuple[str, ...] = ("",)) -> Body:
    count = rng.randint(1, 3)
    accepting = rng.sample(range(count), rng.randint(1, count))
    moves = {
        (state, letter): (rng.randrange(count), rng.choice(actions))
        for state in range(count)
        for letter in LETTERS
        if letter == "a" or rng.random() < 0.9
    }

    def accepts(word: str) -> bool:
        state, stack = 0, ""
        for letter in word:
            if (state, letter) not in moves:
                return False
            state, action = moves[state, letter]
            for verb, symbol in re.findall(r"(\w+) (\w)", action):
                if verb != "push" and not stack.endswith(symbol):
                    return False
                stack = {"push": stack + symbol, "pop": stack[:-1], "top": stack}[verb]
        return state in accepting and not stack

    lines = [f"s{state} -{letter}-> s{to} {action};" for (state, letter), (to, action) in moves.items()]
    return f"automaton {{ start s0; accept {', '.join(f's{s}' for s in accepting)}; {' '.join(lines)} }}", accepts


def pushdown(rng: random.Random) -> Body:
    body = automaton(rng, ("", "", "push A", "push A", "pop A", "pop A", "top A", "pop A push A", "top A push A"))
    return body if "push" in body[0] else pushdown(rng)


def balanced(opener: str, closer: str) -> Body:
    def accepts(word: str) -> bool:
        depth = 0
        for letter in word:
            depth += (letter == opener) - (letter == closer)
            if depth < 0:
                return False
        return depth == 0

    return f"balanced {opener}/{closer};", accepts


BALANCED = balanced("a", "b")


def nesting(rng: random.Random) -> Body:
    return balanced(*rng.sample(LETTERS, 2))


def grammar(rng: random.Random) -> Body:
    def side(symbols: str, longest: int) -> str:
        return "".join(rng.choices(symbols, k=rng.randint(0, longest)))

    rules = {
        "S": sorted({side(LETTERS, 1), "aSb", rng.choice(["SS", "ST", "TS"]), side("abcST", 3)}),
        "T": sorted({side(LETTERS, 1), side("abcST", 2), side("abcST", 3)}),
    }

    def accepts(word: str) -> bool:
        # Where a symbol that begins at each position can end, grown until nothing is added.
        ends = {(name, at): set[int]() for name in rules for at in range(len(word) + 1)}
        ends |= {(letter, at): {at + 1} for at, letter in enumerate(word)}
        for start in reversed(range(len(word) + 1)):
            size = -1
            while size < (size := sum(len(ends[name, start]) for name in rules)):
                for name, sides in rules.items():
                    for symbols in sides:
                        reached = {start}
                        for symbol in symbols:
                            reached = {end for at in reached for end in ends.get((symbol, at), ())}
                        ends[name, start] |= reached
        return len(word) in ends["S", 0]

    text = " ".join(f"{name} = {' | '.join(' '.join(s) or 'empty' for s in sides)};" for name, sides in rules.items())
    return f"grammar {{ {text} }}", cache(accepts)


def machine(rng: random.Random) -> Body:
    is_bounded = rng.random() < 0.5
    moves: dict[tuple[str, str], tuple[str, str, int]] = {}
    for state in "pq":
        for symbol in LETTERS:
            if symbol == "a" or rng.random() < 0.9:
                moves[state, symbol] = (rng.choice("pq"), rng.choice([symbol, symbol, "a"]), rng.choice([1] * 7 + [-1]))
    moves["q", "blank"] = rng.choice([("done", "blank", 0), ("p", "blank", -1), ("p", "b", 1)])
    moves["p", "blank"] = ("done", "blank", 0)

    def accepts(word: str) -> bool:
        tape, state, head = dict(enumerate(word)), "p", 0
        for _ in range(500):
            symbol = tape.get(head, "blank")
            if state == "done" or (state, symbol) not in moves:
                return state == "done"
            state, tape[head], shift = moves[state, symbol]
            if is_bounded and (symbol == "blank" != tape[head] or not -1 <= head + shift <= len(word)):
                return False
            head += shift
        raise Undecided

    lines = [
        f"{state} reads {symbol} -> {to}{f' writes {written}' * (written != symbol)}{('', ' right', ' left')[shift]};"
        for (state, symbol), (to, written, shift) in moves.items()
    ]
    return f"{'bounded ' * is_bounded}machine {{ start p; accept done; {' '.join(lines)} }}", accepts


CLASSES = (regular, regular, safety, automaton, nesting, pushdown, grammar, machine)
