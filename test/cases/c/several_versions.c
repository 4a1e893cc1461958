// flags: --target=x86_64-linux-gnu
int close(int);
__attribute__((target("default"))) static void finish(int fd) {}
__attribute__((target("avx2"))) static void finish(int fd) { close(fd); }
void either(int fd) { finish(fd); close(fd); } /* expect fd unproved */
