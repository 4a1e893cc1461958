// References through loops, recursion, helpers, containers and smart pointers.
#include <pathverify.h>
PV_RULES(property refs(o) {
  event get: o = make() when result != 0 | o.Node::ref();
  event put: o.Node::unref();
  event use: o.Node::work();
  takes adopt(o) | try_adopt(o) when result == 0;
  borrows o = peek() | look(o);
  counted get/put;
});
struct Node { void ref() noexcept, unref() noexcept; int work() noexcept; Node *next; };
Node *make() noexcept, *peek() noexcept;
void adopt(Node *) noexcept, look(Node *) noexcept, stranger(Node *) noexcept;
int try_adopt(Node *) noexcept;

void each_turn(int n) /* expect refs verified */ { while (n--) if (Node *o = make()) { look(o); o->unref(); } }
void skips_a_turn(int n) /* expect refs violated */ { while (n--) if (Node *o = make()) { if (o->work()) continue; o->unref(); } }
void as_many(Node *o, int n) /* expect refs verified */ { for (int i = 0; i < n; i++) o->ref(); for (int i = 0; i < n; i++) o->unref(); }
void descends(Node *o, int n) /* expect refs verified */ { if (n == 0) return; o->ref(); descends(o, n - 1); o->unref(); }
void walks(Node *o) /* expect refs quiet */ { for (; o; o = o->next) { o->ref(); o->work(); o->unref(); } }

void hands_over() /* expect refs verified */ { if (Node *o = make()) { adopt(o); o->work(); } }
void hands_over_twice() /* expect refs violated */ { if (Node *o = make()) { adopt(o); o->unref(); /* here */ } }
void hands_over_or_not() /* expect refs verified */ { if (Node *o = make()) if (try_adopt(o)) o->unref(); }
void forgets_failure() /* expect refs violated */ { if (Node *o = make()) try_adopt(o); }
void to_a_stranger() /* expect refs inconclusive */ { if (Node *o = make()) stranger(o); }
void releases_borrowed() /* expect refs violated */ { peek()->unref(); }
void pins_borrowed() /* expect refs verified */ { Node *o = peek(); o->ref(); o->work(); o->unref(); }

static void drop(Node *o) { o->unref(); }
static Node *fresh() { return make(); }
void by_helpers() /* expect refs verified */ { if (Node *o = fresh()) drop(o); }
void by_helpers_twice() /* expect refs violated */ { if (Node *o = fresh()) { drop(o); drop(o); } }

struct Slot { Node *held; };
void replaces(Slot &s, Node *o) /* expect refs verified */ { o->ref(); s.held->unref(); s.held = o; }
void moves(Slot &from, Slot &to) /* expect refs verified */ { from.held->work(); to.held = from.held; from.held = nullptr; }
Node *pops(Slot &s) /* expect refs verified */ { Node *o = s.held; s.held = nullptr; o->work(); return o; }
void dangles(Slot &s) /* expect refs violated */ { if (Node *o = make()) { s.held = o; o->unref(); } }
void copies(Slot &from, Slot &to) /* expect refs unproved */ { from.held->work(); to.held = from.held; }
void uses_after(Slot &s) /* expect refs violated */ { s.held->unref(); s.held->work(); s.held = nullptr; }
void overwrites_own(Slot &s) /* expect refs violated */ { s.held = make(); s.held = make(); }
void in_array(Node **all, int i) /* expect refs quiet */ { all[i] = make(); }

struct Ptr {
  explicit Ptr(Node *o) : o(o) { if (o) o->ref(); }
  Ptr(const Ptr &other) : Ptr(other.o) {}
  ~Ptr() /* expect refs verified */ { if (o) o->unref(); }
  Node *o;
};
int holds(Node *o) /* expect refs verified */ { Ptr a(o); Ptr b(a); return b.o->work(); }
Ptr wraps(Node *o) /* expect refs verified */ { return Ptr(o); }
void wraps_new() /* expect refs violated */ { Ptr a(make()); }
