// Guarded data is reached through the value of an expression, too.
#include <cstdlib>
#include <memory>

#define SAYS(...) __attribute__((__VA_ARGS__))
struct SAYS(capability("mutex")) Mutex {
  void lock() SAYS(acquire_capability());
  void unlock() SAYS(release_capability());
};

Mutex lock;
int count SAYS(guarded_by(lock));
int *cursor SAYS(pt_guarded_by(lock));
std::unique_ptr<int> owner SAYS(pt_guarded_by(lock));

void writes_and_steps() { *cursor++ = 1; } /* expect guarded violated */
void steps_and_writes() { *(cursor += 1) = 1; } /* expect guarded violated */

void only_steps() { /* expect guarded verified */
  lock.lock();
  ++count, ++cursor;
  lock.unlock();
  cursor++;
}

static void set(const std::unique_ptr<int> &place) { *place = 1; }
void through_helper() { set(owner); } /* expect guarded unproved */

void keeps_result_of_increment() { /* expect guarded unproved */
  lock.lock();
  int &kept = ++count;
  lock.unlock();
  kept = 0;
}

float reads_its_bits() { return __builtin_bit_cast(float, count); } /* expect guarded violated */

int compare(const void *, const void *) SAYS(requires_capability(lock));
void called_back(int *numbers) { qsort(numbers, 4, sizeof *numbers, compare); } /* expect guarded unproved */

Mutex first;
Mutex second SAYS(acquired_after(first));
Mutex third SAYS(acquired_after(second));

void against_a_chain() { /* expect lock_order violated */
  third.lock();
  first.lock();
  first.unlock();
  third.unlock();
}
