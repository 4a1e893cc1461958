"""Handles and their owners travel through the real C++ library, which may throw on the way."""

import random
from typing import NamedTuple

from program import Batch, Program, fill, resource, when

HEADERS = (
    "algorithm", "any", "array", "functional", "map", "memory", "optional", "stdexcept", "string", "tuple", "utility",
    "variant", "vector",
)  # fmt: skip
HELPERS = """
// A number, no number, or too large a one.
const char *next_text() noexcept;
#ifdef RECORDING
const char *next_text() noexcept { return choose() ? "1" : choose() ? "x" : "99999999999"; }
#endif
using std::move;
// The rules let an open fail. The recorder's never does.
static H opened() { H h = res_open(); if (!h) abort(); return h; }
struct Closer { void operator()(H h) const { res_close(h); } };
"""
# The type T that travels in one file. `get` looks at its handle, and `drop` finishes it.
OWNED = "static H get(const T &t) { return t.get(); } static void drop(T &t) { t = T(); }\n"
PAYLOADS = {
    "handle": "using T = H; static T make() { return opened(); } static H get(T t) { return t; }\n"
    "static void drop(T &t) { res_close(t); }\n",
    "guard": """struct T {
  H handle;
  explicit T(H h = nullptr) : handle(h) {}
  T(T &&other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
  T &operator=(T other) noexcept { std::swap(handle, other.handle); return *this; }
  ~T() { res_close(handle); }
  H get() const { return handle; }
};
static T make() { return T(opened()); }
""" + OWNED,
    "unique": "using T = std::unique_ptr<res, Closer>; static T make() { return T(opened()); }\n" + OWNED,
    "shared": "using T = std::shared_ptr<res>; static T make() { return T(opened(), Closer()); }\n" + OWNED,
}  # fmt: skip


class Carrier(NamedTuple):
    """Takes `x` and `y`, or one of them. No statement makes a place invalid, so that any may be left out."""

    declaration: str
    places: list[str]
    # {p} is a place and {c} a condition.
    statements: list[str]
    throwing: list[str] = []
    # A lambda has a type of its own, so those that templates take are shared by the programs of a file.
    helpers: str = ""


