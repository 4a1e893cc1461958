// A function that a rule names may write what any unseen function may.
struct query { int error; };
struct query *query_open(void);
void query_bind(struct query *, int *), query_step(struct query *), query_close(struct query *);
void set_output(int *);
extern int query_error;

void sets_global(void) { /* expect query unproved */
  struct query *q = query_open();
  query_error = 0;
  query_step(q);
  if (query_error) return;
  query_close(q);
}

void sets_field(void) { /* expect query unproved */
  struct query *q = query_open();
  q->error = 0;
  query_step(q);
  if (q->error) return;
  query_close(q);
}

void leaves_local(int wanted) { /* expect query verified */
  struct query *q = 0;
  if (wanted) q = query_open();
  if (wanted) query_step(q);
  if (wanted) query_close(q);
}

void bound(void) { /* expect query unproved */
  struct query *q = query_open();
  int column;
  query_bind(q, &column);
  column = 0;
  query_step(q);
  if (column) return;
  query_close(q);
}

void kept_by_unseen_code(void) { /* expect query unproved */
  struct query *q = query_open();
  int column;
  set_output(&column);
  column = 0;
  query_step(q);
  if (column) return;
  query_close(q);
}
