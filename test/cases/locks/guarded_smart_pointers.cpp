// What a smart pointer with pt_guarded_by points to.
#include <memory>
struct __attribute__((capability("mutex"))) Lock {
  void lock() __attribute__((acquire_capability())), unlock() __attribute__((release_capability()));
  void share() __attribute__((acquire_shared_capability())), unshare() __attribute__((release_shared_capability()));
};
struct Box { Lock lock; std::unique_ptr<int> value __attribute__((pt_guarded_by(lock))); };

int reads(Box &b) /* expect guarded verified */ { b.lock.share(); int n = *b.value; b.lock.unshare(); return n; }
void writes(Box &b) /* expect guarded verified */ { b.lock.lock(); *b.value = 2; b.lock.unlock(); }
void writes_shared(Box &b) /* expect guarded violated */ { b.lock.share(); *b.value = 2; b.lock.unshare(); }
void writes_plainly(Box &b) /* expect guarded violated */ { *b.value.get() = 2; }
