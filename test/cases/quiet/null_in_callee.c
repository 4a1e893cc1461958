// The only path that loses the descriptor crashes in a callee first.
#include <stdlib.h>
#include <unistd.h>

struct link {
  int fd, state;
};
struct link *adopt(int fd);
void drop(struct link *link);

static struct link *adopt_securely(int fd) { return NULL; }
static int state_of(struct link *link) { return link->state; }

void serve(int secure) { /* expect fd quiet */
  int fd = dup(0);
  if (fd < 0)
    return;
  struct link *link = secure ? adopt_securely(fd) : adopt(fd);
  if (state_of(link) != 1)
    drop(link);
}
