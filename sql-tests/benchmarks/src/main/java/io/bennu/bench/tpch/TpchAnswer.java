package io.bennu.bench.tpch;

import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A query's rows, in their order, as numbers and text. */
public record TpchAnswer(List<List<Object>> rows) implements Serializable {
  /** Databases keep different numbers of digits of an average or a quotient, but at least four. */
  private static final BigDecimal TOLERANCE = new BigDecimal("0.0001");

  /** Reads and closes the result. */
  public static TpchAnswer of(ResultSet result) throws SQLException {
    try (result) {
      int[] types = new int[result.getMetaData().getColumnCount()];
      for (int i = 0; i < types.length; i++) {
        types[i] = result.getMetaData().getColumnType(i + 1);
      }
      List<List<Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
          Object value = switch (types[i]) {
            case Types.DATE -> String.valueOf(result.getDate(i + 1));
            case Types.CHAR, Types.VARCHAR -> result.getString(i + 1);
            default -> result.getBigDecimal(i + 1);
          };
          row.add(value == null ? "NULL" : value);
        }
        rows.add(row);
      }
      return new TpchAnswer(rows);
    }
  }

  public boolean agreesWith(TpchAnswer other) {
    return agree(rows, other.rows);
  }

  private static boolean agree(Object one, Object other) {
    if (one instanceof List<?> a && other instanceof List<?> b) {
      return a.size() == b.size()
          && IntStream.range(0, a.size()).allMatch(i -> agree(a.get(i), b.get(i)));
    }
    if (one instanceof BigDecimal a && other instanceof BigDecimal b) {
      return a.subtract(b).abs().compareTo(TOLERANCE) <= 0;
    }
    return one.equals(other);
  }
}
