// A thread also copies, converts and destroys what its task is given.
#include <pathverify.h>
#include <future>
#include <mutex>
#include <thread>
#include <unistd.h>

PV_RULES(
  entry converted, converted_once, destroyed_beside_parent, destroyed_before_join, kept_by_future;
  property session { event use: use(); event done: done(); all use* done; }
);

void use(), done();

struct Connection {
  int fd;
  Connection(int given) : fd(given) {}
  ~Connection() { close(fd); }
};
static void serve(const Connection &) {}

void converted() { /* expect fd unproved */
  const int fd = dup(1);
  std::thread(serve, fd).join();
  close(fd);
}

void converted_once() { /* expect fd unproved */
  std::once_flag once;
  const int fd = dup(1);
  std::call_once(once, serve, fd);
  close(fd);
}

struct Farewell {
  bool isOwed = true;
  Farewell() = default;
  Farewell(Farewell &&other) { other.isOwed = false; }
  ~Farewell() {
    if (isOwed)
      use();
  }
};

void destroyed_beside_parent() { /* expect session unproved */
  std::thread worker([farewell = Farewell()] {});
  done();
  worker.join();
}

void destroyed_before_join() { /* expect session quiet */
  std::thread([farewell = Farewell()] {}).join();
  done();
}

void kept_by_future() { /* expect session unproved */
  auto work = std::async(std::launch::async, [farewell = Farewell()] {});
  work.wait();
  done();
}

std::mutex lock;

struct Snapshot {
  Snapshot() = default;
  Snapshot(const Snapshot &) { const std::lock_guard<std::mutex> held(lock); }
};

void copied_under_lock(Snapshot &snapshot) { /* expect mutex unproved */
  const std::lock_guard<std::mutex> held(lock);
  std::thread([](const Snapshot &) {}, snapshot).detach();
}

struct Cache {
  int hits = 0;
  ~Cache() { const std::lock_guard<std::mutex> held(lock); }
};
static thread_local Cache cache;

int main() { /* expect lock_order unproved */
  const std::lock_guard<std::mutex> held(lock);
  std::thread([] { ++cache.hits; }).join();
}
