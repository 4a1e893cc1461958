// What a library finds may be the very object that it was given.
#include <stdlib.h>
#include <string.h>

struct session { int id; };
struct entry { int key; struct session *session; };
void begin(struct session *), end(struct session *);
int by_key(const void *, const void *);

void ends_twice(void) /* expect session unproved */ {
  struct session own;
  begin(&own);
  struct entry table[1] = {{0, &own}}, key = {0};
  struct entry *found = bsearch(&key, table, 1, sizeof key, by_key);
  if (found) end(found->session);
  end(&own);
}

static int ends_entry(const void *key, const void *entry) {
  end(((const struct entry *)entry)->session);
  return 0;
}

void hands_on_what_was_lost(_Bool clears) /* expect session unproved */ {
  struct session own, *kept = &own;
  begin(&own);
  end(&own);
  memset(&kept, 0, clears * sizeof kept);
  struct entry one = {0, kept};
  bsearch(&one, &one, 1, sizeof one, ends_entry);
}
