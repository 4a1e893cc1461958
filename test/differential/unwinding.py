"""C++ guards and owners, in scopes that exceptions and jumps leave early."""

import random

from program import Batch, Program, resource, when

HELPERS = """
struct Lock { res state; void lock() { res_take(&state); } void unlock() { res_close(&state); } };
static Lock m0, m1;
struct Error {};
struct Special : Error {};
struct Carrier { H handle; };
static void fail_if(bool wanted) { if (wanted) throw Special(); }
struct Guard {
  Lock *lock;
  Guard(Lock &wanted) : lock(&wanted) { lock->lock(); }
  Guard(Guard &&other) noexcept : lock(std::exchange(other.lock, nullptr)) {}
  ~Guard() { if (lock) lock->unlock(); }
  bool holds() const { return lock; }
};
static Guard guard_of(Lock &lock, bool fails) { Guard guard(lock); fail_if(fails); return guard; }
static void consume(Guard, bool fails) { fail_if(fails); }
struct Member { Guard guard; Member(Lock &lock, bool fails) : guard(lock) { fail_if(fails); } };
struct Careless {
  Lock &lock;
  Careless(Lock &l, bool fails) : lock(l) { l.lock(); fail_if(fails); }
  ~Careless() { lock.unlock(); }
};
struct Delegating : Careless {
  Delegating(Lock &l) : Careless(l, false) {}
  Delegating(Lock &l, bool fails) : Delegating(l) { fail_if(fails); }
};
struct Aggregate { Guard guard; int number; };
// The library's own `new` may throw, which no input of a run brings about.
struct Base {
  virtual ~Base() {}
  static void *operator new(size_t size) { return malloc(size); }
  static void operator delete(void *block) { free(block); }
};
struct Derived : Base { Guard guard; Derived(Lock &lock) : guard(lock) {} };
template <class Action> struct Finally { Action action; ~Finally() { action(); } };
struct Closer { void operator()(H h) const { res_close(h); } };
using Owner = std::unique_ptr<res, Closer>;
struct Copied { H handle; ~Copied() { res_close(handle); } };
"""

# How to take a lock until the end of a scope, and what else the scope may then do.
GUARDS: list[tuple[str, list[str]]] = [
    ("std::lock_guard<Lock> {g}({m});", []),
    ("std::unique_lock<Lock> {g}({m});", ["{g}.unlock();", "{g}.release();", "auto moved = std::move({g});"]),
    ("std::unique_lock<Lock> {g}({m}, std::defer_lock);", ["{g}.lock();", "if ({c}) {g}.lock();"]),
    ("{m}.lock(); std::lock_guard<Lock> {g}({m}, std::adopt_lock);", []),
    ("Guard {g} = guard_of({m}, {c});", ["consume(std::move({g}), {c});", "{g}.lock = nullptr;"]),
    ("const Guard &{g} = Guard({m});", []),
    ("Member {g}({m}, {c});", []),
    ("Careless {g}({m}, {c});", []),
    ("Delegating {g}({m}, {c});", []),
    ("Aggregate {g}{{{m}, (fail_if({c}), 1)}};", []),
    ("std::optional<Guard> {g}; if ({c}) {g}.emplace({m});", ["{g}.reset();", "{g}.emplace({m});"]),
    ("std::unique_ptr<Base> {g}(new Derived({m}));", ["{g}.reset();", "{g}.release();"]),
    ("{m}.lock(); Finally {g}{{[&] {{ {m}.unlock(); }}}};", []),
    ("Owner {g}(res_open());", [
        "{g}.reset(res_open());", "res_close({g}.release());", "res_close({g}.get());", "{g}.release();",
        "{{ Owner other = std::move({g}); }}", "{{ Owner other; other.swap({g}); res_use(other.get()); }}",
    ]),
    ("Copied {g}{{res_open()}};", ["{{ Copied other = {g}; }}", "res_use({g}.handle);", "{g}.handle = res_open();"]),
]  # fmt: skip
STATEMENTS = [
    "fail_if({c});", "fail_if({c});", "if ({c}) throw Error();", "if ({c}) throw 1;", "if ({c}) return;", "work();",
    "res_use(&{m}.state);", "(void)({c} && Guard({m}).holds());", "consume({m}, {c});",
    "{{ std::once_flag once; std::call_once(once, [] {{ {m}.lock(); }}); {m}.unlock(); }}",
    "{{ H h = res_open(); try {{ if ({c}) throw Carrier{{h}}; }} "
    "catch (Carrier &e) {{ res_close(e.handle); }} if ({c}) res_close(h); }}",
    "{{ H h = res_open(); try {{ throw h; }} catch (H caught) {{ if ({c}) res_close(caught); }} res_close(h); }}",
    "{{ H h = res_open(); auto finish = [=] {{ res_close(h); }}; fail_if({c}); finish(); }}",
]  # fmt: skip
CONDITIONS = ["a", "b", "!a", "(n & 1) != 0", "false"]


class Builder:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.guards = 0

    def fill(self, form: str, lock: str, guard: str = "") -> str:
        while "{c}" in form:
            form = form.replace("{c}", self.rng.choice(CONDITIONS), 1)
        return form.format(m=lock, g=guard)

    def block(self, free: list[str], depth: int) -> list[str]:
        return [line for _ in range(self.rng.randint(1, 2)) for line in self.statement(free, depth)]

    def statement(self, free: list[str], depth: int) -> list[str]:
        lock = self.rng.choice(free if free and self.rng.random() < 0.95 else ["m0", "m1"])
        rest = [other for other in free if other != lock]
        if depth == 0:
            is_plain = not free or self.rng.random() < 0.7
            return [self.fill(self.rng.choice(STATEMENTS[:6] if is_plain else STATEMENTS), lock)]
        match self.rng.randrange(7):
            case 0:
                caught = self.rng.choice(["...", "Error &", "const Special &", "int"])
                handler = self.rng.choice(["", "throw;", "return;", "throw Error();"])
                return ["try {", *self.block(free, depth - 1), f"}} catch ({caught}) {{ {handler} }}"]
            case 1:
                caught = self.rng.choice(["...", "...", "Error &", "Special"])
                handler = f"}} catch ({caught}) {{ {lock}.unlock(); {self.rng.choice(['throw;', 'throw;', ''])} }}"
                return [f"{lock}.lock();", "try {", *self.block(rest, depth - 1), handler, f"{lock}.unlock();"]
            case 2:
                jump = when(self.rng.choice(CONDITIONS), [self.rng.choice(["break;", "continue;"])])
                return ["for (int i = 0; i < (n & 3); i++) {", *self.scope(lock, rest, depth, jump), "}"]
            case 3:
                return ["[&] {", *self.scope(lock, rest, depth, []), "}();"]
        return self.scope(lock, rest, depth, [])

    def scope(self, lock: str, rest: list[str], depth: int, last: list[str]) -> list[str]:
        self.guards += 1
        guard = f"g{self.guards}"
        declaration, uses = self.rng.choice(GUARDS)
        inner = self.block(rest, depth - 1)
        if uses and self.rng.random() < 0.7:
            inner.insert(self.rng.choice([0, len(inner)]), self.fill(self.rng.choice(uses), lock, guard))
        return [f"{{ {self.fill(declaration, lock, guard)}", *inner, *last, "}"]


def generate(rng: random.Random, count: int, _seed: int) -> Batch:
    programs = [Program(Builder(rng).statement(["m0", "m1"], rng.randint(1, 2)), resource) for _ in range(count)]
    return Batch(programs, HELPERS, ("cstdlib", "memory", "mutex", "optional", "utility"), suffix=".cpp")
