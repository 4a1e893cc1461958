// Classes that keep a lock or a handle in their members, seen from their methods.
#include <fcntl.h>
#include <mutex>
#include <unistd.h>

bool more() noexcept;
struct Status {
  int code = 0;
  bool ok() const { return code == 0; }
  static Status error() { return {1}; }
};
Status step() noexcept;

struct Store {
  std::mutex m;
  bool closing;
  int waiting;
  Store *next;
  mutable std::mutex *shared;
  void compact() {
    m.unlock();
    step();
    m.lock();
  }
  int count() {
    std::lock_guard g(m);
    return waiting;
  }
  bool isClosing() const { return closing; }
  std::mutex &mutex() { return m; }
};

namespace {
struct Descriptor {
  explicit Descriptor(int fd = -1) : fd(fd) {}
  Descriptor(Descriptor &&o) : fd(o.release()) {}
  ~Descriptor() {
    if (valid()) close(fd);
  }
  bool valid() const { return fd >= 0; }
  int release() {
    int old = fd;
    fd = -1;
    return old;
  }
  operator int() const { return fd; }
  int fd;
};
struct MaybeLock {
  explicit MaybeLock(std::mutex *m) : m(m) {
    if (m) m->lock();
  }
  ~MaybeLock() {
    if (m) m->unlock();
  }
  std::mutex *m;
};
template <class T> struct Locked {
  struct Access {
    std::unique_lock<std::mutex> lock;
    T *value;
    T *operator->() { return value; }
  };
  Access operator->() { return {std::unique_lock(m), &value}; }
  std::mutex m;
  T value;
};
Status openInto(int *fd) {
  *fd = open("a", O_RDONLY);
  return *fd < 0 ? Status::error() : Status();
}
enum class Mode { Locking, Free };
} // namespace

struct Reader {
  explicit Reader(int fd) : fd(fd) {}
  virtual ~Reader() { close(fd); }
  int fd;
};

void drops_for_work(Store &s) /* expect mutex verified */ {
  std::lock_guard g(s.m);
  while (more()) s.compact();
}

void drops_for_work_reenters(Store &s) /* expect mutex violated */ {
  std::lock_guard g(s.m);
  while (more()) s.count();
}

void status(Store &s) /* expect mutex verified */ {
  s.m.lock();
  Status r = step();
  if (r.ok()) s.m.unlock();
  if (!r.ok()) s.m.unlock();
}

void status_early_return(Store &s) /* expect mutex violated */ {
  s.m.lock();
  Status r = step();
  if (r.ok()) s.m.unlock();
  r = step();
  if (!r.ok()) s.m.unlock();
}

void getter(Store &s) /* expect mutex verified */ {
  if (s.isClosing()) s.m.lock();
  if (s.isClosing()) s.m.unlock();
}

void getter_flipped(Store &s) /* expect mutex violated */ {
  if (s.isClosing()) s.m.lock();
  s.closing = !s.closing;
  if (s.isClosing()) s.m.unlock();
}

void accessor(Store &s) /* expect mutex verified */ {
  std::lock_guard g(s.mutex());
}

void accessor_both(Store &s) /* expect mutex violated */ {
  std::lock_guard g(s.mutex());
  s.count();
}

void through_pointer(const Store &s) /* expect mutex verified */ {
  std::lock_guard g(*s.shared);
}

void through_pointer_twice(const Store &s) /* expect mutex violated */ {
  std::lock_guard g(*s.shared);
  std::lock_guard h(*s.shared);
}

void each_node(Store *s) /* expect mutex verified */ {
  for (; s; s = s->next) {
    std::lock_guard g(s->m);
  }
}

void each_node_reenters(Store *s) /* expect mutex violated */ {
  for (; s; s = s->next) {
    std::lock_guard g(s->m);
    s->count();
  }
}

void nullable(Store &s, bool safe) /* expect mutex verified */ {
  MaybeLock g(safe ? &s.m : nullptr);
  if (!safe) s.count();
}

void nullable_always(Store &s, bool safe) /* expect mutex violated */ {
  MaybeLock g(safe ? &s.m : nullptr);
  if (safe) s.count();
}

void proxy() /* expect mutex verified */ {
  Locked<Status> s;
  s->ok();
  s->ok();
}

void proxy_twice() /* expect mutex violated */ {
  Locked<Status> s;
  s->code = s->code;
}

void scoped_enum(Store &s, int n) /* expect mutex verified */ {
  const Mode mode = n ? Mode::Locking : Mode::Free;
  std::lock_guard g(*s.shared);
  s.m.lock();
  if (mode == Mode::Free) s.m.unlock();
  if (mode == Mode::Locking) s.m.unlock();
}

void scoped_enum_mismatch(Store &s, int n) /* expect mutex violated */ {
  const Mode mode = n ? Mode::Locking : Mode::Free;
  std::lock_guard g(*s.shared);
  s.m.lock();
  if (mode == Mode::Free) s.m.unlock();
  if (mode != Mode::Locking) s.m.unlock();
}

void wrapped() /* expect fd verified */ {
  Descriptor d(open("a", O_RDONLY));
  if (d.valid()) fsync(d);
}

void wrapped_closed_too() /* expect fd violated */ {
  Descriptor d(open("a", O_RDONLY));
  if (d.valid()) close(d);
}

void released() /* expect fd verified */ {
  Descriptor d(open("a", O_RDONLY));
  if (!d.valid()) return;
  close(d.release());
}

void released_dropped() /* expect fd violated */ {
  Descriptor d(open("a", O_RDONLY));
  if (!d.valid()) return;
  fsync(d.release());
}

void piped() /* expect fd verified */ {
  int ends[2];
  if (pipe(ends) != 0) return;
  Descriptor in(ends[0]), out(ends[1]);
}

void piped_one_end() /* expect fd violated */ {
  int ends[2];
  if (pipe(ends) != 0) return;
  Descriptor in(ends[0]);
}

void by_status() /* expect fd verified */ {
  int fd;
  Status s = openInto(&fd);
  if (!s.ok()) return;
  close(fd);
}

void by_status_forgotten() /* expect fd violated */ {
  int fd;
  Status s = openInto(&fd);
  if (!s.ok() || more()) return;
  close(fd);
}

void handed_out(Reader **out) /* expect fd verified */ {
  int fd = open("a", O_RDONLY);
  if (fd < 0) return;
  *out = new Reader(fd);
}

void handed_out_closed_too(Reader **out) /* expect fd violated */ {
  int fd = open("a", O_RDONLY);
  if (fd < 0) return;
  *out = new Reader(fd);
  close(fd);
  delete *out;
}
