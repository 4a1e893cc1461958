// The first arguments of a `...` are followed into a function that takes them by itself.
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static void close_two(int unused, ...) { va_list v; va_start(v, unused); close(va_arg(v, int)); close(va_arg(v, int)); va_end(v); }
static void close_mixed(int unused, ...) { va_list v; va_start(v, unused); close(va_arg(v, int)); fclose(va_arg(v, FILE *)); va_end(v); }
static void restarts(int unused, ...) {
  va_list v;
  va_start(v, unused); close(va_arg(v, int)); va_end(v);
  va_start(v, unused); close(va_arg(v, int)); va_end(v);
}
static void closes_last(int count, ...) { va_list v; va_start(v, count); while (--count) va_arg(v, int); close(va_arg(v, int)); va_end(v); }
static void skips_one(va_list *v) { va_arg(*v, int); }
static void closes_second(int unused, ...) { va_list v; va_start(v, unused); skips_one(&v); close(va_arg(v, int)); va_end(v); }
static void copies(int unused, ...) { va_list v, w; va_start(v, unused); va_copy(w, v); close(va_arg(v, int)); close(va_arg(w, int)); }
static void writes(int unused, ...) { va_list v; va_start(v, unused); *va_arg(v, int *) = 1; va_end(v); }

#define OPEN(name) int name = open("a", O_RDONLY); if (name < 0) _exit(1)
void both(void) /* expect fd verified */ { OPEN(a); OPEN(b); close_two(0, a, b); }
void one_twice(void) /* expect fd violated */ { OPEN(a); close_two(0, a, a); }
void one_too_many(void) /* expect fd violated */ { OPEN(a); OPEN(b); OPEN(c); close_two(0, a, b, c); }
void mixed(FILE *f) /* expect stdio violated */ { OPEN(a); close_mixed(0, a, f); fclose(f); }
void restarted(void) /* expect fd violated */ { OPEN(a); OPEN(b); restarts(0, a, b); close(b); }
void sixth(void) /* expect fd unproved */ { OPEN(a); closes_last(6, 0, 0, 0, 0, 0, a); close(a); }
void second(void) /* expect fd unproved */ { OPEN(a); OPEN(b); closes_second(0, a, b); close(b); }
void copied(void) /* expect fd unproved */ { OPEN(a); OPEN(b); copies(0, a, b); }
void written(void) /* expect fd violated */ { OPEN(a); int done = 0; writes(0, &done); if (!done) close(a); }

static int last_of(int count, ...) { va_list v; va_start(v, count); int last = -1; while (count--) last = va_arg(v, int); va_end(v); return last; }
void passed_twice(void) /* expect fd quiet */ { OPEN(a); close(last_of(2, a, a)); }

// A number that is joined with an unknown one is lost like a pointer.
static int last_read(int count, int first, const int *more) { int last = first; while (count--) { int row[4]; __builtin_memcpy(row, more, count); last = row[count & 3]; } return last; }
void kept_by_no_turn(const int *more) /* expect fd quiet */ { OPEN(a); close(last_read(0, a, more)); }

static int unless_no_turn(int count, int given) { int last = -1; while (count--) last = given; return last; }
void returned_by_a_turn(void) /* expect fd quiet */ { OPEN(a); close(unless_no_turn(2, a)); }
