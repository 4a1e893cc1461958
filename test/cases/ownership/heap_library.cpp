// Blocks that the standard library makes, is given or keeps.
#include <any>
#include <pathverify.h>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstdint>
#include <cstring>
#include <dirent.h>
#include <functional>
#include <list>
#include <memory>
#include <new>
#include <string>
#include <vector>
PV_RULES(use heap;);
struct Arena { char bytes[64]; };
void *operator new(size_t, Arena &) noexcept;

void tries() /* expect heap verified */ { delete new (std::nothrow) int; }
void tries_and_leaks(int n) /* expect heap violated */ { int *p = new (std::nothrow) int[4]; if (p && n) delete[] p; }
int tries_late() /* expect heap violated */ { int *p = new (std::nothrow) int; if (!p) return 0; delete p; return *p; }
void places(Arena &arena, char *p) /* expect heap verified */ { new (arena) int; new (arena.bytes) int; free(p); }

void copies_late(int *out) /* expect heap violated */ { int *p = new int[4](); delete[] p; std::copy(p, p + 4, out); }
void appends_late(std::string &s, char *p) /* expect heap violated */ { free(p); s += p; }
size_t asks_late(std::vector<int> *v) /* expect heap unproved */ { delete v; return v->size(); }
int calls_late() /* expect heap unproved */ {
  int *p = new int(1);
  std::function<int()> get = [p] { return *p; };
  delete p;
  return get();
}

int grows() /* expect heap quiet */ { std::vector<int> v{1}; v.push_back(2); return v[0]; }
int outgrows() /* expect heap unproved */ { std::vector<int> v{1}; int &first = v[0]; v.push_back(2); return first; }
int outlives() /* expect heap unproved */ { int *p; { std::vector<int> v(4); p = v.data(); } return *p; }
int outshares() /* expect heap unproved */ { auto s = std::make_shared<int>(1); int &r = *s; s.reset(); return r; }
int outlinks() /* expect heap unproved */ { std::list<int> l; l.push_back(1); int &r = l.front(); l.pop_front(); return r; }
int lists_freed() /* expect heap unproved */ { std::list<int *> l; int *p = new int; l.push_back(p); delete p; return *l.front(); }
int outgrows_given(std::vector<int> &v) /* expect heap unproved */ { int &first = v.front(); v.push_back(2); return first; }
void grows_given(std::vector<int> &v) /* expect heap quiet */ { v.push_back(2); }
size_t joins(const std::string &a) /* expect heap quiet */ { std::string s = a + "x"; std::string().swap(s); return s.size(); }

int parses(const char *s) /* expect heap verified */ { char *t = strdup(s), *end; strtol(t, &end, 10); int c = *end; free(t); return c; }
int parses_late(const char *s) /* expect heap unproved */ { char *t = strdup(s), *end; strtol(t, &end, 10); free(t); return *end; }
int splits_late(const char *s) /* expect heap unproved */ { char *t = strdup(s), *rest = t, *word = strsep(&rest, ","); free(t); return *word; }
void aligns_late() /* expect heap unproved */ {
  void *block = malloc(64);
  char *aligned = reinterpret_cast<char *>((reinterpret_cast<uintptr_t>(block) + 15) & ~uintptr_t(15));
  free(block);
  *aligned = 0;
}

void buffers(FILE *f) /* expect heap inconclusive */ {
  char *buffer = static_cast<char *>(malloc(BUFSIZ));
  setvbuf(f, buffer, _IOFBF, BUFSIZ);
  free(buffer);
  fputc('a', f);
}
void streams(int keeps) /* expect heap violated */ {
  char *text;
  size_t size;
  FILE *f = open_memstream(&text, &size);
  if (!f) return;
  fclose(f);
  if (!keeps) free(text);
}
void frees_before_the_stream_ends() /* expect heap unproved */ {
  char *text;
  size_t size;
  if (FILE *f = open_memstream(&text, &size)) { fflush(f); free(text); fclose(f); }
}
void streams_and_frees() /* expect heap quiet */ {
  char *text;
  size_t size;
  if (FILE *f = open_memstream(&text, &size)) { fclose(f); puts(text); free(text); }
}
void lists() /* expect heap violated */ { dirent **names; scandir(".", &names, nullptr, nullptr); }
void lists_and_frees() /* expect heap quiet */ {
  dirent **names;
  int count = scandir(".", &names, nullptr, nullptr);
  if (count < 0) return;
  while (count--) free(names[count]);
  free(names);
}

struct Large { long words[8]; };
long reads_emptied_any() /* expect heap violated */ {
  std::any value = Large{};
  const Large *inside = std::any_cast<Large>(&value);
  value.reset();
  return inside->words[0];
}
