package io.bennu.api.admin;

/** The tables of the schema SYSTEM that show a running database. The store gives their rows. */
public enum LiveView {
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
