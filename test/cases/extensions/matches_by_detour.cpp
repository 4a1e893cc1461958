#include <pathverify.h>
#include <cstddef>
#include <pthread.h>

PV_RULES(
  extend mutex(m) { event unlock: UNLOCK_AND_RETURN(m); }
  trait once(f): f = open_once() | set_once(f);
  property fuse(f) { event fire: fire(f) | fire_at(f); all fire*; if once { all fire?; } }
  property quiet { event call: hook(); none .* call .*; }
  property key { event change: [[writes Settings::key]](_, _); none .* change .*; }
  property fifo { event put: put(n) times n; event flush: flush(); all (put{0,16} flush)*; }
  property code { event worst: status() when result == 0xFFFFFFFF; none .* worst .*; }
);

#define UNLOCK_AND_RETURN(lock) \
  do { \
    pthread_mutex_unlock(lock); \
    return; \
  } while (0)

pthread_mutex_t lock;

void macro_returns() { /* expect mutex verified */
  pthread_mutex_lock(&lock);
  UNLOCK_AND_RETURN(&lock);
}

void macro_unlocks_again() { /* expect mutex violated */
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
  UNLOCK_AND_RETURN(&lock);
}

struct Fuse {
  int wire;
} spare;
int open_once();
void fire(int), set_once(Fuse *), fire_at(Fuse *);
static Fuse *next() { return &spare; }

void trait_of_number() { /* expect fuse unproved */
  int fuse = open_once();
  fire(fuse);
  fire(fuse);
}

void trait_through_getter() { /* expect fuse unproved */
  set_once(next());
  fire_at(&spare);
  fire_at(&spare);
}

extern void (*hook)();
void fallback();
void pointer_or_other() { (hook ? hook : fallback)(); } /* expect quiet unproved */

struct Settings {
  int key;
};
struct Profile : Settings {
} current, saved;
void copied_with_its_base() { current = saved; } /* expect key inconclusive */

void put(std::size_t), flush();
void wrapped_count() { /* expect fifo violated */
  put(-4);
  flush();
}

int status();
void same_bits() { status(); } /* expect code violated */

void pointer_by_its_address() { (*static_cast<void (*volatile *)()>(&hook))(); } /* expect quiet unproved */
