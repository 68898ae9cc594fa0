package io.bennu.api.catalog;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.Values;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;

/**
 * The rules of a ROW_TIMESTAMP key part. Its value, in epoch milliseconds, dates every version of
 * the row, a delete too, so commit order alone decides between them.
 */
public final class RowTimestamps {
  /** The place of the part in a key that has none. */
  public static final int NONE = -1;

  private RowTimestamps() {}

  public static boolean marks(Column column) {
    return column.generator() instanceof Generator.RowTimestamp;
  }

  /** Its place in the table's key, or {@link #NONE}. */
  public static int keyIndex(TableSchema table) {
    for (int i = 0; i < table.key().size(); i++) {
      if (marks(table.key().get(i).column())) {
        return i;
      }
    }
    return NONE;
  }

  /** The timestamp that a value of the column stands for. */
  public static long millis(Vector values, int position) {
    return values instanceof BytesVector bytes
        ? StoredForm.timestampMillis(bytes.data(), bytes.start(position))
        : ((LongVector) values).values()[position];
  }

  /** Refuses the values of an upsert if one is negative. */
  static void check(TableName table, Column column, Vector values, int count) {
    for (int row = 0; row < count; row++) {
      if (millis(values, row) < 0) {
        throw SqlError.OUT_OF_RANGE.with(
            "%s is out of range for the ROW_TIMESTAMP column %s.%s. Give it a value that is not negative, nor before 1970."
                .formatted(Values.toSql(values.box(column.type(), row)), table, column.name()));
      }
    }
  }
}
