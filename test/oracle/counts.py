#!/usr/bin/env python3
"""Write random functions that count references, labelled by running them on every input.

A run is wrong if it touches a dead object, or ends with an object whose count is not the number of its holders: the
caller's own reference, the slots, and the result. A function that overwrites a slot without any event on what it held
initialises that slot, so there the slot counts as empty.
"""

import argparse
import random
import subprocess
from pathlib import Path

PRELUDE = """#include <pathverify.h>
PV_RULES(property refs(o) {
  ignore o == 0;
  event get: o = make() | ref(o);
  event put: unref(o);
  event use: use(o);
  takes adopt(o);
  counted get/put;
});
typedef struct object object;
typedef struct { object *first, *second; } slots;
object *make(void);
void ref(object *), unref(object *), use(object *), adopt(object *);
static void drop(object *o) { use(o); unref(o); }
static object *share(object *o) { ref(o); return o; }
static void store(object **slot, object *o) { ref(o); unref(*slot); *slot = o; }
static void nest(object *o, int n) { if (n > 0) { ref(o); nest(o, n - 1); unref(o); } }
"""
RUNNER = r"""#include <stdio.h>
#include "counts.c"
struct object { int count, adopted, isMet; };
static object pool[256];
static int made, wrong;
object *make(void) { pool[made] = (object){1, 0, 0}; return &pool[made++]; }
void use(object *o) { if (o) o->isMet = 1, wrong |= o->count <= 0; }
void ref(object *o) { use(o); if (o) o->count++; }
void unref(object *o) { use(o); if (o) o->count--; }
void adopt(object *o) { use(o); if (o) o->adopted++; }
static void run(object *(*function)(object *, slots *, int, int, int)) {
  wrong = 0;
  for (int input = 0; input < 16; input++) {
    made = 0;
    object *given = make();
    slots s = {make(), make()};
    object *result = function(given, &s, input & 1, input & 2, input >> 2);
    for (object *o = pool; o < pool + made; o++)
      wrong |= (o->isMet || o > pool + 2) &&
               o->count - o->adopted != (o == given) + (o == s.first) + (o == s.second) + (o == result);
  }
  printf("%d\n", wrong);
}
int main(void) { CALLS }
"""
SIGNATURE = "(object *p, slots *s, int a, int b, int n)"


def right_piece(rng: random.Random, depth: int) -> list[str]:
    """Statements that leave every count as it should be."""
    o, slot = rng.choice(["p", "p", "s->first"]), rng.choice(["s->first", "s->second"])
    own = f"x{depth}"
    inner = right_piece(rng, depth + 1) if depth < 2 and rng.random() < 0.6 else ["use(p);"]
    gain = rng.choice([[f"{own} = make();"], [f"{own} = share({o});"], [f"{own} = {o};", f"ref({own});"]])
    give = rng.choice(
        [[f"unref({own});"], [f"drop({own});"], [f"adopt({own});"], [f"unref({slot});", f"{slot} = {own};"]]
    )
    flag = rng.choice("ab")
    return rng.choice(
        [
            [*gain, *inner, *give],
            [*gain, *inner, f"use({own});", *give],
            [f"if ({flag}) {{", *gain, "}", *inner, f"if ({flag}) {{", *give, "}"],
            ["for (int i = 0; i < n; i++) {", *gain, *inner, *give, "}"],
            ["for (int i = 0; i < n; i++) ref(p);", *inner, "for (int i = 0; i < n; i++) unref(p);"],
            [f"store(&{slot}, p);", *inner],
            ["nest(p, n);", *inner],
            [*gain, f"if ({flag}) {{", f"unref({own});", "return 0;", "}", *give] if depth == 0 else inner,
        ]
    )


def random_body(rng: random.Random) -> str:
    lines = [line for _ in range(rng.randint(1, 2)) for line in right_piece(rng, 0)]
    events = [index for index, line in enumerate(lines) if line.startswith(("ref", "unref", "drop", "adopt"))]
    if events and rng.random() < 0.55:
        index = rng.choice(events)
        moved = lines.pop(index)
        for _ in range(rng.choice([0, 1, 2])):
            lines.insert(min(index + rng.randint(0, 1), len(lines)), moved)
    return " ".join(["object *x0 = 0, *x1 = 0, *x2 = 0;", *lines, rng.choice(["return 0;", "return make();"])])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    bodies = [random_body(rng) for _ in range(options.count)]
    options.folder.mkdir(parents=True, exist_ok=True)
    cases, runner = options.folder / "counts.c", options.folder / "runner"

    def write(labels: list[str]) -> None:
        functions = (f"object *case{n}{SIGNATURE} {labels[n]} {{ {body} }}\n" for n, body in enumerate(bodies))
        cases.write_text(PRELUDE + "".join(functions))

    write([""] * len(bodies))
    source = RUNNER.replace("CALLS", " ".join(f"run(case{n});" for n in range(len(bodies))))
    folders = [f"-I{options.folder}", f"-I{Path(__file__).parents[2]}/include"]
    subprocess.run(["cc", "-w", "-xc", "-", *folders, "-o", runner], input=source, text=True, check=True)
    printed = subprocess.run([runner], check=True, capture_output=True, text=True).stdout.split()
    runner.unlink()
    write([f"/* expect refs {'unproved' if wrong == '1' else 'quiet'} */" for wrong in printed])


if __name__ == "__main__":
    main()
