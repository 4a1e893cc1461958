"""Two objects, and the flags that steer their events, pass through functions of the real C library."""

import random
from collections.abc import Callable

import aliases
from program import Batch, Program, fill, when

HEADERS = (
    "pthread.h", "setjmp.h", "stdarg.h", "stdatomic.h", "stdio.h", "stdlib.h", "string.h", "sys/uio.h", "unistd.h",
)  # fmt: skip
HELPERS = """
// What comes from outside is 0 or 1, and the programs ask only whether it is 0.
const char *next_text(void);
int next_numbers(int count);
#ifdef RECORDING
const char *next_text(void) { return choose() ? "1" : "0"; }
int next_numbers(int count) {
  static int ends[2];
  ends[1] || pipe(ends);
  while (count--) write(ends[1], &(int){choose()}, sizeof(int));
  return ends[0];
}
#endif
struct record { int key; H handle; };
struct flags { int live, done; };
struct slot { int live; H handle; };
static int by_key(const void *p, const void *q) { return ((struct record *)p)->key - ((struct record *)q)->key; }
static int by_key_using(const void *p, const void *q) {
  res_use(((struct record *)p)->handle); res_use(((struct record *)q)->handle);
  return by_key(p, q);
}
static int close_found(const void *key, const void *record) { res_close(((struct record *)record)->handle); return 0; }
static void finish_slot(struct slot *slot) { if (slot->live) res_close(slot->handle); slot->live = 0; }
static void leave_if(jmp_buf back, bool wanted) { if (wanted) longjmp(back, 1); }
static void finish_late(jmp_buf back, bool leaves, H h) { leave_if(back, leaves); res_close(h); }
static jmp_buf *escape;
static int compare_and_leave(const void *p, const void *q) { longjmp(*escape, 1); }
static void read_into(int *flag) { struct iovec part = {flag, sizeof *flag}; readv(next_numbers(1), &part, 1); }
static void parse_into(int *flag) { sscanf(next_text(), "%d", flag); }
"""

CONDITIONS = ["a", "b", "!a", "false"]
# {h} is a handle, {s} a pair, {f} a flag and {c} a condition.
MOVES = [
    "memmove(&{h}, &{h}, sizeof(H));", "{{ H spare; memcpy(&spare, &{h}, sizeof spare); {h} = spare; }}",
    "{{ char bytes[2 * sizeof(H)]; memcpy(bytes + 1, &{h}, sizeof(H)); memcpy(&{h}, bytes + 1, sizeof(H)); }}",
    "{{ H spare; {h} = *(H *)memcpy(&spare, &{h}, sizeof(H)); }}", "memset(&{h}, 0, b * sizeof(H));",
    "explicit_bzero(&{h}, sizeof(H));", "{h} = __atomic_exchange_n(&{h}, {h}, __ATOMIC_SEQ_CST);", "res_use({h});",
    "{{ H wanted = {h}; __atomic_compare_exchange_n(&{h}, &wanted, {h}, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); }}",
    "{f} = {c};", "memset(&{f}, {c}, sizeof(int));", "memmove(&{f}, &{f}, sizeof(int));",
]  # fmt: skip
WRITES = [
    'sscanf(next_text(), "%d", &{f});', "{f} = strtol(next_text(), 0, 10);",
    'sscanf(atoi(next_text()) ? " " : "", " %n", &{f});',
    "parse_into(&{f});", "read_into(&{f});", "read(next_numbers(1), &{f}, sizeof(int));",
    "{{ struct iovec parts[] = {{{{&{f}, sizeof(int)}}, {{&{f}, sizeof(int)}}}}; readv(next_numbers(2), parts, 2); }}",
    "explicit_bzero(&{f}, sizeof(int));", "memset(&flags, 0, sizeof flags);", "memset(&flags, 0, sizeof(int));",
    "memcpy(&flags, &(struct flags){{{c}, {c}}}, sizeof flags);", "__atomic_exchange_n(&{f}, {c}, __ATOMIC_SEQ_CST);",
    "work();",
]  # fmt: skip
# A local variable that changes between `setjmp` and `longjmp` is volatile.
RELEASES = [
    "res_close({h});", "res_close({h});", "res_close(__atomic_exchange_n(&{h}, 0, __ATOMIC_SEQ_CST));",
    "{{ __attribute__((cleanup(finish_at))) H own = {h}; if ({c}) return; res_use(own); }}",
    "{{ __attribute__((cleanup(finish_at))) H own = {h}; if ({c}) res_close(own), memset(&own, 0, sizeof own); }}",
    "{{ __attribute__((cleanup(finish_slot))) struct slot own = {{1, {h}}}; if ({c}) explicit_bzero(&own, 4); }}",
    "do {{ __attribute__((cleanup(finish_at))) H own = {h}; if ({c}) break; res_use(own); }} while (0);",
    "{{ struct record one = {{0, {h}}}; bsearch(&one, &one, 1, sizeof one, close_found); }}",
    "{{ H h = {h}; jmp_buf back; switch (setjmp(back)) {{ case 0: finish_late(back, {c}, h); break; "
    "default: res_close(h); }} }}",
    "{{ H h = {h}; jmp_buf back; volatile int done = 0; switch (setjmp(back)) {{ case 0: finish_late(back, {c}, h); "
    "leave_if(back, {c}); done = 1; default: if (!done) res_close(h); }} }}",
    "{{ jmp_buf back; switch (setjmp(back)) case 0: {{ __attribute__((cleanup(finish_at))) H own = {h}; "
    "leave_if(back, {c}); }} }}",
    "{{ H h = {h}; jmp_buf back; int keys[2] = {{0}}; escape = &back; switch (setjmp(back)) {{ case 0: "
    "qsort(keys, 1 + {c}, sizeof *keys, compare_and_leave); break; default: res_close(h); }} }}",
]  # fmt: skip


