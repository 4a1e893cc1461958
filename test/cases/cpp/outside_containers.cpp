// What goes into a caller's container or a global one may come out again.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <list>
#include <set>

static FILE *opened() { FILE *f = tmpfile(); if (!f) abort(); return f; }
std::set<FILE *> files;

void global_set() { FILE *f = opened(); files.insert(f); fclose(f); for (FILE *each : files) fclose(each); } /* expect stdio unproved */
void given_list(std::list<FILE *> &all) { FILE *f = opened(); all.push_back(f); fclose(f); fclose(all.back()); } /* expect stdio unproved */
void taken_first(std::list<FILE *> &all) { FILE *f = opened(); all.push_front(f); fclose(all.front()); fclose(f); } /* expect stdio unproved */
void given_deque(std::deque<FILE *> &all) { FILE *f = opened(); all.push_back(f); fclose(f); fclose(all.front()); } /* expect stdio unproved */
void given_handle(std::set<FILE *> &all, FILE *f) { all.insert(f); fclose(f); for (FILE *each : all) fclose(each); } /* expect stdio unproved */
