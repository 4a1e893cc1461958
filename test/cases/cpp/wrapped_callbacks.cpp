// A callback is given to unseen code in a wrapper, an object, a structure or a result.
#include <cstdio>
#include <functional>
#define OPEN FILE *f = fopen("/dev/null", "r"); if (!f) return
struct Job { virtual void go() = 0; };
struct Ops { void (*cb)(FILE *); };
void run(std::function<void()>), run(Job &), run(const Ops *, FILE *), run(void (*)(FILE *), FILE *);
static void end(FILE *f) { fclose(f); }
static auto pick() { return end; }
struct Closer : Job { FILE *f; void go() override { fclose(f); } };
void as_function(FILE *) { OPEN; run([f] { fclose(f); }); fclose(f); } /* expect stdio unproved */
void as_object(FILE *) { OPEN; Closer c; c.f = f; run(c); fclose(f); } /* expect stdio unproved */
void in_struct(FILE *) { OPEN; Ops o{end}; run(&o, f); fclose(f); } /* expect stdio unproved */
void as_result(FILE *) { OPEN; run(pick(), f); fclose(f); } /* expect stdio unproved */
