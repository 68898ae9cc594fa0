package io.bennu.cli.load;

import static java.util.stream.Collectors.joining;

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
  void fill(Committer committer) throws IOException, SQLException {
    String suffix = Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    String unseen = TableNames.beside(table, "LOADING_" + suffix);
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE " + unseen + " " + definition(TableColumn::sql));
      long distinct;
      try {
        committer.commitUnseen(unseen);
        distinct = count(statement, unseen);
        statement.execute("ALTER TABLE " + unseen + " RENAME TO " + table);
      } catch (SQLException | IOException | RuntimeException e) {
        drop(statement, unseen, e);
        throw e;
      }
      notices.say("Created " + table + " " + definition(TableColumn::name) + ".");
      if (distinct < committer.loaded()) {
        notices.say("The key is not unique: later rows replaced %s, which leaves %s."
            .formatted(
                Text.count(committer.loaded() - distinct, "row"), Text.count(distinct, "row")));
      }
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

  private static void drop(Statement statement, String table, Exception cause) {
    try {
      statement.execute("DROP TABLE " + table);
    } catch (SQLException e) {
      cause.addSuppressed(e);
    }
  }
}
