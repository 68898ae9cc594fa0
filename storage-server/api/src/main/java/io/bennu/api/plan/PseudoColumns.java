package io.bennu.api.plan;

import io.bennu.api.catalog.Column;
import io.bennu.api.type.DataType;

/**
 * The columns that a scan computes from the versions that it reads. They have reserved negative
 * ids. Each is a DATE that holds a timestamp as the store has it, in no client's zone.
 */
public final class PseudoColumns {
  /** Not a family that SQL can name. */
  private static final String NO_FAMILY = "\0";

  /** A write time's id is this plus its column's, which may be dynamic. */
  private static final int WRITE_TIMES = -1_500_000_000;

  private static final int LAST_WRITE_TIME = -1_000_000_000;

  /** The ids from -2 to -999 are for the fixed columns of scans. These take them up to -9. */
  private static final int LAST_FIXED = -2;

  /** The timestamp of the row's last upsert. NULL while that is uncommitted. */
  public static final Column ROW_TIMESTAMP = fixed(0, "PHOENIX_ROW_TIMESTAMP", true);

  /** In a scan of versions, when the version began. */
  public static final Column VALID_FROM = fixed(1, "_VALID_FROM", false);

  /** In a scan of versions, when it was replaced, deleted or expired. NULL for the current one. */
  public static final Column VALID_TO = fixed(2, "_VALID_TO", true);

  private PseudoColumns() {}

  private static Column fixed(int number, String name, boolean nullable) {
    return new Column(LAST_FIXED - number, NO_FAMILY, name, DataType.DATE, nullable, null);
  }

  /**
   * The timestamp of the version that a column's value comes from, with that column's family and
   * name. NULL if the cell is not set, or is uncommitted. A key column has the row's.
   */
  public static Column writeTime(Column of) {
    return of.isKey()
        ? ROW_TIMESTAMP
        : new Column(WRITE_TIMES + of.id(), of.family(), of.name(), DataType.DATE, true, null);
  }

  public static boolean isWriteTime(Column column) {
    return column.id() <= LAST_WRITE_TIME;
  }

  /** The id of the column that a {@link #writeTime} is of. */
  public static int writtenId(Column writeTime) {
    return writeTime.id() - WRITE_TIMES;
  }

  public static boolean isPseudo(Column column) {
    return isWriteTime(column) || (column.id() <= LAST_FIXED && column.id() >= VALID_TO.id());
  }
}
