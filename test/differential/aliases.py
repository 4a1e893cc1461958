"""Two objects are shuffled through variables, structures, arrays, pointers and callees, and then released."""

import random
from collections.abc import Callable

from program import Batch, Program, fill, resource, when

HELPERS = """
struct pair { H first, second; };
struct wide { long padding[40]; struct pair pair; };
struct link { struct link *next; struct pair pair; };
union either { H one, same; };
struct actions { void (*finish)(H); };
static H same(H h) { return h; }
static H *address(H *p) { return p; }
static void set(H *to, H from) { *to = from; }
static void copy(H *to, H *from) { *to = *from; }
static void swap(H *p, H *q) { H old = *p; *p = *q; *q = old; }
static H second_of(struct pair pair) { return pair.second; }
static struct pair pair_of(H first, H second) { struct pair pair = {first, second}; return pair; }
static struct pair flipped(struct pair pair) { swap(&pair.first, &pair.second); return pair; }
static void spoil(struct pair pair) { pair.first = pair.second; }
static H spoil_then_read(struct pair pair, struct pair *other) { other->first = other->second; return pair.first; }
static void spoil_wide(struct wide wide) { wide.pair.first = wide.pair.second; }
static void flip_deep(struct pair *pair, int depth) {
  if (depth > 0) { flip_deep(pair, depth - 1); } else { *pair = flipped(*pair); }
}
static H last_of(int count, ...) {
  va_list list; va_start(list, count);
  H h = va_arg(list, H); while (--count) h = va_arg(list, H);
  va_end(list); return h;
}
static void finish(H h) { res_close(h); }
static void finish_at(H *p) { res_close(*p); *p = 0; }
static void finish_first(struct pair pair) { res_close(pair.first); }
static void apply(void (*action)(H), H h) { action(h); }
static void *allocate(size_t size) { void *block = malloc(size); if (!block) abort(); return block; }
"""

# The rules let an open fail, and two failures are equal. The recorder's never fail.
OPENED = "H x = res_open(), y = res_open(); x != y ? (void)0 : abort();"
# How the two objects come to be, for each kind of object: the handle's type, file scope, declarations.
ORIGINS = {
    "pointer": ("struct res *", "", OPENED),
    "descriptor": ("int", "", OPENED),
    "static": ("struct res *", "static struct res one@, two@;", "H x = &one@, y = &two@; res_take(x); res_take(y);"),
    "local": ("struct res *", "", "struct res own[2]; H x = own, y = own + 1; res_take(x); res_take(y);"),
    "heap": ("struct res *", "", "H x = allocate(8), y = allocate(8); res_take(x); res_take(y);"),
}


