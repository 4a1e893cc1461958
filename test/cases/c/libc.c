// The default packs in the idioms of system programming.
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <threads.h>
#include <unistd.h>

int more(void);

int spawns(void) /* expect fd verified */ {
  int p[2];
  if (pipe(p)) return -1;
  pid_t child = fork();
  if (child == 0) { dup2(p[1], 1); close(p[0]); close(p[1]); _exit(0); }
  close(p[1]);
  if (child < 0) { close(p[0]); return -1; }
  return p[0];
}

int second_pipe_fails(int *in, int *out) /* expect fd violated */ {
  int a[2], b[2];
  if (pipe(a) || pipe(b)) return -1; /* here */
  close(a[0]); close(b[1]);
  *in = a[1]; *out = b[0];
  return 0;
}

void pipes_in_a_matrix(void) /* expect fd verified */ {
  int p[2][2] = {{-1, -1}, {-1, -1}};
  if (pipe(p[0]) == 0) pipe(p[1]);
  for (int i = 0; i < 2; i++) for (int j = 0; j < 2; j++) if (p[i][j] != -1) close(p[i][j]);
}

void redirects(void) /* expect fd verified */ { int fd = open("a", O_RDONLY); if (fd < 0) return; dup2(fd, 0); if (fd > 2) close(fd); }

void saved_stdout_leaks(int fd) /* expect fd violated */ { int saved = dup(1); dup2(fd, 1); dup2(saved, 1); }

void fdopen_failure_leaks(void) /* expect fd violated */ { FILE *f = fdopen(open("a", O_RDONLY), "r"); if (f) fclose(f); }

int tries_addresses(struct sockaddr *a, int n) /* expect fd verified */ {
  int s = -1;
  for (int i = 0; i < n; i++) {
    if ((s = socket(AF_INET, SOCK_STREAM, 0)) < 0) continue;
    if (connect(s, &a[i], sizeof *a) == 0) break;
    close(s);
    s = -1;
  }
  return s;
}

void uses_the_last_failure(struct sockaddr *a, int n) /* expect fd violated */ {
  int s = -1;
  for (int i = 0; i < n; i++) {
    if ((s = socket(AF_INET, SOCK_STREAM, 0)) < 0) continue;
    if (connect(s, &a[i], sizeof *a) == 0) break;
    close(s);
  }
  if (s >= 0) close(s); /* here */
}

void serves(int s) /* expect fd verified */ { for (;;) { int c = TEMP_FAILURE_RETRY(accept(s, 0, 0)); if (c < 0) continue; send(c, "", 1, 0); close(c); } }

void server_drops_clients(int s) /* expect fd violated */ { for (;;) { int c = accept(s, 0, 0); if (more()) continue; close(c); } }

void walks(int parent) /* expect fd verified */ /* expect stdio verified */ {
  int fd = openat(parent, "a", O_RDONLY);
  if (fd < 0) return;
  DIR *d = fdopendir(fd);
  if (!d) { close(fd); return; }
  while (readdir(d)) walks(fd);
  closedir(d);
}

int search_leaks_the_directory(void) /* expect stdio violated */ {
  DIR *d = opendir(".");
  if (!d) return -1;
  for (struct dirent *e; (e = readdir(d));) if (e->d_name[0] == 'x') return 1; /* here */
  return closedir(d);
}

void reopens(void) /* expect stdio quiet */ { FILE *f = fopen("a", "r"); if (f && (f = freopen("b", "r", f))) fclose(f); }

int times_out_locked(mtx_t *m, cnd_t *c, struct timespec *t) /* expect mutex violated */ {
  mtx_lock(m);
  while (more()) if (cnd_timedwait(c, m, t) == thrd_timedout) return -1; /* here */
  mtx_unlock(m);
  return 0;
}

void backs_off(pthread_mutex_t *a, pthread_mutex_t *b) /* expect mutex verified */ {
  for (;;) { pthread_mutex_lock(a); if (!pthread_mutex_trylock(b)) break; pthread_mutex_unlock(a); }
  pthread_mutex_unlock(b);
  pthread_mutex_unlock(a);
}

void tries_then_waits(pthread_mutex_t *m) /* expect mutex verified */ { if (pthread_mutex_trylock(m)) pthread_mutex_lock(m); pthread_mutex_unlock(m); }

void orders_by_address(pthread_mutex_t *a, pthread_mutex_t *b) /* expect mutex verified */ {
  if (a == b) return;
  pthread_mutex_lock(a < b ? a : b);
  pthread_mutex_lock(a < b ? b : a);
  pthread_mutex_unlock(a);
  pthread_mutex_unlock(b);
}
