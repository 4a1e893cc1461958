#include <sqlite3.h>

int creates(const char *path) /* expect sqlite verified */ {
  sqlite3 *db;
  int status = sqlite3_open(path, &db);
  if (status == SQLITE_OK) status = sqlite3_exec(db, "vacuum", 0, 0, 0);
  sqlite3_close(db);
  return status;
}

int failed_open_needs_closing(const char *path) /* expect sqlite violated */ {
  sqlite3 *db;
  if (sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY, 0) != SQLITE_OK)
    return -1; /* here */
  return sqlite3_close_v2(db);
}

int gives_up_when_busy(const char *path) /* expect sqlite verified */ {
  sqlite3 *db;
  sqlite3_open(path, &db);
  if (sqlite3_close(db) != SQLITE_OK) return sqlite3_errcode(db);
  return 0;
}

const char *message_after_close(sqlite3 *db) /* expect sqlite violated */ {
  sqlite3_close(db);
  return sqlite3_errmsg(db); /* here */
}

int counts(sqlite3 *db) /* expect sqlite verified */ {
  sqlite3_stmt *query;
  int count = -1;
  if (sqlite3_prepare_v2(db, "select 1", -1, &query, 0) == SQLITE_OK && sqlite3_step(query) == SQLITE_ROW)
    count = sqlite3_column_int(query, 0);
  sqlite3_finalize(query);
  return count;
}

int forgets_the_statement(sqlite3 *db) /* expect sqlite_statement violated */ {
  sqlite3_stmt *query;
  if (sqlite3_prepare_v3(db, "select ?", -1, 0, &query, 0) != SQLITE_OK) return -1;
  if (sqlite3_bind_int(query, 1, 7) != SQLITE_OK)
    return -1; /* here */
  return sqlite3_finalize(query);
}

int size_after_close(sqlite3 *db) /* expect sqlite_blob violated */ {
  sqlite3_blob *blob;
  if (sqlite3_blob_open(db, "main", "t", "c", 1, 0, &blob) != SQLITE_OK) return -1;
  sqlite3_blob_close(blob);
  return sqlite3_blob_bytes(blob); /* here */
}

int abandons_the_backup(sqlite3 *to, sqlite3 *from) /* expect sqlite_backup violated */ {
  sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
  if (!backup) return -1;
  if (sqlite3_backup_step(backup, -1) != SQLITE_DONE)
    return -1; /* here */
  return sqlite3_backup_finish(backup);
}
