package io.bennu.api.catalog;

import io.bennu.api.Write;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.ValueSize;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.BitSet;
import java.util.List;

/** What a store requires of the rows in a {@link Write}, whichever client made them. */
public final class WriteRules {
  private WriteRules() {}

  /** Refuses rows that are not laid out as a write's must be, or hold a value that does not fit. */
  public static void check(TableSchema table, Write.Kind kind, List<Column> columns, Batch rows) {
    int keyParts = table.key().size();
    boolean wellFormed = rows.width() == columns.size()
        && rows.selection() == null
        && (kind.keyOnly() ? columns.size() == keyParts : columns.size() >= keyParts);
    BitSet seen = new BitSet(table.nextColumnId());
    for (int i = 0; wellFormed && i < columns.size(); i++) {
      Column column = columns.get(i);
      wellFormed = (i >= keyParts || column.id() == table.key().get(i).column().id())
          && !seen.get(column.id())
          && column.type().storedAsLong() == (rows.column(i) instanceof LongVector);
      seen.set(column.id());
    }
    if (!wellFormed) {
      throw SqlError.BAD_ARGUMENT.with("A write to " + table.name()
          + " must give its key columns in order, then others once each.");
    }
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      checkValues(table.name(), column, rows.column(i), rows.size());
      if (RowTimestamps.marks(column) && !kind.keyOnly()) {
        RowTimestamps.check(table.name(), column, rows.column(i), rows.size());
      }
    }
  }

  private static void checkValues(TableName table, Column column, Vector vector, int size) {
    for (int row = 0; vector.nulls() != null && !column.nullable() && row < size; row++) {
      if (vector.isNull(row)) {
        throw column.nullRefused(table);
      }
    }
    DataType type = column.type();
    if (vector instanceof BytesVector bytes) {
      for (int row = 0; row < size; row++) {
        if (!bytes.isNull(row) && !fits(type, bytes.data(), bytes.start(row), bytes.end(row))) {
          throw misfit(table, column, bytes.end(row) - bytes.start(row));
        } else if (!bytes.isNull(row)
            && !StoredForm.isValid(type, bytes.data(), bytes.start(row), bytes.end(row))) {
          throw SqlError.BAD_CAST.with("The bytes for column %s.%s are not the stored form of a %s."
              .formatted(table, column.name(), type));
        }
      }
      return;
    }
    long[] values = ((LongVector) vector).values();
    long min = type.minLong();
    long max = type.maxLong();
    for (int row = 0; row < size; row++) {
      if ((values[row] < min || values[row] > max) && !vector.isNull(row)) {
        throw SqlError.OUT_OF_RANGE.with("%s is out of range for column %s.%s, of type %s."
            .formatted(Values.toSql(vector.box(type, row)), table, column.name(), type));
      }
    }
  }

  private static boolean fits(DataType type, byte[] data, int from, int to) {
    int length = to - from;
    boolean withinPrecision = type.precision() == 0 || length <= type.precision();
    return length <= DataType.MAX_VALUE_BYTES
        && switch (type.category()) {
          case TEXT -> withinPrecision || characters(data, from, to) <= type.precision();
          case BINARY -> withinPrecision;
          default -> true;
        };
  }

  private static BennuException misfit(TableName table, Column column, int length) {
    if (length > DataType.MAX_VALUE_BYTES) {
      return ValueSize.tooLarge("A value for " + table + "." + column.name());
    }
    return SqlError.VALUE_TOO_LONG.with("A value of %d bytes does not fit column %s.%s, of type %s."
        .formatted(length, table, column.name(), column.type()));
  }

  private static int characters(byte[] utf8, int from, int to) {
    int count = 0;
    for (int at = from; at < to; at++) {
      count += (utf8[at] & 0xC0) == 0x80 ? 0 : 1;
    }
    return count;
  }
}
