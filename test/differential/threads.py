"""Real threads share two objects. Joins, a mutex or a once flag order their events, or nothing does.

scheduler.h runs each thread whole, at its start or at its join. That gives every order of events if at most two
parties overlap and each acts in one step: under the mutex, or through the once flag. Other programs are not exhaustive.
"""

import random

from program import Batch, Program, fill, resource, when

HELPERS = """
#ifdef RECORDING
#include "scheduler.h"
#endif
struct job { H x, y; int done; bool a, b; pthread_mutex_t mutex; };
static void finish(void *h) { res_close((H)h); }
static void finish_at(void *at) { res_close(*(H *)at); *(H *)at = 0; }
static void unlock(void *mutex) { pthread_mutex_unlock((pthread_mutex_t *)mutex); }
static void leave_if(bool wanted) { if (wanted) pthread_exit(0); }
// The rules let an open or a start fail. Here neither does.
static H opened(void) { H h = res_open(); if (!h) abort(); return h; }
#define START(thread, task, job) (pthread_create(&thread, 0, task, job) ? abort() : (void)0)
"""

# {h} is a handle of the job `j`, and {c} a condition.
HANDLES = ["j->x", "j->x", "j->y"]
CONDITIONS = ["j->a", "j->b", "!j->a", "j->done"]
STEPS = [
    "res_use({h});", "res_use({h});", "res_use({h});", "work();", "res_close({h});", "finish_at(&{h});",
    "finish_at(&{h});", "if (!j->done) res_use(j->x);", "if (!j->done) {{ j->done = 1; res_close(j->x); }}",
    "if ({c}) finish_at(&{h});", "{{ finish_at(&j->y); j->y = opened(); }}",
    "{{ H old = j->x; j->x = j->y; j->y = old; }}",
]  # fmt: skip
# For a thread that `pthread_create` started.
EXITS = [
    "leave_if({c});", "if ({c}) pthread_exit(0);",
    "pthread_cleanup_push(finish_at, &{h}); leave_if({c}); pthread_cleanup_pop({c});",
    "pthread_cleanup_push(finish, opened()); if ({c}) pthread_exit(0); pthread_cleanup_pop(1);",
    "{{ H own = opened(); pthread_cleanup_push(finish, own); leave_if({c}); pthread_cleanup_pop(0); finish(own); }}",
    "{{ H own = opened(); leave_if({c}); res_close(own); }}",
]  # fmt: skip
ENDINGS = ["if (!j->done) res_close(j->x);", "if (!j->done) res_close(j->x);", "res_close(j->x);"]
# How to start a thread {t} on a task {f}, and how to wait for it. Tasks are functions, so that they share a template.
POSIX = ("pthread_t {t}; START({t}, {f}, j);", "pthread_join({t}, 0);")
STANDARD = [
    ("std::thread {t}({f}, j);", "{t}.join();"),
    ("std::thread {t}; {t} = std::thread({f}, j);", "if ({t}.joinable()) {t}.join();"),
    ("std::jthread {t}({f}, j);", "{t}.join();"),
    ("std::jthread {t}({f}, j);", ""),
]


