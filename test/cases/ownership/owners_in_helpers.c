// An owner's event counts, whichever function links or ends it.
#include <pathverify.h>

PV_RULES(
  property cursor(c) {
    event open: c = cursor_open(_) when result != 0;
    event next: cursor_next(c);
    owner db: c = cursor_open(db) | cursor_move(c, db);
    event close: cursor_close(c);
    event disconnect: db_close(db);
    all (open next* (close | disconnect) disconnect*)?;
  }
);

struct db;
struct cursor *cursor_open(struct db *);
void cursor_next(struct cursor *), cursor_close(struct cursor *), cursor_move(struct cursor *, struct db *);
void db_close(struct db *);
int coin(void);

static void move_and_close_new(struct cursor *cursor, struct db *to) {
  cursor_move(cursor, to);
  db_close(to);
}

void used_after_new_owner(struct db *first, struct db *second) { /* expect cursor violated */
  struct cursor *cursor = cursor_open(first);
  if (!cursor)
    return;
  move_and_close_new(cursor, second);
  cursor_next(cursor);
}

void ended_by_new_owner(struct db *first, struct db *second) { /* expect cursor verified */
  struct cursor *cursor = cursor_open(first);
  if (cursor)
    move_and_close_new(cursor, second);
}

static void move_and_close_old(struct cursor *cursor, struct db *from, struct db *to) {
  cursor_move(cursor, to);
  db_close(from);
}

void outlives_old_owner(struct db *first, struct db *second) { /* expect cursor unproved */
  struct cursor *cursor = cursor_open(first);
  if (cursor)
    move_and_close_old(cursor, first, second);
}

static void close_either(struct db *first, struct db *second) { db_close(coin() ? first : second); }

void owner_may_be_closed(struct db *first, struct db *second) { /* expect cursor unproved */
  struct cursor *cursor = cursor_open(first);
  if (!cursor)
    return;
  close_either(first, second);
  cursor_next(cursor);
  cursor_close(cursor);
}
