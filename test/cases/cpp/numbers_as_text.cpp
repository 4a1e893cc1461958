// A descriptor is a number, and can come back from a text.
#include <fcntl.h>
#include <string>
#include <unistd.h>

void closes_twice() /* expect fd unproved */ {
  const int fd = open("x", O_RDONLY);
  if (fd < 0) return;
  const std::string text = std::to_string(fd);
  close(fd);
  close(std::stoi(text));
}

void only_prints(std::string &text) /* expect fd quiet */ {
  const int fd = open("x", O_RDONLY);
  if (fd < 0) return;
  text = std::to_string(fd);
  close(fd);
}
