// A field owns a reference if some function stores one of its own there.
#include <pathverify.h>
#include <stdlib.h>
PV_RULES(property refs(o) {
  ignore o == 0;
  event get: obj_ref(o);
  event put: obj_unref(o);
  borrows obj_work(o);
  counted get/put;
});
struct obj;
void obj_ref(obj *), obj_unref(obj *), obj_work(obj *), log_line(const char *);

struct view { obj *image; obj *parent; char *name; };
void view_set(view *v, obj *o) /* expect refs verified */ { obj_ref(o); obj_unref(v->image); v->image = o; }
void view_free(view *v) /* expect refs verified */ { obj_unref(v->image); free(v->name); free(v); }

struct font { obj *glyphs; obj *parent; };
void font_init(font *f, obj *o, obj *parent) /* expect refs verified */ { obj_ref(o); f->glyphs = o; f->parent = parent; }
void font_free(font *f) /* expect refs violated */ /* here */ { free(f); }
void font_finish(font *f);
void font_free_elsewhere(font *f) { font_finish(f); free(f); }

class Reader {
public:
  void open(obj *o);
  ~Reader();
private:
  obj *source;
};
void Reader::open(obj *o) /* expect refs verified */ { source = o; obj_ref(source); }
Reader::~Reader() /* expect refs violated */ /* here */ { if (source) log_line("done"); }

// Its users may have to close it first.
class Writer {
public:
  explicit Writer(obj *o);
  void close();
  ~Writer();
private:
  obj *target;
};
Writer::Writer(obj *o) /* expect refs verified */ : target(o) { obj_ref(target); }
void Writer::close() /* expect refs verified */ { obj_unref(target); target = nullptr; }
Writer::~Writer() { log_line("done"); }

struct db { obj *current; obj *pinned; int reads; };
void db_read(db *d) /* expect refs verified */ {
  obj *o = d->current;
  obj_ref(o);
  d->reads++;
  obj_unref(o);
}
void db_forgets(db *d) /* expect refs violated */ {
  obj *o = d->current;
  obj_ref(o);
  d->reads++;
} /* here */
void db_wraps(db *d) /* expect refs unproved */ { obj_ref(d->current); }

void db_peek(db *d) /* expect refs verified */ { obj_ref(d->pinned); d->reads++; obj_unref(d->pinned); }
void db_pin(db *d) /* expect refs unproved */ { obj_ref(d->pinned); d->reads++; }
void db_unpin(db *d) /* expect refs unproved */ { obj_unref(d->pinned); }
