// Pointers and flags that pass through layers of small library functions.
#include <cstdio>
#include <memory>
#include <pthread.h>
#include <tuple>
#include <variant>
static pthread_mutex_t big;
namespace {
struct Guard { Guard() { pthread_mutex_lock(&big); } Guard(const Guard &) = delete; ~Guard() { pthread_mutex_unlock(&big); } };
std::pair<FILE *, bool> openPair() { FILE *f = fopen("a", "r"); return {f, f != nullptr}; }
}
void boxed_guard() /* expect mutex verified */ { auto g = std::make_unique<Guard>(); g.reset(); Guard again; }
void alternative() /* expect mutex quiet */ { std::variant<int, Guard> v; v.emplace<Guard>(); v = 1; Guard again; }
void tied() /* expect stdio verified */ { FILE *f; bool ok; std::tie(f, ok) = openPair(); if (ok) fclose(f); }
