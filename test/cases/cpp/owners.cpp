// Smart pointers, optional and containers.
#include <array>
#include <cstdio>
#include <memory>
#include <optional>
#include <pthread.h>
#include <tuple>
#include <variant>
#include <vector>

bool more() noexcept;
static pthread_mutex_t big = PTHREAD_MUTEX_INITIALIZER;

namespace {
struct Closer {
  void operator()(FILE *f) const { fclose(f); }
};
using Owned = std::unique_ptr<FILE, Closer>;
struct File {
  File() : f(fopen("a", "r")) {}
  File(const File &) = delete;
  ~File() {
    if (f) fclose(f);
  }
  FILE *f;
};
struct Guard {
  Guard() { pthread_mutex_lock(&big); }
  Guard(const Guard &) = delete;
  ~Guard() { pthread_mutex_unlock(&big); }
};
Owned openOwned() {
  return Owned(fopen("a", "r"));
}
std::optional<FILE *> tryOpen() {
  if (FILE *f = fopen("a", "r")) return f;
  return std::nullopt;
}
std::pair<FILE *, bool> openPair() {
  FILE *f = fopen("a", "r");
  return {f, f != nullptr};
}
} // namespace

void deleter() /* expect stdio verified */ {
  Owned f = openOwned();
  if (more()) f.reset();
}

void deleter_released() /* expect stdio violated */ {
  Owned f = openOwned();
  if (more()) f.release();
}

void deleter_pointer() /* expect stdio verified */ {
  std::unique_ptr<FILE, int (*)(FILE *)> f(fopen("a", "r"), &fclose);
}

void deleter_pointer_released() /* expect stdio violated */ {
  std::unique_ptr<FILE, int (*)(FILE *)> f(fopen("a", "r"), &fclose);
  f.release();
}

void resets() /* expect stdio verified */ {
  Owned f = openOwned();
  FILE *raw = f.get();
  f.reset(fopen("b", "r"));
  raw = f.get();
  if (raw) fgetc(raw);
}

void resets_stale() /* expect stdio violated */ {
  Owned f = openOwned();
  FILE *raw = f.get();
  f.reset(fopen("b", "r"));
  if (raw) fgetc(raw);
}

void two_owners() /* expect stdio verified */ {
  Owned a = openOwned();
  Owned b(a.release());
}

void two_owners_shared() /* expect stdio violated */ {
  Owned a = openOwned();
  Owned b(a.get());
}

void assigned() /* expect stdio verified */ {
  Owned a = openOwned(), b = openOwned();
  FILE *raw = b.get();
  a = std::move(b);
  if (raw) fgetc(raw);
}

void assigned_stale() /* expect stdio violated */ {
  Owned a = openOwned(), b = openOwned();
  FILE *raw = a.get();
  a = std::move(b);
  if (raw) fgetc(raw);
}

void made() /* expect stdio verified */ {
  auto p = std::make_unique<File>();
  if (p->f) fgetc(p->f);
}

void made_closed_too() /* expect stdio violated */ {
  auto p = std::make_unique<File>();
  if (p->f) fclose(p->f);
}

void captured() /* expect stdio verified */ {
  auto use = [f = openOwned()]() mutable { f.reset(); };
  use();
}

void captured_released() /* expect stdio violated */ {
  auto use = [f = openOwned()]() mutable { f.release(); };
  use();
}

void into_output(std::unique_ptr<FILE, int (*)(FILE *)> &out) /* expect stdio verified */ {
  out = {fopen("a", "r"), fclose};
  if (out) fgetc(out.get());
}

void into_output_closed(std::unique_ptr<FILE, int (*)(FILE *)> &out) /* expect stdio violated */ {
  out = {fopen("a", "r"), fclose};
  if (out) fclose(out.get());
  if (out) fgetc(out.get());
}

void boxed_guard_kept() /* expect mutex violated */ {
  auto g = std::make_unique<Guard>();
  Guard again;
}

void optional_guard() /* expect mutex verified */ {
  std::optional<Guard> g;
  if (more()) g.emplace();
  g.reset();
  Guard again;
}

void optional_guard_kept() /* expect mutex violated */ {
  std::optional<Guard> g;
  if (more()) g.emplace();
  Guard again;
}

void emplaced_twice() /* expect mutex verified */ {
  std::optional<Guard> g, h;
  g.emplace();
  g.emplace();
}

void emplaced_twice_beside() /* expect mutex violated */ {
  std::optional<Guard> g, h;
  g.emplace();
  h.emplace();
}

void optional_result() /* expect stdio verified */ {
  if (auto f = tryOpen()) fclose(*f);
}

void optional_result_forgotten() /* expect stdio violated */ {
  if (auto f = tryOpen()) fgetc(*f);
}

void optional_value() /* expect stdio verified */ {
  auto f = tryOpen();
  if (!f.has_value()) return;
  fclose(f.value());
}

void optional_value_twice() /* expect stdio violated */ {
  auto f = tryOpen();
  if (!f.has_value()) return;
  fclose(f.value());
  fclose(*f);
}

void pair_result() /* expect stdio verified */ {
  auto [f, ok] = openPair();
  if (ok) fclose(f);
}

void pair_result_inverted() /* expect stdio violated */ {
  auto [f, ok] = openPair();
  if (ok && more()) fclose(f);
}

void tied_forgotten() /* expect stdio violated */ {
  FILE *f;
  bool ok;
  std::tie(f, ok) = openPair();
  if (ok) fgetc(f);
}

void fixed_array() /* expect stdio verified */ {
  std::array<FILE *, 2> all{fopen("a", "r"), fopen("b", "r")};
  for (FILE *f : all)
    if (f) {
      fclose(f);
    }
}

void fixed_array_skips() /* expect stdio violated */ {
  std::array<FILE *, 2> all{fopen("a", "r"), fopen("b", "r")};
  for (FILE *f : all)
    if (f) {
      fclose(f);
      break;
    }
}

void listed() /* expect stdio verified */ {
  FILE *a = fopen("a", "r"), *b = fopen("b", "r");
  for (FILE *f : {a, b})
    if (f) fclose(f);
}

void listed_twice() /* expect stdio violated */ {
  FILE *a = fopen("a", "r"), *b = fopen("b", "r");
  for (FILE *f : {a, b, a})
    if (f) fclose(f);
}

void beside_vector(std::vector<int> &all) /* expect mutex verified */ {
  pthread_mutex_lock(&big);
  all.push_back(1);
  for (int n : all)
    if (n == 3) break;
  pthread_mutex_unlock(&big);
}

void beside_vector_early_return(std::vector<int> &all) /* expect mutex violated */ {
  pthread_mutex_lock(&big);
  all.push_back(1);
  for (int n : all)
    if (n == 3) return;
  pthread_mutex_unlock(&big);
}

void tests_emptiness(std::vector<int> &all) /* expect mutex verified */ {
  if (all.empty()) pthread_mutex_lock(&big);
  if (all.empty()) pthread_mutex_unlock(&big);
}

void tests_emptiness_changed(std::vector<int> &all) /* expect mutex violated */ {
  if (all.empty()) pthread_mutex_lock(&big);
  all.clear();
  if (all.empty()) pthread_mutex_unlock(&big);
}
