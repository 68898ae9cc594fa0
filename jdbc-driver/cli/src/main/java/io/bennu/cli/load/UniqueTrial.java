package io.bennu.cli.load;

import io.bennu.api.catalog.RowExpression;
import io.bennu.cli.Connections;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;

/**
 * A table in a temporary database, with a load's columns and its target's unique indexes. Rows of a
 * file that share a unique value show only once the earlier one is committed, so they are sought
 * here, where commits do no harm.
 */
record UniqueTrial(Target target, Mapping mapping) {
  /** What is done with the table. */
  interface Work {
    void writeTo(Upsert upsert) throws IOException, SQLException;
  }

  void run(Connection real, Work work) throws IOException, SQLException {
    Path folder = Files.createTempDirectory("bennu-load-");
    String table = RowExpression.quoted(target.storedName());
    try (Connection trial = Connections.open("jdbc:bennu:file:" + folder);
        Statement statement = trial.createStatement()) {
      statement.execute(
          "CREATE TABLE %s (%s)".formatted(table, mapping.definition(TableColumn::sql)));
      for (String index : indexes(real, table)) {
        try {
          statement.execute(index);
        } catch (SQLSyntaxErrorException ignored) {
          // It needs more than the file has. The real commit judges it all the same.
        }
      }
      try (Upsert upsert = new Upsert(trial, mapping, table)) {
        work.writeTo(upsert);
      }
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private List<String> indexes(Connection real, String table) throws SQLException {
    List<String> tenant = isMultiTenant(real)
        ? target.columns().stream()
            .filter(column -> column.keyPart() == 1)
            .map(TableColumn::sql)
            .toList()
        : List.of();
    Map<String, Set<String>> parts = new LinkedHashMap<>();
    Map<String, String> filters = new HashMap<>();
    try (ResultSet rows =
        real.getMetaData().getIndexInfo(null, target.schema(), target.storedName(), true, true)) {
      while (rows.next()) {
        String index = rows.getString("INDEX_NAME");
        String part = rows.getString("COLUMN_NAME");
        parts.computeIfAbsent(index, unseen -> new LinkedHashSet<>(tenant)).addAll(spelled(part));
        String filter = rows.getString("FILTER_CONDITION");
        filters.put(index, filter == null ? "" : " WHERE " + filter);
      }
    }
    return parts.entrySet().stream()
        .map(index -> "CREATE UNIQUE INDEX %s ON %s (%s)%s"
            .formatted(
                RowExpression.quoted(index.getKey()),
                table,
                String.join(", ", index.getValue()),
                filters.get(index.getKey())))
        .toList();
  }

  /** A part is an expression, or a name that the columns of several families may share. */
  private List<String> spelled(String part) {
    List<String> columns = target.columns().stream()
        .filter(column -> column.name().equals(part))
        .map(TableColumn::sql)
        .toList();
    return columns.isEmpty() ? List.of(part) : columns;
  }

  /** Then values are unique within each tenant. */
  private boolean isMultiTenant(Connection real) throws SQLException {
    try (PreparedStatement query = real.prepareStatement(
        "SELECT 1 FROM SYSTEM.CATALOG WHERE table_name = ? AND multi_tenant")) {
      query.setString(1, target.storedName());
      try (ResultSet found = query.executeQuery()) {
        return found.next();
      }
    }
  }
}
