package io.bennu.cli.load;

import io.bennu.cli.Failures;
import io.bennu.cli.Text;
import io.bennu.cli.files.TableNames;
import io.bennu.jdbc.DraftStatement;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** Makes and fills a table out of sight, so that it appears whole or not at all. */
record NewTable(Connection connection, String table, Mapping mapping, Notices notices) {
  interface Filler {
    /** Returns the number of rows that it wrote to the table. */
    long fill(String table) throws IOException, SQLException;
  }

  /** Shows the table to all, or drops it. */
  private interface Ending {
    void end(boolean keep) throws SQLException;
  }

  long fill(Filler filler) throws SQLException {
    try (PreparedStatement create = connection.prepareStatement(create(table))) {
      DraftStatement draft = create.unwrap(DraftStatement.class);
      return draft.executeAsDraft()
          ? fill(filler, table, draft::endDraft, "If %s exists, it is whole.".formatted(table))
          : fillUnderAnotherName(filler);
    }
  }

  /** Through Avatica, which has no drafts. */
  private long fillUnderAnotherName(Filler filler) throws SQLException {
    String suffix = Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    String unseen = TableNames.beside(table, "LOADING_" + suffix);
    try (Statement statement = connection.createStatement()) {
      statement.execute(create(unseen));
      return fill(
          filler,
          unseen,
          keep -> statement.execute(
              keep ? "ALTER TABLE " + unseen + " RENAME TO " + table : "DROP TABLE " + unseen),
          "If %s exists, it is whole. If not, remove what was loaded with DROP TABLE %s."
              .formatted(table, unseen));
    }
  }

  /** @param doubt what to say of a failure after which the table cannot be dropped */
  private long fill(Filler filler, String unseen, Ending ending, String doubt) throws SQLException {
    long loaded;
    long distinct;
    try {
      loaded = filler.fill(unseen);
      distinct = count(unseen);
      ending.end(true);
    } catch (SQLException | IOException | RuntimeException e) {
      throw Failures.followedBy(e, drops(ending) ? "No table was made." : doubt);
    }
    notices.say("Created %s (%s).".formatted(table, mapping.definition(TableColumn::name)));
    // Under CurrentSCN, a connection sees none of its own rows.
    if (distinct > 0 && distinct < loaded) {
      notices.say("The key is not unique: later rows replaced %s, which leaves %s."
          .formatted(Text.count(loaded - distinct, "row"), Text.count(distinct, "row")));
    }
    return loaded;
  }

  private String create(String name) {
    return "CREATE TABLE %s (%s)".formatted(name, mapping.definition(TableColumn::sql));
  }

  private long count(String name) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM " + name)) {
      return count.next() ? count.getLong(1) : 0;
    }
  }

  private static boolean drops(Ending ending) {
    try {
      ending.end(false);
      return true;
    } catch (SQLException e) {
      return false;
    }
  }
}
