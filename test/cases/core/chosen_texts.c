// A text that a pattern asks for is followed where paths meet.
void run(const char *statement);

void may_begin_twice(int nested) /* expect transaction violated */ {
  const char *again = nested ? "BEGIN" : "SELECT 1";
  run("BEGIN");
  run(again);
  run("COMMIT");
}

void only_reads(int all) /* expect transaction verified */ {
  const char *query = all ? "SELECT *" : "SELECT 1";
  run("BEGIN");
  run(query);
  run("COMMIT");
}
