// A callable keeps its events however often its wrapper is copied on the way to unseen code.
#include <cstdio>
#include <functional>

void later(std::function<void()>);
void count_later(std::function<int()>);
static void pass_on(std::function<void()> task) { later(task); }

void through_a_helper() { /* expect stdio unproved */
  FILE *file = fopen("a", "r");
  if (!file) return;
  pass_on([file] { fclose(file); });
  fclose(file);
}
void copied_twice() { /* expect stdio unproved */
  FILE *file = fopen("a", "r");
  if (!file) return;
  std::function<void()> first = [file] { fclose(file); };
  auto second = first;
  auto third = second;
  later(third);
  fclose(file);
}
void of_another_type(std::function<int()> task) { /* expect stdio verified */
  FILE *file = fopen("a", "r");
  if (!file) return;
  count_later(task);
  fclose(file);
}
