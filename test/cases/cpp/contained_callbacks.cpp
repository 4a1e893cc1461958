// Unseen code can run the functions that it finds in a container or a table.
#include <pathverify.h>
#include <functional>
#include <map>
#include <vector>
void door_open(), door_close(), go();
PV_RULES(
  property door { event open: door_open(); event close: door_close(); event go: go(); all (go | open close)*; }
  entry "run_*";
);
struct Listener { virtual void hear() = 0; };
struct Driver : Listener { void hear() override { go(); } };
struct Operations { void (*start)(); };
struct Device { const Operations *operations; };
void fire(const std::vector<std::function<void()>> &), fire(const std::map<int, Listener *> &), fire(const std::vector<void (*)()> &);
void fire(const std::vector<int> &), fire(Device *);
static void starts() { go(); }
static const Operations operations = {starts};

void run_wrapped() /* expect door unproved */ { std::vector<std::function<void()>> all; all.push_back([] { go(); }); door_open(); fire(all); door_close(); }
void run_listeners() /* expect door unproved */ { Driver d; std::map<int, Listener *> all{{1, &d}}; door_open(); fire(all); door_close(); }
void run_pointers() /* expect door unproved */ { std::vector<void (*)()> all{starts}; door_open(); fire(all); door_close(); }
void run_table() /* expect door unproved */ { Device device{&operations}; door_open(); fire(&device); door_close(); }
void run_numbers() /* expect door verified */ { std::vector<int> all; door_open(); fire(all); door_close(); }
