// `ignore ... except`, and `assuming result == s` for a number.
int slot_take(void), slot_refill(int);
void slot_read(int), slot_give(int), complain(void);

void reads_after_failure(void) /* expect slot violated */ {
  int s = slot_take();
  if (s < 0) slot_read(s); /* here */
  slot_give(s);
}

void gives_after_failure(void) /* expect slot verified */ {
  int s = slot_take();
  if (s >= 0) slot_read(s);
  slot_give(s);
}

void never_tests(void) /* expect slot verified */ {
  int s = slot_take();
  slot_read(s);
  slot_give(s);
}

// The call may be what ends the process.
void complains_first(void) /* expect slot quiet */ {
  int s = slot_take();
  if (s < 0) complain();
  slot_read(s);
  slot_give(s);
}

void gives_result(void) /* expect slot verified */ {
  int s = slot_take();
  if (s < 0) return;
  slot_give(slot_refill(s));
}

void gives_both(void) /* expect slot violated */ {
  int s = slot_take();
  if (s < 0) return;
  slot_give(slot_refill(s));
  slot_give(s); /* here */
}

void leaks_on_failure(void) /* expect slot violated */ {
  int s = slot_take();
  if (s < 0) return;
  if (slot_refill(s) == -1) return;
  slot_give(s);
}
