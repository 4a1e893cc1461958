// A handle is found again by a constant key.
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <map>
#include <set>
#include <string>
#include <unistd.h>
#include <unordered_map>

static FILE *opened() {
  FILE *file = fopen("/dev/null", "w");
  if (!file) abort();
  return file;
}

void map_by_keys() /* expect stdio verified */ {
  std::map<int, FILE *> files;
  files[2] = opened();
  files.emplace(1, opened());
  files.insert({3, opened()});
  fclose(files.at(1));
  fclose(files.find(2)->second);
  fclose(files[3]);
}

void map_overwrites() /* expect stdio violated */ {
  std::map<int, FILE *> files;
  files[1] = opened();
  files[1] = opened();
  fclose(files[1]);
}

void map_refuses_a_second() /* expect stdio violated */ {
  std::map<int, FILE *> files;
  files.emplace(1, opened());
  files.emplace(1, opened());
  for (auto &[key, file] : files) fclose(file);
}

void map_erases_in_order() /* expect stdio verified */ {
  std::map<int, FILE *> files{{2, opened()}, {1, opened()}, {3, opened()}};
  fclose(files[2]);
  files.erase(2);
  fclose(files.begin()->second);
  fclose(files.rbegin()->second);
}

void map_is_copied() /* expect stdio violated */ {
  std::map<int, FILE *> files{{1, opened()}};
  const std::map<int, FILE *> copy = files;
  fclose(files[1]);
  fflush(copy.at(1));
}

void map_by_unknown_key(int key) /* expect stdio unproved */ {
  std::map<int, FILE *> files{{1, opened()}};
  files[key] = opened();
  for (auto &entry : files) fclose(entry.second);
}

void map_by_names() /* expect stdio quiet */ {
  std::map<std::string, FILE *> files;
  files["log"] = opened();
  files["data"] = opened();
  fclose(files["log"]);
  fclose(files["data"]);
}

void map_by_one_name() /* expect stdio unproved */ {
  std::map<std::string, FILE *> files;
  files["log"] = opened();
  files["data"] = opened();
  fclose(files["log"]);
  fclose(files["log"]);
}

void table_by_keys() /* expect stdio verified */ {
  std::unordered_map<int, FILE *> files;
  files[1] = opened();
  files.emplace(14, opened());
  fclose(files.at(14));
  fclose(files[1]);
}

void table_forgets_one() /* expect stdio violated */ {
  std::unordered_map<int, FILE *> files{{1, opened()}, {2, opened()}};
  fclose(files[1]);
}

void map_by_pairs() /* expect stdio verified */ {
  std::map<std::pair<int, int>, FILE *> files;
  files[{1, 2}] = opened();
  files[{1, 1}] = opened();
  fclose(files[{1, 2}]);
  fclose(files.begin()->second);
}

void set_gives_back() /* expect fd verified */ {
  int fd = open("/dev/null", O_RDWR);
  if (fd < 0) return;
  std::set<int> clients{fd};
  for (int client : clients) close(client);
}

void set_closes_twice() /* expect fd violated */ {
  int fd = open("/dev/null", O_RDWR);
  if (fd < 0) return;
  std::set<int> clients;
  clients.insert(fd);
  close(fd);
  close(*clients.begin());
}
