// What is known of a value, and what is not, at the edges of the memory model.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int more(void);
void work(void);
void complain(void) __attribute__((analyzer_noreturn));
extern pthread_mutex_t *locks;
extern unsigned power;
extern struct { int workers; } settings;
void hand_over(int fd);

void locks_by_hash(unsigned hash) /* expect mutex verified */ {
  work();
  pthread_mutex_lock(&locks[hash & power]);
  work();
  pthread_mutex_unlock(&locks[hash & power]);
}

void elements_differ(int n, int i, int j) /* expect stdio unproved */ {
  int marks[64];
  for (int k = 0; k < n; k++) marks[k] = more();
  FILE *f = fopen("a", "r");
  if (!f || (marks[i] && !marks[j])) return;
  fclose(f);
}

void tested_after_its_event(FILE *f, int early) /* expect stdio quiet */ {
  if (early) { fclose(f); return; }
  if (f) fclose(f);
}

void stops_at_a_complaint(pthread_mutex_t *m) /* expect mutex verified */ {
  if (pthread_mutex_lock(m) != 0) complain();
  pthread_mutex_unlock(m);
}

void one_for_each_worker(void) /* expect fd quiet */ {
  int fd = open("a", O_RDONLY);
  if (fd < 0) return;
  for (int i = 0; i < settings.workers; i++) hand_over(i == 0 ? fd : dup(fd));
}

void unset_on_one_path(void) /* expect fd unproved */ {
  int fd = open("a", O_RDONLY), other;
  if (fd < 0) return;
  while (more()) if (more()) other = fd;
  close(fd);
  if (more()) close(other);
}

static int tie(const void *a, const void *b) { return 0; }
void sorted_and_closed_twice(void) /* expect fd unproved */ {
  int fd = open("a", O_RDONLY);
  if (fd < 0) return;
  int both[2] = {fd, fd};
  qsort(both, 2, sizeof fd, tie);
  close(fd);
  close(both[1]);
}

static int shown = 0;
void toggle(int *flag);
void offers_the_flag(void) { toggle(&shown); }
void flag_whose_address_is_taken(void) /* expect stdio violated */ {
  FILE *f = fopen("a", "r");
  if (f && !shown) fclose(f);
}

static void *idles(void *unused) { return unused; }
void sorted_beside_a_thread(void) /* expect stdio unproved */ {
  pthread_t thread;
  FILE *f = fopen("a", "r");
  if (!f) return;
  if (pthread_create(&thread, NULL, idles, NULL) != 0) abort();
  pthread_join(thread, NULL);
  FILE *both[2] = {f, f};
  qsort(both, 2, sizeof f, tie);
  fclose(f);
  fflush(both[1]);
}
