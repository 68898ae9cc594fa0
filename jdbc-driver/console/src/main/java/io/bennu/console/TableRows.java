package io.bennu.console;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A page of a table's rows in the order of its key, now or as of a time. */
final class TableRows {
  static final int PAGE_ROWS = 100;

  /**
   * @param keys for each row its whole key, which is never cut short. Empty if there is no key.
   * @param now the server's clock
   */
  record Page(Grid grid, List<List<@Nullable String>> keys, long now) {}

  private TableRows() {}

  static Page page(Line line, Target target) throws SQLException {
    if (target.asOf() == null) {
      return read(line, target);
    }
    // So that the key's columns have the names of that time.
    line.execute("BEGIN READ ONLY AS OF " + target.asOf());
    try {
      return read(line, target);
    } finally {
      line.execute("ROLLBACK");
    }
  }

  private static Page read(Line line, Target target) throws SQLException {
    List<Schemas.Column> key = Schemas.key(Schemas.columns(line, target));
    Target.Filter filter = target.keyFilter(Schemas.asResult(key));
    Set<String> descending = descendingParts(line, target);
    String order = key.stream()
        .map(part -> part.sql() + (descending.contains(part.name()) ? " DESC" : ""))
        .collect(joining(", "));
    String sql = "SELECT * FROM " + target.sqlName()
        + filter.sql()
        + (key.isEmpty() ? "" : " ORDER BY " + order);
    List<List<@Nullable String>> keys = new ArrayList<>();
    Grid grid = line.query(
        sql + " LIMIT " + (PAGE_ROWS + 1) + " OFFSET " + target.offset(),
        filter.parameters(),
        rows -> Grid.read(rows, PAGE_ROWS, new Grid.Room(), row -> {
          List<@Nullable String> parts = new ArrayList<>();
          for (Schemas.Column part : key) {
            parts.add(row.getString(part.name()));
          }
          keys.add(parts);
        }));
    return new Page(grid, keys, System.currentTimeMillis());
  }

  private static Set<String> descendingParts(Line line, Target target) throws SQLException {
    Set<String> names = new HashSet<>();
    try (ResultSet part =
        line.connection().getMetaData().getPrimaryKeys(null, target.schema(), target.name())) {
      while (part.next()) {
        if ("D".equals(part.getString("ASC_OR_DESC"))) {
          names.add(part.getString("COLUMN_NAME"));
        }
      }
    }
    return names;
  }
}
