// known.json is a baseline of this file in format version 1, written with
// --strict. Users hold such files, so it must never be written again.
#include <pathverify.h>

PV_RULES(property handle(h) {
  event open : h = acquire();
  event close : release(h);
  automaton {
    start closed;
    accept closed;
    closed - open->open;
    open - close->closed;
    closed - close->error "{h} is released twice";
  }
});

int *acquire();
void release(int *), keep(int *);

void twice() {
  int *first = acquire();
  release(first);
  release(first); /* again */
}

template <class T> static void lose(T early) {
  int *second = acquire();
  if (early)
    return;
  release(second);
}

void caller(bool early) { lose(early); }

namespace lift {
struct Car {
  void stop();
};
void Car::stop() { acquire(); }
} // namespace lift

void undecided() { keep(acquire()); }
