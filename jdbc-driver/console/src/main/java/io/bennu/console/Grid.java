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
  private static final int MAX_VALUE_CHARS = 10_000;

  /** @param kind number, time, binary or text */
  record Column(String name, String type, String kind) {}

  /** What one reply may still hold, over all of its results. */
  static final class Room {
    private static final int CHARS = 4_000_000;
    private static final int CHARS_PER_VALUE = 8;

    /** For the rest of the row in which that happens. */
    private static final int CHARS_ONCE_USED_UP = 100;

    private long left = CHARS;
    private boolean cut;

    boolean isUsedUp() {
      return left <= 0;
    }

    @Nullable
    String take(@Nullable String value) {
      int most = isUsedUp() ? CHARS_ONCE_USED_UP : MAX_VALUE_CHARS;
      String kept = value == null ? null : shortened(value, most);
      cut |= value != null && value.length() > most;
      left -= CHARS_PER_VALUE + (kept == null ? 0 : kept.length());
      return kept;
    }
  }

  static String shortened(String text, int most) {
    return text.length() <= most
        ? text
        : text.substring(0, Character.isLowSurrogate(text.charAt(most)) ? most - 1 : most) + "…";
  }

  interface RowListener {
    void saw(ResultSet row) throws SQLException;
  }

  static Grid read(ResultSet result, int maxRows, Room room) throws SQLException {
    return read(result, maxRows, room, row -> {});
  }

  static Grid read(ResultSet result, int maxRows, Room room, RowListener listener)
      throws SQLException {
    List<Column> columns = columns(result);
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

  static List<Column> columns(ResultSet result) throws SQLException {
    ResultSetMetaData shape = result.getMetaData();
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
