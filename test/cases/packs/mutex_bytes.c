// A mutex is its bytes, which code may overwrite, copy or free.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct box { int n; pthread_mutex_t m; };
static void lock(struct box *b) { pthread_mutex_lock(&b->m); }
static void unlock(struct box *b) { pthread_mutex_unlock(&b->m); }
static void clear(struct box *b) { memset(b, 0, sizeof *b); }
static struct box snapshot(struct box *b) { lock(b); struct box copy = *b; unlock(b); return copy; }
static const struct box blank = {0, PTHREAD_MUTEX_INITIALIZER};

void cleared(struct box *b) { lock(b); clear(b); unlock(b); } /* expect mutex unproved */
void cleared_in_part(struct box *b, size_t n) { lock(b); memset(b, 0, n); unlock(b); } /* expect mutex unproved */
void assigned(struct box *b, struct box *other) { lock(b); *b = *other; unlock(b); } /* expect mutex unproved */
void neighbour_cleared(struct box *b) { lock(b); memset(&b->n, 0, sizeof b->n); unlock(b); } /* expect mutex verified */
void cleared_first(struct box *b) { clear(b); lock(b); unlock(b); } /* expect mutex verified */

void copy_locked(struct box *b) { struct box c = snapshot(b); lock(&c); unlock(&c); } /* expect mutex unproved */
void own_copied(void) { struct box b = {0}; lock(&b); struct box c = b; unlock(&b); lock(&c); unlock(&c); } /* expect mutex unproved */
int copy_read(struct box *b) { return snapshot(b).n; } /* expect mutex verified */
void copy_set_up(struct box *b) { struct box c = *b; pthread_mutex_init(&c.m, 0); lock(&c); unlock(&c); } /* expect mutex verified */
void from_constant(struct box *b) { *b = blank; lock(b); unlock(b); } /* expect mutex verified */

void freed(struct box *b) { free(b); lock(b); unlock(b); } /* expect mutex unproved */

void filled(struct box *b) { lock(b); memset(b, 0xff, sizeof *b); unlock(b); } /* expect mutex unproved */
void read_over(struct box *b, int fd) { lock(b); read(fd, b, sizeof *b); unlock(b); } /* expect mutex unproved */
void read_beside(struct box *b, int fd) { lock(b); read(fd, &b->n, sizeof b->n); unlock(b); } /* expect mutex verified */
void unmapped(struct box *b) { lock(b); munmap(b, 4096); unlock(b); } /* expect mutex unproved */
void unmapped_last(struct box *b) { lock(b); unlock(b); munmap(b, 4096); } /* expect mutex verified */
