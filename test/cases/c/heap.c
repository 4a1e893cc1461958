// Handles and locks that live in heap blocks and linked lists.
#include <fcntl.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct link { struct link *next; };
struct node { int fd, refs; struct node *next; char *name; pthread_mutex_t lock; struct link link; };
#define NODE_OF(p) ((struct node *)((char *)(p) - offsetof(struct node, link)))
int more(void);
void enlist(struct node *);
struct node *find(int key);

struct node *creates(void) /* expect fd verified */ {
  struct node *n = calloc(1, sizeof *n);
  if (!n) return NULL;
  if ((n->fd = open("a", O_RDONLY)) < 0) goto no_file;
  if (!(n->name = malloc(8))) goto no_name;
  return n;
no_name:
  close(n->fd);
no_file:
  free(n);
  return NULL;
}

struct node *frees_the_owner(void) /* expect fd violated */ {
  struct node *n = calloc(1, sizeof *n);
  if (!n) return NULL;
  n->fd = open("a", O_RDONLY);
  if (more()) return n;
  free(n); /* here */
  return NULL;
}

int loses_the_owner(void) /* expect fd violated */ {
  struct node *n = malloc(sizeof *n);
  if (!n) return -1;
  n->fd = open("a", O_RDONLY);
  return 0;
}

void owner_handed_over(void) /* expect fd quiet */ {
  struct node *n = malloc(sizeof *n);
  if (!n) return;
  n->fd = open("a", O_RDONLY);
  enlist(n);
}

struct link *returns_an_inner_pointer(void) /* expect fd verified */ {
  struct node *n = malloc(sizeof *n);
  if (!n) return NULL;
  n->fd = open("a", O_RDONLY);
  return &n->link;
}

void container_closed_twice(struct node *n) /* expect fd violated */ {
  struct link *l = &n->link;
  close(NODE_OF(l)->fd);
  close(n->fd); /* here */
}

void container_unlocks(struct node *n) /* expect mutex verified */ {
  pthread_mutex_lock(&n->lock);
  pthread_mutex_unlock(&NODE_OF(&n->link)->lock);
}

void destroys_a_list(struct node *n) /* expect fd verified */ {
  for (struct node *next; n; n = next) { next = n->next; close(n->fd); free(n); }
}

void list_closes_the_head_again(struct node *head) /* expect fd violated */ {
  for (struct node *n = head; n; n = n->next) close(n->fd);
  if (head) close(head->fd);
}

void list_closes_ahead(struct node *n) /* expect fd violated */ {
  for (; n; n = n->next) {
    close(n->fd);
    if (n->next) close(n->next->fd);
  }
}

void hand_over_hand(struct node *n) /* expect mutex quiet */ {
  pthread_mutex_lock(&n->lock);
  while (n->next) {
    struct node *next = n->next;
    pthread_mutex_lock(&next->lock);
    pthread_mutex_unlock(&n->lock);
    n = next;
  }
  pthread_mutex_unlock(&n->lock);
}

void unlocks_the_next(struct node *n) /* expect mutex unproved */ {
  while (n->next) { pthread_mutex_lock(&n->lock); n = n->next; pthread_mutex_unlock(&n->lock); }
}

static void unref(struct node *n) { if (--n->refs == 0) { close(n->fd); free(n); } }
void counts_references(void) /* expect fd verified */ {
  struct node *n = malloc(sizeof *n);
  if (!n) return;
  n->fd = open("a", O_RDONLY);
  n->refs = 2;
  unref(n);
  unref(n);
}

void frees_while_locked(struct node *n) /* expect mutex violated */ {
  pthread_mutex_lock(&n->lock);
  if (--n->refs == 0) { free(n); return; }
  pthread_mutex_unlock(&n->lock);
}

void survives_realloc(void) /* expect fd quiet */ {
  int *fds = malloc(sizeof *fds);
  if (!fds) return;
  fds[0] = open("a", O_RDONLY);
  int *grown = realloc(fds, 2 * sizeof *fds);
  if (grown) fds = grown;
  close(fds[0]);
  free(fds);
}

