// Code that runs around an exception, with no call in sight.
#include <cstdio>
#include <stdexcept>

struct Report {
  FILE *stream;
  ~Report() { fputs("failed", stream); }
};

void destroyed_after_its_handler() { /* expect stdio unproved */
  FILE *stream = tmpfile();
  if (!stream)
    return;
  try {
    throw Report{stream};
  } catch (Report &) {
    fclose(stream);
  }
}

struct Plain : std::runtime_error {
  Plain() : std::runtime_error("plain") {}
  ~Plain() noexcept override {}
};

void empty_destructor() { /* expect stdio verified */
  FILE *stream = tmpfile();
  if (!stream)
    return;
  try {
    throw Plain();
  } catch (...) {
    fclose(stream);
  }
}

static int refuse() { throw 1; }
thread_local int slot = refuse();

void initialiser_throws() { /* expect stdio unproved */
  FILE *stream = tmpfile();
  if (!stream)
    return;
  try {
    fprintf(stream, "%d", slot);
  } catch (int) {
    return;
  }
  fclose(stream);
}
