#include <pathverify.h>
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <unistd.h>
#include <vector>

PV_RULES(use heap;);

int one_of_two_temporaries() { /* expect heap unproved */
  const std::vector<int> &larger = std::max(std::vector<int>{1}, std::vector<int>{2});
  return larger[0];
}

static auto reader() {
  std::vector<int> numbers(2);
  return [&] { return numbers[0]; };
}

int captured_local() { /* expect heap unproved */
  return reader()();
}

bool cursor_after_free() { /* expect heap unproved */
  char *text = strdup("a b"), *cursor = text;
  strsep(&cursor, " ");
  free(text);
  return strsep(&cursor, " ");
}

void buffer_may_move(char *buffer, size_t size) { /* expect heap unproved */
  char *name = abi::__cxa_demangle("_Z1fi", buffer, &size, nullptr);
  free(buffer);
  free(name);
}

int option_after_free(char *name) { /* expect heap unproved */
  char *option = strdup("-ofile");
  char *arguments[] = {name, option, nullptr};
  getopt(2, arguments, "o:");
  free(option);
  return optarg[0];
}
