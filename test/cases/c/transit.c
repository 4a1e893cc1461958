// Objects that travel: through realloc, va_arg, parameters, callbacks and chains of pointers.
#include <fcntl.h>
#include <pathverify.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOCK pthread_mutex_lock
#define UNLOCK pthread_mutex_unlock
typedef pthread_mutex_t Mutex;
struct link { struct link *next; FILE *file; };
static Mutex first, second;
static struct link *head;

static void *allocate(size_t size) {
  void *block = malloc(size);
  if (!block) abort();
  return block;
}

void grows(void) /* expect stdio verified */ {
  FILE **files = allocate(sizeof *files);
  files[0] = fopen("a", "r");
  FILE **more = realloc(files, 2 * sizeof *files);
  if (more) files = more;
  if (files[0]) fclose(files[0]);
  free(files);
}

void grows_or_gives_up(void) /* expect stdio quiet */ {
  FILE **files = allocate(sizeof *files);
  files[0] = fopen("a", "r");
  if (!(files = realloc(files, 2 * sizeof *files))) abort();
  if (files[0]) fclose(files[0]);
  free(files);
}

void grows_and_closes_twice(void) /* expect stdio violated */ {
  FILE **files = allocate(sizeof *files), *file = files[0] = fopen("a", "r");
  if (!file || !(files = realloc(files, 2 * sizeof *files))) abort();
  fclose(files[0]);
  fclose(file); /* here */
  free(files);
}

void loses_the_block_if_it_cannot_grow(void) /* expect stdio unproved */ {
  FILE **files = allocate(sizeof *files);
  files[0] = fopen("a", "r");
  if (!(files = realloc(files, 2 * sizeof *files))) return;
  if (files[0]) fclose(files[0]);
  free(files);
}

void shifts_and_closes_twice(size_t count) /* expect fd unproved */ {
  int fd = open("a", O_RDONLY), row[4] = {0, fd};
  memmove(row, row + 1, count * sizeof *row);
  if (fd < 0) return;
  close(row[0]);
  close(fd);
}

static void close_all(int count, ...) {
  va_list list;
  va_start(list, count);
  while (count--) close(va_arg(list, int));
  va_end(list);
}

void closes_through_a_list(void) /* expect fd quiet */ {
  int fd = open("a", O_RDONLY);
  if (fd >= 0) close_all(1, fd);
}

void closes_through_a_list_and_again(void) /* expect fd unproved */ {
  int fd = open("a", O_RDONLY);
  if (fd < 0) return;
  close_all(1, fd);
  close(fd);
}

void stores_in_its_own_copy(struct link link) /* expect stdio violated */ {
  link.file = fopen("a", "r");
}

PV_ENTRY void leaves_a_stream_behind_a_global(void) /* expect stdio violated */ {
  head = allocate(sizeof *head);
  head->next = allocate(sizeof *head);
  head->next->file = fopen("a", "r");
}

static void forget_file(void) { head->next->file = NULL; }

PV_ENTRY void callee_overwrites_the_end_of_a_chain(void) /* expect stdio violated */ {
  head = allocate(sizeof *head);
  head->next = allocate(sizeof *head);
  head->next->file = fopen("a", "r");
  forget_file();
}

static pthread_once_t once = PTHREAD_ONCE_INIT;
static void prepare(void) { LOCK(&first); UNLOCK(&first); }

PV_ENTRY void prepares_once(void) /* expect mutex verified */ {
  pthread_once(&once, prepare);
}

PV_ENTRY void prepares_once_under_the_same_lock(void) /* expect mutex unproved */ {
  LOCK(&first);
  pthread_once(&once, prepare);
  UNLOCK(&first);
}

static void swap(Mutex **a, Mutex **b) { Mutex *old = *a; *a = *b; *b = old; }

PV_ENTRY void copies_an_address_in_a_loop(int turns) /* expect mutex verified */ {
  Mutex *a = &first, *b = &first;
  LOCK(&first);
  while (turns-- > 0) swap(&a, &b);
  UNLOCK(a);
}

PV_ENTRY void walks_to_an_end_that_lies_ahead(unsigned n) /* expect mutex quiet */ {
  char row[4];
  int turns = 0;
  for (char *at = row; at < row + (n & 1) + 1; at++) turns++;
  if (turns == 0) UNLOCK(&second);
}

void tells_two_descriptors_apart(void) /* expect fd quiet */ {
  int fds[2] = {open("a", O_RDONLY), open("b", O_RDONLY)};
  if (fds[0] < 0 || fds[1] < 0) abort();
  if (fds[0] == fds[1]) return;
  close(fds[0]);
  close(fds[1]);
}

void shifts_another_over_it(size_t count) /* expect stdio unproved */ {
  FILE *a = fopen("a", "r"), *b = fopen("b", "r"), *row[3] = {a, b, a};
  if (!a || !b) abort();
  memmove(row + 1, row, count * sizeof *row);
  fclose(b);
  fclose(row[2]);
}

static Mutex *current;

PV_ENTRY void leaves_a_new_lock_held(void) /* expect mutex violated */ {
  LOCK(current = allocate(sizeof *current));
}

void tells_two_blocks_apart(void) /* expect mutex quiet */ {
  Mutex *a = allocate(sizeof *a), *b = allocate(sizeof *b);
  if (a == b) UNLOCK(a);
}

void tells_two_other_descriptors_apart(void) /* expect fd quiet */ {
  int first = open("a", O_RDONLY), second = open("b", O_RDONLY);
  if (first < 0 || second < 0) abort();
  if (first == second) open("c", O_RDONLY);
  close(first);
  close(second);
}

struct locks { Mutex *first, *second; };
struct ring { struct locks locks; struct ring *next; };
static struct ring *ring;
static struct locks both(Mutex *a, Mutex *b) { struct locks locks = {a, b}; return locks; }

PV_ENTRY void unlocks_through_a_ring(int turns) /* expect mutex quiet */ {
  Mutex *a = allocate(sizeof *a), *b = allocate(sizeof *b);
  LOCK(a);
  LOCK(b);
  ring = allocate(sizeof *ring);
  ring->next = allocate(sizeof *ring);
  ring->next->next = ring;
  ring->locks = both(a, b);
  ring->next->locks = both(a, b);
  for (int turn = 0; turn < turns; turn++) {}
  ring->locks.second = b;
  UNLOCK(a);
  UNLOCK(ring->next->locks.second);
}

void shifts_over_an_unknown_element(_Bool at) /* expect stdio quiet */ {
  FILE *a = fopen("a", "r"), *b = fopen("b", "r"), *row[3] = {b, a, a};
  if (!a || !b) abort();
  row[at] = b;
  memmove(row, row + 1, 2 * sizeof *row);
  fclose(b);
  fclose(row[at]);
}

void counts_round_a_byte(unsigned char n) /* expect mutex quiet */ {
  unsigned long count = n;
  for (unsigned char i = 254; i != 1; i++) count++;
  if (count > 1000) {
    LOCK(&first);
    LOCK(&first);
  }
}
