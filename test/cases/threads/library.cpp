// Threads as C++ programs keep, start and join them.
#include <atomic>
#include <barrier>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <future>
#include <iostream>
#include <memory>
#include <mutex>
#include <pathverify.h>
#include <shared_mutex>
#include <string>
#include <thread>
#include <vector>

PV_RULES(
  property device { event open, use, close; all (open use* close)*; }
  property section { event enter, leave; all (enter leave)*; }
);
PV_EVENT(open) void open_device() noexcept;
PV_EVENT(use) void use_device() noexcept;
PV_EVENT(close) void close_device() noexcept;
static void section() { PV_EMIT(enter); PV_EMIT(leave); }

PV_ENTRY void vector_of_threads() /* expect device verified */ {
  std::vector<std::thread> pool;
  open_device();
  for (int i = 0; i < 3; i++) pool.emplace_back([] { use_device(); });
  for (auto &worker : pool) worker.join();
  close_device();
}

PV_ENTRY void vector_joined_too_late() /* expect device violated */ {
  std::vector<std::thread> pool;
  open_device();
  for (int i = 0; i < 3; i++) pool.push_back(std::thread(use_device));
  close_device();
  for (auto &worker : pool) worker.join();
}

PV_ENTRY void vector_of_jthreads() /* expect device verified */ {
  open_device();
  {
    std::vector<std::jthread> pool;
    for (int i = 0; i < 2; i++) pool.emplace_back(use_device);
  }
  close_device();
}

PV_ENTRY void moved_and_joinable() /* expect device verified */ {
  std::thread pool[2];
  open_device();
  for (auto &worker : pool) worker = std::thread(use_device);
  for (auto &worker : pool)
    if (worker.joinable()) worker.join();
  close_device();
}

PV_ENTRY void detached() /* expect device violated */ {
  open_device();
  std::thread(use_device).detach();
  close_device();
}

PV_ENTRY void prints_as_well() /* expect device violated */ {
  std::string name = "worker";
  open_device();
  std::thread worker([name] { std::cout << name + "!" << std::endl; use_device(); });
  std::cout << "closing " << name.size() << '\n';
  close_device();
  worker.join();
}

class Service {
public:
  Service() { open_device(); worker = std::thread(&Service::run, this); }
  ~Service() { stop = true; worker.join(); close_device(); }

private:
  void run() { while (!stop) use_device(); }
  std::atomic<bool> stop{false};
  std::thread worker;
};
PV_ENTRY void member_function() /* expect device verified */ { Service service; }
PV_ENTRY void on_the_heap() /* expect device verified */ { auto service = std::make_unique<Service>(); }

PV_ENTRY void waits_with_a_predicate() /* expect device verified */ {
  std::mutex mutex;
  std::condition_variable changed;
  bool ready = false;
  std::thread worker([&] {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return ready; });
    use_device();
  });
  open_device();
  { std::scoped_lock lock(mutex); ready = true; }
  changed.notify_one();
  worker.join();
  close_device();
}

PV_ENTRY void waits_without_one() /* expect device violated */ {
  std::mutex mutex;
  std::condition_variable changed;
  std::thread worker([&] { std::unique_lock lock(mutex); changed.wait(lock); use_device(); });
  open_device();
  changed.notify_one();
  worker.join();
  close_device();
}

PV_ENTRY void promise_orders() /* expect device verified */ {
  std::promise<void> opened;
  std::future<void> signal = opened.get_future();
  std::thread worker([&] { signal.wait(); use_device(); });
  open_device();
  opened.set_value();
  worker.join();
  close_device();
}

PV_ENTRY void promise_kept_too_soon() /* expect device violated */ {
  std::promise<int> used;
  auto signal = used.get_future();
  open_device();
  std::jthread worker([](std::promise<int> own) { own.set_value(1); use_device(); }, std::move(used));
  signal.get();
  close_device();
}

PV_ENTRY void future_waits_as_it_ends() /* expect device verified */ {
  open_device();
  { auto done = std::async(std::launch::async, [] { use_device(); }); }
  close_device();
}

PV_ENTRY void barrier_orders() /* expect device verified */ {
  std::barrier phase(2);
  std::jthread worker([&] { phase.arrive_and_wait(); use_device(); phase.arrive_and_wait(); });
  open_device();
  phase.arrive_and_wait();
  phase.arrive_and_wait();
  close_device();
}

PV_ENTRY void call_once() /* expect device verified */ {
  std::once_flag flag;
  auto work = [&] { std::call_once(flag, [] { open_device(); }); use_device(); };
  { std::jthread one(work), two(work); }
  close_device();
}

static void locked(std::mutex &mutex) { std::unique_lock lock(mutex); section(); }
PV_ENTRY void passed_by_reference() /* expect section verified */ {
  std::mutex mutex;
  std::jthread one(locked, std::ref(mutex)), two(locked, std::ref(mutex));
}

PV_ENTRY void two_locks_at_once() /* expect section verified */ {
  std::mutex a, b;
  std::jthread one([&] { std::scoped_lock lock(a, b); section(); }), two([&] { locked(b); });
}

PV_ENTRY void shared_locks() /* expect section violated */ {
  std::shared_mutex mutex;
  auto read = [&] { std::shared_lock lock(mutex); section(); };
  std::jthread one(read), two(read);
}

PV_ENTRY void shared_pointer() /* expect section verified */ {
  auto mutex = std::make_shared<std::mutex>();
  auto turn = [mutex] { locked(*mutex); };
  std::jthread one(turn), two(turn);
}

PV_ENTRY void spins_on_a_flag() /* expect section verified */ {
  std::atomic_flag held = ATOMIC_FLAG_INIT;
  auto turn = [&] { while (held.test_and_set()) {} section(); held.clear(); };
  std::jthread one(turn), two(turn);
}

PV_ENTRY void atomic_wait() /* expect device verified */ {
  std::atomic<int> opened{0};
  std::thread worker([&] { opened.wait(0); use_device(); });
  open_device();
  opened = 1;
  opened.notify_all();
  worker.join();
  close_device();
}

PV_ENTRY void through_a_function_object() /* expect device unproved */ {
  std::function<void()> task = [] { use_device(); };
  open_device();
  std::jthread worker(task);
  close_device();
}

PV_ENTRY void captures_a_file() /* expect stdio violated */ {
  std::FILE *file = std::fopen("a", "w");
  if (!file) return;
  std::jthread worker([file] { std::fputs("x", file); });
  std::fclose(file);
}

PV_ENTRY void joins_while_unwinding(bool fails) /* expect device verified */ {
  open_device();
  try {
    std::jthread worker(use_device);
    if (fails) throw 1;
  } catch (int) {
  }
  close_device();
}
