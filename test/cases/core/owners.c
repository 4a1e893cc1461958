// An event on an owner happens to each object that it owns.
struct cursor;
struct db *db_around(struct cursor *);
struct cursor *cursor_open(struct db *);
void cursor_next(struct cursor *), cursor_close(struct cursor *), cursor_move(struct cursor *, struct db *);
void db_close(struct db *), db_abort(struct db *);

void ends_with_owner(struct db *db) /* expect cursor verified */ {
  struct cursor *first = cursor_open(db), *second = cursor_open(db);
  cursor_next(first);
  cursor_next(second);
  db_close(db);
}

void outlives_owner(struct db *db) /* expect cursor violated */ {
  struct cursor *c = cursor_open(db);
  db_close(db);
  cursor_next(c); /* here */
}

void outlives_another(struct db *db, struct db *other) /* expect cursor verified */ {
  struct cursor *c = cursor_open(db);
  db_close(other);
  cursor_next(c);
  cursor_close(c);
}

static void shuts(struct db *db) { db_abort(db); }

void outlives_owner_in_callee(struct db *db) /* expect cursor violated */ {
  struct cursor *c = cursor_open(db);
  shuts(db);
  cursor_close(c); /* here */
}

void changes_owner(struct db *db, struct db *other) /* expect cursor verified */ {
  struct cursor *c = cursor_open(db);
  cursor_move(c, other);
  db_close(db);
  cursor_next(c);
  db_close(other);
}

void outlives_new_owner(struct db *db, struct db *other) /* expect cursor violated */ {
  struct cursor *c = cursor_open(db);
  cursor_move(c, other);
  db_close(other);
  cursor_next(c); /* here */
}

void ends_with_returned_owner(struct db *db) /* expect cursor verified */ {
  db_close(db_around(cursor_open(db)));
}

void outlives_returned_owner(struct db *db) /* expect cursor violated */ {
  struct cursor *c = cursor_open(db);
  db_close(db_around(c));
  cursor_next(c); /* here */
}
