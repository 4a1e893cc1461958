// Both halves of a pair depend on the same thing, although only other files show that.
#include <pthread.h>
#include <stdbool.h>
struct device { pthread_mutex_t lock; int uses; };
struct buffer { struct device *device; };
static pthread_mutex_t table, counter;
bool is_shared(struct device *);
bool is_threaded(void);
int step(struct device *);
long wake(struct device *);
struct buffer *find(int name);
void work(struct device *);

void asks_twice(struct device *d) /* expect mutex quiet */ {
  if (is_shared(d)) pthread_mutex_lock(&table);
  work(d);
  if (is_shared(d)) pthread_mutex_unlock(&table);
}
void asks_about_another(struct device *d, struct device *e) /* expect mutex violated */ {
  if (is_shared(d)) pthread_mutex_lock(&table);
  work(d);
  if (is_shared(e)) pthread_mutex_unlock(&table);
}
static void enter(void) { if (is_threaded()) pthread_mutex_lock(&table); }
static void leave(void) { if (is_threaded()) pthread_mutex_unlock(&table); }
void asks_in_helpers(struct device *d) /* expect mutex quiet */ { enter(); work(d); leave(); }
void steps_twice(struct device *d) /* expect mutex violated */ {
  if (step(d)) return;
  pthread_mutex_lock(&d->lock);
  if (step(d)) return;
  pthread_mutex_unlock(&d->lock);
}

static long begin(struct device *d) { long key = wake(d); pthread_mutex_lock(&table); return key; }
static long end(void) { pthread_mutex_unlock(&table); return 0; }
void has_scope(struct device *d) /* expect mutex quiet */ {
  for (long key = begin(d); key; key = end()) d->uses++;
}
void returns_from_scope(struct device *d) /* expect mutex violated */ {
  for (long key = begin(d); key; key = end())
    if (d->uses++) return;
}

void releases_by_back_pointer(struct device *d, int name) /* expect mutex quiet */ {
  pthread_mutex_lock(&d->lock);
  {
    struct buffer *found = find(name);
    if (!found) { pthread_mutex_unlock(&d->lock); return; }
    pthread_mutex_unlock(&found->device->lock);
  }
  if (name) step(0);
}

static struct device *locked(struct device *d) { pthread_mutex_lock(&d->lock); return d; }
void tests_for_error_pointer(struct device *given) /* expect mutex quiet */ {
  struct device *d = locked(given);
  if ((unsigned long)d >= (unsigned long)-4095) return;
  pthread_mutex_unlock(&d->lock);
}

static bool is_swapped(const volatile int *flags) { return *flags & 4; }
void asks_a_flag_twice(const volatile int *flags) /* expect mutex quiet */ {
  if (!is_swapped(flags)) pthread_mutex_lock(&table);
  if (!is_swapped(flags)) pthread_mutex_unlock(&table);
}
static bool is_used(struct device *d) { return d->uses != 0; }
void changes_the_answer(struct device *d) /* expect mutex violated */ {
  if (is_used(d)) pthread_mutex_lock(&counter);
  d->uses = 0;
  if (is_used(d)) pthread_mutex_unlock(&counter);
}

struct task { pthread_mutex_t lock; long times[4]; int timer; };
void task_lock(struct task *);
void timer_fires(int *timer) /* expect mutex quiet */ {
  struct task *task = (struct task *)((char *)timer - __builtin_offsetof(struct task, timer));
  task_lock(task);
  task->times[0]++;
  pthread_mutex_unlock(&task->lock);
}
void task_resets(struct task *task) /* expect mutex verified */ {
  pthread_mutex_lock(&task->lock);
  task->times[0] = 0;
  pthread_mutex_unlock(&task->lock);
}
