package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransactionTest extends OnEveryUrl {
  private static final String ALL = "SELECT * FROM acct ORDER BY id";

  private Connection own;

  @BeforeEach
  void createTable() throws SQLException {
    run(
        "CREATE TABLE acct (id INTEGER PRIMARY KEY, a.cash BIGINT, b.tier VARCHAR DEFAULT 'std')",
        "UPSERT INTO acct VALUES (1, 10, 'gold'), (3, 30, 'gold')");
    own = transaction();
  }

  @Test
  void writesShowToOthersOnlyAfterCommit() throws SQLException {
    Sql.run(
        own,
        "UPSERT INTO acct (id, cash) VALUES (1, 11), (2, 20)",
        "DELETE FROM acct WHERE id = 3");
    assertThat(rows(own, ALL)).containsExactly("1 | 11 | gold", "2 | 20 | std");
    assertThat(query(ALL)).containsExactly("1 | 10 | gold", "3 | 30 | gold");
    own.commit();
    assertThat(query(ALL)).containsExactly("1 | 11 | gold", "2 | 20 | std");
  }

  @Test
  void rollbackAndCloseDiscardWrites() throws SQLException {
    Sql.run(own, "DELETE FROM acct");
    own.rollback();
    assertThat(rows(own, ALL)).hasSize(2);
    Sql.run(own, "DELETE FROM acct");
    own.close();
    assertThat(query(ALL)).hasSize(2);
  }

  @Test
  void turningAutoCommitOnCommits() throws SQLException {
    Sql.run(own, "DELETE FROM acct");
    own.setAutoCommit(true);
    assertThat(query(ALL)).isEmpty();
    assertThat(fails("25000", own::commit).getMessage()).contains("Mode=phoenix");
  }

  @Test
  void rowWrittenAfterItsDeleteStartsEmpty() throws SQLException {
    Sql.run(
        own,
        "DELETE FROM acct",
        "UPSERT INTO acct (id) VALUES (1)",
        "INSERT INTO acct (id, cash) VALUES (3, 5)");
    assertThat(rows(own, ALL)).containsExactly("1 | NULL | std", "3 | 5 | std");
    own.commit();
    assertThat(query(ALL)).containsExactly("1 | NULL | std", "3 | 5 | std");
  }

  @Test
  void statementDoesNotSeeItsOwnWrites() throws SQLException {
    for (int step = 4, count = 2; count < 10_000; step *= 2, count *= 2) {
      assertThat(Sql.run(own, "INSERT INTO acct (id, cash) SELECT id + " + step + ", 1 FROM acct"))
          .isEqualTo(count);
    }
    own.commit();
    assertThat(query("SELECT COUNT(*), SUM(cash) FROM acct")).containsExactly("16384 | 16422");
  }

  @Test
  void openResultIsUnmovedByLaterWritesAndCommits() throws SQLException {
    PreparedStatement upsert = own.prepareStatement("UPSERT INTO acct (id, cash) VALUES (?, ?)");
    for (int id = 10; id < 400; id += 2) {
      bind(upsert, id, 1).executeUpdate();
    }
    ResultSet result =
        own.createStatement().executeQuery("SELECT cash FROM acct WHERE id >= 10 ORDER BY id");
    for (int id = 10; id < 400; id++) {
      bind(upsert, id, 2).executeUpdate();
    }
    assertThat(rows(own, "SELECT SUM(cash) FROM acct WHERE id >= 10")).containsExactly("780");
    own.commit();
    assertThat(rows(result)).hasSize(195).containsOnly("1");
  }

  @Test
  void joinsAndSubqueriesSeeOwnWrites() throws SQLException {
    run(
        "CREATE TABLE perk (tier VARCHAR PRIMARY KEY, bonus INTEGER)",
        "UPSERT INTO perk VALUES ('std', 1), ('gold', 5)");
    Sql.run(own, "UPSERT INTO acct (id, cash) VALUES (2, 99)");
    assertThat(rows(
            own, "SELECT id, bonus FROM acct JOIN perk ON acct.tier = perk.tier ORDER BY id DESC"))
        .containsExactly("3 | 5", "2 | 1", "1 | 5");
    assertThat(rows(own, "SELECT UPPER(tier) FROM acct WHERE cash = (SELECT MAX(cash) FROM acct)"))
        .containsExactly("STD");
  }

  @Test
  void insertChecksItsKeyAtTheStatement() throws SQLException {
    fails("23505", () -> Sql.run(own, "INSERT INTO acct (id) VALUES (2), (3)"));
    Sql.run(own, "INSERT INTO acct (id) VALUES (2)");
    fails("23505", () -> Sql.run(own, "INSERT INTO acct (id) VALUES (2)"));
    Sql.run(own, "DELETE FROM acct WHERE id = 2", "INSERT INTO acct (id, cash) VALUES (2, 7)");
    own.commit();
    assertThat(query("SELECT cash FROM acct ORDER BY id")).containsExactly("10", "7", "30");
  }

  @Test
  void insertFindsAKeyWithANullPart() throws SQLException {
    run(
        "CREATE TABLE pair (x VARCHAR, y INTEGER NOT NULL CONSTRAINT pk PRIMARY KEY (x, y))",
        "INSERT INTO pair VALUES (NULL, 1)");
    fails("23505", () -> Sql.run(own, "INSERT INTO pair VALUES ('a', 1), (NULL, 1)"));
    assertThat(Sql.run(own, "INSERT INTO pair VALUES ('a', 1), (NULL, 2)")).isEqualTo(2);
  }

  @Test
  void insertThatLostARaceConflicts() throws SQLException {
    Sql.run(own, "INSERT INTO acct (id, cash) VALUES (2, 1)");
    run("INSERT INTO acct (id, cash) VALUES (2, 2)");
    fails("40001", own::commit);
    assertThat(rows(own, "SELECT cash FROM acct WHERE id = 2")).containsExactly("2");
  }

  @Test
  void updateIsNeverLost() throws SQLException {
    Sql.run(
        own, "UPSERT INTO acct (id) VALUES (9)", "UPDATE acct SET cash = cash + 1 WHERE id = 1");
    run("UPDATE acct SET cash = cash + 100 WHERE id = 1");
    assertThat((Throwable) fails("40001", own::commit))
        .isInstanceOf(SQLTransactionRollbackException.class);
    assertThat(rows(own, ALL)).containsExactly("1 | 110 | gold", "3 | 30 | gold");
  }

  @Test
  void blindUpsertNeverConflictsAndReadsAreFresh() throws SQLException {
    Sql.run(own, "UPSERT INTO acct (id, cash) VALUES (1, 11)");
    run("UPSERT INTO acct VALUES (1, 12, 'tin')");
    assertThat(rows(own, "SELECT * FROM acct WHERE id = 1")).containsExactly("1 | 11 | tin");
    own.commit();
    assertThat(query("SELECT * FROM acct WHERE id = 1")).containsExactly("1 | 11 | tin");
  }

  @Test
  void repeatableReadKeepsOneSnapshot() throws SQLException {
    own.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    assertThat(rows(own, "SELECT SUM(cash) FROM acct")).containsExactly("40");
    run("UPSERT INTO acct (id, cash) VALUES (1, 0)");
    assertThat(rows(own, "SELECT SUM(cash) FROM acct")).containsExactly("40");
    Sql.run(own, "UPSERT INTO acct (id, cash) VALUES (1, 11)");
    fails("25000", () -> own.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED));
    fails("40001", own::commit);
    assertThat(rows(own, "SELECT SUM(cash) FROM acct")).containsExactly("30");
  }

  @Test
  void ddlNeitherCommitsNorRollsBack() throws SQLException {
    Sql.run(own, "UPSERT INTO acct (id) VALUES (2)", "ALTER TABLE acct ADD age INTEGER DEFAULT 1");
    Sql.run(own, "UPSERT INTO acct (id, age) VALUES (3, 9)");
    assertThat(rows(own, "SELECT id, age FROM acct ORDER BY id"))
        .containsExactly("1 | 1", "2 | 1", "3 | 9");
    fails("25000", () -> Sql.run(own, "ALTER TABLE acct DROP COLUMN age"));
    own.rollback();
    assertThat(query("SELECT id, age FROM acct ORDER BY id")).containsExactly("1 | 1", "3 | 1");

    Sql.run(
        own,
        "DELETE FROM acct",
        "DROP TABLE acct",
        "CREATE TABLE acct (id VARCHAR PRIMARY KEY)",
        "UPSERT INTO acct VALUES ('x')");
    own.commit();
    assertThat(query(ALL)).containsExactly("x");
  }

  @Test
  void tableDroppedUnderATransactionConflicts() throws SQLException {
    Sql.run(own, "UPSERT INTO acct (id) VALUES (2)");
    run("DROP TABLE acct");
    fails("40001", own::commit);
  }

  @Test
  void longTransactionReadsEachOfItsUpdates() throws SQLException {
    PreparedStatement add = own.prepareStatement("UPDATE acct SET cash = cash + 1 WHERE id = ?");
    PreparedStatement read = own.prepareStatement("SELECT cash, tier FROM acct WHERE id = ?");
    for (int cash = 11; cash <= 500; cash++) {
      assertThat(bind(add, 1).executeUpdate()).isEqualTo(1);
      assertThat(rows(bind(read, 1).executeQuery())).containsExactly(cash + " | gold");
    }
    for (int i = 0; i < 10_000; i++) {
      add.addBatch();
    }
    add.executeBatch();
    own.commit();
    assertThat(query("SELECT cash FROM acct WHERE id = 1")).containsExactly("10500");
  }

  @Test
  void ownWritesMergeIntoALongScanInBothDirections() throws SQLException {
    NavigableMap<Integer, String> model = new TreeMap<>();
    PreparedStatement upsert = own.prepareStatement("UPSERT INTO acct (id, cash) VALUES (?, ?)");
    Sql.run(own, "DELETE FROM acct");
    for (int id = 0; id < 30_000; id += 2) {
      bind(upsert, id, 0).addBatch();
      model.put(id, id + " | 0");
    }
    upsert.executeBatch();
    own.commit();

    // Dense at both ends, and then a stretch that no write touches.
    Sql.run(own, "DELETE FROM acct WHERE id >= 2000 AND id < 7000");
    model.subMap(2000, 7000).clear();
    for (int id = -99; id < 33_000; id += id == 9000 ? 20_000 : 3) {
      bind(upsert, id, 1).executeUpdate();
      model.put(id, id + " | 1");
    }
    assertThat(rows(own, "SELECT id, cash FROM acct ORDER BY id"))
        .isEqualTo(List.copyOf(model.values()));
    assertThat(rows(own, "SELECT id, cash FROM acct ORDER BY id DESC"))
        .isEqualTo(List.copyOf(model.descendingMap().values()));
  }

  @Test
  void repeatableReadStartsAtABlindWriteToo() throws SQLException {
    own.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    Sql.run(own, "UPSERT INTO acct (id, cash) VALUES (1, 11)");
    run(
        "UPSERT INTO acct (id, cash) VALUES (1, 12)",
        "ALTER TABLE acct ADD age INTEGER",
        "CREATE TABLE later (k INTEGER PRIMARY KEY)",
        "UPSERT INTO later VALUES (1)");
    assertThat(rows(own, "SELECT cash, age FROM acct ORDER BY id"))
        .containsExactly("11 | NULL", "30 | NULL");
    assertThat(rows(own, "SELECT k FROM later")).isEmpty();
    fails("40001", own::commit);
  }
}
