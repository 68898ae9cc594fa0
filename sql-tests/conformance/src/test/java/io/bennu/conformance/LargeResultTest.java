package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Runs only with {@code -Dbennu.large=true}, as it stores 50 million rows. */
@EnabledIfSystemProperty(named = "bennu.large", matches = "true")
class LargeResultTest {
  private static final long ROWS = 50_000_000;
  private static final int STEP = 250_000;

  @Test
  void everyRowPassesThroughASmallHeap(@TempDir Path folder) throws Exception {
    try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SERVER)) {
      try (Connection connection = database.connect()) {
        Sql.run(
            connection,
            "CREATE TABLE t (k BIGINT PRIMARY KEY, s VARCHAR)",
            "CREATE TABLE seed (k BIGINT PRIMARY KEY)");
        PreparedStatement seed = connection.prepareStatement("UPSERT INTO seed VALUES (?)");
        for (int k = 0; k < STEP; k++) {
          bind(seed, k).addBatch();
        }
        seed.executeBatch();
        PreparedStatement copy =
            connection.prepareStatement("UPSERT INTO t SELECT k + ?, 'row ' || k FROM seed");
        for (long first = 0; first < ROWS; first += STEP) {
          bind(copy, first).executeUpdate();
        }
      }
      assertThat(JavaProcess.run(folder, "-Xmx128m", Client.class.getName(), database.url()))
          .contains(ROWS + " rows in order");
    }
  }

  /** Reads the table with a statement's default settings. */
  static final class Client {
    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = DriverManager.getConnection(arguments[0])) {
        ResultSet result = connection.createStatement().executeQuery("SELECT * FROM t ORDER BY k");
        long count = 0;
        while (result.next()
            && result.getLong(1) == count
            && result.getString(2).equals("row " + count % STEP)) {
          count++;
        }
        System.out.println(count + " rows in order");
      }
    }

    private Client() {}
  }
}
