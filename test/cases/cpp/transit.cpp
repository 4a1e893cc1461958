// Objects and events that pass through exceptions and through `call_once`.
#include <mutex>
#include <pathverify.h>
#include <stdio.h>

struct Carrier {
  FILE *file;
};
static std::mutex big;
static std::once_flag once;

void handlerCloses() /* expect stdio quiet */ {
  if (FILE *file = fopen("a", "r"))
    try {
      throw Carrier{file};
    } catch (Carrier &carrier) {
      fclose(carrier.file);
    }
}

void handlerClosesFirst() /* expect stdio unproved */ {
  FILE *file = fopen("a", "r");
  if (!file)
    return;
  try {
    throw file;
  } catch (FILE *caught) {
    fclose(caught);
  }
  fclose(file);
}

PV_ENTRY void taskGuards() /* expect mutex verified */ {
  std::call_once(once, [] { std::lock_guard guard(big); });
}

PV_ENTRY void taskLocks() /* expect mutex quiet */ {
  std::call_once(once, [] { big.lock(); });
  big.unlock();
}

PV_ENTRY void taskLocksAgain() /* expect mutex unproved */ {
  std::lock_guard guard(big);
  std::call_once(once, [] { std::lock_guard again(big); });
}
