/* The shape of ESP-IDF, whose two halves take different ways. */
typedef struct { int owner; } portMUX_TYPE;
int xPortEnterCriticalTimeout(portMUX_TYPE *, int);
void vPortExitCritical(portMUX_TYPE *);
static inline void vPortEnterCriticalSafe(portMUX_TYPE *m) { xPortEnterCriticalTimeout(m, -1); }
static inline void vPortExitCriticalSafe(portMUX_TYPE *m) { vPortExitCritical(m); }
#define portENTER_CRITICAL_SAFE(m) vPortEnterCriticalSafe(m)
#define portEXIT_CRITICAL_SAFE(m) vPortExitCriticalSafe(m)
static portMUX_TYPE guard;
int count;

int main(void) { /* expect freertos verified */
  portENTER_CRITICAL_SAFE(&guard);
  count++;
  portEXIT_CRITICAL_SAFE(&guard);
}
