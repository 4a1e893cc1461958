// A worker takes each job from a list that unseen code shortens, so each turn closes another descriptor.
#include <pthread.h>
#include <unistd.h>

struct job { int fd; };
struct list { struct job *head; int length; };
struct list *list_new(void);
void list_drop_head(struct list *);
static struct list *jobs;

static void *works(void *unused) {
  while (jobs->length) {
    fsync(jobs->head->fd);
    close(jobs->head->fd);
    list_drop_head(jobs);
  }
  return 0;
}

void hires(void) /* expect fd quiet */ {
  pthread_t worker;
  jobs = list_new();
  pthread_create(&worker, 0, works, 0);
  pthread_join(worker, 0);
}
