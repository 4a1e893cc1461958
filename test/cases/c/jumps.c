// Gotos, cleanups, statement expressions, long jumps and calls that never return.
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static jmp_buf recovery;
int more(void);
static inline void close_fd(int *fd) { if (*fd >= 0) close(*fd); }
static inline void release(pthread_mutex_t **held) { pthread_mutex_unlock(*held); }
#define AUTO_CLOSE __attribute__((cleanup(close_fd)))
#define TAKE(fd) ({ int taken = (fd); (fd) = -1; taken; })
#define TRY(call) ({ int status = (call); if (status < 0) return status; status; })

int cleanup_steals(void) /* expect fd verified */ {
  AUTO_CLOSE int fd = open("a", O_RDONLY);
  if (more()) return -1;
  return TAKE(fd);
}

static int opens_and_cleans(void) { AUTO_CLOSE int fd = open("a", O_RDONLY); return fd; }
void cleanup_closed_the_result(char *c) /* expect fd violated */ {
  int fd = opens_and_cleans();
  if (fd >= 0) read(fd, c, 1); /* here */
}

void cleanup_in_a_loop(void) /* expect mutex verified */ {
  while (more()) {
    __attribute__((cleanup(release))) pthread_mutex_t *held = &lock;
    pthread_mutex_lock(held);
    if (more()) continue;
    if (more()) break;
    if (more()) goto out;
  }
out:;
}

void cleanup_after_manual_close(void) /* expect fd violated */ {
  AUTO_CLOSE int fd = open("a", O_RDONLY);
  if (more()) close(fd);
}

void scoped_guard_loop(void) /* expect mutex verified */ {
  for (int once = (pthread_mutex_lock(&lock), 1); once; once = (pthread_mutex_unlock(&lock), 0)) more();
}

int scoped_guard_returns(void) /* expect mutex violated */ {
  for (int once = (pthread_mutex_lock(&lock), 1); once; once = (pthread_mutex_unlock(&lock), 0))
    if (more()) return -1; /* here */
  return 0;
}

int macro_returns_early(void) /* expect fd violated */ {
  int fd = TRY(open("a", O_RDONLY));
  TRY(fsync(fd)); /* here */
  return close(fd);
}

int macro_returns_safely(void) /* expect fd verified */ {
  AUTO_CLOSE int fd = TRY(open("a", O_RDONLY));
  return TRY(fsync(fd));
}

void label_variable(void) /* expect mutex verified */ {
  void *out = &&done;
  if (more()) goto *out;
  pthread_mutex_lock(&lock);
  out = &&unlock;
  if (more()) goto *out;
unlock:
  pthread_mutex_unlock(&lock);
done:;
}

int interpreter_keeps_lock(const unsigned char *code) /* expect mutex violated */ {
  static void *const table[] = {&&step, &&fail, &&stop};
  pthread_mutex_lock(&lock);
step:
  goto *table[*code++];
fail:
  return -1; /* here */
stop:
  pthread_mutex_unlock(&lock);
  return 0;
}

int catches_and_closes_again(void) /* expect stdio violated */ {
  FILE *f = fopen("a", "r");
  if (!f) return -1;
  if (setjmp(recovery)) return fclose(f); /* here */
  if (fclose(f)) longjmp(recovery, 1);
  return 0;
}

void decode(jmp_buf on_error);
int unseen_code_jumps(void) /* expect stdio unproved */ {
  jmp_buf on_error;
  FILE *f = fopen("a", "r");
  if (!f) return -1;
  if (setjmp(on_error)) return -1;
  decode(on_error);
  return fclose(f);
}

void jump_skips_cleanup(void) /* expect fd violated */ {
  jmp_buf here;
  if (setjmp(here)) return;
  AUTO_CLOSE int fd = open("a", O_RDONLY);
  if (more()) longjmp(here, 0);
}

void jumps_to_the_outer(void) /* expect fd violated */ {
  jmp_buf outer, inner;
  if (setjmp(outer)) return;
  int fd = open("a", O_RDONLY);
  if (!setjmp(inner)) longjmp(outer, 1);
  close(fd);
}

void jumps_out_with_a_file(void) /* expect fd unproved */ {
  int fd = open("a", O_RDONLY);
  if (more()) longjmp(recovery, 1);
  close(fd);
}

static void die(int status) { if (status) exit(status); }
void dies_by_argument(void) /* expect fd verified */ {
  int fd = open("a", O_RDONLY);
  if (more()) { close(fd); die(1); }
  close(fd);
}

static void complain(int status) { if (status) exit(status); }
void survives_by_argument(void) /* expect fd violated */ {
  int fd = open("a", O_RDONLY);
  if (more()) { close(fd); complain(0); }
  close(fd); /* here */
}

static void close_handler(void *f) { fclose(f); }
void handler_runs_after_close(FILE *f) /* expect stdio violated */ {
  pthread_cleanup_push(close_handler, f);
  fclose(f);
  pthread_cleanup_pop(1);
}

int asm_goto_leaks(void) /* expect fd violated */ {
  int fd = open("a", O_RDONLY);
  __asm__ goto("" : : : : out);
  close(fd);
out:
  return 0;
}

void protected_call(void) /* expect fd verified */ /* when linked quiet */ {
  sigjmp_buf here;
  int fd = open("a", O_RDONLY);
  if (!sigsetjmp(here, 1)) { if (more()) siglongjmp(here, 1); }
  close(fd);
}

void retries_by_jumping(void) /* expect mutex violated */ { jmp_buf again; setjmp(again); pthread_mutex_lock(&lock); if (more()) longjmp(again, 1); pthread_mutex_unlock(&lock); }

void unreachable_default(int kind) /* expect fd verified */ { int fd = open("a", O_RDONLY); switch (kind) { case 0: close(fd); break; default: __builtin_unreachable(); } }

static void spin(void) { for (;;) pause(); }
void never_comes_back(int fd) /* expect fd verified */ { if (more()) { close(fd); spin(); } close(fd); }

void twice_before_exit(int fd) /* expect fd violated */ { close(fd); close(fd); exit(1); }

void exec_may_fail(void) /* expect fd unproved */ { int fd = open("a", O_RDONLY); if (more()) { execl("a", "a", NULL); return; } close(fd); }

void goto_backwards_reopens(void) /* expect fd violated */ { int fd; again: fd = open("a", O_RDONLY); if (more()) goto again; close(fd); }

void goto_backwards_cleans(void) /* expect fd verified */ { again:; AUTO_CLOSE int fd = open("a", O_RDONLY); if (more()) goto again; }

void sizeof_does_not_close(void) /* expect fd violated */ { int fd = open("a", O_RDONLY); (void)sizeof(close(fd)); }

void generic_selects(void) /* expect fd verified */ { int fd = open("a", O_RDONLY); _Generic(fd, int: close, default: fsync)(fd); }

void assembly_writes_a_flag(void) /* expect fd unproved */ { int keep = 0, fd = open("a", O_RDONLY); __asm__("" : "+r"(keep)); if (!keep) close(fd); }
