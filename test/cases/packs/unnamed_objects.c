// Some calls act on objects that they do not name, or name by a number that is made up.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static void close_others(void) { for (int fd = 3; fd < 256; fd++) close(fd); }

void all_streams(void) { FILE *f = tmpfile(); if (!f) return; fcloseall(); fclose(f); } /* expect stdio unproved */
void from_three(void) { int fd = dup(0); closefrom(3); close(fd); } /* expect fd unproved */
void given(int fd) { closefrom(3); fsync(fd); } /* expect fd unproved */
void range(void) { int fd = dup(0); close_range(fd, fd, 0); close(fd); } /* expect fd unproved */
void only_marked(void) { int fd = dup(0); close_range(3, ~0U, CLOSE_RANGE_CLOEXEC); close(fd); } /* expect fd verified */
void opened_later(void) { closefrom(3); close(dup(0)); } /* expect fd verified */
void guessed(void) { int fd = dup(0); close(3); close(fd); } /* expect fd unproved */
void counted(void) { int fd = dup(0); close_others(); close(fd); } /* expect fd unproved */
void left_to_the_loop(void) { int fd = dup(0); fsync(fd); for (int i = 3; i < 64; i++) close(i); } /* expect fd quiet */

// The child has its own descriptors, but its parent's memory.
void child_stream(void) { FILE *f = tmpfile(); if (!f) return; if (vfork() == 0) { fclose(f); _exit(0); } fclose(f); } /* expect stdio unproved */
void child_descriptor(void) { int fd = dup(0); if (vfork() == 0) { close(fd); _exit(0); } close(fd); } /* expect fd verified */

void failed_pipe(void) { int p[2]; if (pipe(p) < 0) perror("pipe"); close(p[0]); close(p[1]); } /* expect fd unproved */
void prepared_pipe(void) { int p[2] = {-1, -1}; if (pipe(p) < 0) perror("pipe"); close(p[0]); close(p[1]); } /* expect fd verified */
