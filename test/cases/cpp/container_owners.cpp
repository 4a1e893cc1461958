// Owners in containers, and the library's holders of one value.
#include <any>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

static FILE *opened() {
  FILE *file = fopen("/dev/null", "w");
  if (!file) abort();
  return file;
}

struct Closer { void operator()(FILE *file) const { fclose(file); } };
using Owner = std::unique_ptr<FILE, Closer>;

struct Copyable {
  FILE *file = opened();
  ~Copyable() { fclose(file); }
};

void owners_die_with_vector() /* expect stdio verified */ {
  std::vector<Owner> files;
  files.emplace_back(opened());
  files.push_back(Owner(opened()));
  files.reserve(8);
  fflush(files[1].get());
}

void outlives_vector() /* expect stdio violated */ {
  FILE *file = opened();
  {
    std::vector<Owner> files;
    files.emplace_back(file);
    files.emplace_back(opened());
  }
  fflush(file);
}

void growth_copies() /* expect stdio violated */ {
  std::vector<Copyable> files;
  files.emplace_back();
  files.emplace_back();
}

void list_does_not_copy() /* expect stdio verified */ {
  std::list<Copyable> files;
  files.emplace_back();
  files.emplace_back();
}

void owners_die_with_map() /* expect stdio verified */ {
  std::map<int, Owner> files;
  files[1].reset(opened());
  files[2].reset(opened());
  files.erase(1);
}

void outlives_its_key() /* expect stdio violated */ {
  FILE *file = opened();
  std::map<int, Owner> files;
  files[1].reset(file);
  files.erase(1);
  fflush(file);
}

void nested() /* expect stdio verified */ {
  std::map<int, std::vector<std::optional<std::tuple<int, FILE *>>>> files;
  files[1].emplace_back(std::tuple(0, opened()));
  fclose(std::get<1>(*files[1][0]));
}

void shared_until_the_last() /* expect stdio verified */ {
  std::shared_ptr<FILE> first(opened(), Closer());
  std::vector<std::shared_ptr<FILE>> others{first};
  first.reset();
  fflush(others[0].get());
}

void outlives_the_last() /* expect stdio violated */ {
  FILE *file = opened();
  std::shared_ptr<FILE> first(file, Closer());
  std::shared_ptr<FILE> second = first;
  first.reset();
  second.reset();
  fflush(file);
}

void function_is_copied() /* expect stdio violated */ {
  std::function<void()> finish = [file = opened()] { fclose(file); };
  std::function<void()> again = finish;
  finish();
  again();
}

void any_knows_its_type() /* expect stdio verified */ {
  std::any held = opened();
  if (!std::any_cast<int>(&held)) fclose(std::any_cast<FILE *>(held));
}

void weak_has_expired() /* expect stdio verified */ {
  std::shared_ptr<FILE> owner(opened(), Closer());
  std::weak_ptr<FILE> weak = owner;
  owner.reset();
  if (auto again = weak.lock()) fflush(again.get());
}

void guards_die_with_vector(std::mutex &first, std::mutex &second) /* expect mutex verified */ {
  std::vector<std::unique_lock<std::mutex>> guards;
  guards.emplace_back(first);
  guards.emplace_back(second);
}

void guards_one_twice(std::mutex &only) /* expect mutex violated */ {
  std::vector<std::unique_lock<std::mutex>> guards;
  guards.emplace_back(only);
  guards.emplace_back(only);
}
