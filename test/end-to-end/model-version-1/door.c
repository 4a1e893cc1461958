#include "door.h"

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void enter(void) { open_door(); }
static void leave(void) { close_door(); }
void (*const steps[])(void) = {enter, leave};

FILE *begin_log(void) { return fopen("log", "w"); }
void end_log(FILE *log) {
  if (log)
    fclose(log);
}
