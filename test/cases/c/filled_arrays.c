// Elements that unseen code has filled, or that lie behind a pointer, under indices that may be equal.
#include <pthread.h>
#include <stdio.h>
struct table { pthread_mutex_t *locks, own[4]; };
void fill(FILE **), find(struct table **);
#define NEST(a, b) pthread_mutex_lock(a); pthread_mutex_lock(b); pthread_mutex_unlock(b); pthread_mutex_unlock(a)

void first_then_any(int i) /* expect stdio unproved */ { FILE *a[2]; fill(a); fclose(a[0]); fclose(a[i]); }
void any_then_first(int i) /* expect stdio unproved */ { FILE *a[2]; fill(a); fclose(a[i]); fclose(a[0]); }
void read_first(int i) /* expect stdio unproved */ { FILE *a[2]; fill(a); FILE *x = a[0], *y = a[i]; fclose(x); fclose(y); }
void of_the_caller(FILE **a, int i) /* expect stdio unproved */ { fill(a); fclose(a[0]); fclose(a[i]); }
void downwards(void) /* expect stdio unproved */ { FILE *a[2]; fill(a); fclose(a[0]); for (int i = 1; i >= 0; i--) fclose(a[i]); }
void the_others(void) /* expect stdio verified */ { FILE *a[9]; fill(a); fclose(a[0]); for (int i = 1; i < 9; i++) fclose(a[i]); }

void behind_a_pointer(struct table *t, int i) /* expect mutex unproved */ { NEST(&t->locks[0], &t->locks[i]); }
void told_apart(struct table *t, unsigned i) /* expect mutex verified */ { if (i > 0 && i < 9) { NEST(&t->locks[0], &t->locks[i]); } }
void two_indices(struct table **t, int i, int j) /* expect mutex unproved */ { NEST(&t[0]->own[1], &t[i]->own[j]); }
void found(int i) /* expect mutex unproved */ { struct table *t[2]; find(t); NEST(&t[0]->own[1], &t[i]->own[1]); }
