package io.bennu.console;

import io.bennu.parser.SqlNames;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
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

  private record KeyPart(String name, boolean descending) {}

  private TableRows() {}

  static Page page(Line line, Target target) throws SQLException {
    String select = "SELECT * FROM " + target.sqlName()
        + (target.asOf() == null ? "" : " FOR SYSTEM_TIME AS OF " + target.asOf());
    List<Grid.Column> columns = line.query(select + " LIMIT 0", List.of(), Grid::columns);
    List<Grid.Column> key = new ArrayList<>();
    StringJoiner order = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    for (KeyPart part : keyParts(line, target)) {
      key.add(columns.stream()
          .filter(column -> column.name().equals(part.name()))
          .findFirst()
          .orElseThrow(target::justAltered));
      order.add(SqlNames.name(part.name()) + (part.descending() ? " DESC" : ""));
    }
    Target.Filter filter = target.keyFilter(key);
    List<List<@Nullable String>> keys = new ArrayList<>();
    Grid grid = line.query(
        select + filter.sql() + order + " LIMIT " + (PAGE_ROWS + 1) + " OFFSET " + target.offset(),
        filter.parameters(),
        rows -> Grid.read(rows, PAGE_ROWS, new Grid.Room(), row -> {
          List<@Nullable String> parts = new ArrayList<>();
          for (Grid.Column part : key) {
            parts.add(row.getString(columns.indexOf(part) + 1));
          }
          keys.add(parts);
        }));
    return new Page(grid, keys, System.currentTimeMillis());
  }

  /** Those of the time asked for, as columns may have been renamed since, or the table replaced. */
  private static List<KeyPart> keyParts(Line line, Target target) throws SQLException {
    return line.queryAsOf(
        target.asOf(),
        "SELECT column_name, asc_or_desc FROM information_schema.columns"
            + " WHERE table_schema = ? AND table_name = ? AND key_seq > 0 ORDER BY key_seq",
        List.of(target.schema(), target.name()),
        Line.each(row -> new KeyPart(row.getString(1), "D".equals(row.getString(2)))));
  }
}
