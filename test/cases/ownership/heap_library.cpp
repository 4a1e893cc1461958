// Blocks that the standard library makes, is given or keeps.
#include <pathverify.h>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <dirent.h>
#include <functional>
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
size_t joins(const std::string &a) /* expect heap quiet */ { std::string s = a + "x"; std::string().swap(s); return s.size(); }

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
void streams_and_frees() /* expect heap verified */ {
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
