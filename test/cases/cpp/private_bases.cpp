// A cast from a private base fails, whatever the object is.
#include <cstdio>

struct Hidden { virtual ~Hidden() {} };
struct Open { virtual ~Open() {} };
struct Both : Open, private Hidden { Hidden *hidden() { return this; } };

void from_the_private_one() { /* expect stdio unproved */
  Both both;
  if (FILE *file = fopen("a", "r"); file && dynamic_cast<Both *>(both.hidden())) fclose(file);
}
void from_the_public_one() { /* expect stdio verified */
  Both both;
  Open *base = &both;
  if (FILE *file = fopen("a", "r"); file && dynamic_cast<Both *>(base)) fclose(file);
}
