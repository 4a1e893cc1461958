// A callee that loops over an array or a list meets all of its elements.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

struct node { int fd; pthread_mutex_t lock; struct node *next, *left, *right; };

static void close_array(int *fds, int n) { for (int i = 0; i < n; i++) close(fds[i]); }
static void close_list(struct node *n) { for (; n; n = n->next) close(n->fd); }
static void close_tree(struct node *n) { if (n) { close_tree(n->left); close_tree(n->right); close(n->fd); } }
static void visit_list(struct node *n) {
  for (; n; n = n->next) { pthread_mutex_lock(&n->lock); pthread_mutex_unlock(&n->lock); }
}

void array(int *fds, int n) { close_array(fds, n); } /* expect fd verified */
void list(struct node *n) { close_list(n); } /* expect fd verified */
void element_again(int *fds) { close_array(fds, 5); close(fds[2]); } /* expect fd violated */
void element_first(int *fds, int n) { close(fds[50]); close_array(fds, n); } /* expect fd unproved */
void shifted(int *fds, int n) { close_array(fds, n); close_array(fds + 1, n - 1); } /* expect fd unproved */

void third_node(void) { /* expect fd unproved */
  int fd = open("/dev/null", O_RDONLY);
  struct node c = {fd}, b = {-1, .next = &c}, a = {-1, .next = &b};
  close_list(&a);
  close(fd);
}

void deep_leaf(int fd) { /* expect fd unproved */
  struct node e = {fd}, d = {-1, .left = &e}, c = {-1, .right = &d}, b = {-1, .left = &c}, a = {-1, .left = &b};
  close_tree(&a);
  close(fd);
}

void third_lock(void) { /* expect mutex unproved */
  struct node c = {0}, b = {.next = &c}, a = {.next = &b};
  pthread_mutex_lock(&c.lock);
  visit_list(&a);
  pthread_mutex_unlock(&c.lock);
}

void long_way(struct node *n) { /* expect fd unproved */
  close(n->next->next->next->next->next->next->next->fd);
  close(n->next->next->next->next->next->next->next->fd);
}

void ring_of_one(struct node *n) { /* expect mutex unproved */
  if (n->next != n) return;
  pthread_mutex_lock(&n->lock);
  pthread_mutex_lock(&n->next->lock);
  pthread_mutex_unlock(&n->next->lock);
  pthread_mutex_unlock(&n->lock);
}

struct entry { FILE *file; TAILQ_ENTRY(entry) link; };
TAILQ_HEAD(queue, entry);

void queued(struct queue *queue) { /* expect stdio unproved */
  struct entry *entry = malloc(sizeof *entry);
  FILE *file = fopen("/dev/null", "r");
  if (!entry || !file) abort();
  entry->file = file;
  TAILQ_INSERT_TAIL(queue, entry, link);
  fclose(file);
  fclose(TAILQ_FIRST(queue)->file);
}

static struct node *skip(struct node *n, int count) { while (count--) n = n->next; return n; }
static int largest(int *fds, int n) { int most = -1; for (int i = 0; i < n; i++) if (fds[i] > most) most = fds[i]; return most; }

void node_handed_back(int fd, int count) { /* expect fd unproved */
  struct node d = {fd}, c = {-1, .next = &d}, b = {-1, .next = &c}, a = {-1, .next = &b};
  close(skip(&a, count)->fd);
  close(fd);
}

void element_handed_back(int fd, int n) { int fds[8] = {-1, -1, -1, fd}; close(largest(fds, n)); close(fd); } /* expect fd unproved */
