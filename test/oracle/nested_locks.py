#!/usr/bin/env python3
"""Write random programs with nested locks, labelled by exploring every interleaving.

A program is two or three lists of steps. Each is written twice: as threads that a root starts, and as functions that
any thread may call. The second form promises less, so only a deadlock labels it.
"""

import argparse
import random
from pathlib import Path
from typing import NamedTuple

LOCKS, FREE, WRITER = 3, 0, -1
PRELUDE = "#include <pthread.h>\n#include <semaphore.h>\n"


class Step(NamedTuple):
    kind: str
    lock: int
    # For a try: how many steps its failure skips.
    skips: int = 0


def block(rng: random.Random, free: list[int], with_semaphore: bool) -> list[Step]:
    steps: list[Step] = []
    for _ in range(rng.randint(1, 2)):
        if with_semaphore and rng.random() < 0.25:
            steps.append(Step(rng.choice(["post", "post", "wait"]), 0))
        elif free:
            lock = rng.choice(free)
            others = [other for other in free if other != lock]
            inner = block(rng, others, with_semaphore) if rng.random() < 0.55 else []
            kind = rng.choice(["write", "write", "write", "read", "try"])
            steps += [Step(kind, lock, len(inner) + 1), *inner, Step("unlock", lock)]
    return steps


def after(step: Step, number: int) -> tuple[int, int] | None:
    """The number of the step's lock or semaphore, and how far the thread moves; none if it has to wait."""
    if step.kind == "try":
        return (WRITER, 1) if number == FREE else (number, 1 + step.skips)
    waits = {"write": number != FREE, "read": number == WRITER, "wait": number == 0}.get(step.kind, False)
    new = {"write": WRITER, "read": number + 1, "post": number + 1}.get(step.kind, max(number - 1, 0))
    return None if waits else (new, 1)


def replaced(values: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    return tuple(value if place == index else old for place, old in enumerate(values))


def can_deadlock(threads: list[list[Step]]) -> bool:
    pending = [((0,) * len(threads), (0,) * (LOCKS + 1))]
    seen = set(pending)
    while pending:
        places, numbers = pending.pop()
        running = [(index, steps[places[index]]) for index, steps in enumerate(threads) if places[index] < len(steps)]
        has_moved = False
        for index, step in running:
            slot = LOCKS if step.kind in ("post", "wait") else step.lock
            if move := after(step, numbers[slot]):
                has_moved = True
                state = (
                    replaced(places, index, places[index] + move[1]),
                    replaced(numbers, slot, move[0]),
                )
                if state not in seen:
                    seen.add(state)
                    pending.append(state)
        if running and not has_moved:
            return True
    return False


def code_of(steps: list[Step], name: str) -> str:
    parts, tries = [], []
    for index, step in enumerate(steps):
        lock = f"&{name}_{step.lock}"
        parts.append(
            {
                "write": f"pthread_rwlock_wrlock({lock});",
                "read": f"pthread_rwlock_rdlock({lock});",
                "try": f"if (pthread_rwlock_trywrlock({lock}) == 0) {{",
                "unlock": f"pthread_rwlock_unlock({lock});",
            }.get(step.kind, f"sem_{step.kind}(&{name}_count);")
        )
        if step.kind == "try":
            tries.append(index + step.skips)
        parts += ["}"] * tries.count(index)
    return " ".join(parts)


def declarations(name: str) -> str:
    locks = ", ".join(f"{name}_{lock}" for lock in range(LOCKS))
    return f"static pthread_rwlock_t {locks}; static sem_t {name}_count;\n"


def as_threads(threads: list[list[Step]], name: str) -> str:
    text = declarations(name)
    for index, steps in enumerate(threads):
        text += f"static void *{name}_task{index}(void *unused) {{ {code_of(steps, name)} return 0; }}\n"
    starts = " ".join(f"pthread_create(&t[{index}], 0, {name}_task{index}, 0);" for index in range(len(threads)))
    joins = " ".join(f"pthread_join(t[{index}], 0);" for index in range(len(threads)))
    label = "unproved" if can_deadlock(threads) else "quiet"
    body = f"pthread_t t[3]; sem_init(&{name}_count, 0, 0); {starts} {joins}"
    return text + f"void {name}(void) /* expect lock_order {label} */ {{ {body} }}\n"


def as_functions(threads: list[list[Step]], name: str) -> str:
    """One root makes any of the calls, so that its verdict covers all of them."""
    text = declarations(name)
    for index, steps in enumerate(threads):
        text += f"static void {name}_part{index}(void) {{ {code_of(steps, name)} }}\n"
    calls = " ".join(f"if (which == {index}) {name}_part{index}();" for index in range(len(threads)))
    return text + f"void {name}(int which) /* expect lock_order unproved */ {{ {calls} }}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=150)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    started, called = [PRELUDE], [PRELUDE]
    for number in range(options.count):
        with_semaphore = rng.random() < 0.3
        threads = [block(rng, list(range(LOCKS)), with_semaphore) for _ in range(rng.randint(2, 3))]
        started.append(as_threads(threads, f"case{number}"))
        if not with_semaphore and can_deadlock(threads):
            called.append(as_functions(threads, f"case{number}"))
    options.folder.mkdir(parents=True, exist_ok=True)
    (options.folder / "started.c").write_text("\n".join(started))
    (options.folder / "called.c").write_text("\n".join(called))


if __name__ == "__main__":
    main()