void cycle_is_lost(void) /* expect fd violated */ {
  struct node *n = malloc(sizeof *n);
  if (!n) return;
  n->next = n;
  n->fd = open("a", O_RDONLY);
}

void callee_may_replace_it(struct node *n) /* expect fd quiet */ { close(n->fd); enlist(n); close(n->fd); }

void callee_may_open_it(void) /* expect fd quiet */ { struct node n = {.fd = -1}; enlist(&n); close(n.fd); }

void looks_up_twice(int key) /* expect mutex quiet */ { pthread_mutex_lock(&find(key)->lock); pthread_mutex_unlock(&find(key)->lock); }

int looks_up_and_keeps_it(int key) /* expect mutex unproved */ { pthread_mutex_lock(&find(key)->lock); if (more()) return -1; pthread_mutex_unlock(&find(key)->lock); return 0; }

void found_node_stays_locked(int key) /* expect mutex unproved */ { struct node *n = find(key); pthread_mutex_lock(&n->lock); if (more()) return; pthread_mutex_unlock(&n->lock); }

void frees_a_parameter_owner(struct node *n) /* expect fd violated */ { n->fd = open("a", O_RDONLY); free(n); }

void frees_the_outer_only(void) /* expect fd violated */ {
  struct node *n = malloc(sizeof *n);
  if (!n) return;
  if ((n->next = malloc(sizeof *n))) n->next->fd = open("a", O_RDONLY);
  free(n);
}

void two_blocks_of_one_site(void) /* expect fd violated */ {
  struct node *n[2];
  for (int i = 0; i < 2; i++) { if (!(n[i] = malloc(sizeof **n))) abort(); n[i]->fd = open("a", O_RDONLY); }
  close(n[1]->fd);
}

static struct node *make(void) { struct node *n = malloc(sizeof *n); if (!n) abort(); n->fd = open("a", O_RDONLY); return n; }
void two_blocks_of_one_maker(void) /* expect fd verified */ { struct node *a = make(), *b = make(); close(a->fd); close(b->fd); free(a); free(b); }

void stack_block_is_lost(void) /* expect fd violated */ { int *fd = __builtin_alloca(sizeof *fd); *fd = open("a", O_RDONLY); }

void unlinks_and_closes(struct node **p, int key) /* expect fd verified */ {
  while (*p) { struct node *n = *p; if (n->refs == key) { *p = n->next; close(n->fd); free(n); } else p = &n->next; }
}

void closes_a_list_twice(struct node *head) /* expect fd unproved */ {
  for (struct node *n = head->next; n; n = n->next) close(n->fd);
  for (struct node *n = head->next; n; n = n->next) fsync(n->fd);
}

void locks_a_whole_list(struct node *head) /* expect mutex quiet */ {
  for (struct node *n = head; n; n = n->next) pthread_mutex_lock(&n->lock);
  for (struct node *n = head; n; n = n->next) pthread_mutex_unlock(&n->lock);
}

void remembers_a_closed_node(struct node *n) /* expect fd unproved */ {
  struct node *best = NULL;
  for (; n; n = n->next) { close(n->fd); if (more()) best = n; }
  if (best) fsync(best->fd);
}

void locks_the_best(struct node *n) /* expect mutex quiet */ {
  struct node *best = NULL;
  for (; n; n = n->next) {
    pthread_mutex_lock(&n->lock);
    if (more()) { if (best) pthread_mutex_unlock(&best->lock); best = n; } else pthread_mutex_unlock(&n->lock);
  }
  if (best) pthread_mutex_unlock(&best->lock);
}

void overwritten_behind_a_chosen_pointer(int *one, int *other, int first, int second) /* expect fd unproved */ {
  int *chosen = more() ? one : other;
  *chosen = first;
  *one = second;
  close(*chosen);
  close(second);
}

void link_overwritten_after_a_join(FILE **one, FILE **other, FILE *first, FILE *second) /* expect stdio unproved */ {
  FILE **chosen = other;
  if (more()) { *one = first; chosen = one; }
  *one = second;
  fclose(*chosen);
  fclose(second);
}
