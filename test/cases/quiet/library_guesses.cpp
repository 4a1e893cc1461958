// Bad paths that exist only in a rough picture of the library.
#include <any>
#include <cstdio>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>

void number_is_no_option(const char *text) /* expect stdio quiet */ {
  FILE *log = fopen("log", "w");
  if (!log) return;
  try {
    std::stoi(text);
  } catch (std::bad_optional_access &) {
    return;
  } catch (std::exception &) {
  }
  fclose(log);
}

void number_is_too_large(const char *text) /* expect stdio violated */ {
  FILE *log = fopen("log", "w");
  if (!log) return;
  try {
    std::stoi(text);
  } catch (std::out_of_range &) {
    return;
  } catch (std::exception &) {
  }
  fclose(log);
}

void types_differ() /* expect stdio verified */ {
  FILE *log = fopen("log", "w");
  if (log && typeid(int) != typeid(long) && typeid(const int) == typeid(int)) fclose(log);
}

void any_holds_a_number() /* expect stdio quiet */ {
  std::any held = 1;
  FILE *log = fopen("log", "w");
  if (log && !std::any_cast<char>(&held)) fclose(log);
}

void vector_is_not_empty() /* expect stdio quiet */ {
  std::vector<int> numbers;
  numbers.push_back(1);
  FILE *log = fopen("log", "w");
  if (log && !numbers.empty()) fclose(log);
}

void function_is_empty() /* expect stdio unproved */ {
  std::function<void()> task;
  FILE *log = fopen("log", "w");
  if (!log) return;
  task();
  fclose(log);
}
