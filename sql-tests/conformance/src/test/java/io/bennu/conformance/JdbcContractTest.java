package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Small duties that the documentation of {@code java.sql} gives a driver. */
class JdbcContractTest extends OnEveryUrl {
  @Test
  void unknownClientInfoGivesAWarning() throws SQLException {
    connection.setClientInfo("ApplicationName", "shop");
    assertThat((Throwable) connection.getWarnings()).isNull();
    connection.setClientInfo("Colour", "red");
    assertThat((Throwable) connection.getWarnings()).hasMessageContaining("Colour");
    connection.clearWarnings();
    assertThat((Throwable) connection.getWarnings()).isNull();
  }

  @Test
  void clientInfoTakesTheDefaultsOfItsProperties() throws SQLException {
    Properties defaults = new Properties();
    defaults.setProperty("ClientUser", "batch");
    connection.setClientInfo(new Properties(defaults));
    assertThat(connection.getClientInfo("ClientUser")).isEqualTo("batch");
  }

  @Test
  void aResultStartsWithItsStatementsFetchDirection() throws SQLException {
    try (Statement statement =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)) {
      statement.setFetchDirection(ResultSet.FETCH_REVERSE);
      assertThat(statement.executeQuery("VALUES 1").getFetchDirection())
          .isEqualTo(ResultSet.FETCH_REVERSE);
    }
  }

  @Test
  void closeOnCompletionWaitsForEveryDependentResult() throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement("VALUES 1")) {
      statement.closeOnCompletion();
      ResultSet rows = statement.executeQuery();
      ResultSet keys = statement.getGeneratedKeys();
      rows.close();
      assertThat(statement.isClosed()).isFalse();
      keys.close();
      assertThat(statement.isClosed()).isTrue();
    }
  }

  @Test
  void aNameThatCannotBeQuotedHasASqlState() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      assertThat(statement.enquoteIdentifier("a b", false)).isEqualTo("\"a b\"");
      Sql.fails("22023", () -> statement.enquoteIdentifier("a\"b", false));
    }
  }

  @Test
  @Timeout(60)
  @SuppressWarnings("UnusedVariable") // Setting the variable to null is what drops it.
  void aDroppedConnectionLetsGoOfItsSnapshot() throws Exception {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) HISTORY='0 seconds'",
        "UPSERT INTO t VALUES (1, 1)");
    String past = "SELECT v FROM t FOR SYSTEM_TIME AS OF " + Sql.markTime();
    Connection dropped = database.connect();
    dropped.setAutoCommit(false);
    dropped.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    assertThat(Sql.rows(dropped, "SELECT v FROM t")).containsExactly("1");
    run("UPSERT INTO t VALUES (1, 2)");
    Sql.markTime();
    run("COMPACT TABLE t");
    assertThat(Sql.rows(connection, past)).containsExactly("1");
    assertThat(dropped.isClosed()).isFalse();

    dropped = null;
    Sql.fails("72000", () -> {
      while (true) {
        System.gc();
        run("COMPACT TABLE t");
        Sql.rows(connection, past);
      }
    });
  }
}
