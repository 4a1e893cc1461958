// What goes into a sequence comes out, dies with it, and is copied with it.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <forward_list>
#include <list>
#include <queue>
#include <stack>
#include <vector>

static FILE *opened() {
  FILE *file = fopen("/dev/null", "w");
  if (!file) abort();
  return file;
}

template <class Files> static void close_all(const Files &files) {
  for (FILE *file : files) fclose(file);
}

void vector_grows() /* expect stdio verified */ {
  std::vector<FILE *> files;
  for (int i = 0; i < 3; i++) files.push_back(opened());
  fclose(files.front());
  fclose(files.at(1));
  fclose(files.back());
}

void vector_forgets_one() /* expect stdio violated */ {
  std::vector<FILE *> files;
  for (int i = 0; i < 3; i++) files.push_back(opened());
  fclose(files[0]);
  fclose(files[2]);
}

void vector_is_walked() /* expect stdio verified */ {
  std::vector<FILE *> files{opened(), opened()};
  files.insert(files.begin(), opened());
  close_all(files);
}

void vector_is_copied() /* expect stdio violated */ {
  std::vector<FILE *> files{opened()};
  std::vector<FILE *> copy = files;
  close_all(files);
  close_all(copy);
}

void vector_is_moved() /* expect stdio verified */ {
  std::vector<FILE *> files{opened()};
  std::vector<FILE *> heir = std::move(files);
  close_all(files);
  close_all(heir);
}

void vector_erases() /* expect stdio verified */ {
  std::vector<FILE *> files{opened(), opened()};
  fclose(files[0]);
  files.erase(files.begin());
  fclose(files[0]);
}

void vector_is_cleared() /* expect stdio violated */ {
  std::vector<FILE *> files{opened()};
  files.clear();
  close_all(files);
}

void vector_is_searched() /* expect stdio verified */ {
  std::vector<FILE *> files(3);
  files[1] = opened();
  fclose(*std::find_if(files.begin(), files.end(), [](FILE *file) { return file; }));
}

void vector_by_unknown_index(int index) /* expect stdio unproved */ {
  std::vector<FILE *> files{opened(), opened()};
  fclose(files[index]);
  fclose(files[0]);
}

void vector_of_unknown_length(int count) /* expect stdio unproved */ {
  std::vector<FILE *> files;
  for (int i = 0; i < count; i++) files.push_back(opened());
  for (size_t i = 0; i < files.size() && i < 100; i++) fclose(files[i]);
}

void shuffle(std::vector<FILE *> &files);

void vector_is_lent() /* expect stdio quiet */ {
  std::vector<FILE *> files{opened(), opened()};
  fclose(files[0]);
  shuffle(files);
  files.pop_back();
}

void vector_is_shuffled() /* expect stdio inconclusive */ {
  std::vector<FILE *> files{opened(), opened()};
  shuffle(files);
  fclose(files[0]);
  fclose(files[1]);
}

std::vector<FILE *> drops_before_return() /* expect stdio unproved */ {
  std::vector<FILE *> files;
  files.push_back(opened());
  files.pop_back();
  return files;
}

void holds_a_parameter(FILE *file) /* expect stdio violated */ {
  std::list<FILE *> files{file};
  fclose(files.front());
  fclose(file);
}

void size_is_no_guess() /* expect stdio verified */ {
  std::vector<int> numbers;
  numbers.push_back(1);
  numbers.push_back(2);
  FILE *file = opened();
  if (numbers.size() == 2) fclose(file);
}

void array_is_reversed() /* expect stdio violated */ {
  std::array<FILE *, 2> files{opened(), opened()};
  fclose(files[0]);
  std::reverse(files.begin(), files.end());
  fclose(files[1]);
}

void deque_has_two_ends() /* expect stdio verified */ {
  std::deque<FILE *> files;
  files.push_back(opened());
  files.push_front(opened());
  fclose(files[1]);
  files.pop_back();
  fclose(files.back());
}

void queue_keeps_order() /* expect stdio violated */ {
  FILE *first = opened();
  std::queue<FILE *> files;
  files.push(first);
  files.push(stdout);
  fclose(first);
  fflush(files.front());
}

void stack_keeps_order() /* expect stdio verified */ {
  std::stack<FILE *> files;
  files.push(opened());
  files.push(opened());
  for (; !files.empty(); files.pop()) fclose(files.top());
}

void list_is_relinked() /* expect stdio verified */ {
  FILE *first = opened();
  std::list<FILE *> files{first, opened()}, others{opened()};
  files.splice(files.end(), others);
  files.reverse();
  files.swap(others);
  fclose(first);
  others.pop_back();
  close_all(files);
  close_all(others);
}

void list_closes_twice() /* expect stdio violated */ {
  std::list<FILE *> files;
  files.push_back(opened());
  fclose(files.front());
  fclose(files.back());
}

void forward_list_is_walked() /* expect stdio verified */ {
  std::forward_list<FILE *> files;
  files.push_front(opened());
  files.push_front(opened());
  close_all(files);
}
