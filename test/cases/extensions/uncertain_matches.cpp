#include <pathverify.h>
#include <string>

PV_RULES(
  trait read_only(d): set_up(d, mode) when mode == 1;
  property store(d) {
    event begin: begin(d); event put: put(d); event end: end(d);
    all (begin put* end)*;
    if read_only { all (begin end)*; }
  }
  property patience { event endless: take(time) given time == -1; none .* endless .*; }
  property owned(h) { event open: h = make() when result != 0; event close: drop(h); all (open close)?; takes adopt(h); }
  property awake {
    event in: [[enters Callback]](...) | [[enters Handler::serve]](...);
    event nap: nap();
    none .* in .* nap .*;
  }
  property batch { event start: sql("BEGIN*"); event finish: sql("COMMIT*"); all (start finish)*; }
);

struct Store {
  int size;
} shared;
void set_up(Store *, int), begin(Store *), put(Store *), end(Store *);

void trait_may_allow_less(int mode) { /* expect store inconclusive */
  set_up(&shared, mode);
  begin(&shared);
  put(&shared);
  end(&shared);
}

void take(unsigned);
void constant_with_other_sign() { take(-1); } /* expect patience violated */

Store *make();
void drop(Store *), adopt(Store *);
static void give(Store *one) { adopt(one); }

void given_twice() { /* expect owned unproved */
  if (Store *one = make()) {
    give(one);
    give(one);
  }
}

using Callback = void (*)();
void nap(), enlist(Callback);
static void never_throws() noexcept { nap(); } /* expect awake violated */
void start() { enlist(never_throws); }

struct Handler {
  virtual void serve() = 0;
};
struct Sleeper : Handler {
  void serve() override;
};
void Sleeper::serve() { nap(); } /* expect awake violated */

void sql(const std::string &);
void texts_in_strings() { /* expect batch quiet */
  sql("BEGIN");
  sql("COMMIT");
}
