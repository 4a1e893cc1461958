#include <pathverify.h>
#include <algorithm>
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
