// A field says which kind of object this is, or which of two locks it uses.
#include <pthread.h>
struct kind { int size; };
struct node { const struct kind *kind; int busy; };
extern const struct kind link_kind;
static pthread_mutex_t links;
int count;

static void unlinks(struct node *n) {
  if (n->kind == &link_kind) return;
  pthread_mutex_lock(&links);
  count--;
  pthread_mutex_unlock(&links);
}
void drops_link(struct node *link) /* expect mutex quiet */ {
  pthread_mutex_lock(&links);
  unlinks(link);
  pthread_mutex_unlock(&links);
}

static void counts(struct node *n) {
  if (n->busy) return;
  pthread_mutex_lock(&links);
  count++;
  pthread_mutex_unlock(&links);
}
void counts_under_lock(struct node *n) /* expect mutex violated */ {
  pthread_mutex_lock(&links);
  counts(n);
  pthread_mutex_unlock(&links);
}

struct card { int slow; };
struct voice { struct card *card; };
static pthread_mutex_t slow_lock, fast_lock;
void mixes(struct voice *one, struct voice *same_card) /* expect mutex quiet */ {
  if (one->card->slow) pthread_mutex_lock(&slow_lock); else pthread_mutex_lock(&fast_lock);
  count++;
  if (same_card->card->slow) pthread_mutex_unlock(&slow_lock); else pthread_mutex_unlock(&fast_lock);
}
