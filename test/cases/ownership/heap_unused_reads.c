// A read of a freed block counts, whatever becomes of the value.
#include <pathverify.h>
#include <alloca.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

PV_RULES(use heap;);

struct message {
  char *data;
  size_t length;
  long double weight;
};

void length_of_copy(struct message *m, char *out) { /* expect heap violated */
  char *data = m->data;
  free(m);
  memcpy(out, data, m->length); /* here */
}

void read_before_and_after(struct message *m, char *out) { /* expect heap violated */
  out[0] = m->length;
  free(m);
  memset(out, 0, m->length); /* here */
}

void read_in_time(struct message *m, char *out) { /* expect heap verified */
  memset(out, 0, m->length);
  free(m);
}

int size_of_array(struct message *m) { /* expect heap violated */
  free(m);
  char room[m->length];
  return sizeof room;
}

int size_in_cast(struct message *m, void *rows) { /* expect heap violated */
  free(m);
  return ((char (*)[m->length])rows)[1][0];
}

void discarded(struct message *m) { /* expect heap violated */
  free(m);
  (void)m->weight;
}

void on_the_stack(size_t size) { /* expect heap unproved */
  free(size < 64 ? alloca(size) : malloc(size));
}
