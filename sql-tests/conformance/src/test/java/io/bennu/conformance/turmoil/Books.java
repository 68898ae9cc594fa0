package io.bennu.conformance.turmoil;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * Accounts, and the transfers between them. A commit moves money and notes each move, in two tables
 * and three indexes, so any part of one that shows alone is found out.
 */
public final class Books {
  static final int ACCOUNTS = 200;
  static final int SHELVED = 6_000;

  private Books() {}

  /** A commit: its teller, and its number among that teller's. */
  public record Receipt(int teller, int number) {}

  public static void create(Connection connection) throws SQLException {
    run(
        connection,
        "CREATE TABLE account (id INTEGER PRIMARY KEY, a.balance BIGINT, b.mirror BIGINT) SALT_BUCKETS = 3",
        "CREATE INDEX by_balance ON account (balance) INCLUDE (mirror)",
        """
        CREATE TABLE transfer (teller INTEGER NOT NULL, number INTEGER NOT NULL, part INTEGER NOT NULL,
          parts INTEGER, source INTEGER, target INTEGER, amount INTEGER, label VARCHAR
          CONSTRAINT pk PRIMARY KEY (teller, number, part)) SPLIT ON (2)""",
        "CREATE INDEX by_source ON transfer (source) INCLUDE (amount)",
        "CREATE UNIQUE INDEX by_label ON transfer (label)",
        "CREATE TABLE shelf (id INTEGER PRIMARY KEY, text VARCHAR) SPLIT ON (2000, 4000)");
    fill(connection, "UPSERT INTO account VALUES (?, 0, 0)", ACCOUNTS);
    fill(connection, "UPSERT INTO shelf VALUES (?, REPEAT('x', 300))", SHELVED);
  }

  private static void fill(Connection connection, String upsert, int count) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(upsert)) {
      for (int id = 0; id < count; id++) {
        bind(statement, id).addBatch();
      }
      statement.executeBatch();
    }
  }

  /** Makes some transfers in the connection's transaction, and leaves it open. */
  public static void transfer(Connection connection, Receipt receipt, int parts, Random random)
      throws SQLException {
    try (PreparedStatement move = connection.prepareStatement(
            "UPDATE account SET balance = balance + ?, mirror = mirror - ? WHERE id = ?");
        PreparedStatement note =
            connection.prepareStatement("INSERT INTO transfer VALUES (?, ?, ?, ?, ?, ?, ?, ?)")) {
      for (int part = 0; part < parts; part++) {
        int source = random.nextInt(ACCOUNTS);
        int target = random.nextInt(ACCOUNTS);
        int amount = 1 + random.nextInt(1000);
        assertThat(bind(move, -amount, -amount, source).executeUpdate()).isOne();
        assertThat(bind(move, amount, amount, target).executeUpdate()).isOne();
        String label = receipt.number + "/" + receipt.teller + "/" + part;
        bind(note, receipt.teller, receipt.number, part, parts, source, target, amount, label)
            .executeUpdate();
      }
    }
  }

  /** Checks one snapshot of everything, and returns the commits that it holds. */
  static Set<Receipt> audit(Connection snapshot) throws SQLException {
    long[] balances = new long[ACCOUNTS];
    Map<Receipt, Integer> partsMissing = new HashMap<>();
    try (Statement statement = snapshot.createStatement();
        ResultSet moves = statement.executeQuery(
            "SELECT /*+ NO_INDEX */ teller, number, parts, source, target, amount FROM transfer")) {
      while (moves.next()) {
        Receipt receipt = new Receipt(moves.getInt(1), moves.getInt(2));
        partsMissing.put(receipt, partsMissing.getOrDefault(receipt, moves.getInt(3)) - 1);
        balances[moves.getInt(4)] -= moves.getInt(6);
        balances[moves.getInt(5)] += moves.getInt(6);
      }
    }
    assertThat(partsMissing.values()).as("parts missing of a commit").allMatch(left -> left == 0);
    List<String> expected = new ArrayList<>();
    for (int id = 0; id < ACCOUNTS; id++) {
      expected.add(id + " | " + balances[id] + " | " + -balances[id]);
    }
    assertThat(
            rows(snapshot, "SELECT /*+ NO_INDEX */ id, balance, mirror FROM account ORDER BY id"))
        .isEqualTo(expected);
    compare(snapshot, "account", "by_balance", "id, balance, mirror", "");
    compare(snapshot, "transfer", "by_source", "source, COUNT(*), SUM(amount)", "GROUP BY source");
    compare(snapshot, "transfer", "by_label", "label, teller, number, part", "");
    return partsMissing.keySet();
  }

  private static void compare(
      Connection snapshot, String table, String index, String columns, String tail)
      throws SQLException {
    String query = " */ %s FROM %s %s ORDER BY 1".formatted(columns, table, tail);
    String hinted = "SELECT /*+ INDEX(%s %s)".formatted(table, index) + query;
    assertThat(String.join("\n", rows(snapshot, "EXPLAIN " + hinted))).containsIgnoringCase(index);
    assertThat(rows(snapshot, hinted))
        .as(index)
        .isEqualTo(rows(snapshot, "SELECT /*+ NO_INDEX" + query));
  }

  /** Reads a long table in order, and runs the pause between its rows. */
  static void browse(Connection connection, boolean backwards, Runnable pause) throws SQLException {
    int seen = 0;
    try (Statement statement = connection.createStatement();
        ResultSet shelf = statement.executeQuery(
            "SELECT id, text FROM shelf ORDER BY id" + (backwards ? " DESC" : ""))) {
      for (; shelf.next(); seen++) {
        assertThat(shelf.getInt(1)).isEqualTo(backwards ? SHELVED - 1 - seen : seen);
        pause.run();
      }
    }
    assertThat(seen).isEqualTo(SHELVED);
    assertThat(rows(connection, "SELECT COUNT(*), SUM(id) FROM shelf"))
        .containsExactly(SHELVED + " | " + SHELVED * (SHELVED - 1L) / 2);
  }
}
