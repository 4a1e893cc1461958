// known.json, report.json and report.sarif are of this file, and were written
// by release 0.1.0 with --strict. Users hold such files, so they must never be
// written again. Only the log's SRCROOT was changed.
#include <pathverify.h>
#include <stdio.h>

PV_RULES(property gate {
  event open : open_gate();
  event move : pass();
  automaton {
    start shut;
    accept shut, ajar;
    shut - move->shut;
    shut - open->ajar;
    ajar - open->ajar;
    ajar - move->error "it moves while open";
  }
});

void open_gate(void), pass(void), keep(FILE *);

static void go(void) { pass(); }

void first(void) {
  open_gate();
  go();
}

void second(void) {
  open_gate();
  go();
}

void leaks(void) { fopen("x", "r"); }

void silenced(void) { fopen("y", "r"); } // NOLINT

void undecided(void) { keep(fopen("x", "r")); }

void finish(FILE *file) { fclose(file); }
