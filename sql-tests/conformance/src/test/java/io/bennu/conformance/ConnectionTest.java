package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Properties, pools and clients that work at the same time. */
class ConnectionTest extends OnEveryUrl {
  private static final int CLIENTS = 8;

  @BeforeEach
  void createTable() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, n BIGINT, s VARCHAR)",
        "UPSERT INTO t VALUES (1, 0, 'a')");
  }

  @Test
  void pooledClientsLoseNoIncrement() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(database.url());
      pool.setMaximumPoolSize(CLIENTS);
      Callable<Integer> client = () -> {
        int updated = 0;
        for (int i = 0; i < 40; i++) {
          try (Connection pooled = pool.getConnection()) {
            updated += Sql.run(pooled, "UPDATE t SET n = n + 1 WHERE k = 1");
          }
        }
        return updated;
      };
      for (Future<Integer> updated : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
        assertThat(updated.get()).isEqualTo(40);
      }
    } finally {
      threads.shutdown();
    }
    assertThat(query("SELECT n FROM t")).containsExactly("320");
  }

  @Test
  void poolKeepsItsConnectionAfterErrorsAndResetsIt() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(database.url());
      pool.setMaximumPoolSize(1);
      Connection underlying;
      try (Connection pooled = pool.getConnection()) {
        underlying = pooled.unwrap(Connection.class);
        pooled.setAutoCommit(false);
        Sql.run(pooled, "DELETE FROM t");
        fails("42601", () -> rows(pooled, "SELEC 1"));
        fails("HYC00", pooled::createSQLXML);
      }
      try (Connection pooled = pool.getConnection()) {
        assertThat(pooled.unwrap(Connection.class)).isSameAs(underlying);
        assertThat(pooled.getAutoCommit()).isTrue();
        assertThat(rows(pooled, "SELECT k FROM t")).containsExactly("1");
      }
    }
  }

  @Test
  void phoenixModeRestoresItsHabits() throws SQLException {
    String write = "UPSERT INTO t (k, s) VALUES (2, ''), (3, 'a\\tb')";
    String read = "SELECT s FROM t WHERE k > 1 ORDER BY k";
    String bound = "UPSERT INTO t (k, s) VALUES (4, ?)";
    run(write);
    bind(connection.prepareStatement(bound), "").executeUpdate();
    assertThat(query(read)).containsExactly("", "a\\tb", "");

    Connection phoenix = connect("mode=Phoenix");
    assertThat(phoenix.getAutoCommit()).isFalse();
    Sql.run(phoenix, write);
    bind(phoenix.prepareStatement(bound), "").executeUpdate();
    phoenix.setAutoCommit(true);
    phoenix.commit();
    assertThat(query(read)).containsExactly("NULL", "a\tb", "NULL");
  }

  @Test
  void transactionUnderCurrentScnDoesNotSeeItsWrites() throws Exception {
    long scn = Sql.markTime();
    Properties properties = new Properties();
    properties.put("CurrentSCN", scn);
    try (Connection past = DriverManager.getConnection(database.url(), properties)) {
      past.setAutoCommit(false);
      Sql.run(past, "UPSERT INTO t (k) VALUES (2)");
      assertThat(rows(past, "SELECT k FROM t")).containsExactly("1");
      past.commit();
      assertThat(rows(past, "SELECT k FROM t")).containsExactly("1");
    }
    assertThat(rows(connect("CurrentSCN=" + (scn + 1)), "SELECT k FROM t ORDER BY k"))
        .containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"TenantId=", "CurrentSCN=-1", "CurrentSCN=noon", "Mode=oracle", "CurentSCN=5"})
  void badPropertyIsRefused(String property) {
    assertThat(fails("08001", () -> connect(property)).getMessage())
        .contains(property.substring(0, property.indexOf('=')));
  }

  @Test
  void readOnlyConnectionRefusesWrites() throws SQLException {
    connection.setReadOnly(true);
    fails("25006", () -> run("DELETE FROM t"));
    fails("25006", () -> run("DROP TABLE t"));
    assertThat(query("SELECT k FROM t")).containsExactly("1");
  }

  @Test
  void closingClosesWhatWasOpen() throws SQLException {
    Statement statement = connection.createStatement();
    ResultSet result = statement.executeQuery("SELECT k FROM t");
    assertThat(connection.isValid(5)).isTrue();
    connection.close();
    assertThat(connection.isValid(5)).isFalse();
    assertThat(statement.isClosed()).isTrue();
    assertThat(result.isClosed()).isTrue();
    fails("08003", result::next);
    fails("08003", connection::createStatement);
    statement.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Mode=bennu", "Mode=phoenix"})
  void quotedLiteralStaysText(String mode) throws SQLException {
    Connection other = connect(mode);
    String text = "\\' || 'x\\";
    assertThat(rows(other, "SELECT " + other.createStatement().enquoteLiteral(text)))
        .containsExactly(text);
  }
}
