// Macros, table entries and output parameters as events.
#include <pathverify.h>
#include <stddef.h>

PV_RULES(
  property irq { event off: IRQ_OFF(_);  event on: IRQ_ON(_);  all (off on)*; }
  property spin(l) { event take: SPIN_LOCK(l) | SPIN_TRY(l) when result != 0;  event give: SPIN_UNLOCK(l);  all (take give)*; }
  property claim(d) { event claim: ops::claim(d) when result == 0;  event yield: ops::yield(d);  all (claim yield)*; }
  property db(c) {
    event open: db_open(*c) when result == 0;  event query: "db_query*"(c, ...);  event close: db_close(c);
    ignore c == 0;
    all (open query* close)?;
  });
extern volatile unsigned mask;
#define IRQ_OFF(saved) do { (saved) = mask; mask = 0; } while (0)
#define IRQ_ON(saved) (mask = (saved))
#define ATOMICALLY(code) do { unsigned saved_; IRQ_OFF(saved_); code; IRQ_ON(saved_); } while (0)
#define SPIN_LOCK(l) while (__sync_lock_test_and_set(l, 1)) {}
#define SPIN_TRY(l) (!__sync_lock_test_and_set(l, 1))
#define SPIN_UNLOCK(l) __sync_lock_release(l)
#define TWICE(code) do { code; code; } while (0)
#define NEVER(code) ((void)0)
struct device { const struct ops *ops; int spin; };
struct ops { int (*claim)(struct device *); void (*yield)(struct device *); };
struct db;
int db_open(struct db **), db_query_all(struct db *), more(void);
void db_close(struct db *);

PV_ENTRY void macro_in_a_macro(void) /* expect irq verified */ { ATOMICALLY(more()); ATOMICALLY(more()); }

PV_ENTRY void returns_from_a_macro(void) /* expect irq violated */ { ATOMICALLY(if (more()) return); }

PV_ENTRY void nests_a_macro(void) /* expect irq violated */ { ATOMICALLY(ATOMICALLY(more())); }

PV_ENTRY void argument_used_twice(unsigned s) /* expect irq violated */ { IRQ_OFF(s); TWICE(IRQ_ON(s)); }

PV_ENTRY void argument_never_used(unsigned s) /* expect irq violated */ { IRQ_OFF(s); NEVER(IRQ_ON(s)); }

PV_ENTRY void macro_after_and(unsigned s) /* expect irq violated */ { IRQ_OFF(s); (void)(more() && IRQ_ON(s)); }

void spins(struct device *d) /* expect spin verified */ { SPIN_LOCK(&d->spin); more(); SPIN_UNLOCK(&d->spin); }

void tries_to_spin(struct device *d) /* expect spin verified */ { while (!SPIN_TRY(&d->spin)) more(); SPIN_UNLOCK(&d->spin); }

void tries_backwards(struct device *d) /* expect spin violated */ { if (SPIN_TRY(&d->spin)) return; SPIN_UNLOCK(&d->spin); }

void field_through_a_star(struct device *d) /* expect claim verified */ { if ((*d->ops->claim)(d) == 0) (*d->ops->yield)(d); }

void copied_field_releases(const struct ops *ops) /* expect claim quiet */ {
  struct device d;
  void (*yield)(struct device *) = ops->yield;
  while (more()) if (ops->claim(&d) == 0) yield(&d);
}

void output_in_a_loop(void) /* expect db violated */ { struct db *c = NULL; while (more()) db_open(&c); db_close(c); }

int output_is_forwarded(struct db **out) /* expect db verified */ { return db_open(out); }

void output_copied_too_early(void) /* expect db violated */ { struct db *c = NULL, *copy = c; if (db_open(&c) == 0) db_close(copy); }

void output_is_not_null(void) /* expect db verified */ { struct db *c; if (db_open(&c)) return; if (c) db_close(c); }
