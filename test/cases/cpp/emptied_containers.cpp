// A library may drop what was put into a caller's container, and leave its bytes.
#include <any>
#include <cstdio>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

void popped(std::deque<FILE *> &all) { all.push_back(fopen("a", "r")); all.pop_back(); } /* expect stdio unproved */
void cleared(std::vector<FILE *> &all) { all[0] = fopen("a", "r"); all.clear(); } /* expect stdio unproved */
void reset(std::optional<FILE *> &one) { one = fopen("a", "r"); one.reset(); } /* expect stdio unproved */
void erased(std::any &one) { one = fopen("a", "r"); one.reset(); } /* expect stdio unproved */
void never_run(std::function<void()> &done) { /* expect stdio unproved */
  FILE *file = fopen("a", "r");
  if (!file) return;
  done = [file] { fclose(file); };
  done = nullptr;
}

struct Log { FILE *file; std::optional<int> level; };
void beside_it(Log &log) { log.file = fopen("a", "r"); log.level.reset(); } /* expect stdio verified */
