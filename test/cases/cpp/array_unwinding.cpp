// An exception destroys the elements that exist by then.
#include <pathverify.h>
#include <cstdio>

PV_RULES(use heap;);

bool fails();

struct Log {
  FILE *stream;
  Log() : stream(fopen("log", "w")) {
    if (!stream)
      throw 1;
  }
  ~Log() { fclose(stream); }
};

void second_cannot_open() { /* expect stdio verified */
  Log logs[2];
}

struct Shared {
  FILE *stream = nullptr;
  Shared() = default;
  Shared(const Shared &other) : stream(other.stream) {
    if (!stream)
      throw 1;
  }
  ~Shared() {
    if (stream)
      fclose(stream);
  }
};
struct Pair {
  Shared both[2];
};

void copy_fails_halfway() { /* expect stdio violated */
  Pair first;
  first.both[0].stream = fopen("a", "r");
  try {
    Pair second = first;
  } catch (int) {
  }
}

struct Strict {
  FILE *stream = nullptr;
  ~Strict() noexcept(false) {
    if (!stream)
      throw 1;
    fclose(stream);
  }
};

void last_destructor_throws() { /* expect stdio violated */
  FILE *stream = fopen("a", "r");
  if (!stream)
    return;
  try {
    Strict all[2];
    all[0].stream = stream;
  } catch (int) {
    fclose(stream);
  }
}

void deleted_although_it_throws() { /* expect heap violated */
  auto *one = new Strict;
  try {
    delete one;
  } catch (int) {
    operator delete(one);
  }
}
