// Pointers that lead to a block by way of a library, or of the compiler.
#include <pathverify.h>
#include <cstdlib>
#include <cstring>
#include <unistd.h>
PV_RULES(use heap;);
struct Request { char *name; };
void run(Request *);
struct Base { virtual ~Base() {} };
struct Derived : virtual Base {};

void frees_the_middle(const char *text) /* expect heap unproved */ { char *s = strdup(text); if (!s) return; if (char *t = strchr(s, ',')) free(t + 1); free(s); }
void frees_the_copy(const char *text) /* expect heap unproved */ { char room[16]; free(strcpy(room, text)); }
void frees_the_setting() /* expect heap unproved */ { free(getenv("HOME")); }
void frees_its_buffer() /* expect heap unproved */ { char room[99]; free(getcwd(room, sizeof room)); }
void frees_the_new_one() /* expect heap verified */ { free(getcwd(nullptr, 0)); }
void in_an_array() /* expect heap unproved */ { char *s = strdup("a"); char *all[] = {s, nullptr}; free(s); execv("a", all); }
void in_a_structure() /* expect heap unproved */ { Request request{strdup("a")}; free(request.name); run(&request); }
bool casts_to_whole() /* expect heap violated */ { Base *b = new Base; delete b; return dynamic_cast<void *>(b); }
bool casts_to_virtual_base() /* expect heap violated */ { Derived *d = new Derived; delete d; Base *b = d; return b; }
char second_token() /* expect heap unproved */ { char *s = strdup("a,b"); if (!s) return 0; strtok(s, ","); char *t = strtok(nullptr, ","); free(s); return *t; }
