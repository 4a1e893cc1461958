// A pattern is never dropped since one of its values is not followed.
#include <pathverify.h>
#include <string_view>

PV_RULES(
  property speed { event fast: drive(n) when n > 10; none .* fast .*; }
  property heat { event hot: measure() when result > 90; none .* hot .*; }
  property texts { event drop: run("DROP*"); none .* drop .*; }
  property handle(h) { event open: h = make(); event close: destroy(h); all (open close)?; }
  property size { event large: reserve(n) given n > 4096 | span(a, b) when a + b > 4096; none .* large .*; }
  property timeout { event endless: wait_for(FOREVER); none .* endless .*; }
  property enabled { event off: [[writes Port::enable]](_, 0); none .* off .*; }
  property link(c) { event up: c.Link::open(); event down: c.Link::close(); all (up down)*; }
  property door(d) { event open: d.Front::open(); event close: d.Front::close(); all (open close)*; }
  property loaded { event begin: begin_frame(); event end: end_frame(); all (begin end)*; }
);

void drive(double);
float measure();
void run(std::string_view);
void floating_argument() { drive(50); } /* expect speed unproved */
void floating_result() { measure(); } /* expect heat unproved */
void text_in_view() { run("DROP a"); } /* expect texts unproved */

struct Handle {
  int index, generation;
};
Handle make();
void destroy(Handle);
void structure_by_value() { destroy(make()); } /* expect handle inconclusive */

void reserve(unsigned long size) {
  if (size > 4096)
    __builtin_trap();
}
void span(unsigned long, unsigned long);
void body_does_not_return() { reserve(5000); } /* expect size violated */
void largest_size() { reserve(-1); } /* expect size violated */
void large_sum() { span(0, -6UL); } /* expect size violated */

#define FOREVER (-1)
void wait_for(unsigned short);
void narrow_parameter() { wait_for(FOREVER); } /* expect timeout violated */

struct Port {
  unsigned enable : 1;
} port;
void cut_to_its_width(unsigned flags) { port.enable = (flags & 4) | 2; } /* expect enabled violated */
void still_set(unsigned flags) { port.enable = 3; } /* expect enabled verified */

struct Connection {
  void open(), close();
};
using Link = Connection;
void by_alias() { Link().close(); } /* expect link violated */

struct Door {
  void open(), close();
};
struct Front : Door {};
void inherited() { Front().close(); } /* expect door unproved */

extern void (*begin_frame)(), (*end_frame)();
void through_pointers() { /* expect loaded violated */
  begin_frame();
  (*begin_frame)();
  end_frame();
}

struct Buffer {
  void grow(int);
};
PV_RULES(extend size { event large: Buffer::grow(n) given n > 4096; });
void given_on_method(Buffer &buffer) { buffer.grow(5000); } /* expect size unproved */