class Builder:
    def __init__(self, rng: random.Random, origin: str) -> None:
        self.rng = rng
        self.creates = "res_open" in ORIGINS[origin][2]
        self.file_scope = [ORIGINS[origin][1]] * (origin == "static")
        self.declarations = [ORIGINS[origin][2]]
        self.handles = ["x", "y"]
        self.pairs: list[str] = []
        # Statements that only some storage allows, with {h} for a handle and {s} for a pair.
        self.moves: list[str] = []
        for add in rng.sample(self.storages(), rng.randint(1, 3)):
            add()

    def storages(self) -> list[Callable[[], None]]:
        return [
            self.structure, self.array, self.pointer, self.heap_array, self.globals, self.chain, self.wide, self.union,
        ]  # fmt: skip

    def both(self) -> str:
        return self.rng.choice(["x, y", "y, x"])

    def add_pair(self, *places: str) -> None:
        self.pairs += places
        self.handles += [f"{place}.{member}" for place in places for member in ("first", "second")]

    def structure(self) -> None:
        self.declarations.append(f"struct pair s = {{{self.both()}}}, t = {{{self.both()}}}, *q = &s;")
        self.add_pair("s", "t", "(*q)")
        self.moves.append("q = &{s};")

    def array(self) -> None:
        self.declarations.append(f"H row[3] = {{{self.both()}, x}};")
        self.handles += ["row[0]", "row[1]", "row[2]", self.rng.choice(["row[a]", "row[n & 1]", "*(row + 1)"])]
        self.moves += [
            "memmove(row, row + 1, 2 * sizeof(H));",
            "memmove(row + 1, row, (1 + b) * sizeof(H));",
            "for (int i = 0; i < 2; i++) row[i] = row[i + 1];",
            "for (H *at = row; at < row + (n & 1) + 1; at++) swap(at, at + 1);",
        ]

    def pointer(self) -> None:
        self.declarations.append("H *p = &x, *r = &y, **pp = &p;")
        self.handles += ["(*p)", "(*r)", "(**pp)"]
        self.moves += ["p = &{h};", "*pp = address(&{h});", "pp = &r;", "r = a ? &{h} : p;"]

    def heap_array(self) -> None:
        self.declarations.append("H *block = allocate(2 * sizeof(H)); block[0] = x; block[1] = y;")
        self.handles += ["block[0]", "block[1]"]
        self.moves += ["{{ block = realloc(block, 4 * sizeof(H)); if (!block) abort(); }}"] * 2

    def globals(self) -> None:
        self.file_scope += [
            "static H g@; static struct pair gs@;",
            "static void keep@(H h) { g@ = h; }",
            "static void turn@(void) { swap(&g@, &gs@.first); }",
        ]
        self.declarations.append(f"g@ = x; gs@ = pair_of({self.both()});")
        self.handles.append("g@")
        self.add_pair("gs@")
        self.moves += [
            "keep@({h});",
            "turn@();",
            "{{ void (*action)(void) = b ? turn@ : work; action(); }}",
            "{{ pthread_once_t once = PTHREAD_ONCE_INIT; pthread_once(&once, turn@); }}",
        ]

    def chain(self) -> None:
        self.file_scope += [
            "static struct link *head@;",
            "static void put@(H h) { head@->next->pair.first = h; }",
            "static void advance@(void) { head@ = head@->next; }",
        ]
        self.declarations += [
            "head@ = allocate(sizeof *head@); head@->next = allocate(sizeof *head@); head@->next->next = head@;",
            f"head@->pair = pair_of({self.both()}); head@->next->pair = pair_of({self.both()});",
        ]
        self.add_pair("head@->pair", "head@->next->pair")
        self.moves += ["put@({h});", "advance@();"]

    def wide(self) -> None:
        self.declarations.append(f"struct wide v = {{.pair = {{{self.both()}}}}}, w = v;")
        self.add_pair("v.pair", "w.pair")
        self.moves += ["v = w;", "spoil_wide(v);", "memcpy(&w, &v, sizeof w);"]

    def union(self) -> None:
        self.declarations.append("union either e = {y};")
        self.handles += ["e.one", "e.same"]

    def fill(self, form: str) -> str:
        return fill(self.rng, form, h=self.handles, s=self.pairs)

    def move(self) -> str:
        forms = [
            "{h} = {h};", "{h} = b ? {h} : {h};", "{h} = same({h});", "set(&{h}, {h});", "copy(&{h}, &{h});",
            "swap(&{h}, &{h});", "swap(&{h}, &{h});", "memmove(&{h}, &{h}, sizeof(H));", "{h} = (H)(uintptr_t){h};",
            "{h} = last_of(2, {h}, {h});", "{{ void (*action)(H *, H *) = a ? swap : copy; action(&{h}, &{h}); }}",
            "res_use({h});", "work();",
        ]  # fmt: skip
        if self.pairs:
            forms += [
                "{s} = {s};", "{s} = flipped({s});", "{s} = pair_of({h}, {h});", "{s} = (struct pair){{{h}, {h}}};",
                "{h} = second_of({s});", "spoil({s});", "x = spoil_then_read({s}, &{s});", "flip_deep(&{s}, n & 1);",
            ]  # fmt: skip
        if self.creates:
            forms.append("{{ H *old = &{h}; res_close(*old); *old = res_open(); }}")
        return self.fill(self.rng.choice(self.moves if self.moves and self.rng.random() < 0.35 else forms))

    def release(self) -> str:
        forms = ["res_close({h});"] * 4 + [
            "finish({h});", "finish_at(&{h});", "apply(res_close, {h});",
            "{{ struct actions actions = {{res_close}}, other = actions; other.finish({h}); }}",
        ]  # fmt: skip
        return self.fill(self.rng.choice(forms + ["finish_first({s});"] * bool(self.pairs)))

    def statement(self) -> list[str]:
        roll = self.rng.random()
        if roll < 0.2:
            return when(self.fill(self.rng.choice(["a", "b", "{h} == {h}"])), [self.move()])
        if roll < 0.27:
            return ["for (int turn = 0; turn < (n & 3); turn++) {", self.move(), "}"]
        return [self.move()]

    def program(self) -> Program:
        body = [line for _ in range(self.rng.randint(1, 4)) for line in self.statement()]
        body += [self.release(), *[self.move()] * (self.rng.random() < 0.2), self.release()]
        if self.rng.random() < 0.15:
            body.append(self.rng.choice([self.release(), self.fill("res_use({h});")]))
        if any("realloc" in line for line in body):
            # No other pointer may lead into a block that moves.
            body = [line for line in body if "block" not in line or not line.startswith(("p =", "*pp =", "r ="))]
        # With no state outside itself, a function is as much a whole run as an entry is.
        is_entry = bool(self.file_scope) or self.rng.random() < 0.5
        return Program(body, resource, self.file_scope, self.declarations, is_entry)


def generate(rng: random.Random, count: int, seed: int) -> Batch:
    origin = list(ORIGINS)[seed % len(ORIGINS)]
    programs = [Builder(rng, origin).program() for _ in range(count)]
    return Batch(programs, HELPERS, ("pthread.h", "stdarg.h", "stdlib.h", "string.h"), ORIGINS[origin][0])
