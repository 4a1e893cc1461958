#include "door.h"

struct Jam {};
struct Guard {
  Guard() { pthread_mutex_lock(&lock); }
  ~Guard() { pthread_mutex_unlock(&lock); }
};
struct Lift {
  virtual void stop() {}
};
struct OldLift : Lift {
  void stop() override { throw Jam(); }
};

int main() {
  end_log(begin_log());
  OldLift old;
  Lift &lift = old;
  try {
    const Guard guard;
    steps[0](), lift.stop(), steps[1]();
  } catch (const Jam &) {
  }
  move();
}