class Builder(aliases.Builder):
    def __init__(self, rng: random.Random, origin: str) -> None:
        self.flags = ["flags.live", "flags.done"]
        self.releases: list[str] = []
        super().__init__(rng, origin)
        self.declarations.append("struct flags flags = {1, 0};")

    def storages(self) -> list[Callable[[], None]]:
        return [self.structure, self.array, self.heap_array, self.records, self.slots, self.atomic, self.once]

    def structure(self) -> None:
        super().structure()
        self.moves += ["memcpy(&s, &t, sizeof s);", "memmove(&{s}, &{s}, sizeof(H));", "memset(&{s}, 0, sizeof s);"]

    def array(self) -> None:
        super().array()
        self.moves += ["memcpy(row, row + 2, sizeof(H));", "explicit_bzero(row + 1, (1 + a) * sizeof(H));"]

    def records(self) -> None:
        # The keys differ, so there is one order. The handles themselves have none.
        first, second = self.rng.choice([("0", "1"), ("1", "0"), ("a", "!a")])
        self.declarations.append(f"struct record table[2] = {{{{{first}, x}}, {{{second}, y}}}};")
        self.handles += ["table[0].handle", "table[1].handle"]
        self.moves += ["qsort(table, 2, sizeof *table, by_key);", "qsort(table, 2, sizeof *table, by_key_using);"]
        self.releases.append(
            "{{ qsort(table, 2, sizeof *table, by_key); struct record key = {{{c}}}, "
            "*found = bsearch(&key, table, 2, sizeof key, by_key); if (found) res_close(found->handle); }}"
        )

    def slots(self) -> None:
        self.declarations.append(
            "struct slot *slots = allocate(2 * sizeof *slots); memcpy(slots, (struct slot[]){{1, x}, {1, y}}, "
            "2 * sizeof *slots);"
        )
        self.handles += ["slots[0].handle", "slots[1].handle"]
        self.flags += ["slots[0].live", "slots[1].live"]
        self.moves += [
            "{{ slots = realloc(slots, 64 * sizeof *slots); if (!slots) abort(); }}",
            "memmove(slots, slots + 1, sizeof *slots);",
            "memset(slots + {c}, 0, sizeof *slots);",
        ]
        self.releases += ["finish_slot(slots + {c});", "{{ finish_slot(slots); finish_slot(slots + 1); }}"]

    def atomic(self) -> None:
        self.declarations.append("_Atomic(H) cell = y; atomic_flag taken = ATOMIC_FLAG_INIT;")
        self.moves += [
            "{h} = atomic_exchange(&cell, {h});",
            "atomic_store(&cell, {h});",
            "{{ H wanted = {h}; atomic_compare_exchange_strong(&cell, &wanted, {h}); {h} = wanted; }}",
        ]
        self.releases += [
            "res_close(atomic_exchange(&cell, (H)0));",
            "if (!atomic_flag_test_and_set(&taken)) res_close({h});",
        ]

    def once(self) -> None:
        task = self.rng.choice(["res_close(g@);", "finish_at(&g@);", "res_use(g@);", "ready@ = 1;", "g@ = 0;"])
        self.file_scope += ["static H g@; static int ready@;", f"static void task@(void) {{ {task} }}"]
        if self.rng.random() < 0.5:
            self.file_scope.append("static pthread_once_t once@ = PTHREAD_ONCE_INIT;")
            self.declarations.append("RESET(once@);")
        else:
            self.declarations.append("pthread_once_t once@ = PTHREAD_ONCE_INIT;")
        self.declarations.append("g@ = x; ready@ = 0;")
        self.handles.append("g@")
        self.flags.append("ready@")
        self.moves.append("pthread_once(&once@, task@);")
        self.releases.append("pthread_once(&once@, task@);")

    def fill(self, form: str) -> str:
        return fill(self.rng, form, h=self.handles, s=self.pairs, f=self.flags, c=CONDITIONS)

    def move(self) -> str:
        return self.fill(self.rng.choice(self.moves if self.rng.random() < 0.5 else MOVES))

    def release(self) -> str:
        return self.fill(self.rng.choice(self.releases if self.releases and self.rng.random() < 0.4 else RELEASES))

    def steered(self) -> Program:
        """The events are right unless the library changes a flag between two tests of it."""
        program, flag = self.program(), self.rng.choice(self.flags)
        writes = [self.fill(self.rng.choice(WRITES)) for _ in range(self.rng.randint(1, 2))]
        steps = [when(flag, ["res_close(x);"]), when(f"!{flag}", ["res_close(x);"])]
        for write in writes:
            steps.insert(self.rng.randint(0, 1), [write])
        program.body = [*(line for step in steps for line in step), "res_close(y);"]
        return program


def generate(rng: random.Random, count: int, seed: int) -> Batch:
    origin = list(aliases.ORIGINS)[seed % len(aliases.ORIGINS)]
    builders = (Builder(rng, origin) for _ in range(count))
    programs = [builder.steered() if rng.random() < 0.3 else builder.program() for builder in builders]
    return Batch(programs, aliases.HELPERS + HELPERS, HEADERS, aliases.ORIGINS[origin][0])
