package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One writer's numbered commits, each to several rows of three tables. The number of the last
 * commit decides all of its rows, so a lost or half-applied commit shows.
 */
final class Ledger {
  /** The most commits whose rows are in RECENT. */
  private static final int KEPT = 3;

  /** An older commit keeps only its first rows in ENTRIES, so that a long run stays small. */
  private static final int WHOLE = 48;

  private static final int LASTING_PARTS = 2;

  private final int writer;
  private final AtomicLong acknowledged = new AtomicLong();

  Ledger(int writer) {
    this.writer = writer;
  }

  static void createTables(Connection connection) throws SQLException {
    Sql.run(
        connection,
        "CREATE TABLE entries (w INTEGER NOT NULL, n BIGINT NOT NULL, part INTEGER NOT NULL,"
            + " a.amount BIGINT, b.note VARCHAR, CONSTRAINT pk PRIMARY KEY (w, n, part)) SALT_BUCKETS=4",
        "CREATE TABLE recent (w INTEGER NOT NULL, n BIGINT NOT NULL, CONSTRAINT pk PRIMARY KEY (w, n))",
        "CREATE TABLE heads (w INTEGER NOT NULL PRIMARY KEY, n BIGINT)",
        "CREATE INDEX by_amount ON entries (w, amount)",
        "CREATE UNIQUE INDEX by_head ON heads (n * 100 + w) INCLUDE (n)");
  }

  long acknowledged() {
    return acknowledged.get();
  }

  /** Every sixteenth commit takes more than one frame. */
  private static int parts(long commit) {
    return commit % 16 == 0 ? 300 : LASTING_PARTS + (int) (commit % 5);
  }

  private static String note(long commit, int part) {
    return (commit + "/" + part + ";").repeat(commit % 16 == 0 ? 800 : 1);
  }

  /** Commits until the connection fails, and returns that failure. */
  SQLException writeUntilFailure(Connection connection) {
    try (connection;
        PreparedStatement entry =
            connection.prepareStatement("UPSERT INTO entries VALUES (?, ?, ?, ?, ?)");
        PreparedStatement add = connection.prepareStatement("INSERT INTO recent VALUES (?, ?)");
        PreparedStatement drop =
            connection.prepareStatement("DELETE FROM recent WHERE w = ? AND n = ?");
        PreparedStatement trim =
            connection.prepareStatement("DELETE FROM entries WHERE w = ? AND n = ? AND part >= ?");
        PreparedStatement head = connection.prepareStatement("UPSERT INTO heads VALUES (?, ?)")) {
      connection.setAutoCommit(false);
      while (true) {
        long commit = acknowledged.get() + 1;
        for (int part = 0; part < parts(commit); part++) {
          Sql.bind(entry, writer, commit, part, commit * part, note(commit, part))
              .executeUpdate();
        }
        Sql.bind(add, writer, commit).executeUpdate();
        Sql.bind(drop, writer, commit - KEPT).executeUpdate();
        Sql.bind(trim, writer, commit - WHOLE, LASTING_PARTS).executeUpdate();
        Sql.bind(head, writer, commit).executeUpdate();
        connection.commit();
        acknowledged.set(commit);
      }
    } catch (SQLException e) {
      return e;
    }
  }

  /**
   * Checks that the tables hold exactly the acknowledged commits, and goes on from what they hold.
   *
   * @param oneInDoubt whether they may also hold all of the next commit
   */
  void verify(Connection connection, boolean oneInDoubt) throws SQLException {
    String mine = " WHERE w = " + writer;
    long last =
        Long.parseLong(Sql.rows(connection, "SELECT n FROM heads" + mine).get(0));
    assertThat(last)
        .as("the last commit of writer " + writer)
        .isBetween(acknowledged(), acknowledged() + (oneInDoubt ? 1 : 0));
    acknowledged.set(last);

    List<String> entries = Sql.rows(
        connection, "SELECT n, part, amount, note FROM entries" + mine + " ORDER BY n, part");
    List<String> recent = new ArrayList<>();
    int checked = 0;
    for (long commit = 1; commit <= last; commit++) {
      for (int part = 0; part < (commit > last - WHOLE ? parts(commit) : LASTING_PARTS); part++) {
        assertThat(entries.get(checked++))
            .isEqualTo("%d | %d | %d | %s", commit, part, commit * part, note(commit, part));
      }
      if (commit > last - KEPT) {
        recent.add(Long.toString(commit));
      }
    }
    assertThat(entries.size()).as("rows in ENTRIES").isEqualTo(checked);
    assertThat(Sql.rows(connection, "SELECT n FROM recent" + mine + " ORDER BY n"))
        .isEqualTo(recent);
    requireAgreement(connection, "entries", "by_amount", "n, part, amount", mine);
    requireAgreement(connection, "heads", "by_head", "n", mine);
  }

  private static void requireAgreement(
      Connection connection, String table, String index, String columns, String where)
      throws SQLException {
    String query =
        "SELECT /*+ %s */ " + columns + " FROM " + table + where + " ORDER BY " + columns;
    String indexed = query.formatted("INDEX(" + table + " " + index + ")");
    assertThat(Sql.rows(connection, "EXPLAIN " + indexed).toString()).containsIgnoringCase(index);
    assertThat(Sql.rows(connection, indexed))
        .isEqualTo(Sql.rows(connection, query.formatted("NO_INDEX")));
  }
}
