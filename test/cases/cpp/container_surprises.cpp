// Allocations that fail, lookups that find the same, and tables that grow in
// another way than usual.
#include <cstdio>
#include <list>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

void leaks_if_memory_runs_out() /* expect stdio unproved */ {
  FILE *file = fopen("a", "r");
  if (!file) return;
  try {
    std::vector<int> numbers;
    numbers.reserve(100);
    fclose(file);
  } catch (std::bad_alloc &) {
  }
}

void looks_up_twice(std::map<int, FILE *> &files) /* expect stdio unproved */ {
  fclose(files[1]);
  fclose(files[1]);
}

void has_a_low_load_factor() /* expect stdio unproved */ {
  FILE *file = fopen("a", "r");
  if (!file) return;
  std::unordered_map<int, FILE *> files;
  files.max_load_factor(0.1f);
  files[1] = file;
  files[2] = files[3] = nullptr;
  if (files.bucket_count() != 13) fclose(files[1]);
  fclose(file);
}

// Unseen code has relinked the nodes, although a summary finds them where they were.
void spliced_is_not_empty() { /* expect stdio unproved */
  std::list<int> from{1}, to;
  to.splice(to.end(), from);
  if (FILE *file = fopen("a", "r"); file && to.empty()) fclose(file);
}
void moved_is_not_empty() { /* expect stdio unproved */
  std::list<int> from{1}, to(std::move(from));
  if (FILE *file = fopen("a", "r"); file && to.empty()) fclose(file);
}
void merged_is_not_empty() { /* expect stdio unproved */
  std::set<int> from{1}, to;
  to.merge(from);
  if (FILE *file = fopen("a", "r"); file && to.empty()) fclose(file);
}
