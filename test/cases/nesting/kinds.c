// Several kinds of bracket on one stack, and automata that look at its top.
#include <pathverify.h>

PV_RULES(
  property layout {
    event row: row();  event row_end: row_end() | rows_end(n) times n;
    event cell: cell();  event cell_end: cell_end();
    balanced row/row_end, cell/cell_end;
  }
  property menu {
    event menu: menu() when result != 0;  event menu_end: menu_end();
    event popup: popup();  event popup_end: popup_end();  event item: item();
    automaton {
      start s;  accept s;
      s -menu-> s push Menu;  s -menu_end-> s pop Menu;  s -item-> s top Menu;
      s -popup-> s push Popup;  s -popup_end-> s pop Popup;
    }
  });
void row(void), row_end(void), rows_end(int), cell(void), cell_end(void);
void menu_end(void), popup(void), popup_end(void), item(void);
int more(void), menu(void);

PV_ENTRY void pairs_in_twin_loops(int n) /* expect layout quiet */ {
  for (int i = 0; i < n; i++) { row(); cell(); }
  for (int i = 0; i < n; i++) { cell_end(); row_end(); }
}

PV_ENTRY void pairs_closed_by_kind(int n) /* expect layout violated */ {
  for (int i = 0; i < n; i++) { row(); cell(); }
  for (int i = 0; i < n; i++) cell_end();
  for (int i = 0; i < n; i++) row_end();
}

PV_ENTRY void two_runs(int n, int m) /* expect layout verified */ {
  for (int i = 0; i < n; i++) row();
  for (int i = 0; i < m; i++) cell();
  for (int i = 0; i < m; i++) cell_end();
  for (int i = 0; i < n; i++) row_end();
}

PV_ENTRY void two_runs_crossed(int n, int m) /* expect layout violated */ {
  for (int i = 0; i < n; i++) row();
  for (int i = 0; i < m; i++) cell();
  for (int i = 0; i < n; i++) row_end();
  for (int i = 0; i < m; i++) cell_end();
}

PV_ENTRY void counted_pop_crosses(void) /* expect layout violated */ { row(); cell(); row(); rows_end(2); cell_end(); }

PV_ENTRY void wraps_rows(int n) /* expect layout verified */ {
  row();
  for (int i = 0; i < n; i++) { if (i && i % 4 == 0) { row_end(); row(); } cell(); cell_end(); }
  row_end();
}

static void either(int kind) { if (kind) row(); else cell(); if (more()) either(more()); if (kind) row_end(); else cell_end(); }
PV_ENTRY void kind_by_argument(int kind) /* expect layout verified */ { either(kind); }

static int last;
static void latest(void) { if ((last = more())) row(); else cell(); if (more()) latest(); if (last) row_end(); else cell_end(); }
PV_ENTRY void kind_in_a_global(void) /* expect layout violated */ { latest(); }

static void submenu(void) { while (more()) if (menu()) { submenu(); menu_end(); } else item(); }
PV_ENTRY void items_in_a_menu(void) /* expect menu verified */ { if (menu()) { submenu(); menu_end(); } }

static void content(void) { item(); if (more()) { popup(); content(); popup_end(); } }
PV_ENTRY void item_in_a_popup(void) /* expect menu violated */ { if (menu()) { content(); menu_end(); } }

PV_ENTRY void item_after_maybe_no_menu(void) /* expect menu violated */ {
  int n = 0;
  while (menu()) n++;
  item(); /* here */
  while (n--) menu_end();
}

PV_ENTRY void item_while_unwinding(void) /* expect menu verified */ {
  int n = 0;
  while (menu()) n++;
  while (n--) { item(); menu_end(); }
}

PV_ENTRY void item_after_unwinding(void) /* expect menu violated */ {
  int n = 0;
  while (menu()) n++;
  while (n--) { menu_end(); item(); }
}

void needs_a_menu(void) /* expect menu verified */ { item(); }

void crosses_in_a_library(void) /* expect layout violated */ { row(); cell_end(); }

void closes_for_the_caller(void) /* expect layout verified */ { cell_end(); row_end(); }
