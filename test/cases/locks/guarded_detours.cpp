// Ways to guarded data on which no statement names it.
struct __attribute__((capability("mutex"))) Lock {
  void lock() __attribute__((acquire_capability())), unlock() __attribute__((release_capability()));
} big;
int total __attribute__((guarded_by(big)));
struct Pair { int plain, count __attribute__((guarded_by(big))); };
static int *const pointer = &total;
static int *const *const table[] = {&pointer};
static int &reference = total;
static const unsigned long width = sizeof total;

int by_pointer() /* expect guarded unproved */ { return *pointer; }
int by_table() /* expect guarded unproved */ { return **table[0]; }
int by_reference() /* expect guarded unproved */ { return reference; }
int by_static_local() /* expect guarded unproved */ { static int *const own = &total; return *own; }
int by_binding(Pair &pair) /* expect guarded unproved */ { auto &[plain, count] = pair; return count; }
int by_copy(Pair &pair) /* expect guarded unproved */ { Pair copy = pair; return copy.plain; }
void by_size() /* expect guarded verified */ { big.lock(); total = width; big.unlock(); }
