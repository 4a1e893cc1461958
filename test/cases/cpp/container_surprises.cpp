// Allocations that fail, lookups that find the same, and tables that grow in
// another way than usual.
#include <cstdio>
#include <map>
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