CARRIERS = [
    Carrier("std::vector<T> v; v.push_back(move(x)); v.push_back(move(y));", ["v[0]", "v.back()", "v[a]"], [
        "{{ v.emplace_back(); v.back() = move({p}); }}", "{{ T last = move(v.back()); v.pop_back(); v.emplace_back(); "
        "{p} = move(last); }}", "{{ v.erase(v.begin()); v.emplace_back(); }}", "v.reserve(8);",
        "{{ std::vector<T> other = move(v); v.swap(other); }}", "for (T &t : v) res_use(get(t));",
    ], ["res_use(get(v.at(n & 3)));"]),
    Carrier("std::array<T, 2> r{move(x), move(y)};", ["r[0]", "std::get<1>(r)", "r[b]"], [
        "{{ std::array<T, 2> other = move(r); r.swap(other); }}", "for (T &t : r) res_use(get(t));",
        "{{ auto &[first, second] = r; std::swap(first, second); }}",
    ], ["res_use(get(r.at(n & 3)));", "r.at(1 + {c});"]),
    Carrier("std::pair<T, T> p(move(x), move(y));", ["p.first", "std::get<1>(p)"], [
        "p = std::make_pair(move(p.second), move(p.first));", "std::tie(y, x) = move(p);",
        "{{ auto [first, second] = move(p); {p} = move(first); {p} = move(second); }}",
    ]),
    Carrier("std::tuple<T, int, T> t(move(x), 0, move(y));", ["std::get<0>(t)", "std::get<2>(t)"], [
        "std::tie(x, std::ignore, y) = move(t);", "std::apply(turn, t);", "{{ auto other = move(t); t.swap(other); }}",
    ], helpers="static auto turn = [](T &first, int, T &last) { std::swap(first, last); };\n"),
    Carrier("std::optional<T> o; if (a) o = move(x);", [], [
        "o.reset();", "o.emplace(move({p}));", "if (o) {p} = move(*o);", "if (o) drop(*o);",
        "{p} = move(o).value_or(T());", "{{ std::optional<T> other; other.swap(o); }}",
    ], ["res_use(get(o.value()));", "x = move(o.value());"]),
    Carrier("std::variant<int, T> w; if (b) w = move(y);", [], [
        "w = 0;", "w.emplace<1>(move({p}));", "std::visit(Dropper(), w);",
        "if (std::holds_alternative<T>(w)) {p} = move(*std::get_if<T>(&w));",
    ], ["y = move(std::get<T>(w));", "std::get<int>(w);"],
        "struct Dropper { void operator()(int) const {} void operator()(T &t) const { drop(t); } };\n"),
    Carrier("std::map<int, T> m; m[0] = move(x); m[1] = move(y);", ["m[0]", "m[1]", "m[a]"], [
        "m.erase({c});", "m.clear();", "for (auto &entry : m) res_use(get(entry.second));",
        "{{ auto at = m.find(n & 3); if (at != m.end()) drop(at->second); }}",
    ], ["res_use(get(m.at(n & 3)));"]),
    Carrier("auto u = std::make_unique<T>(move(x));", ["(*u)", "y"], [
        "u = std::make_unique<T>(move({p}));", "{{ auto other = move(u); u.swap(other); }}", "u.reset(u.release());",
        "std::unique_ptr<T, void (*)(T *)>(&{p}, drop_at);",
    ], helpers="static void drop_at(T *t) { drop(*t); }\n"),
    Carrier("auto s = std::make_shared<T>(move(y)), s2 = s;", ["(*s)", "(*s2)", "x"], [
        "s = std::make_shared<T>(move({p}));", "s2 = s;", "s.swap(s2);", "std::shared_ptr<T>(&{p}, dropper);",
        "{{ std::weak_ptr<T> weak = s; auto again = weak.lock(); if (again) res_use(get(*again)); }}",
    ], helpers="static auto dropper = [](T *t) { drop(*t); };\n"),
    Carrier("std::function<void()> f; if (a) f = dropping(x);", [], [
        "f = dropping({p});", "f = using_handle(get({p}));", "if (f) f();", "f = nullptr;",
        "{{ auto other = f; if (other) other(); }}",
    ], ["f();"], "static auto dropping(T &t) { return [&t] { drop(t); }; }\n"
        "static auto using_handle(H h) { return [h] { res_use(h); }; }\n"),
    Carrier("T row[3] = {move(x), T(), move(y)};", ["row[0]", "row[1]", "row[2]"], [
        "std::reverse(row, row + 3);", "std::for_each(row, row + 3, use);", "std::for_each(row, row + 1 + b, finish);",
        "std::swap_ranges(row, row + 1, row + 2);", "std::move(row + 1, row + 3, row);",
        "std::remove_if(row, row + 3, is_empty);", "{p} = move(*std::find_if(row, row + 2, is_empty));",
        "if (std::any_of(row, row + 2, is_empty)) drop({p});",
    ], helpers="static auto use = [](T &t) { res_use(get(t)); }; static auto finish = [](T &t) { drop(t); };\n"
        "static auto is_empty = [](const T &t) { return !get(t); };\n"),
    Carrier("std::any k = get(x);", [], [
        "k = get({p});", "k = 1;", "if ({c}) k.reset();", "if (std::any_cast<H>(&k)) res_use(*std::any_cast<H>(&k));",
    ], ["res_use(std::any_cast<H>(k));", "std::any_cast<int>(k);"]),
]  # fmt: skip
# Instantiating a carrier costs as much as dozens of programs, so a file has only a few.
CARRIERS_IN_A_FILE = 3
STATEMENTS = [
    "{p} = move({p});", "std::swap({p}, {p});", "{{ T old = std::exchange({p}, T()); {p} = move(old); }}",
    "res_use(get({p}));",
]  # fmt: skip
THROWING = ["std::stoi(next_text());"]
CAUGHT = [
    "...", "std::exception &", "const std::logic_error &", "std::out_of_range &", "std::out_of_range &",
    "std::invalid_argument &", "std::bad_optional_access &", "std::bad_variant_access &", "std::bad_cast &",
]  # fmt: skip
HANDLERS = ["", "", "throw;", "return;", "drop({p});", "drop({p}); drop({p}); throw;", "res_use(seen);"]
# An owner goes wrong only through a handle that is kept beside it.
LAST_STEPS = ["res_use(seen);"] * 3 + ["res_close(get({p}));", "drop({p});", "work();"]
CONDITIONS = ["a", "b", "!a", "false"]


class Builder:
    def __init__(self, rng: random.Random, carrier: Carrier) -> None:
        self.rng = rng
        self.carrier = carrier

    def pick(self, forms: list[str]) -> str:
        places = self.carrier.places * 2 + ["x", "y"]
        return fill(self.rng, self.rng.choice(forms), p=places, c=CONDITIONS)

    def statement(self) -> list[str]:
        roll = self.rng.random()
        if roll < 0.25:
            call = self.pick(self.carrier.throwing * 3 + THROWING)
            handler = f"}} catch ({self.rng.choice(CAUGHT)}) {{ {self.pick(HANDLERS)} }}"
            return [call] if roll < 0.08 else ["try {", call, self.pick(STATEMENTS), handler]
        step = [self.pick(self.carrier.statements * 2 + STATEMENTS)]
        return when(self.rng.choice(CONDITIONS), step) if roll < 0.4 else step

    def program(self, is_owned: bool) -> Program:
        body = [line for _ in range(self.rng.randint(1, 3)) for line in self.statement()]
        if is_owned:
            body.append(self.pick(LAST_STEPS))
        else:
            body += [f"drop({place});" for place in self.rng.sample(self.carrier.places or ["x", "y"], 2)]
        declarations = [f"T x = make(), y = make(); H seen = get({self.rng.choice('xy')});", self.carrier.declaration]
        return Program(body, resource, declarations=declarations)


def generate(rng: random.Random, count: int, seed: int) -> Batch:
    payload = list(PAYLOADS)[seed % len(PAYLOADS)]
    carriers = rng.sample(CARRIERS, CARRIERS_IN_A_FILE)
    programs = [Builder(rng, rng.choice(carriers)).program(payload != "handle") for _ in range(count)]
    helpers = HELPERS + PAYLOADS[payload] + "".join(carrier.helpers for carrier in carriers)
    return Batch(programs, helpers, HEADERS, suffix=".cpp")
