// Owners that are numbers, or elements of an array.
#include <pathverify.h>
PV_RULES(property cursor(c) {
  event open: c = cursor_open(_) when result != 0;
  event next: cursor_next(c);
  owner db: c = cursor_open(db);
  event close: cursor_close(c);
  event disconnect: db_close(db);
  all (open next* (close | disconnect) disconnect*)?;
});
void *cursor_open(int), cursor_next(void *), cursor_close(void *), db_close(int);
#define AROUND(db, work) void *c = cursor_open(db); if (!c) return; work; cursor_next(c); cursor_close(c);

void closes_another(void) /* expect cursor verified */ { AROUND(1, db_close(2)) }
void closes_its_own(void) /* expect cursor violated */ { AROUND(1, db_close(1)) }
void closes_zero(void) /* expect cursor unproved */ { AROUND(0, db_close(0)) }
void counts(int db) /* expect cursor unproved */ { AROUND(db, for (int i = 0; i < 4; i++) db_close(i)) }
void closes_an_element(int *all, int i) /* expect cursor unproved */ { AROUND(all[1], db_close(all[i])) }
void closes_the_next(int *all) /* expect cursor verified */ { AROUND(all[1], db_close(all[2])) }
void closes_an_equal_one(int a, int b) /* expect cursor unproved */ { AROUND(a, if (a == b) db_close(b)) }
static void closes_the_second(int a, int b) { AROUND(a, db_close(b)) }
void passes_one_twice(int db) /* expect cursor unproved */ { closes_the_second(db, db); }
