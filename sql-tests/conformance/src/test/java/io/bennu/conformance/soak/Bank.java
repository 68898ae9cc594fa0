package io.bennu.conformance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Accounts whose sum no transfer changes, so that any part of one would show. */
final class Bank {
  private static final int ACCOUNTS = 500;
  private static final long OPENING = 1_000;
  private static final String WHOLE = ACCOUNTS + " | " + ACCOUNTS * OPENING;
  private static final int[] LEVELS = {
    Connection.TRANSACTION_READ_COMMITTED,
    Connection.TRANSACTION_REPEATABLE_READ,
    Connection.TRANSACTION_SERIALIZABLE
  };

  private Bank() {}

  static void create(Connection connection) throws SQLException {
    Sql.run(
        connection,
        "CREATE TABLE account (id INTEGER PRIMARY KEY, balance BIGINT) HISTORY='2 minutes'",
        "CREATE INDEX by_balance ON account (balance)");
    try (PreparedStatement open =
        connection.prepareStatement("UPSERT INTO account VALUES (?, ?)")) {
      for (int id = 0; id < ACCOUNTS; id++) {
        Sql.bind(open, id, OPENING).addBatch();
      }
      open.executeBatch();
    }
  }

  static void transfer(Connection connection, Random random) throws SQLException {
    connection.setAutoCommit(false);
    connection.setTransactionIsolation(LEVELS[random.nextInt(LEVELS.length)]);
    try (PreparedStatement add =
        connection.prepareStatement("UPDATE account SET balance = balance + ? WHERE id = ?")) {
      int amount = random.nextInt(50);
      assertThat(Sql.bind(add, amount, random.nextInt(ACCOUNTS)).executeUpdate())
          .isOne();
      assertThat(Sql.bind(add, -amount, random.nextInt(ACCOUNTS)).executeUpdate())
          .isOne();
      connection.commit();
    } catch (SQLTransactionRollbackException conflict) {
      connection.rollback();
    }
  }

  /** Adds up the table, its index, or the table at the time of the last audit. */
  static final class Auditor implements Client {
    private long earlier;

    @Override
    public void step(Connection connection, Random random) throws SQLException {
      long now = System.currentTimeMillis();
      String query = switch (random.nextInt(earlier == 0 ? 2 : 3)) {
        case 0 -> "SELECT /*+ NO_INDEX */ COUNT(*), SUM(balance) FROM account";
        case 1 -> "SELECT /*+ INDEX(account by_balance) */ COUNT(*), SUM(balance) FROM account";
        default -> "SELECT COUNT(*), SUM(balance) FROM account FOR SYSTEM_TIME AS OF " + earlier;
      };
      assertThat(Sql.rows(connection, query)).as(query).containsExactly(WHOLE);
      earlier = now;
    }
  }

  /** Keeps a copy from the change feed, in which each change must start from the one before. */
  static final class Follower implements Client {
    private final Map<String, String> balances = new HashMap<>();
    private String position = "0";

    @Override
    public void step(Connection connection, Random random) throws SQLException {
      List<String> changes = Sql.rows(
          connection,
          "SELECT _position, id, old_balance, new_balance FROM TABLE(CHANGES('account', %s))"
              .formatted(position));
      for (String change : changes) {
        String[] fields = change.split(" \\| ", -1);
        assertThat(balances.getOrDefault(fields[1], "NULL")).as(change).isEqualTo(fields[2]);
        balances.put(fields[1], fields[3]);
        position = fields[0];
      }
      long sum = balances.values().stream().mapToLong(Long::parseLong).sum();
      assertThat(balances.size() + " | " + sum).isEqualTo(WHOLE);
    }
  }
}
