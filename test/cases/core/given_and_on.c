// Patterns that depend on how a call is written, and objects that a call is not passed.
enum { PLAIN, SEALED };
enum { NOTE, FATAL };
struct via { int hops; void *session; };
extern void *current;
void *begin(int mode), put(void *), end(void *), put_through(const struct via *), put_current(void);
void report(int level, ...);

void puts_sealed(void) /* expect session violated */ { void *s = begin(SEALED); put(s); end(s); }
void puts_plain(void) /* expect session verified */ { void *s = begin(PLAIN); put(s); end(s); }
void puts_any(int mode) /* expect session verified */ { void *s = begin(mode); put(s); end(s); }
void loses_sealed(void) /* expect session violated */ { begin(SEALED); }

void puts_through(struct via *v) /* expect session verified */ { put_through(v); end(v->session); }
void puts_through_late(struct via *v) /* expect session violated */ { end(v->session); put_through(v); }
void puts_current_late(void) /* expect session violated */ { end(current); put_current(); }

void dies(void *s) /* expect session verified */ { end(s); report(FATAL); end(s); }
void notes(void *s) /* expect session violated */ { end(s); report(NOTE); end(s); }
void may_die(void *s, int level) /* expect session violated */ { end(s); report(level); end(s); }
