// One function that pathverify proves, and one that it refutes.
#include <pathverify.h>
#include <stdbool.h>

PV_RULES(
  property elevator "the car never moves with its doors open" {
    event open, close, move;
    automaton {
      start shut;  accept shut, ajar;
      shut -close-> shut;  shut -move-> shut;  shut -open-> ajar;
      ajar -open-> ajar;   ajar -close-> shut;
      ajar -move-> error "the car moves with its doors open";
    }
  }
);

PV_EVENT(open) void open_doors(void);
PV_EVENT(close) void close_doors(void);
PV_EVENT(move) void move_car(void);

// Whenever the doors open they also close, because both tests agree.
PV_ENTRY void ride(bool stopped) {
  if (stopped) open_doors();
  if (stopped) close_doors();
  move_car();
}

// The doors stay open if the car has stopped and the timer has not run out.
PV_ENTRY void ride_on_timer(bool stopped, bool timer) {
  if (stopped) open_doors();
  if (timer) close_doors();
  move_car();
}
