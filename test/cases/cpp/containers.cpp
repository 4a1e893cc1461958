// A handle that the root made comes back through a container or a cast.
#include <cstdio>
#include <deque>
#include <fcntl.h>
#include <list>
#include <set>
#include <unistd.h>

struct File {
  FILE *f = fopen("/dev/null", "w");
  ~File() { if (f) fclose(f); }
};

void copied_into_list() /* expect stdio unproved */ { std::list<File> all; File a; all.push_back(a); }
void copied_into_deque() /* expect stdio unproved */ { std::deque<File> all; File a; all.push_back(a); }
void made_in_list() /* expect stdio quiet */ { std::list<File> all; all.emplace_back(); }
void copied_into_exception() /* expect stdio unproved */ { try { File a; throw a; } catch (File &) {} }

void stays_in_set() /* expect fd unproved */ {
  std::set<int> clients;
  int fd = open("/dev/null", O_RDWR);
  if (fd < 0) return;
  clients.insert(fd);
  close(fd);
  for (int client : clients) close(client);
}

struct Sink { virtual ~Sink() {} };
struct Backed { virtual ~Backed() {} File file; };
struct Both : Sink, Backed {};

void cross_cast() /* expect stdio unproved */ {
  Both both;
  Sink *sink = &both;
  if (auto *backed = dynamic_cast<Backed *>(sink))
    if (backed->file.f) fclose(backed->file.f);
}

struct Stream { FILE *f = nullptr; };
struct In : virtual Stream { ~In() { if (f) fclose(f); } };
struct Out : virtual Stream { ~Out() { if (f) fclose(f); } };
struct InOut : In, Out {};

void diamond() /* expect stdio unproved */ { InOut both; both.f = fopen("/dev/null", "w"); }
