package io.bennu.cli.load;

import static java.util.stream.Collectors.joining;

import io.bennu.cli.Failures;
import io.bennu.cli.Text;
import io.bennu.cli.files.TableNames;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.UUID;
import java.util.function.Function;

/** Makes and fills a table under another name, so that it appears whole or not at all. */
record NewTable(Connection connection, String table, Mapping mapping, Notices notices) {
  interface Filler {
    /** Returns the number of rows that it wrote to the table. */
    long fill(String table) throws IOException, SQLException;
  }

  long fill(Filler filler) throws SQLException {
    String suffix = Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    String unseen = TableNames.beside(table, "LOADING_" + suffix);
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE " + unseen + " " + definition(TableColumn::sql));
      long loaded;
      long distinct;
      try {
        loaded = filler.fill(unseen);
        distinct = count(statement, unseen);
        statement.execute("ALTER TABLE " + unseen + " RENAME TO " + table);
      } catch (SQLException | IOException | RuntimeException e) {
        throw Failures.followedBy(e, drop(statement, unseen));
      }
      notices.say("Created " + table + " " + definition(TableColumn::name) + ".");
      // Under CurrentSCN, a connection sees none of its own rows.
      if (distinct > 0 && distinct < loaded) {
        notices.say("The key is not unique: later rows replaced %s, which leaves %s."
            .formatted(Text.count(loaded - distinct, "row"), Text.count(distinct, "row")));
      }
      return loaded;
    }
  }

  private String definition(Function<TableColumn, String> name) {
    String key = mapping.columns().stream()
        .filter(column -> column.keyPart() > 0)
        .sorted(Comparator.comparingInt(TableColumn::keyPart))
        .map(name)
        .collect(joining(", "));
    return mapping.columns().stream()
        .map(column ->
            name.apply(column) + " " + column.type() + (column.nullable() ? "" : " NOT NULL"))
        .collect(
            joining(", ", "(", key.isEmpty() ? ")" : ", CONSTRAINT PK PRIMARY KEY (" + key + "))"));
  }

  private static long count(Statement statement, String table) throws SQLException {
    try (ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM " + table)) {
      return count.next() ? count.getLong(1) : 0;
    }
  }

  /** Returns what is left, in words. */
  private String drop(Statement statement, String unseen) {
    try {
      statement.execute("DROP TABLE " + unseen);
      return "No table was made.";
    } catch (SQLException e) {
      return "If %s exists, it is whole. If not, remove what was loaded with DROP TABLE %s."
          .formatted(table, unseen);
    }
  }
}
