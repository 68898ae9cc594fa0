package io.bennu.api.admin;

/** The tables of the schema SYSTEM that show a running database. The store gives their rows. */
public enum LiveView {
  SESSIONS("""
      SESSION_ID:long IS_CURRENT:boolean USER_NAME TENANT_ID CLIENT APPLICATION CONNECTED_AT:time
      QUERY_ID:long IDLE_MS:long IN_TRANSACTION:boolean TRANSACTION_STARTED_AT:time
      OPEN_CURSORS:int OPEN_SNAPSHOTS:int STATEMENTS:long"""),
  QUERIES("""
      QUERY_ID:long SESSION_ID:long USER_NAME TENANT_ID STATE STARTED_AT:time ELAPSED_MS:long
      SQL_TEXT"""),
  SLOW_QUERIES("""
      SESSION_ID:long USER_NAME TENANT_ID CLIENT APPLICATION STARTED_AT:time ELAPSED_MS:long
      SQL_STATE SQL_TEXT"""),
  HEAT("""
      TABLE_SCHEMA TABLE_NAME PERIOD_START:time EPOCH_MILLIS:long SECONDS:int RANGE_NUMBER:int
      START_KEY READ_COUNT:long WRITE_COUNT:long"""),
  HOT_SPOTS("""
      TABLE_SCHEMA TABLE_NAME OPERATION BATCHED:boolean KIND SHARE:double FIRST_RANGE:int
      LAST_RANGE:int START_KEY END_KEY LAST_PERIOD:time SALT_HELPS:boolean ADVICE"""),
  TABLETS("""
      TABLE_SCHEMA TABLE_NAME INDEX_NAME COLUMN_FAMILY TABLET:int START_KEY END_KEY ROW_COUNT:long
      DISK_BYTES:long MEMORY_BYTES:long RUNS:int"""),
  STORAGE("TABLE_SCHEMA TABLE_NAME INDEX_NAME COLUMN_FAMILY DISK_BYTES:long MEMORY_BYTES:long");

  private final String columns;

  LiveView(String columns) {
    this.columns = columns;
  }

  /**
   * Names with blanks between. A column is text unless a colon and one of these follow: boolean,
   * int, long, double, binary, time.
   */
  public String columns() {
    return columns;
  }
}
