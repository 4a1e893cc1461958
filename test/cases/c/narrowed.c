// A handle that has been in too narrow a type may be another.
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static void close_small(uint8_t fd) { close(fd); }
static void close_argument(void *fd) { close((int)(intptr_t)fd); }

void in_a_byte(void) /* expect fd inconclusive */ { int fd = dup(0); if (fd < 0) return; uint8_t small = fd; close(small); }
void in_a_parameter(void) /* expect fd inconclusive */ { int fd = dup(0); if (fd >= 0) close_small(fd); }
void in_an_int(void) /* expect stdio inconclusive */ { FILE *f = tmpfile(); if (f) fclose((FILE *)(intptr_t)(int)(intptr_t)f); }
void in_a_pointer(void) /* expect fd verified */ { int fd = dup(0); if (fd >= 0) close_argument((void *)(intptr_t)fd); }
void from_a_long(void) /* expect fd verified */ { long fd = syscall(SYS_memfd_create, "a", 0); if (fd >= 0) close(fd); }
void still_twice(void) /* expect fd violated */ { short fd = dup(0); if (fd < 0) return; close(fd); close(fd); }
