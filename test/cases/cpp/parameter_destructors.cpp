// A parameter that is passed by value is destroyed after every call.
#include <cstdio>
#include <memory>
#include <mutex>
#include <unistd.h>

void work();

struct Descriptor {
  int number;
  ~Descriptor() { close(number); }
};

void closes_behind_its_back(Descriptor file) { /* expect fd violated */
  close(file.number);
}

void uses(Descriptor file) { /* expect fd verified */
  fsync(file.number);
}

void takes_over(Descriptor file) { /* expect fd verified */
  close(file.number);
  file.number = -1;
}

// The destructor runs once, though the callee is a root too.
void passes() { /* expect fd verified */
  uses(Descriptor{dup(1)});
}

struct Closer {
  void operator()(FILE *stream) const { fclose(stream); }
};

// Nothing in the file makes the compiler write this destructor.
void closes_what_is_owned(std::unique_ptr<FILE, Closer> stream) { /* expect stdio inconclusive */
  fclose(stream.get());
}

void writes(std::unique_ptr<FILE, Closer> stream) { /* expect stdio verified */
  fputs("x", stream.get());
}

void takes_out(std::unique_ptr<FILE, Closer> stream) { /* expect stdio verified */
  fclose(stream.release());
}

void may_unlock_early(std::unique_lock<std::mutex> held, bool early) { /* expect mutex quiet */
  if (early)
    held.unlock();
  work();
}

void hands_lock_on(std::mutex &lock) { /* expect mutex verified */
  may_unlock_early(std::unique_lock<std::mutex>(lock), true);
}

void unlocks_behind_its_back(std::unique_lock<std::mutex> held) { /* expect mutex unproved */
  held.mutex()->unlock();
}
