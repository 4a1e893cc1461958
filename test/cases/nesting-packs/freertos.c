void vPortEnterCritical(void), vPortExitCritical(void), vTaskSuspendAll(void), vTaskDelay(unsigned ticks);
long xTaskResumeAll(void), xQueueSemaphoreTake(void *queue, unsigned ticks);
long xQueueGenericSend(void *queue, const void *item, unsigned ticks, long position);
long MPU_xQueueReceive(void *queue, void *item, unsigned ticks);
long xTaskCreate(void (*code)(void *), const char *name, int stack, void *argument, int priority, void *task);
unsigned raise_mask(void);
void set_mask(unsigned mask);
int is_spurious(void);
#define portENTER_CRITICAL() vPortEnterCritical()
#define portEXIT_CRITICAL() vPortExitCritical()
#define portSET_INTERRUPT_MASK_FROM_ISR() raise_mask()
#define portCLEAR_INTERRUPT_MASK_FROM_ISR(mask) set_mask(mask)
#define taskENTER_CRITICAL() portENTER_CRITICAL()
#define taskEXIT_CRITICAL() portEXIT_CRITICAL()
#define taskENTER_CRITICAL_FROM_ISR() portSET_INTERRUPT_MASK_FROM_ISR()
#define taskEXIT_CRITICAL_FROM_ISR(mask) portCLEAR_INTERRUPT_MASK_FROM_ISR(mask)
#define xSemaphoreTake(semaphore, ticks) xQueueSemaphoreTake((semaphore), (ticks))
#define xQueueSend(queue, item, ticks) xQueueGenericSend((queue), (item), (ticks), 0)
#define xQueueReceive MPU_xQueueReceive

void nests_and_mixes_spellings(void) /* expect freertos verified */ {
  taskENTER_CRITICAL();
  portENTER_CRITICAL();
  vPortExitCritical();
  portEXIT_CRITICAL();
  vTaskDelay(1);
}

int returns_early(int busy) /* expect freertos_critical violated */ {
  taskENTER_CRITICAL();
  if (busy)
    return -1; /* here */
  taskEXIT_CRITICAL();
  return 0;
}

void lock_bus(void) /* expect freertos verified */ { taskENTER_CRITICAL(); }

void blocks_in_the_outer_section(void *semaphore) /* expect freertos_critical violated */ {
  taskENTER_CRITICAL();
  taskENTER_CRITICAL();
  taskEXIT_CRITICAL();
  xSemaphoreTake(semaphore, 10); /* here */
  taskEXIT_CRITICAL();
}

void polls_while_suspended(void *queue, int item) /* expect freertos verified */ {
  vTaskSuspendAll();
  xQueueSend(queue, &item, 0);
  xTaskResumeAll();
}

void blocks_while_suspended(void *queue, int item) /* expect freertos_scheduler violated */ {
  vTaskSuspendAll();
  xQueueReceive(queue, &item, 5); /* here */
  xTaskResumeAll();
}

void hands_over(void) /* expect freertos verified */ {
  taskENTER_CRITICAL();
  vTaskSuspendAll();
  taskEXIT_CRITICAL();
  xTaskResumeAll();
}

void handles_an_interrupt(void) /* expect freertos verified */ {
  unsigned mask = taskENTER_CRITICAL_FROM_ISR();
  portCLEAR_INTERRUPT_MASK_FROM_ISR(mask);
}

void keeps_the_mask(void) /* expect freertos_isr violated */ {
  unsigned mask = taskENTER_CRITICAL_FROM_ISR();
  if (is_spurious())
    return; /* here */
  taskEXIT_CRITICAL_FROM_ISR(mask);
}

void sleeper(void *unused) /* expect freertos_scheduler violated */ {
  for (;;) {
    vTaskSuspendAll();
    vTaskDelay(1); /* here */
    xTaskResumeAll();
  }
}
int main(void) { xTaskCreate(sleeper, "sleeper", 128, 0, 1, 0); }
