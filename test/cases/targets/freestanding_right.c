// flags: -ffreestanding
// The right twin of freestanding.c.
#include <pathverify.h>
PV_RULES(
  property clock { event setup: clock_setup(); event wait: clock_wait(); all (setup wait*)?; }
  property uart(u) { event setup: uart_setup(u); event send: uart_send(u, _); all (setup send*)?; }
);
struct uart { volatile unsigned data; };
void clock_setup(void), clock_wait(void), uart_setup(struct uart *), uart_send(struct uart *, char);
#define UART1 ((struct uart *)0x40001000)
#define UART2 ((struct uart *)0x40002000)

int main(void) /* expect clock verified */ /* expect uart verified */ {
  clock_setup();
  uart_setup(UART1);
  uart_setup(UART2);
  uart_send(UART1, 'a');
  uart_send(UART2, 'b');
  for (;;) clock_wait();
}
