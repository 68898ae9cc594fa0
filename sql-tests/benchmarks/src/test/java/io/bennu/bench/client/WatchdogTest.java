package io.bennu.bench.client;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class WatchdogTest {
  private static final String ENDLESS =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT MAX(i) FROM n";

  @Test
  void aStatementPastTheLimitIsCancelled() throws SQLException {
    Watchdog watchdog = new Watchdog(Duration.ofMillis(1));
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> watchdog.limit(statement, () -> statement.execute(ENDLESS)))
          .isInstanceOf(Watchdog.OverLimit.class);
      Arena.expect(connection, "SELECT 7", 7);
    }
  }
}
