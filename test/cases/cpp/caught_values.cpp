// What a function throws to a handler of its own.
#include <cstdio>
#include <cstdlib>
struct Failure { FILE *log; bool isOpen; };
struct Worse : Failure {};
void work();
int choice() noexcept;
static FILE *opened() { FILE *f = tmpfile(); if (!f) abort(); return f; }
static void reopens() noexcept { try { throw; } catch (Failure &failure) { failure.isOpen = true; } }
static void fails(FILE *f) { throw Failure{f, true}; }

void by_value() /* expect stdio verified */ { try { throw opened(); } catch (FILE *f) { fclose(f); } }
void by_reference() /* expect stdio verified */ { try { throw Failure{opened(), true}; } catch (const Failure &e) { fclose(e.log); } }
void by_copy() /* expect stdio verified */ { try { throw Failure{opened(), true}; } catch (Failure e) { if (e.isOpen) fclose(e.log); } }
void twice() /* expect stdio violated */ { FILE *f = opened(); try { throw f; } catch (FILE *g) { fclose(g); } fclose(f); }
void dropped() /* expect stdio violated */ { try { throw opened(); } catch (FILE *f) { fputs("a", f); } }
void dropped_by_reference() /* expect stdio unproved */ { try { throw Failure{opened(), true}; } catch (Failure &e) { fputs("a", e.log); } }
void from_a_call() /* expect stdio unproved */ { FILE *f = opened(); try { work(); throw 1; } catch (int n) { if (n == 1) fclose(f); } }
void inner_first() /* expect stdio unproved */ { try { try { throw opened(); } catch (...) {} } catch (FILE *f) { fclose(f); } }
void thrown_again() /* expect stdio quiet */ { try { try { throw opened(); } catch (FILE *) { throw; } } catch (FILE *f) { fclose(f); } }
void as_its_base() /* expect stdio unproved */ {
  FILE *f = opened();
  try { if (choice()) throw Failure{f, true}; throw Worse{{f, false}}; } catch (Failure &e) { if (e.isOpen) fclose(f); }
}
void changed_by_a_callee() /* expect stdio unproved */ {
  FILE *f = opened();
  try { throw Failure{nullptr, false}; } catch (Failure &e) { reopens(); if (e.isOpen) fclose(f); }
  fclose(f);
}
void dropped_by_a_caller() /* expect stdio unproved */ { try { fails(opened()); } catch (Failure &) {} }
void dropped_unseen() /* expect stdio unproved */ { FILE *f = opened(); try { if (choice()) fails(f); fclose(f); } catch (...) {} }
void in_turns() /* expect stdio unproved */ {
  FILE *f = opened();
  for (int turn = 0; turn < 2; ++turn)
    try { if (turn) work(); throw 0; } catch (int n) { if (n) fclose(f); }
  fclose(f);
}
