"""What `--ratchet` says of two runs on one file in which no line has moved and no function has gone."""

import re
from collections import Counter
from collections.abc import Iterator

from analysis import Result

Root = tuple[str, int, str, str, str, int]
Contract = frozenset[tuple[str, ...]]


def by_root(results: list[Result]) -> dict[Root, Result]:
    """An edit moves the columns of its line, also those in the name of a lambda."""
    roots = {}
    repeats: Counter[tuple[str, int, str, str, str]] = Counter()
    for result in results:
        function, signature = (re.sub(r" at [^)]*", "", result[key]) for key in ("function", "signature"))
        root = (result["file"], result["line"], function, signature, result["property"])
        repeats[root] += 1
        roots[(*root, repeats[root])] = result
    return roots


def contract_of(result: Result) -> Contract:
    """White space and the order of objects and of states make no difference."""
    clauses = set()
    for clause in result.get("contract", "").split("; "):
        leaves = re.search(r"leaves (?:'[^']*'|it |the object )?", clause)
        end = leaves.end() if leaves else len(clause)
        head, *states = ("".join(part.split()) for part in [clause[:end], *clause[end:].split(" or ")])
        clauses.add((head, *sorted(states)))
    return frozenset(clauses)


def verdicts_and_contracts(results: list[Result]) -> dict[Root, tuple[str, Contract]]:
    return {root: (result["verdict"], contract_of(result)) for root, result in by_root(results).items()}


def slips(before: list[Result], after: list[Result]) -> Iterator[str]:
    """Each proof that is lost, and each contract that is changed."""
    present = by_root(after)
    for root, old in by_root(before).items():
        new = present.get(root)
        name = f"{old['function']} [{old['property']}]"
        if old["verdict"] != "verified" or (new and new.get("suppressed")):
            continue
        if not new:
            yield f"{name} no longer reaches an event"
        elif new["verdict"] != "verified":
            yield f"{name} is now {new['verdict']}"
        elif contract_of(old) != contract_of(new):
            yield f"{name} had the contract \"{old.get('contract', '')}\", and has \"{new.get('contract', '')}\""
