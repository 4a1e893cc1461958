"""A random C program with locks, streams, recursions and tables, which is edited at random."""

import random

FUNCTIONS = 14
HEADER = (
    "#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "struct job { pthread_mutex_t lock; FILE *log; int count; };\n"
    "typedef int step(struct job *job, int n);\n"
    "extern pthread_mutex_t a, b; extern int flag, total; extern const int limit; extern step *const steps[2];\n"
    "void later(step *), work(void);\n" + "".join(f"step f{index};\n" for index in range(FUNCTIONS))
)
# `@` is a call, `&&&` a function, `$` a lock and `%` a further statement.
SOUND = [
    "@;", "total += @;", "if (n > 1) { % }", "if (flag) { % }", "while (n-- > 0) { % }", "if (limit) { % }",
    "pthread_mutex_lock($); work(); pthread_mutex_unlock($);", "pthread_mutex_lock($); @; pthread_mutex_unlock($);",
    "if (flag) pthread_mutex_lock($); @; if (flag) pthread_mutex_unlock($);",
    '{ FILE *f = fopen("a", "r"); if (f) { @; fclose(f); } }', "job->count++;", "work();", "later(&&&);",
    '{ FILE *f = fopen("b", "r"); if (f && @ < 2) fclose(f); }', "if (n == 7) return 1;", "if (n == 9) exit(1);",
    "steps[0](job, n);", "if (limit > 1) pthread_mutex_lock($);", 'fputs("", job->log);',
]  # fmt: skip
RISKY = [
    "pthread_mutex_lock($);", "pthread_mutex_unlock($);", "flag = !flag;", "if (n) return 2;", "fclose(job->log);",
    'job->log = fopen("c", "w");', "steps[n & 1](job, 0);", "if (@ == 2) pthread_mutex_unlock($);",
]  # fmt: skip


class Program:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.bodies = [[self.statement(index) for _ in range(2)] for index in range(FUNCTIONS)]
        self.order = list(range(FUNCTIONS))
        self.limit, self.steps = 0, [FUNCTIONS - 1, FUNCTIONS - 2]

    def callee(self, caller: int) -> str:
        """Most calls lead down, and some close a cycle."""
        first = 0 if self.chance.random() < 0.1 else caller + 1
        return f"f{self.chance.randrange(first, FUNCTIONS)}" if first < FUNCTIONS else "steps[1]"

    def statement(self, caller: int) -> str:
        text = self.chance.choice(RISKY if self.chance.random() < 0.1 else SOUND)
        text = text.replace("$", self.chance.choice(["&a", "&b", "&job->lock"])).replace("&&&", self.callee(caller))
        text = text.replace("@", f"{self.callee(caller)}(job, {self.chance.choice(['n', '0', 'n - 1'])})")
        return text.replace("%", self.statement(caller)) if "%" in text else text

    def edit(self) -> None:
        index, kind = self.chance.randrange(FUNCTIONS), self.chance.random()
        body = self.bodies[index]
        if kind < 0.08:
            self.limit = self.chance.randrange(3)
        elif kind < 0.16:
            self.steps[index % 2] = index
        elif kind < 0.24:
            self.chance.shuffle(self.order)
        elif kind < 0.6 and body:
            del body[self.chance.randrange(len(body))]
        else:
            body.insert(self.chance.randint(0, len(body)), self.statement(index))

    def definitions(self) -> list[str]:
        variables = (
            f"pthread_mutex_t a, b; int flag, total; const int limit = {self.limit};\n"
            f"step *const steps[2] = {{f{self.steps[0]}, f{self.steps[1]}}};\n"
        )
        return [variables] + [
            f"int f{index}(struct job *job, int n) {{\n" + "\n".join([*self.bodies[index], "return 0;\n}\n"])
            for index in self.order
        ]

    def files(self, count: int) -> dict[str, str]:
        return {f"part{index}.c": HEADER + "".join(self.definitions()[index::count]) for index in range(count)}
