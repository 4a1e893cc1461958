"""Handles that unseen code or a caller has left in variables and memory are copied, replaced and released."""

import random
import re

from program import RESOURCE, Batch, Program, Property, fill

HELPERS = """
struct node { H first, second; struct node *next; };
extern H global, *row;
extern struct node *shared;
int more(void);
H give(void);
void get(H *), fill_row(H *), fill_node(struct node *);
struct node *look_up(void);
#ifdef RECORDING
static H rows[2];
static struct node nodes[4];
H global, *row = rows;
struct node *shared = nodes;
int more(void) { return choices_made < 5 && choose(); }
H give(void) { return (H)((uintptr_t)++handle_count * 16); }
void get(H *place) { *place = give(); }
void fill_row(H *places) { get(places); get(places + 1); }
void fill_node(struct node *node) { get(&node->first); get(&node->second); }
static struct node *chain(struct node *n) { n->next = n + 1; fill_node(n); fill_node(n + 1); return n; }
struct node *look_up(void) { return chain(nodes + 2); }
#define AS_THE_CALLER_LEFT_IT (get(&global), fill_row(row), chain(shared))
#else
#define AS_THE_CALLER_LEFT_IT
#endif
static H same(H h) { return h; }
static void fetch(H *place) { get(place); }
static void finish_at(H *place) { res_close(*place); }
static void swap(H *p, H *q) { H old = *p; *p = *q; *q = old; }
"""

# The places of each kind of storage, and the ways in which it comes to hold handles.
STORAGES = [
    (["x"], ["H x = give();"]),
    (["y"], ["H y; get(&y);"]),
    (["global"], ["", "get(&global);"]),
    (["s.first", "s.second"], ["struct node s; fill_node(&s);"]),
    (["own[0]", "own[1]", "own[k]"], ["H own[2]; fill_row(own);"]),
    (["row[0]", "row[1]", "row[k]"], ["", "fill_row(row);"]),
    (["shared->first", "shared->second", "shared->next->first"], ["", "fill_node(shared);"]),
    (["found->first", "found->next->first"], ["struct node *found = look_up();"]),
]

# Who opened them is not seen, so only an event after the close is sure to be a fault.
NOT_AFTER_CLOSE = Property("res", RESOURCE.rules, lambda word: not re.search("c.", word))


class Builder:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        storages = rng.sample(STORAGES, rng.randint(1, 3))
        places = [place for places, _ in storages for place in places]
        self.places = rng.sample(places, min(len(places), 3))
        self.declarations = ["AS_THE_CALLER_LEFT_IT; int k = n & 1;", *(rng.choice(ways) for _, ways in storages)]

    def action(self) -> str:
        forms = ["res_close({h});", "{h} = {h};"] * 3 + [
            "finish_at(&{h});", "res_use({h});", "{h} = same({h});", "{h} = give();", "get(&{h});", "fetch(&{h});",
            "swap(&{h}, &{h});", "more();",
        ]  # fmt: skip
        return fill(self.rng, self.rng.choice(forms), h=self.places)

    def block(self, depth: int, is_counting: bool) -> list[str]:
        return [line for _ in range(self.rng.randint(1, 2)) for line in self.statement(depth, is_counting)]

    def statement(self, depth: int, is_counting: bool) -> list[str]:
        roll = self.rng.random()
        if roll < 0.64 or depth == 2:
            return [self.action()]
        if roll < 0.86:
            head = f"if ({self.rng.choice(['more()', 'a', '!a'])}) {{"
            other = ["} else {", *self.block(depth + 1, is_counting)] if self.rng.random() < 0.4 else []
            return [head, *self.block(depth + 1, is_counting), *other, "}"]
        if roll < 0.93 or is_counting:
            return ["while (more()) {", *self.block(depth + 1, is_counting), "}"]
        return ["for (int k = 0; k < 2; k++) {", *self.block(depth + 1, True), "}"]

    def program(self) -> Program:
        body = [line for _ in range(self.rng.randint(2, 7)) for line in self.statement(0, False)]
        return Program(body, lambda _: NOT_AFTER_CLOSE, [], self.declarations, is_entry=False, is_exhaustive=False)


def generate(rng: random.Random, count: int, seed: int) -> Batch:
    programs = [Builder(rng).program() for _ in range(count)]
    return Batch(programs, HELPERS, handle_type="int" if seed % 4 == 0 else "struct res *", values_of_n=2)
