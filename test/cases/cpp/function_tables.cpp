// A pointer that comes by a way that is not followed may be to any function whose address is taken.
#include <array>
#include <cstdio>
static void keep(FILE *) {}
static void end(FILE *f) { fclose(f); }
static void (*const table[])(FILE *) = {keep, end};
static void dispatch(void (*const *t)(FILE *), int k, FILE *f) { t[k](f); }
void table_by_pointer(FILE *f) { dispatch(table, fgetc(f) & 1, f); fclose(f); } /* expect stdio unproved */
void std_array(FILE *f) { std::array<void (*)(FILE *), 2> t{keep, end}; t[fgetc(f) & 1](f); fclose(f); } /* expect stdio unproved */
static void *untyped[] = {(void *)keep, (void *)end};
void void_table(FILE *f) { ((void (*)(FILE *))untyped[fgetc(f) & 1])(f); fclose(f); } /* expect stdio unproved */
