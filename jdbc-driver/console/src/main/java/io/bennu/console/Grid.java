package io.bennu.console;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The start of a result. Every value is text, as JavaScript would round a BIGINT or a DECIMAL.
 *
 * @param more whether rows were left out
 * @param cut whether some value was cut short. Such a value ends with an ellipsis.
 */
record Grid(List<Column> columns, List<List<@Nullable String>> rows, boolean more, boolean cut) {
  static final int MAX_VALUE_CHARS = 10_000;

  /** @param kind number, time, binary or text */
  record Column(String name, String type, String kind) {}

  /** What one reply may still hold, over all of its results. */
  static final class Room {
    static final int CHARS = 4_000_000;
    private static final int CHARS_PER_VALUE = 8;

    private long left = CHARS;
    private boolean cut;

    boolean isUsedUp() {
      return left <= 0;
    }

    @Nullable
    String take(@Nullable String value) {
      String kept = value;
      if (value != null && value.length() > MAX_VALUE_CHARS) {
        cut = true;
        boolean inPair = Character.isLowSurrogate(value.charAt(MAX_VALUE_CHARS));
        kept = value.substring(0, MAX_VALUE_CHARS - (inPair ? 1 : 0)) + "…";
      }
      left -= CHARS_PER_VALUE + (kept == null ? 0 : kept.length());
      return kept;
    }
  }

  interface RowListener {
    void saw(ResultSet row) throws SQLException;
  }

  static Grid read(ResultSet result, int maxRows, Room room) throws SQLException {
    return read(result, maxRows, room, row -> {});
  }

  static Grid read(ResultSet result, int maxRows, Room room, RowListener listener)
      throws SQLException {
    List<Column> columns = columns(result.getMetaData());
    columns.forEach(column -> room.take(column.name()));
    room.cut = false;
    List<List<@Nullable String>> rows = new ArrayList<>();
    while (result.next()) {
      if (rows.size() == maxRows || room.isUsedUp()) {
        return new Grid(columns, rows, true, room.cut);
      }
      List<@Nullable String> row = new ArrayList<>(columns.size());
      for (int i = 1; i <= columns.size(); i++) {
        row.add(room.take(result.getString(i)));
      }
      rows.add(row);
      listener.saw(result);
    }
    return new Grid(columns, rows, false, room.cut);
  }

  static List<Column> columns(ResultSetMetaData shape) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= shape.getColumnCount(); i++) {
      columns.add(new Column(
          shape.getColumnLabel(i), shape.getColumnTypeName(i), kind(shape.getColumnType(i))));
    }
    return columns;
  }

  static String kind(int jdbcType) {
    return switch (jdbcType) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> "number";
      case Types.REAL, Types.FLOAT, Types.DOUBLE, Types.DECIMAL, Types.NUMERIC -> "number";
      case Types.DATE, Types.TIME, Types.TIMESTAMP -> "time";
      case Types.BINARY, Types.VARBINARY -> "binary";
      default -> "text";
    };
  }
}
