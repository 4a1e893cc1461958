// Handles that unseen code has given or left in memory keep their names across joins, loops and calls.
#include <stdio.h>
struct pair { FILE *f, *g; };
FILE *give(void), *shared;
void get(FILE **), fill_pair(struct pair *), fill(FILE **);
struct pair *look(void);
int more(void);
static void gets_and_closes(struct pair *p) { get(&p->f); fclose(p->f); }
static FILE *peek(struct pair *p) { get(&p->f); return p->f; }
static FILE *same(FILE *f) { return f; }

void one_branch(void) /* expect stdio violated */ { struct pair p; fill_pair(&p); if (more()) fclose(p.f); fclose(p.f); }
void each_turn(void) /* expect stdio violated */ { struct pair p; fill_pair(&p); while (more()) fclose(p.f); }
void output(struct pair *p) /* expect stdio violated */ { get(&p->f); if (more()) fclose(p->f); more(); fclose(p->f); }
void global(void) /* expect stdio violated */ { get(&shared); if (more()) fclose(shared); fclose(shared); }
void in_a_helper(void) /* expect stdio unproved */ { struct pair p; gets_and_closes(&p); fclose(p.f); }
void by_a_helper(void) /* expect stdio unproved */ { struct pair p; fclose(peek(&p)); fclose(p.f); }
void all_then_one(void) /* expect stdio unproved */ { FILE *a[3]; fill(a); for (int i = 0; i < 3; i++) fclose(a[i]); fclose(a[1]); }
void used_or_closed(struct pair *p) /* expect stdio violated */ { p->f = give(); if (more()) fputs("", p->f); else fclose(p->f); fputs("", p->f); }
void second_holder(struct pair *p, int c) /* expect stdio unproved */ { FILE *f; get(&f); get(&p->f); if (c) { more(); p->f = same(f); } fclose(p->f); fclose(f); }
void looked_up(void) /* expect stdio unproved */ { struct pair *p = look(); FILE *f = p->f; more(); f = p->f; if (more()) f = give(); else fclose(f); more(); fclose(f); }
void copied_element(FILE **a, int i) /* expect stdio unproved */ { a[1] = give(); a[1] = a[i & 1]; for (i = 0; i < 2; i++) fclose(a[i]); }
void either_element(FILE **a, int i) /* expect stdio unproved */ { if (more()) { fclose(a[0]); a[0] = give(); } else fclose(a[i]); fclose(a[0]); }
void place_refilled(FILE **a, int i) /* expect stdio unproved */ { fill(a); FILE *f = a[i]; fclose(a[0]); get(&a[0]); fclose(f); }
void joined_twice(FILE **a, int c) /* expect stdio unproved */ { FILE *f = give(), *g = give(); fclose(f); if (more()) *a = f; if (c) g = *a; fclose(g); }
void swapped_back(FILE **a, int c) /* expect stdio unproved */ {
  struct pair p;
  fill_pair(&p);
  fclose(p.f);
  if (more()) { FILE *t = p.f; p.f = *a; *a = t; } else get(&p.f);
  if (c) p.f = *a;
  fclose(p.f);
}
struct ring { struct ring *next; FILE *f; } *find(void);
void in_a_ring(void) /* expect stdio verified */ { struct ring *a = find(), *b = find(); a->next = b; b->next = a; fclose(a->f); fclose(b->f); }

void each_anew(void) /* expect stdio verified */ { FILE *f; while (more()) { get(&f); fclose(f); } }
void on_both_branches(void) /* expect stdio verified */ { struct pair p; fill_pair(&p); if (more()) fclose(p.f); else fclose(p.f); }
