#include <pathverify.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>
PV_RULES(use blocking; extend blocking { event wait: fetch(_); });

static pthread_mutex_t a, b;
static pthread_cond_t changed;
void fetch(int);

void own_wait(void) /* expect blocking violated */ { pthread_mutex_lock(&a); fetch(1); /* here */ pthread_mutex_unlock(&a); }
void polls(int fd, char *c) /* expect blocking verified */ { pthread_mutex_lock(&a); recv(fd, c, 1, MSG_DONTWAIT); pthread_mutex_unlock(&a); }
void backs_off(void) /* expect blocking verified */ {
  while (pthread_mutex_trylock(&a) != 0) usleep(10);
  pthread_mutex_unlock(&a);
}
void waits_with_another(void) /* expect blocking violated */ {
  pthread_mutex_lock(&b); pthread_mutex_lock(&a);
  pthread_cond_wait(&changed, &a); /* here */
  pthread_mutex_unlock(&a); pthread_mutex_unlock(&b);
}
void awaits_child(FILE *child) /* expect blocking violated */ { pthread_mutex_lock(&a); pclose(child); pthread_mutex_unlock(&a); }
