#include <pathverify.h>
#include <pthread.h>
#include <stdio.h>

PV_RULES(property door { event open: open_door(); event close, move; none .* open [^close]* move .*; });

#ifdef __cplusplus
extern "C" {
#endif
void open_door(void);
PV_EVENT(close) void close_door(void);
PV_EVENT(move) void move(void);

extern pthread_mutex_t lock;
extern void (*const steps[])(void);
FILE *begin_log(void);
void end_log(FILE *log);
#ifdef __cplusplus
}
#endif
