// Ways of C++ to start, end and order threads that are easy to misread.
#include <atomic>
#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <pathverify.h>
#include <queue>
#include <semaphore>
#include <thread>
#include <vector>

PV_RULES(
  property device { event open, use, close; all (open use* close)*; }
  property section { event enter, leave; all (enter leave)*; }
  property port(p) { event open: p.Port::open(); event send: p.Port::send(); event close: p.Port::close(); all (open send* close)*; }
);
PV_EVENT(open) void open_device() noexcept;
PV_EVENT(use) void use_device() noexcept;
PV_EVENT(close) void close_device() noexcept;
static void section() { PV_EMIT(enter); PV_EMIT(leave); }
struct Port { void open(), send(), close(); int number; };

PV_ENTRY void a_guard_without_a_name() /* expect section violated */ {
  std::mutex mutex;
  auto turn = [&] { (void)std::lock_guard{mutex}; section(); };
  std::jthread one(turn), two(turn);
}

PV_ENTRY void a_deferred_lock() /* expect section violated */ {
  std::mutex mutex;
  auto turn = [&] { std::unique_lock lock(mutex, std::defer_lock); section(); };
  std::jthread one(turn), two(turn);
}

PV_ENTRY void a_lock_that_is_tried() /* expect section verified */ {
  std::mutex mutex;
  auto turn = [&] { if (std::unique_lock lock{mutex, std::try_to_lock}) section(); };
  std::jthread one(turn), two(turn);
}

PV_ENTRY void a_recursive_mutex() /* expect section verified */ {
  std::recursive_mutex mutex;
  auto turn = [&] { std::lock_guard outer(mutex); PV_EMIT(enter); { std::lock_guard inner(mutex); } PV_EMIT(leave); };
  std::jthread one(turn), two(turn);
}

PV_ENTRY void the_flag_is_copied() /* expect device violated */ {
  bool isOpen = true;
  open_device();
  std::mutex mutex;
  std::jthread worker([isOpen, &mutex] { std::lock_guard lock(mutex); if (isOpen) use_device(); });
  std::lock_guard lock(mutex);
  close_device();
  isOpen = false;
}

PV_ENTRY void the_flag_is_shared() /* expect device verified */ {
  bool isOpen = true;
  open_device();
  std::mutex mutex;
  std::jthread worker([&] { std::lock_guard lock(mutex); if (isOpen) use_device(); });
  std::lock_guard lock(mutex);
  close_device();
  isOpen = false;
}

PV_ENTRY void the_object_is_shared() /* expect port violated */ {
  Port port;
  port.open();
  std::jthread worker(&Port::send, &port);
  port.close();
}

PV_ENTRY void the_object_is_moved_in() /* expect port verified */ {
  auto port = std::make_unique<Port>();
  port->open();
  std::jthread worker([own = std::move(port)] { own->send(); own->close(); });
}

struct Device { Device() { open_device(); } };
static void uses_a_static() { static Device device; use_device(); }
PV_ENTRY void a_static_is_made_once() /* expect device verified */ {
  { std::jthread one(uses_a_static), two(uses_a_static); }
  close_device();
}

PV_ENTRY void a_future_that_is_dropped() /* expect section verified */ {
  (void)std::async(std::launch::async, section);
  (void)std::async(std::launch::async, section);
}
PV_ENTRY void futures_that_are_kept() /* expect section violated */ {
  std::vector<std::future<void>> all;
  for (int i = 0; i < 2; i++) all.push_back(std::async(std::launch::async, section));
  for (auto &each : all) each.get();
}
PV_ENTRY void a_deferred_call() /* expect device unproved */ {
  open_device();
  auto later = std::async(std::launch::deferred, use_device);
  close_device();
  later.get();
}
PV_ENTRY void a_wait_that_times_out() /* expect device unproved */ {
  open_device();
  auto done = std::async(std::launch::async, use_device);
  done.wait_for(std::chrono::seconds(1));
  close_device();
}
PV_ENTRY void a_task_throws(bool fails) /* expect device unproved */ {
  auto opened = std::async(std::launch::async, [fails] { if (fails) throw 1; open_device(); });
  try { opened.get(); } catch (int) {}
  use_device();
  close_device();
}
PV_ENTRY void a_broken_promise() /* expect device unproved */ {
  std::promise<void> opened;
  auto signal = opened.get_future();
  std::jthread worker([own = std::move(opened)] {});
  signal.wait();
  use_device();
}
PV_ENTRY void a_packaged_task() /* expect device unproved */ {
  std::packaged_task<void()> task(use_device);
  open_device();
  std::jthread worker(std::move(task));
  close_device();
}

PV_ENTRY void asked_to_stop() /* expect device verified */ {
  open_device();
  { std::jthread worker([](std::stop_token stop) { while (!stop.stop_requested()) use_device(); }); }
  close_device();
}
PV_ENTRY void asked_but_not_joined() /* expect device unproved */ {
  open_device();
  std::jthread worker([](std::stop_token stop) { while (!stop.stop_requested()) use_device(); });
  worker.request_stop();
  close_device();
}
PV_ENTRY void in_an_optional() /* expect device verified */ {
  std::optional<std::jthread> worker;
  open_device();
  worker.emplace(use_device);
  worker.reset();
  close_device();
}
PV_ENTRY void swapped_threads() /* expect device violated */ {
  open_device();
  std::thread busy(use_device), idle([] {});
  busy.swap(idle);
  busy.join();
  close_device();
  idle.join();
}

PV_ENTRY void ordered_by_a_queue() /* expect device quiet */ {
  std::mutex mutex;
  std::condition_variable changed;
  std::queue<int> jobs;
  std::thread worker([&] { std::unique_lock lock(mutex); changed.wait(lock, [&] { return !jobs.empty(); }); use_device(); });
  open_device();
  { std::lock_guard lock(mutex); jobs.push(1); }
  worker.join();
  close_device();
}
PV_ENTRY void queued_too_soon() /* expect device unproved */ {
  std::mutex mutex;
  std::vector<int> jobs;
  std::thread worker([&] { for (;;) if (std::lock_guard lock(mutex); !jobs.empty()) break; use_device(); });
  { std::lock_guard lock(mutex); jobs.push_back(1); }
  open_device();
  worker.join();
  close_device();
}

struct Task { virtual ~Task() = default; virtual void run() = 0; };
struct Use : Task { void run() override { use_device(); } };
PV_ENTRY void a_virtual_task() /* expect device violated */ {
  Use use;
  Task *task = &use;
  open_device();
  std::jthread worker(&Task::run, task);
  close_device();
}

static std::binary_semaphore opened(0);
PV_ENTRY void a_static_semaphore() /* expect device verified */ {
  std::thread worker([] { opened.acquire(); use_device(); });
  open_device();
  opened.release();
  worker.join();
  close_device();
}

PV_ENTRY void an_event_writes_its_object() /* expect port unproved */ {
  Port port{0};
  port.open();
  std::jthread(&Port::send, &port).join();
  if (port.number == 0) port.close();
}
