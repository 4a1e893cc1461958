// Functions with no body that rules make like `realloc`, `memcpy`, `memset` and `bzero`.
#include <stdio.h>
#include <stdlib.h>
void *grow(void *block, size_t size);
void *copy_bytes(void *to, const void *from, size_t size);
void *fill_bytes(void *to, int byte, size_t size);
void wipe(void *to, size_t size);
struct holder { FILE *f; int is_open; };

void grows(void) /* expect stdio verified */ {
  struct holder *small = malloc(sizeof *small);
  if (!small) return;
  small->f = fopen("x", "r");
  struct holder *large = grow(small, 2 * sizeof *small);
  if (!large) abort();
  if (large->f) fclose(large->f);
  free(large);
}

void grows_and_leaks(void) /* expect stdio violated */ {
  struct holder *small = malloc(sizeof *small);
  if (!small) return;
  small->f = fopen("x", "r");
  struct holder *large = grow(small, 2 * sizeof *small);
  if (!large) abort();
  free(large);
}

void closes_copy(void) /* expect stdio verified */ {
  struct holder first = {fopen("x", "r")}, second;
  copy_bytes(&second, &first, sizeof first);
  if (second.f) fclose(second.f);
}

void closes_both(void) /* expect stdio violated */ {
  struct holder first = {fopen("x", "r")}, second;
  if (!first.f) return;
  copy_bytes(&second, &first, sizeof first);
  fclose(first.f);
  fclose(second.f); /* here */
}

void fills_after_closing(void) /* expect stdio verified */ {
  struct holder h = {fopen("x", "r"), 1};
  if (!h.f) return;
  fclose(h.f);
  fill_bytes(&h, 0, sizeof h);
  if (h.is_open) fclose(h.f);
}

void fills_before_closing(void) /* expect stdio violated */ {
  struct holder h = {fopen("x", "r"), 1};
  fill_bytes(&h, 0, sizeof h);
  if (h.f) fclose(h.f);
}

void wipes_after_closing(void) /* expect stdio verified */ {
  struct holder h = {fopen("x", "r"), 1};
  if (!h.f) return;
  fclose(h.f);
  wipe(&h, sizeof h);
  if (h.is_open) fclose(h.f);
}

void wipes_before_closing(void) /* expect stdio violated */ {
  struct holder h = {fopen("x", "r"), 1};
  wipe(&h, sizeof h);
  if (h.f) fclose(h.f);
}
