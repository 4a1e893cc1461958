#define _GNU_SOURCE
#include <aio.h>
#include <err.h>
#include <fcntl.h>
#include <mqueue.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

void warned(void) { fclose(stderr); warnx("late"); } /* expect stdio violated */
void queue(void) { mqd_t q = mq_open("/q", O_RDONLY); if (q < 0) return; mq_close(q); close(q); } /* expect fd violated */
void request(int fd) { struct aiocb r = {.aio_fildes = fd}; close(fd); aio_read(&r); } /* expect fd violated */
void raw_opener(void) { int fd = syscall(SYS_memfd_create, "x", 0); fsync(fd); } /* expect fd violated */
void no_socket(void) { int fd = epoll_create1(0); listen(fd, 1); close(fd); } /* expect fd violated */
void unconnected(struct msghdr *m) { int s = socket(AF_INET, SOCK_STREAM, 0); recvmsg(s, m, 0); close(s); } /* expect fd_socket violated */
void errors(struct msghdr *m) { int s = socket(AF_INET, SOCK_STREAM, 0); recvmsg(s, m, MSG_ERRQUEUE); close(s); } /* expect fd_socket verified */
