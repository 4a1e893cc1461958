// Exceptions that come from no visible `throw` of the function's own.
#include <cstdio>
#include <cstdlib>
#include <new>
#include <typeinfo>

struct Shape { virtual ~Shape(); };
static int refuses(const void *, const void *) { throw 1; }

void comparison_throws(FILE *f, int *row) /* expect stdio unproved */ {
  try { qsort(row, 2, sizeof *row, refuses); } catch (int) { fclose(f); }
  fclose(f);
}

void type_of_null(FILE *f, Shape *shape) /* expect stdio violated */ {
  try { (void)typeid(*shape); } catch (std::bad_typeid &) { fclose(f); }
  fclose(f);
}

void negative_length(FILE *f, int length) /* expect stdio violated */ {
  try { delete[] new int[length]; } catch (std::bad_array_new_length &) { fclose(f); }
  fclose(f);
}
