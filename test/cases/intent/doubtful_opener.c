// What may be an opener in another file supports no warning here, but it stands in the way of a proof.
#include <unistd.h>
int spool_descriptor(void), journal_open(void), journal_adopt(int descriptor);

void closes_spool(void) /* expect fd verified */ { int fd = spool_descriptor(); close(fd); }
void syncs_spool(void) /* expect fd inconclusive */ { int fd = spool_descriptor(); fsync(fd); }
void reads_spool(char *into) /* expect fd inconclusive */ { int fd = spool_descriptor(); read(fd, into, 1); }

void closes_journal(void) /* expect fd verified */ { int fd = journal_open(); close(fd); }
void hands_journal_over(void) /* expect fd inconclusive */ {
  int fd = journal_open();
  fsync(fd);
  journal_adopt(fd);
}

int raw_open(const char *name), fails(void);
static int reopen(const char *name) { unlink(name); return raw_open(name); }
void copies(const char *name) /* expect fd inconclusive */ {
  int fd = reopen(name);
  if (fd < 0 || fails()) return;
  close(fd);
}
