#!/usr/bin/env python3
"""Write random entries with one interrupt, labelled by letting it strike wherever it may."""

import argparse
import random
from pathlib import Path
from typing import NamedTuple

CASES_IN_FILE = 8
# In the property, `use` needs the device on, `on` needs it off, and `off` needs nothing.
HEAD = """// flags: -ffreestanding
#include <pathverify.h>
struct device {{ volatile unsigned control, data; }};
#define DEVICE ((struct device *)0x4000)
void enable(void), disable(void), mask(void), unmask(void);
static volatile int flag;
PV_RULES(
  property device(d) {{
    event on: [[writes device::control]](d, 1);
    event off: [[writes device::control]](d, 0);
    event use: [[writes device::data]](d, _);
    automaton {{ start idle; accept idle, busy; idle -on-> busy; busy -use-> busy; idle, busy -off-> idle; }}
  }}
  interrupt handler {{ enable: enable(); disable: disable(); }}
  sync mask: mask();
  sync unmask: unmask();
  entry "case*";
);
void handler(void) {{ {handler} }}
"""
CODE = {
    "on": "DEVICE->control = 1;",
    "off": "DEVICE->control = 0;",
    "use": "DEVICE->data = 7;",
    "set": "flag = 1;",
    "clear": "flag = 0;",
}


class State(NamedTuple):
    is_on: bool = False
    flag: bool = False
    is_enabled: bool = False
    is_masked: bool = False


class Step(NamedTuple):
    action: str
    # It is taken only if the flag has this value.
    needs: bool | None = None


def act(state: State, action: str) -> State | None:
    if (action == "on" and state.is_on) or (action == "use" and not state.is_on):
        return None
    return State(
        {"on": True, "off": False}.get(action, state.is_on),
        {"set": True, "clear": False}.get(action, state.flag),
        {"enable": True, "disable": False}.get(action, state.is_enabled),
        {"mask": True, "unmask": False}.get(action, state.is_masked),
    )


def interrupted(states: set[State], handler: list[Step]) -> set[State] | None:
    """With any number of runs of the handler; none if one breaks the property."""
    reached, pending = set(states), [state for state in states if state.is_enabled and not state.is_masked]
    while pending:
        state: State | None = pending.pop()
        for step in handler:
            if state is not None and step.needs in (None, state.flag):
                state = act(state, step.action)
        if state is None:
            return None
        if state not in reached:
            reached.add(state)
            pending.append(state)
    return reached


def run(states: set[State], steps: list[Step], handler: list[Step]) -> set[State] | None:
    for step in steps:
        # It may also strike between a test and what that guards.
        taking = interrupted({state for state in states if step.needs in (None, state.flag)}, handler)
        moved = {act(state, step.action) for state in taking or ()}
        if taking is None or None in moved:
            return None
        skipping = {state for state in states if step.needs not in (None, state.flag)}
        following = interrupted({state for state in moved if state is not None} | skipping, handler)
        if following is None:
            return None
        states = following
    return states


def is_right(first: list[Step], loop: list[Step], handler: list[Step]) -> bool:
    states = run({State()}, first, handler)
    while states is not None:
        more = run(states, loop, handler)
        if more is not None and more <= states:
            return True
        states = None if more is None else states | more
    return False


def code_of(steps: list[Step]) -> str:
    tests = {None: "", True: "if (flag) ", False: "if (!flag) "}
    return " ".join(tests[step.needs] + CODE.get(step.action, f"{step.action}();") for step in steps)


def random_steps(rng: random.Random, actions: list[str], most: int) -> list[Step]:
    return [Step(rng.choice(actions), rng.choice([None, None, True, False])) for _ in range(rng.randint(1, most))]


def random_loop(rng: random.Random) -> list[Step]:
    """A restart of the device, which is shielded more or less well."""
    begin, end = rng.choice([("disable", "enable"), ("mask", "unmask"), ("clear", "set")])
    steps = [Step(action) for action in (begin, "off", "on", end)]
    for extra in random_steps(rng, [*CODE, "enable", "disable", "mask", "unmask"], 2) * rng.randint(0, 1):
        steps.insert(rng.randint(0, len(steps)), extra)
    return steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=160)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    options.folder.mkdir(parents=True, exist_ok=True)
    for file in range(options.count // CASES_IN_FILE):
        handler = random_steps(rng, ["use", "use", "use", "set", "clear", "off"], 2)
        text = HEAD.format(handler=code_of(handler))
        for number in range(CASES_IN_FILE):
            first, loop = [Step("on"), Step(rng.choice(["set", "clear"])), Step("enable")], random_loop(rng)
            label = "quiet" if is_right(first, loop, handler) else "unproved"
            body = f"{code_of(first)} for (;;) {{ {code_of(loop)} }}"
            text += f"void case{number}(void) /* expect device {label} */ {{ {body} }}\n"
        (options.folder / f"interrupts{file}.c").write_text(text)


if __name__ == "__main__":
    main()
