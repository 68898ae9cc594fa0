package io.bennu.console;

import io.bennu.parser.SqlNames;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A page of a table's rows in the order of its key, now or as of a time. */
final class TableRows {
  private static final int PAGE_ROWS = 100;

  /**
   * @param keys for each row its whole key, which is never cut short.
   * @param now the server's clock
   */
  record Page(Grid grid, List<List<@Nullable String>> keys, long now) {}

  private TableRows() {}

  static Page page(Line line, Target target) throws SQLException {
    List<Schemas.Column> columns = Schemas.columns(line, target);
    String select = "SELECT * FROM " + target.sqlName()
        + (target.asOf() == null ? "" : " FOR SYSTEM_TIME AS OF " + target.asOf());
    List<Grid.Column> then = line.query(select + " LIMIT 0", List.of(), Grid::columns);
    Set<String> descending = descendingParts(line, target);
    List<Grid.Column> key = new ArrayList<>();
    StringJoiner order = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    for (Schemas.Column part : Schemas.key(columns)) {
      Grid.Column column = asItWas(part, columns.indexOf(part), then);
      key.add(column);
      order.add(SqlNames.name(column.name()) + (descending.contains(part.name()) ? " DESC" : ""));
    }
    Target.Filter filter = target.keyFilter(key);
    List<List<@Nullable String>> keys = new ArrayList<>();
    Grid grid = line.query(
        select + filter.sql() + order + " LIMIT " + (PAGE_ROWS + 1) + " OFFSET " + target.offset(),
        filter.parameters(),
        rows -> Grid.read(rows, PAGE_ROWS, new Grid.Room(), row -> {
          List<@Nullable String> parts = new ArrayList<>();
          for (Grid.Column part : key) {
            parts.add(row.getString(then.indexOf(part) + 1));
          }
          keys.add(parts);
        }));
    return new Page(grid, keys, System.currentTimeMillis());
  }

  /** A key part that has been renamed since is known by its place. */
  private static Grid.Column asItWas(Schemas.Column part, int place, List<Grid.Column> then) {
    return then.stream()
        .filter(column -> column.name().equals(part.name()))
        .findFirst()
        .orElse(then.get(Math.min(place, then.size() - 1)));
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
