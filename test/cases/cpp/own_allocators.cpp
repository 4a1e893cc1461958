// Allocation functions of the program's own, which run without being named.
#include <cstdlib>
#include <mutex>
#include <new>
#include <vector>

std::mutex heap, pool;

void *operator new(size_t size) { std::lock_guard guard(heap); return malloc(size); }
void operator delete(void *block) noexcept { std::lock_guard guard(heap); free(block); }

void grows() /* expect mutex quiet */ { std::vector<int> numbers(10); }
void grows_under_the_lock() /* expect mutex unproved */ { std::lock_guard guard(heap); std::vector<int> numbers(10); }
int *makes_an_array() /* expect mutex violated */ { std::lock_guard guard(heap); return new int[3]; }
int *tries() /* expect mutex violated */ { std::lock_guard guard(heap); return new (std::nothrow) int; }
void deletes_with_a_size(int *number) /* expect mutex violated */ { std::lock_guard guard(heap); delete number; }

struct Shape { virtual ~Shape() = default; };
struct Pooled { static void operator delete(void *) { std::lock_guard guard(pool); } };
struct Circle : Shape, Pooled {};

void deletes_by_the_base(Shape *shape) /* expect mutex unproved */ { std::lock_guard guard(pool); delete shape; }
void deletes_globally(Shape *shape) /* expect mutex verified */ { std::lock_guard guard(pool); ::delete shape; }
