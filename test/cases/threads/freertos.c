// Tasks, mutexes, semaphores and queues of FreeRTOS, through macros like its own.
typedef unsigned TickType_t;
typedef struct Queue *Handle;
#define portMAX_DELAY (TickType_t)0xffffffffUL
long xTaskCreate(void (*code)(void *), const char *name, int stack, void *argument, int priority, void **task);
void vTaskStartScheduler(void), vTaskDelay(TickType_t ticks), vPortEnterCritical(void), vPortExitCritical(void);
Handle xQueueCreateMutex(unsigned char type), xQueueGenericCreate(unsigned length, unsigned size, unsigned char type);
long xQueueSemaphoreTake(Handle queue, TickType_t ticks), xQueueReceive(Handle queue, void *item, TickType_t ticks);
long xQueueGenericSend(Handle queue, const void *item, TickType_t ticks, long position);
long xQueueGiveFromISR(Handle queue, long *woken);
#define xSemaphoreCreateMutex() xQueueCreateMutex(1)
#define xSemaphoreCreateBinary() xQueueGenericCreate(1, 0, 3)
#define xQueueCreate(length, size) xQueueGenericCreate((length), (size), 0)
#define xSemaphoreTake(semaphore, ticks) xQueueSemaphoreTake((semaphore), (ticks))
#define xSemaphoreGive(semaphore) xQueueGenericSend((Handle)(semaphore), 0, 0, 0)
#define xQueueSend(queue, item, ticks) xQueueGenericSend((queue), (item), (ticks), 0)
#define taskENTER_CRITICAL() vPortEnterCritical()
#define taskEXIT_CRITICAL() vPortExitCritical()
void enter(void), leave(void), init(void), use(void);

static Handle handle, from_interrupt;
static void run(void (*first)(void *), void (*second)(void *)) {
  xTaskCreate(first, "first", 128, 0, 1, 0);
  xTaskCreate(second, "second", 128, 0, 1, 0);
  vTaskStartScheduler();
}

static void waits_for_ever(void *unused) {
  for (;;) { xSemaphoreTake(handle, portMAX_DELAY); enter(); leave(); xSemaphoreGive(handle); vTaskDelay(5); }
}
static void tests_the_timeout(void *unused) {
  for (;;) if (xSemaphoreTake(handle, 10) == 1) { enter(); leave(); xSemaphoreGive(handle); }
}
static void ignores_the_timeout(void *unused) {
  for (;;) { xSemaphoreTake(handle, 10); enter(); leave(); xSemaphoreGive(handle); }
}
void shares_a_mutex(void) /* expect section verified */ { handle = xSemaphoreCreateMutex(); run(waits_for_ever, tests_the_timeout); }
void shares_it_carelessly(void) /* expect section violated */ { handle = xSemaphoreCreateMutex(); run(waits_for_ever, ignores_the_timeout); }

static void is_critical(void *unused) { for (;;) { taskENTER_CRITICAL(); enter(); leave(); taskEXIT_CRITICAL(); } }
void shares_a_critical_section(void) /* expect section verified */ { run(is_critical, is_critical); }

static void sends(void *unused) { int item = 1; init(); for (;;) xQueueSend(handle, &item, portMAX_DELAY); }
static void receives(void *unused) { for (int item;;) if (xQueueReceive(handle, &item, 100)) use(); }
void hands_over_by_a_queue(void) /* expect setup verified */ { handle = xQueueCreate(4, sizeof(int)); run(sends, receives); }

static void sleeps(void *unused) { vTaskDelay(100); use(); for (;;) {} }
void hands_over_by_sleeping(void) /* expect setup violated */ { handle = xQueueCreate(4, sizeof(int)); run(sends, sleeps); }

void interrupt_handler(void) { xQueueGiveFromISR(from_interrupt, 0); }
static void gives(void *unused) { init(); xSemaphoreGive(from_interrupt); for (;;) {} }
static void takes(void *unused) { for (;;) { xSemaphoreTake(from_interrupt, portMAX_DELAY); use(); } }
void hands_over_beside_an_interrupt(void) /* expect setup unproved */ { from_interrupt = xSemaphoreCreateBinary(); run(gives, takes); }
