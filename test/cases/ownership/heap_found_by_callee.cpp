// A callee may load the pointer to a freed block from what it is given.
#include <pathverify.h>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <unistd.h>

PV_RULES(use heap;);

static char next(char **cursor) { return *(*cursor)++; }

char points_inside(char *text) { /* expect heap unproved */
  char *cursor = text + 4;
  free(text);
  return next(&cursor);
}

char owner_is_cleared(char **owner) { /* expect heap unproved */
  char *cursor = *owner;
  *owner = nullptr;
  free(cursor);
  return next(&cursor);
}

void result_is_the_buffer() { /* expect heap unproved */
  char *buffer = static_cast<char *>(malloc(4096));
  if (!buffer)
    return;
  char *folder = getcwd(buffer, 4096);
  free(buffer);
  if (folder)
    puts(folder);
}

struct Session {
  std::mutex lock;
};

void lock_goes_with_its_owner(std::unique_ptr<Session> &session) { /* expect mutex violated */
  const std::lock_guard<std::mutex> held(session->lock);
  session.reset();
}
