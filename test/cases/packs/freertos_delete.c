#include <stdio.h>
void vTaskDelete(void *task), vTaskSuspendAll(void), vPortEnterCritical(void), vPortExitCritical(void);
long xTaskResumeAll(void), xTimerPendFunctionCall(void (*)(void *, unsigned), void *, unsigned, unsigned long);
int stop;

/* A task that deletes itself goes no further. */
void reader(void *unused) { /* expect stdio quiet */
  FILE *f = fopen("x", "r");
  if (!f) vTaskDelete(NULL);
  if (fgetc(f) < 0) { fclose(f); vTaskDelete(NULL); }
  fclose(f);
  vTaskDelete(NULL);
}

void worker(void *unused) { /* expect freertos quiet */
  vPortEnterCritical();
  if (stop) { vPortExitCritical(); vTaskDelete(NULL); }
  vPortExitCritical();
}

/* Unlike the timer commands, this passes its timeout straight to the queue. */
void pends(void (*later)(void *, unsigned)) { /* expect freertos violated */
  vTaskSuspendAll();
  xTimerPendFunctionCall(later, 0, 0, 5);
  xTaskResumeAll();
}

void deletes_another(void *other) { /* expect freertos violated */
  vPortEnterCritical();
  if (stop) { vPortExitCritical(); vTaskDelete(other); }
  vPortExitCritical();
}
