// A library's own way to push a cleanup handler, in the shape of glibc's.
#include <pathverify.h>
#include <stdio.h>
PV_RULES(sets jump task_save; sets cleanup task_on_exit; ends thread task_exit;);
typedef long context[8];
int task_save(context);
void task_on_exit(context);
_Noreturn void task_exit(void);

void exits_open(int early) /* expect stdio verified */ {
  FILE *f = fopen("x", "r");
  if (!f) return;
  context saved;
  if (task_save(saved)) { fclose(f); task_exit(); }
  task_on_exit(saved);
  if (early) task_exit();
  fclose(f);
}

void exits_closed(int early) /* expect stdio violated */ {
  FILE *f = fopen("x", "r");
  if (!f) return;
  context saved;
  if (task_save(saved)) { fclose(f); task_exit(); }
  task_on_exit(saved);
  fclose(f);
  if (early) task_exit();
}
