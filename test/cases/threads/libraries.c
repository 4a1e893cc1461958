// What functions without a body do to the memory and the objects of threads.
#include <fcntl.h>
#include <pathverify.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

PV_RULES(property section { event enter, leave; all (enter leave)*; });
#define SECTION() do { PV_EMIT(enter); PV_EMIT(leave); } while (0)

static void run_two(void *(*task)(void *), void *first, void *second) {
  pthread_t a, b;
  pthread_create(&a, 0, task, first);
  pthread_create(&b, 0, task, second);
  pthread_join(a, 0);
  pthread_join(b, 0);
}

static int mode;
static void *obeys_the_mode(void *id) { if ((mode == 3) == (id != 0)) SECTION(); return 0; }
PV_ENTRY void threads_agree_on_an_output(void) /* expect section verified */ {
  scanf("%d", &mode);
  run_two(obeys_the_mode, 0, (void *)1);
}

static struct { long pad[20]; int ready; } state;
static void *copies_the_state(void *id) {
  if (id) { state.ready = 1; return 0; }
  __typeof__(state) copy = state;
  if (copy.ready) PV_EMIT(leave);
  return 0;
}
PV_ENTRY void a_copy_sees_other_threads(void) /* expect section violated */ {
  state.ready = 0;
  run_two(copies_the_state, 0, &mode);
}

static void *reads_the_option_index(void *unused) { if (optind != 1) SECTION(); return 0; }
PV_ENTRY void a_library_changes_its_global(int argc, char **argv) /* expect section unproved */ {
  optind = 1;
  getopt(argc, argv, "a");
  run_two(reads_the_option_index, 0, 0);
}

static void *closes(void *fd) { if (fd) close(*(int *)fd); return 0; }
static void *writes(void *fd) { write(*(int *)fd, "", 1); return 0; }
PV_ENTRY void closed_after_it_is_taken_over(void) /* expect fd unproved */ {
  int fd = open("a", O_WRONLY);
  if (fd < 0) return;
  FILE *file = fdopen(fd, "w");
  run_two(closes, &fd, 0);
  if (file) fclose(file);
}
PV_ENTRY void used_before_it_is_taken_over(void) /* expect fd quiet */ {
  int fd = open("a", O_WRONLY);
  if (fd < 0) return;
  run_two(writes, &fd, &fd);
  FILE *file = fdopen(fd, "w");
  if (file) fclose(file); else close(fd);
}

static int by_address(const void *a, const void *b) { return memcmp(a, b, sizeof(FILE *)); }
static void *sorts(void *unused) {
  FILE *files[2] = {fopen("a", "r"), fopen("b", "r")}, *first = files[0];
  if (!files[0] || !files[1]) abort();
  qsort(files, 2, sizeof *files, by_address);
  fclose(files[1]);
  fclose(first);
  return 0;
}
PV_ENTRY void a_callback_moves_objects(void) /* expect stdio unproved */ { run_two(sorts, 0, 0); }

void inspect(int *const *flag);
static void *shows_its_flag(void *unused) {
  int flag = 0, *pointer = &flag;
  inspect(&pointer);
  if (flag) SECTION();
  return 0;
}
PV_ENTRY void written_behind_a_pointer_to_const(void) /* expect section unproved */ { run_two(shows_its_flag, 0, 0); }
