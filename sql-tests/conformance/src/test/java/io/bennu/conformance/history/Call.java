package io.bennu.conformance.history;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Something to ask of a database, and its text for the log. Its result is rows of text. */
record Call(String text, Work work) {
  interface Work {
    List<String> on(Server server) throws SQLException;
  }

  /** Gives rows as {@code a|1|null}, with times in epoch milliseconds; or the update count. */
  static Call sql(String sql, Object... parameters) {
    return new Call(text(sql, parameters), server -> run(server.usual(), sql, parameters));
  }

  static Call atScn(long scn, String sql, Object... parameters) {
    return new Call("CurrentSCN=" + scn + ": " + text(sql, parameters), server -> {
      try (Connection connection = server.connect(Map.of("CurrentSCN", Long.toString(scn)))) {
        return run(connection, sql, parameters);
      }
    });
  }

  static Call inTransactionAsOf(long time, String sql, Object... parameters) {
    return new Call("in a transaction AS OF " + time + ": " + text(sql, parameters), server -> {
      run(server.usual(), "BEGIN READ ONLY AS OF ?", time);
      try {
        return run(server.usual(), sql, parameters);
      } finally {
        run(server.usual(), "ROLLBACK");
      }
    });
  }

  private static String text(String sql, Object[] parameters) {
    return sql + (parameters.length == 0 ? "" : " " + Arrays.toString(parameters));
  }

  static List<String> run(Connection connection, String sql, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      if (!Sql.bind(statement, parameters).execute()) {
        return List.of(Integer.toString(statement.getUpdateCount()));
      }
      List<String> rows = new ArrayList<>();
      ResultSet result = statement.getResultSet();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          int type = result.getMetaData().getColumnType(i);
          boolean isTime =
              (type == Types.TIMESTAMP || type == Types.DATE) && result.getObject(i) != null;
          row.add(isTime ? Long.toString(result.getTimestamp(i).getTime()) : result.getString(i));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }
}
