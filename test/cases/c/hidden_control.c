// Control that passes through a library, a second name or a declaration.
#include <pathverify.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

static jmp_buf back;
static int gives_up(const void *a, const void *b) { longjmp(back, 1); }
void comparison_jumps(FILE *f, int *row) /* expect stdio unproved */ {
  if (setjmp(back)) fclose(f);
  else qsort(row, 2, sizeof *row, gives_up);
  fclose(f);
}

static sigjmp_buf timed_out;
static void on_alarm(int number) { siglongjmp(timed_out, 1); }
void handler_jumps(FILE *f) /* expect stdio unproved */ {
  signal(SIGALRM, on_alarm);
  if (sigsetjmp(timed_out, 1)) fclose(f);
  else pause();
  fclose(f);
}

void jumps_by_a_copy(FILE *f) /* expect stdio unproved */ {
  jmp_buf first, second;
  if (setjmp(first)) { fclose(f); fclose(f); return; }
  memcpy(second, first, sizeof second);
  longjmp(second, 1);
}

void comes_back(FILE *f) /* expect stdio unproved */ {
  ucontext_t here;
  getcontext(&here);
  fclose(f);
  setcontext(&here);
}

static pthread_mutex_t counter, sorter;
static void counts(int number) { pthread_mutex_lock(&counter); pthread_mutex_unlock(&counter); }
void is_interrupted(void) /* expect mutex unproved */ {
  signal(SIGINT, counts);
  pthread_mutex_lock(&counter);
  pthread_mutex_unlock(&counter);
}

static int keeps_lock(const void *a, const void *b) { return pthread_mutex_lock(&sorter); }
void locks_after_sorting(int *row) /* expect mutex unproved */ {
  qsort(row, 2, sizeof *row, keeps_lock);
  pthread_mutex_lock(&sorter);
  pthread_mutex_unlock(&sorter);
}

PV_RULES(property booting { event boot: boot(); all boot; });
void boot(void);
PV_ENTRY void boots_twice(void) /* expect booting unproved */ {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, boot);
  boot();
}

void finish(FILE *f) { fclose(f); }
void dispose(FILE *f) __attribute__((alias("finish")));
void closes_by_alias(FILE *f) /* expect stdio violated */ { dispose(f); fclose(f); }

extern void optional_hook(void) __attribute__((weak));
void closes_without_hook(FILE *f) /* expect stdio violated */ { if (!optional_hook) fclose(f); fclose(f); }
void asks_for_hook_twice(FILE *f) /* expect stdio verified */ { if (optional_hook) fclose(f); puts(""); if (!optional_hook) fclose(f); }

unsigned long closes_in_sizeof(FILE *f) /* expect stdio violated */ { fclose(f); return sizeof(char[fclose(f) + 2]); }
void closes_in_a_parameter(FILE *f, char row[fclose(f) + 2]) /* expect stdio violated */ { fclose(f); }