class Builder:
    def __init__(self, rng: random.Random, is_cpp: bool) -> None:
        self.rng = rng
        self.is_cpp = is_cpp
        self.uses_standard_mutex = is_cpp and rng.random() < 0.5
        self.file_scope: list[str] = []
        self.declarations = ["struct job job = {opened(), opened(), 0, a, b, PTHREAD_MUTEX_INITIALIZER}, *j = &job;"]
        self.is_exhaustive = True

    def pick(self, forms: list[str]) -> str:
        return fill(self.rng, self.rng.choice(forms), h=HANDLES, c=CONDITIONS)

    def steps(self, may_exit: bool = False) -> list[str]:
        count = self.rng.randint(1, 2)
        return [self.pick(EXITS if may_exit and self.rng.random() < 0.3 else STEPS) for _ in range(count)]

    def once(self) -> str:
        """Declares a flag and its task, and gives the call."""
        name = f"once@_{len(self.file_scope)}"
        is_standard = self.is_cpp and self.rng.random() < 0.7
        self.file_scope += [
            f"static std::once_flag {name};" if is_standard else f"static pthread_once_t {name} = PTHREAD_ONCE_INIT;",
            f"static struct job *{name}_job;",
            f"static void {name}_task(void) {{ struct job *j = {name}_job;", *self.steps(), "}",
        ]  # fmt: skip
        self.declarations.append(f"RESET({name}); {name}_job = j;")
        return f"std::call_once({name}, {name}_task);" if is_standard else f"pthread_once(&{name}, {name}_task);"

    def locked(self, may_exit: bool) -> list[str]:
        steps = self.steps(may_exit)
        if any("leave_if" in step or "pthread_exit" in step for step in steps):
            lock = "{ pthread_mutex_lock(&j->mutex); pthread_cleanup_push(unlock, &j->mutex);"
            return [lock, *steps, "pthread_cleanup_pop(1); }"]
        if self.uses_standard_mutex:
            return ["{ std::lock_guard<std::mutex> guard(mutex);", *steps, "}"]
        return ["{ pthread_mutex_lock(&j->mutex); {", *steps, "} pthread_mutex_unlock(&j->mutex); }"]

    def phase(self) -> list[str]:
        """Threads are started and joined. The root may act in between."""
        threads, root_acts = self.rng.choice([(1, False), (1, True), (1, True), (2, False), (2, False), (2, True)])
        order = self.rng.choice(["mutex", "mutex", "mutex", "once", "none"]) if threads + root_acts > 1 else "join"
        self.is_exhaustive &= order != "none" and threads + root_acts <= 2
        once = self.once() if order == "once" else ""

        def part(may_exit: bool) -> list[str]:
            if order == "mutex":
                return self.locked(may_exit and not self.uses_standard_mutex)
            if order == "none":
                # The job is only read, so the race is between events and not on memory.
                return [self.pick(STEPS[:5]) for _ in range(self.rng.randint(1, 2))]
            return [once] if once else self.steps(may_exit)

        starts, joins = [], []
        for number in range(threads):
            start, join = form = self.rng.choice([POSIX, *STANDARD] if self.is_cpp else [POSIX])
            task = f"task@_{len(self.file_scope)}"
            head = f"static void *{task}(void *given) {{ struct job *j = (struct job *)given;"
            self.file_scope += [head, *part(may_exit=form == POSIX), "return 0; }"]
            starts.append(start.format(t=f"t{number}", f=task))
            joins.append(join.format(t=f"t{number}"))
        self.rng.shuffle(joins)
        # Starts and joins share the lines of the braces, so that shrinking keeps them together.
        return [f"{{ {' '.join(starts)} {{", *(part(may_exit=False) if root_acts else []), f"}} {' '.join(joins)} }}"]

    def program(self) -> Program:
        body = self.phase()
        roll = self.rng.random()
        if roll < 0.15:
            body = when("a", body)
        elif roll < 0.3:
            body = [self.pick(STEPS), *body]
        elif roll < 0.4:
            body += self.phase()
        body += [self.pick(ENDINGS), "res_close(j->y);"]
        return Program(body, resource, self.file_scope, self.declarations, is_exhaustive=self.is_exhaustive)


def generate(rng: random.Random, count: int, seed: int) -> Batch:
    is_cpp = seed % 2 == 0
    programs = [Builder(rng, is_cpp).program() for _ in range(count)]
    if is_cpp:
        headers = ("cstdlib", "mutex", "pthread.h", "thread")
        return Batch(programs, HELPERS + "static std::mutex mutex;\n", headers, suffix=".cpp", values_of_n=1)
    return Batch(programs, HELPERS, ("pthread.h", "stdlib.h"), values_of_n=1)
