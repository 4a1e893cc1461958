// A structure that has been read, or reached from one of its fields, is neither null nor an error number.
#include <pthread.h>
#include <stddef.h>
struct link { struct link *next; };
struct entry { int key; struct link link; };
#define FAILED(p) ((unsigned long)(p) >= -4095UL)
static pthread_mutex_t guard;
static struct link entries;

static struct entry *finds(int key) {
  pthread_mutex_lock(&guard);
  struct entry *e = (struct entry *)((char *)entries.next - offsetof(struct entry, link));
  if (e->key == key) return e;
  pthread_mutex_unlock(&guard);
  return (struct entry *)-2L;
}

int finds_either(int key, int other) /* expect mutex quiet */ {
  struct entry *e = finds(key);
  if (FAILED(e)) e = finds(other);
  if (FAILED(e)) return -1;
  pthread_mutex_unlock(&guard);
  return 0;
}
